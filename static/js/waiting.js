// Reloads the empty page as soon as the server has something else to show.

const waiting = (page) => page.querySelector("[data-waiting]")?.textContent;

setInterval(async () => {
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (waiting(page) !== waiting(document)) location.reload();
}, 3000);
