// Fades the other storylines and marks the chosen bar or arc. It styles what Plotly has drawn,
// since asking Plotly to draw it again takes longer than a hover may.

const FADED = { scatter: 0.24, bar: 0.42 };
const SVG = "http://www.w3.org/2000/svg";

export function emphasis(element, storylines) {
  const legend = [...document.querySelectorAll(".legend [data-storyline]")];
  const overlay = element.appendChild(document.createElementNS(SVG, "svg"));
  const mark = overlay.appendChild(document.createElementNS(SVG, "path"));
  overlay.classList.add("chosen");

  /** `outline` is a list of [x, y] pixels: one for a bar's tip, or those along an arc. */
  return (storyline, outline = []) => {
    const strand = storylines.some(({ id }) => id === storyline) ? storyline : "other";
    const isFaded = (id) => storyline !== undefined && id !== strand;
    for (const item of legend) item.classList.toggle("faded", isFaded(Number(item.dataset.storyline)));
    for (const node of element.querySelectorAll(".cartesianlayer .trace")) {
      const { meta, type } = node.__data__[0].trace;
      node.style.opacity = isFaded(meta) ? FADED[type] : 1;
    }
    mark.classList.toggle("tip", outline.length === 1);
    mark.setAttribute("d", outline.length ? `M${outline.join("L")}h0` : "");
  };
}
