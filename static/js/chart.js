// Draws one chart and answers the pointer and the keyboard.

import { figure } from "./figure.js";
import { stamp } from "./geometry.js";
import { keyboard } from "./keyboard.js";
import { panel } from "./panel.js";
import { zoom } from "./zoom.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false, locale: "page" };
const FADED = { scatter: 0.24, bar: 0.42 };

export async function chart(element, data) {
  const draw = () => figure(data, element.clientWidth, element.dataset.axis);
  let drawn = draw();
  await Plotly.newPlot(element, drawn.traces, drawn.layout, CONFIG);

  const showDetails = panel(document.getElementById("panel"), element.dataset.panels);
  const legend = [...document.querySelectorAll(".legend [data-storyline]")];
  // Arcs can be traced only with one storyline in full colour, so the chart opens on the biggest.
  const leading = data.events.filter(({ storyline }) => storyline === data.storylines[0]?.id);
  const biggest = (leading.length ? leading : data.events).reduce((one, other) => (other.articles > one.articles ? other : one));
  // What the chart returns to when the pointer leaves it.
  let kept = { event: biggest.id };

  function emphasise(storyline, event) {
    const strand = data.storylines.some(({ id }) => id === storyline) ? storyline : "other";
    const isFaded = (id) => storyline !== undefined && id !== strand;
    for (const item of legend) item.classList.toggle("faded", isFaded(Number(item.dataset.storyline)));
    const marker = event && {
      type: "circle", xref: "x", yref: "y2", xsizemode: "pixel", ysizemode: "pixel",
      xanchor: stamp(event.x), yanchor: event.articles,
      x0: -4, x1: 4, y0: -4, y1: -12, fillcolor: getComputedStyle(element).color, line: { width: 0 },
    };
    const opacity = drawn.traces.map((trace) => (isFaded(trace.meta) ? FADED[trace.type] : 1));
    Plotly.update(element, { opacity }, { shapes: marker ? [marker] : [] });
  }

  function show(subject) {
    if (!subject) return emphasise();
    const event = drawn.events.get(subject.event ?? subject.later);
    emphasise(event.storyline, subject.event && event);
    showDetails(subject);
  }

  element.on("plotly_hover", ({ points }) => show(points[0].customdata));
  element.on("plotly_click", ({ points }) => (kept = points[0].customdata));
  element.addEventListener("mouseleave", () => show(kept));
  element.on("plotly_relayout", (change) => {
    if ("xaxis.range[0]" in change) zoom(change["xaxis.range[0]"], change["xaxis.range[1]"]);
  });
  keyboard(element, data, () => kept, (subject) => show((kept = subject)));
  for (const item of legend) {
    for (const type of ["mouseenter", "focusin"]) item.addEventListener(type, () => emphasise(Number(item.dataset.storyline)));
    for (const type of ["mouseleave", "focusout"]) item.addEventListener(type, () => show(kept));
  }

  show(kept);

  return function redraw() {
    drawn = draw();
    Plotly.react(element, drawn.traces, { ...drawn.layout, width: element.clientWidth }, CONFIG);
    show(kept);
  };
}
