// Keeps a chart on the page, through filtering and resizing. Plotly is loaded on first need.

import { chart } from "./chart.js";
import { locale } from "./figure.js";
import { sketch } from "./sketch.js";

let plotly, element, redraw;

function loadPlotly(src) {
  plotly ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }).then(() => Plotly.register(locale()));
  return plotly;
}

async function refresh() {
  const current = document.getElementById("chart");
  if (!current?.clientWidth) return;
  if (current === element) return redraw?.();
  if (element) window.Plotly?.purge(element);
  [element, redraw] = [current, undefined];
  const data = JSON.parse(document.getElementById("chart-data").textContent);
  const removeSketch = window.Plotly ? null : await sketch(current, data);
  await loadPlotly(current.dataset.plotly);
  if (!current.isConnected) return;
  redraw = await chart(current, data);
  removeSketch?.();
}

document.addEventListener("htmx:afterSettle", refresh);
document.addEventListener("change", ({ target }) => target.matches("#filters select") && target.form.requestSubmit());
addEventListener("resize", refresh);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refresh);
refresh();
