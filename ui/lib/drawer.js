// The one side panel. As a modal dialog it traps the focus, closes on Escape and gives the focus back.
import { fill, h } from "./dom.js";
import { failure } from "./parts.js";

/** @typedef {import("./dom.js").Child} Child */

const title = h("h2", { id: "drawer-title" });
const body = h("div", { class: "drawer-body", tabindex: -1 });
const dialog = h(
  "dialog",
  { class: "drawer", "aria-labelledby": "drawer-title" },
  h("header", {}, title, h("button", { type: "button", onclick: closeDrawer }, "Close")),
  body,
);
dialog.addEventListener("mousedown", (event) => event.target === dialog && closeDrawer());
document.body.append(dialog);

let openings = 0;

/**
 * @param {string} name
 * @param {() => Child[] | Promise<Child[]>} content
 */
export async function openDrawer(name, content) {
  const opening = ++openings;
  title.textContent = name;
  fill(body, h("p", { class: "muted" }, "Loading…"));
  if (!dialog.open) dialog.showModal();
  body.focus();
  let children;
  try {
    children = await content();
  } catch (error) {
    children = [failure("This could not be shown", error, () => openDrawer(name, content))];
  }
  // A slow reply must not replace what was opened after it.
  if (opening === openings) fill(body, children);
}

export function closeDrawer() {
  dialog.close();
}
