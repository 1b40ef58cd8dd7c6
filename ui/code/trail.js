// Keeps the reader's place: a link starts the next answer at its top, and Back returns to the link that was followed.

/** Until then, the keyboard starts from the top of the page, as on any other. */
let hasFollowedLink = false;

/** @param {HTMLElement} answer */
function linksIn(answer) {
  return [...answer.querySelectorAll("a")];
}

/** @param {HTMLElement} answer */
export function noteDepartures(answer) {
  answer.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    hasFollowedLink ||= Boolean(link);
    if (link) history.replaceState({ scrollY, link: linksIn(answer).indexOf(link), href: link.href }, "");
  });
}

/** @param {HTMLElement} answer just drawn, after a navigation */
export function arrive(answer) {
  const left = history.state;
  const link = linksIn(answer)[left?.link];
  // The link that had the focus is gone, so the keyboard would start again from the top of the page.
  const hasLostFocus = document.activeElement === document.body || document.activeElement === answer;
  if (hasLostFocus && (left || hasFollowedLink))
    (link && link.href === left.href ? link : answer).focus({ preventScroll: true });
  scrollTo(0, left?.scrollY ?? 0);
  const marked = answer.querySelector(".marked");
  if (!left && marked && marked.getBoundingClientRect().bottom > innerHeight) marked.scrollIntoView({ block: "end" });
}
