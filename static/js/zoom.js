// The server chooses the level of detail, so zooming asks it for another period.

import { DAY, stamp, wallClock } from "./geometry.js";

export function zoom(from, to) {
  const form = document.getElementById("filters");
  form.elements.from.value = from.slice(0, 10);
  form.elements.to.value = to.slice(0, 10);
  form.requestSubmit();
}

/** Shows `factor` times as many days, around an event. */
export function zoomAround(event, { first, last }, factor) {
  const days = Math.max(Math.floor(((Date.parse(last) - Date.parse(first)) / DAY + 1) * factor), 1);
  const start = wallClock(event.started) - Math.floor(days / 2) * DAY;
  zoom(stamp(start), stamp(start + (days - 1) * DAY));
}
