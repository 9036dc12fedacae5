// Turns the timeline's data into Plotly's traces and layout.

import { DAY, arc, slots, stamp, wallClock } from "./geometry.js";

const MARGIN = { l: 44, r: 6, t: 10, b: 10 };
const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/** Plotly reads labels as a subset of HTML. */
function label(text) {
  const lines = text.slice(0, 200).match(/\S.{0,44}(?=\s|$)|\S{45}/gu) ?? [];
  const escape = (line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return lines.map(escape).join("<br>");
}

/** Names months in the page's language, which Plotly's bundle has in English only. */
export function locale() {
  const name = document.documentElement.lang;
  const month = new Intl.DateTimeFormat(name, { month: "short", timeZone: "UTC" });
  const shortMonths = Array.from({ length: 12 }, (_, n) => month.format(Date.UTC(2000, n)).replace(".", ""));
  return { moduleType: "locale", name: "page", dictionary: {}, format: { shortMonths } };
}

/** A trace's `meta` names its storyline, and a point's `customdata` its event or link. */
export function figure(data, width, fullHeight, axisTitle) {
  const range = [Date.parse(data.first), Date.parse(data.last) + DAY];
  const pixel = (range[1] - range[0]) / (width - MARGIN.l - MARGIN.r);
  const places = slots(data.events.map((event) => wallClock(event.started)), range, pixel);
  const events = new Map(data.events.map((event, n) => [event.id, { ...event, ...places[n] }]));
  const links = data.links.map((link) => ({ ...link, ends: [events.get(link.earlier), events.get(link.later)] }));
  const deepest = Math.max(4, ...data.events.map((event) => event.articles));
  const length = ({ ends }) => Math.abs(ends[1].x - ends[0].x);
  const longest = Math.max(...links.map(length), (range[1] - range[0]) / 10);
  const height = (link) => (length(link) / longest) ** 0.6;

  const named = data.storylines.map((storyline) => storyline.id);
  const strandOf = (event) => (named.includes(event.storyline) ? event.storyline : "other");
  const traces = ["other", ...named.toReversed()].flatMap((strand) => {
    const color = css(`--strand-${strand === "other" ? strand : named.indexOf(strand)}`);
    const own = links.filter((link) => strandOf(link.ends[1]) === strand);
    const members = [...events.values()].filter((event) => strandOf(event) === strand);
    return [
      arcs(own.filter((link) => link.direct), height, { color, width: 1.6 }),
      arcs(own.filter((link) => !link.direct), height, { color, width: 1.4, dash: "2px,3px" }),
      bars(members, color),
      turningPoints(strand === "other" ? [] : members.filter((event) => event.is_turning_point), color),
    ].filter((trace) => trace.x.length).map((trace) => ({ ...trace, meta: strand }));
  });
  traces.push(targets([...events.values()], deepest));
  const frame = { ...layout(range, pixel, deepest, axisTitle), shapes: data.outages.map(outage) };

  const toPixels = ([x, y], { domain, range: [from, to] }) => {
    const up = domain[0] + ((domain[1] - domain[0]) * (y - from)) / (to - from);
    return [MARGIN.l + (x - range[0]) / pixel, MARGIN.t + (1 - up) * (fullHeight - MARGIN.t - MARGIN.b)];
  };
  /** The pixels along an arc, or the one at some depth of a bar: by default its tip. */
  function outline({ event, earlier, later }, depth = events.get(event)?.articles) {
    if (event) return [toPixels([events.get(event).x, depth], frame.yaxis2)];
    const ends = [events.get(earlier), events.get(later)];
    return arc(ends[0].x, ends[1].x, height({ ends })).map((point) => toPixels(point, frame.yaxis));
  }
  return { traces, layout: frame, events, outline };
}

function arcs(links, height, line) {
  const points = links.flatMap((link) => [
    ...arc(link.ends[0].x, link.ends[1].x, height(link)).map(([x, y]) => [stamp(x), y, link]),
    [null, null, link],
  ]);
  return {
    type: "scatter", mode: "lines", line: { ...line, simplify: false }, hoverinfo: "none",
    x: points.map(([x]) => x),
    y: points.map(([, y]) => y),
    customdata: points.map(([, , { earlier, later }]) => ({ earlier, later })),
  };
}

function bars(events, color) {
  return {
    type: "bar", yaxis: "y2", marker: { color, line: { width: 0 } }, hoverinfo: "skip",
    x: events.map((event) => stamp(event.x)),
    y: events.map((event) => event.articles),
    width: events.map((event) => event.width),
  };
}

function turningPoints(events, color) {
  return {
    type: "scatter", mode: "markers", yaxis: "y2", hoverinfo: "skip", cliponaxis: false,
    marker: { symbol: "diamond", size: 9, color, line: { width: 1, color: css("--paper") } },
    x: events.map((event) => stamp(event.x)),
    y: events.map((event) => event.articles),
  };
}

/** Unseen points down each bar. The nearest answers the pointer, however thin its bar is. */
function targets(events, deepest) {
  const step = deepest / 16;
  const points = events.flatMap((event) =>
    Array.from({ length: Math.ceil(event.articles / step) }, (_, n) => [event, event.articles - n * step]));
  return {
    type: "scatter", mode: "lines", yaxis: "y2", line: { width: 0 }, hoverinfo: "text",
    x: points.map(([event]) => stamp(event.x)),
    y: points.map(([, y]) => y),
    hovertext: points.map(([event]) => label(event.headline)),
    customdata: points.map(([event]) => ({ event: event.id })),
  };
}

/** A band behind the bars, where news was not collected. */
function outage({ start, end }) {
  return {
    type: "rect", layer: "below", xref: "x", yref: "paper", y0: 0, y1: 1,
    x0: stamp(wallClock(start)), x1: stamp(wallClock(end)),
    fillcolor: `${css("--quiet")}29`, line: { color: css("--quiet"), width: 1, dash: "dot" },
  };
}

function layout(range, pixel, deepest, axisTitle) {
  const days = (range[1] - range[0]) / DAY;
  const clear = "rgba(0,0,0,0)";
  return {
    margin: MARGIN, showlegend: false, barmode: "overlay", paper_bgcolor: clear, plot_bgcolor: clear,
    font: { family: css("--sans"), size: 11, color: css("--quiet") },
    dragmode: "zoom", hovermode: "closest", hoverdistance: 24,
    hoverlabel: {
      align: "left", bgcolor: css("--ink"), bordercolor: css("--ink"),
      font: { family: css("--sans"), size: 12, color: css("--paper") },
    },
    xaxis: {
      type: "date", range: range.map(stamp), anchor: "y", showgrid: false, showline: true,
      linecolor: css("--ink"), ticks: "outside", ticklen: 3, tickcolor: css("--ink"), tickangle: 0,
      nticks: Math.round((range[1] - range[0]) / pixel / 75),
      tickformat: days === 1 ? "%H:%M" : days <= 3 ? "%-d %b %Hh" : days <= 300 ? "%-d %b" : "%b %Y",
      ...(days > 3 && DAY / pixel >= 44 && { dtick: DAY, ticklabelmode: "period" }),
    },
    yaxis: { domain: [0.47, 1], range: [0, 1.03], visible: false, fixedrange: true },
    yaxis2: {
      domain: [0, 0.405], range: [deepest * 1.12, 0], anchor: "x", fixedrange: true, zeroline: false,
      gridcolor: css("--rule"), nticks: 5, tickformat: "d", title: { text: axisTitle, font: { size: 11 } },
    },
  };
}
