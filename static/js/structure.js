// Draws a topic's clusters as a tree of nested boxes, and shows the chosen one's card beside it.

const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };
const ROOT = "root";
const HUES = [14, 205, 45, 150, 280, 95, 335, 180];
const LABEL_LENGTH = 60;
// Among more boxes than this, there is no room to show each one's parts as well.
const FEW = 12;

const element = document.getElementById("tree");
const panel = document.getElementById("tree-panel");
const boxes = JSON.parse(document.getElementById("tree-data").textContent);
const byId = new Map(boxes.map((box) => [box.id, box]));
const outermost = boxes.filter(({ parent }) => !parent);
const dark = matchMedia("(prefers-color-scheme: dark)");

/** Plotly reads its labels as HTML. */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const shortened = (text) => (text.length > LABEL_LENGTH ? `${text.slice(0, LABEL_LENGTH - 1)}…` : text);
const isSite = (box) => box.size === 1;
const style = (name) => getComputedStyle(element).getPropertyValue(name);

function colour(box) {
  if (box.id === ROOT) return style("--tint");
  if (isSite(box)) return style("--rule");
  let depth = 0;
  for (; box.parent; depth++) box = byId.get(box.parent);
  const step = Math.min(depth, 3) * 3;
  return `hsl(${HUES[outermost.indexOf(box) % HUES.length]}, 38%, ${dark.matches ? 28 - step : 78 + step}%)`;
}

function draw() {
  const size = outermost.reduce((sum, box) => sum + box.size, 0);
  const all = [{ id: ROOT, label: element.dataset.root, size }, ...boxes];
  const font = { family: style("--sans"), color: style("--ink"), size: 13 };
  const trace = {
    type: "treemap",
    ids: all.map(({ id }) => id),
    parents: all.map(({ id, parent }) => (id === ROOT ? "" : (parent ?? ROOT))),
    labels: all.map(({ label }) => escaped(shortened(label))),
    // A heading shows its label on one line. Any other box has room for a word a line.
    text: all.map(({ label }) => escaped(shortened(label)).replaceAll(", ", "<br>")),
    textinfo: "text",
    values: all.map((box) => box.size),
    hovertext: all.map((box) => escaped(isSite(box) ? box.label : `${box.label} (${box.size})`)),
    hoverinfo: "text",
    hoverlabel: { bgcolor: style("--paper"), bordercolor: style("--ink"), font },
    branchvalues: "total",
    maxdepth: element.clientWidth > 600 && outermost.length <= FEW ? 3 : 2,
    level: element.data?.[0].level,
    textfont: font,
    pathbar: { visible: false },
    tiling: { pad: 2 },
    marker: { pad: { t: 26, r: 4, b: 4, l: 4 }, colors: all.map(colour), line: { color: style("--paper"), width: 1 } },
  };
  const layout = { margin: { t: 0, r: 0, b: 0, l: 0 }, paper_bgcolor: "transparent", uniformtext: { minsize: 11, mode: "hide" } };
  return Plotly.react(element, [trace], layout, CONFIG);
}

let loading;

async function showCard(address) {
  loading?.abort();
  loading = new AbortController();
  const response = await fetch(address, { signal: loading.signal, redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  panel.innerHTML = await response.text();
}

function open({ points: [{ id }] }) {
  const box = byId.get(id);
  const page = box ? box.page : element.dataset.up;
  if (page) {
    location.assign(page);
    return false;
  }
  // A card fails to load when the login has ended or the clusters have changed.
  if (box) showCard(box.panel).catch(({ name }) => name === "AbortError" || location.reload());
  return true;
}

if (boxes.length) {
  element.parentElement.hidden = false;
  await draw();
  element.on("plotly_treemapclick", open);
  dark.addEventListener("change", draw);
}
