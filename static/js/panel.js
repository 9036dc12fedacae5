// The details beside the chart, which the server renders.

const HOVER_DELAY = 30;

export function panel(element, root) {
  const loaded = new Map();
  let wanted, timer;

  async function load(path) {
    const response = await fetch(root + path, { redirect: "error" }).catch(() => null);
    if (response?.ok) loaded.set(path, await response.text());
    if (path === wanted) render();
  }

  function render() {
    if (loaded.has(wanted)) element.innerHTML = loaded.get(wanted);
    else element.textContent = element.dataset.failed;
    element.scrollTop = 0;
  }

  return ({ event, earlier, later }) => {
    const path = event ? `events/${event}/` : `links/${earlier}/${later}/`;
    if (path === wanted) return;
    wanted = path;
    clearTimeout(timer);
    if (loaded.has(path)) render();
    else timer = setTimeout(load, HOVER_DELAY, path);
  };
}
