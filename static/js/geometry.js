// Where bars and arcs go. Times are the site's wall clock, counted in milliseconds as if in UTC,
// so that the reader's own time zone plays no part.

export const DAY = 86_400_000;
const ARC_POINTS = 28;

export const wallClock = (iso) => Date.parse(`${iso.slice(0, 19)}Z`);
export const stamp = (time) => new Date(time).toISOString().slice(0, -1);

/** Moves sorted times apart until they are `gap` from each other, each crowd around its middle. */
export function dodge(times, gap, [start, end]) {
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
