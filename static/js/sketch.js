// The bars and arcs as plain SVG, shown while Plotly loads: that takes over a second on a first visit.

import { figure } from "./figure.js";
import { overlay } from "./overlay.js";

/** Resolves once it is on the screen, with a function that takes it away. */
export async function sketch(element, data) {
  const { events, outline } = figure(data, element.clientWidth, element.clientHeight, "");
  const { svg, addPath } = overlay(element, "sketch");
  const colour = (event) => {
    const at = data.storylines.findIndex(({ id }) => id === events.get(event).storyline);
    return `strand-${at < 0 ? "other" : at}`;
  };
  for (const link of data.links) addPath(outline(link)).classList.add(colour(link.later));
  for (const { id } of data.events) {
    addPath([...outline({ event: id }, 0), ...outline({ event: id })]).classList.add(colour(id), "bar");
  }
  // A tab in the background gets no frames.
  if (!document.hidden) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return () => svg.remove();
}
