// Draws one chart and answers the pointer and the keyboard.

import { emphasis } from "./emphasis.js";
import { figure } from "./figure.js";
import { keyboard } from "./keyboard.js";
import { panel } from "./panel.js";
import { zoom } from "./zoom.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false, locale: "page" };

export async function chart(element, data) {
  const draw = () => figure(data, element.clientWidth, element.clientHeight, element.dataset.axis);
  let drawn = draw();
  await Plotly.newPlot(element, drawn.traces, drawn.layout, CONFIG);

  const showDetails = panel(document.getElementById("panel"), element.dataset.panels);
  const emphasise = emphasis(element, data.storylines);
  // What the chart returns to when the pointer leaves it.
  let kept = { event: opening(data, drawn.events).id };

  function show(subject) {
    if (!subject) return emphasise();
    showDetails(subject);
    emphasise(drawn.events.get(subject.event ?? subject.later).storyline, drawn.outline(subject));
  }

  element.on("plotly_hover", ({ points }) => show(points[0].customdata));
  element.on("plotly_click", ({ points }) => (kept = points[0].customdata));
  element.addEventListener("mouseleave", () => show(kept));
  element.on("plotly_relayout", (change) => {
    if ("xaxis.range[0]" in change) zoom(change["xaxis.range[0]"], change["xaxis.range[1]"]);
  });
  keyboard(element, data, () => kept, (subject) => show((kept = subject)));
  for (const item of document.querySelectorAll(".legend [data-storyline]")) {
    for (const type of ["mouseenter", "focusin"]) item.addEventListener(type, () => emphasise(Number(item.dataset.storyline)));
    for (const type of ["mouseleave", "focusout"]) item.addEventListener(type, () => show(kept));
  }

  show(kept);

  return async function redraw() {
    drawn = draw();
    await Plotly.react(element, drawn.traces, { ...drawn.layout, width: element.clientWidth }, CONFIG);
    show(kept);
  };
}

/** Arcs can be traced only with one storyline in full colour, so the chart opens on the one with most. */
function opening(data, events) {
  const arcs = ({ id }) => data.links.filter(({ later }) => events.get(later).storyline === id).length;
  const [leading] = data.storylines.toSorted((one, other) => arcs(other) - arcs(one));
  const own = data.events.filter(({ storyline }) => storyline === leading?.id);
  return (own.length ? own : data.events).reduce((one, other) => (other.articles > one.articles ? other : one));
}
