// One key for each button of the review queue.

const review = document.getElementById("review");
const failure = document.getElementById("review-failed");

document.addEventListener("keydown", (event) => {
  const isOurs = event.target === document.body || review.contains(event.target);
  // A key held down would answer items that nobody has read.
  if (!isOurs || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...review.querySelectorAll("[aria-keyshortcuts]")].find(
    (one) => one.getAttribute("aria-keyshortcuts").toLowerCase() === event.key.toLowerCase(),
  );
  if (!button) return;
  event.preventDefault();
  button.click();
});

review.addEventListener("htmx:beforeSwap", (event) => {
  // The session has ended, and the answer is the login page.
  if (!new URL(event.detail.xhr.responseURL).pathname.startsWith(location.pathname)) {
    event.preventDefault();
    location.reload();
  } else if (review.contains(document.activeElement)) {
    review.focus({ preventScroll: true });
  }
});

review.addEventListener("htmx:afterSwap", () => {
  failure.hidden = true;
  if (review.getBoundingClientRect().top < 0) review.scrollIntoView();
});
for (const name of ["htmx:responseError", "htmx:sendError"]) {
  review.addEventListener(name, () => (failure.hidden = false));
}
