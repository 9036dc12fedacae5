// Where bars and arcs go. Times are the site's wall clock, counted in milliseconds as if in UTC,
// so that the reader's own time zone plays no part.

export const DAY = 86_400_000;
const ARC_POINTS = 28;
// In pixels. Bars get thinner where wide ones would be pushed too far from their time.
const GAPS = [8, 6, 4.5, 3.5, 2.5];
const FURTHEST_MOVE = 20;

export const wallClock = (iso) => Date.parse(`${iso.slice(0, 19)}Z`);
export const stamp = (time) => new Date(time).toISOString().slice(0, -1);

/** A place and a width for each of these sorted times. Where days can be told apart, none leaves its day. */
export function slots(times, range, pixel) {
  const byDay = DAY / pixel >= 40;
  const groups = Map.groupBy(times, (time) => (byDay ? Math.floor(time / DAY) * DAY : range[0]));
  return [...groups].flatMap(([start, group]) => {
    const end = byDay ? start + DAY : range[1];
    const layouts = GAPS.map((pixels) => {
      const gap = Math.min(pixels * pixel, (end - start) / group.length);
      return dodge(group, gap, [start, end]).map((x) => ({ x, width: gap * 0.78 }));
    });
    const isTrue = (layout) => layout.every(({ x }, n) => Math.abs(x - group[n]) <= FURTHEST_MOVE * pixel);
    return layouts.find(isTrue) ?? layouts.at(-1);
  });
}

/** Moves sorted times apart until they are `gap` from each other, each crowd around its middle. */
function dodge(times, gap, [start, end]) {
  const crowds = [];
  const left = ({ sum, size }) =>
    Math.min(Math.max(sum / size - (gap * (size - 1)) / 2, start + gap / 2), end - gap * (size - 0.5));
  for (const time of times) {
    const crowd = { sum: time, size: 1 };
    while (crowds.length && left(crowds.at(-1)) + gap * crowds.at(-1).size > left(crowd)) {
      const before = crowds.pop();
      crowd.sum += before.sum;
      crowd.size += before.size;
    }
    crowds.push(crowd);
  }
  return crowds.flatMap((crowd) => Array.from({ length: crowd.size }, (_, n) => left(crowd) + n * gap));
}

/** Half an ellipse, as [x, y] points. */
export function arc(from, to, height) {
  return Array.from({ length: ARC_POINTS + 1 }, (_, n) => {
    const angle = (Math.PI * n) / ARC_POINTS;
    return [from + ((to - from) * (1 - Math.cos(angle))) / 2, height * Math.sin(angle)];
  });
}
