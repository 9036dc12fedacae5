// Lets the keyboard reach every bar and arc that the pointer can.

import { zoomAround } from "./zoom.js";

/** A subject is `{event}` or a link, `{earlier, later}`. A link reached by key keeps the event it came `from`. */
export function keyboard(element, data, current, choose) {
  element.addEventListener("keydown", (press) => {
    const subject = current() ?? {};
    const at = data.events.findIndex(({ id }) => id === (subject.event ?? subject.from ?? subject.later));
    const event = data.events[Math.max(at, 0)];
    const goTo = (place) => choose({ event: (data.events.at(place) ?? event).id });

    function cycle(step) {
      const own = data.links.filter(({ earlier, later }) => event.id === earlier || event.id === later);
      const ring = [{ event: event.id }, ...own.map((link) => ({ ...link, from: event.id }))];
      const place = ring.findIndex(({ earlier, later }) => earlier === subject.earlier && later === subject.later);
      choose(ring.at((place + step) % ring.length));
    }

    function open() {
      const far = subject.earlier === event.id ? subject.later : subject.earlier;
      if (far) choose({ event: far });
      else if (at >= 0) location.assign(event.url);
    }

    const action = {
      ArrowLeft: () => goTo(Math.max(at - 1, 0)),
      ArrowRight: () => goTo(at + 1),
      Home: () => goTo(0),
      End: () => goTo(-1),
      ArrowUp: () => cycle(1),
      ArrowDown: () => cycle(-1),
      Enter: open,
      Escape: () => choose(null),
      "+": () => zoomAround(event, data, 0.5),
      "-": () => zoomAround(event, data, 2),
    }[press.key];
    if (!action || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    action();
  });
}
