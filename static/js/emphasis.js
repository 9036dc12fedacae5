// Fades the other storylines and marks the chosen bar or arc. It styles what Plotly has drawn,
// since asking Plotly to draw it again takes longer than a hover may.

import { overlay } from "./overlay.js";

const FADED = { scatter: 0.24, bar: 0.42 };

export function emphasis(element, storylines) {
  const legend = [...document.querySelectorAll(".legend [data-storyline]")];
  const { svg, addPath } = overlay(element, "chosen");

  /** `outline` is a list of [x, y] pixels: one for a bar's tip, or those along an arc. */
  return (storyline, outline = []) => {
    const strand = storylines.some(({ id }) => id === storyline) ? storyline : "other";
    const isFaded = (id) => storyline !== undefined && id !== strand;
    for (const item of legend) item.classList.toggle("faded", isFaded(Number(item.dataset.storyline)));
    for (const node of element.querySelectorAll(".cartesianlayer .trace")) {
      const { meta, type } = node.__data__[0].trace;
      node.style.opacity = isFaded(meta) ? FADED[type] : 1;
    }
    svg.replaceChildren();
    if (outline.length) addPath(outline).classList.toggle("tip", outline.length === 1);
  };
}
