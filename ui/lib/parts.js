// The pieces that every screen is made of.
import { h } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {string} title
 * @param {Child | Child[]} lead
 * @param {...Child} actions
 */
export function heading(title, lead, ...actions) {
  return h("div", { class: "heading" }, h("div", {}, h("h1", {}, title), h("p", {}, lead)), actions);
}

/**
 * One figure, with what it means.
 * @param {string} label
 * @param {string | number} value
 * @param {string} note
 * @param {{ share?: number, drawing?: Child, alarm?: boolean }} [look] `share` draws a bar, from 0 to 1.
 */
export function tile(label, value, note, { share, drawing, alarm } = {}) {
  return h(
    "div",
    { class: alarm ? "tile alarm" : "tile", "data-tile": label },
    h("dt", {}, label),
    h("dd", {}, h("strong", {}, value), drawing ?? (share !== undefined && bar(share)), h("small", {}, note)),
  );
}

/** @param {number} share from 0 to 1 */
export function bar(share) {
  const element = h("span", { class: "bar", "aria-hidden": "true" });
  element.style.setProperty("--share", String(share));
  return element;
}

/**
 * @param {"error" | "warning"} level
 * @param {string} title
 * @param {(Child | Child[])[]} lines
 */
export function notice(level, title, lines) {
  return h(
    "div",
    { class: `notice ${level}`, role: level === "error" ? "alert" : undefined },
    h("strong", {}, title),
    h(
      "ul",
      {},
      lines.map((line) => h("li", {}, line)),
    ),
  );
}

/**
 * @param {string} title
 * @param {unknown} error
 */
export function failure(title, error) {
  return notice("error", title, (error instanceof Error ? error.message : String(error)).split("\n"));
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} advice
 */
export function emptyState(title, ...advice) {
  return h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, ...advice));
}

/**
 * @param {string} text
 * @param {string} [look]
 */
export function tag(text, look = "") {
  return h("span", { class: `tag ${look}` }, text);
}

/** @param {string} text */
export function code(text) {
  return h("code", {}, text);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.ariaLabel = label;
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * @param {string} label
 * @param {() => void} onInput
 */
export function searchBox(label, onInput) {
  return h("input", { type: "search", placeholder: label, "aria-label": label, oninput: onInput });
}

/**
 * Exact text, with Markdown's headings made easy to find, and a button that copies it.
 * @param {string} label
 * @param {string} text
 */
export function verbatim(label, text) {
  const copy = h("button", { class: "quiet", type: "button", "aria-label": `Copy: ${label}` }, "Copy");
  copy.addEventListener("click", () =>
    navigator.clipboard.writeText(text).then(
      () => (copy.textContent = "Copied"),
      () => (copy.textContent = "Not allowed"),
    ),
  );
  const parts = text.split(/^(#{1,6} .*)$/m).map((part, index) => (index % 2 ? h("b", {}, part) : part));
  return h("figure", { class: "verbatim" }, h("figcaption", {}, label, copy), h("pre", {}, parts));
}

/**
 * Token counts as bars, each against the largest.
 * @param {string} title
 * @param {{ name: string, tokens: number }[]} rows
 */
export function costs(title, rows) {
  const most = Math.max(...rows.map((row) => row.tokens));
  const items = rows.map(({ name, tokens }) => h("li", {}, code(name), h("span", {}, tokens), bar(tokens / most)));
  return h("div", { class: "card ranking" }, h("h2", {}, title), h("ol", { "aria-label": title }, items));
}
