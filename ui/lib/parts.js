// The pieces that every screen is made of.
import { NoAnswer } from "./api.js";
import { h } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/** The window's event that has the current screen read everything again. */
export const RETRY = "winnow-retry";
const COPIED_SHOWN_MS = 1500;

/**
 * A message, with what it has in backticks as code.
 * @param {string} message
 * @returns {Child[]}
 */
export function prose(message) {
  return message.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? code(part) : part));
}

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
      lines.map((line) =>
        h(
          "li",
          {},
          [line].flat().flatMap((part) => (typeof part === "string" ? prose(part) : [part])),
        ),
      ),
    ),
  );
}

/**
 * @param {string} title
 * @param {unknown} error
 * @param {() => unknown} [retry] offered when the server is gone or silent
 */
export function failure(title, error, retry = () => dispatchEvent(new Event(RETRY))) {
  const element = notice("error", title, (error instanceof Error ? error.message : String(error)).split("\n"));
  if (error instanceof NoAnswer) element.append(h("button", { type: "button", onclick: () => retry() }, "Retry"));
  return element;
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
 * A name or a path, which breaks between its parts when it must.
 * @param {string} name
 */
export function breakable(name) {
  return name.split(/(?<=[^/._][/._])(?=\w{3})/).flatMap((part, index) => (index ? [h("wbr"), part] : [part]));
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
 * @param {Record<string, string>} attributes
 * @param {() => string} text
 */
export function copyButton(attributes, text) {
  const button = h("button", { type: "button", "aria-live": "polite", ...attributes }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      button.textContent = "Not allowed";
    }
    setTimeout(() => (button.textContent = "Copy"), COPIED_SHOWN_MS);
  });
  return button;
}

/**
 * One of a few choices, side by side. They are radio buttons, so the arrow keys move among them.
 * @param {string} label
 * @param {Record<string, string>} titles by value
 * @param {(value: string) => void} onChoose
 */
export function choices(label, titles, onChoose) {
  const inputs = Object.keys(titles).map((value) =>
    h("input", { type: "radio", name: label, value, onchange: () => onChoose(value) }),
  );
  const labels = inputs.map((input) => h("label", {}, input, titles[input.value]));
  return {
    element: h("div", { class: "choices", role: "radiogroup", "aria-label": label }, labels),
    /**
     * @param {string} chosen
     * @param {string} [inEffect] the one that the chosen one stands for
     */
    show(chosen, inEffect) {
      for (const input of inputs) {
        input.checked = input.value === chosen;
        input.classList.toggle("in-effect", input.value === inEffect);
      }
    },
  };
}

/**
 * Exact text, with Markdown's headings made easy to find, and a button that copies it.
 * @param {string} label
 * @param {string} text
 */
export function verbatim(label, text) {
  const copy = copyButton({ class: "quiet", "aria-label": `Copy: ${label}` }, () => text);
  const parts = text.split(/^(#{1,6} .*)$/m).map((part, index) => (index % 2 ? h("b", {}, part) : part));
  return h("figure", { class: "verbatim" }, h("figcaption", {}, label, copy), h("pre", {}, parts));
}

/**
 * Token counts as bars, each against the largest.
 * @param {string} title
 * @param {{ name: string, tokens: number, href?: string }[]} rows
 */
export function costs(title, rows) {
  const most = Math.max(...rows.map((row) => row.tokens));
  const items = rows.map(({ name, tokens, href }) =>
    h(
      "li",
      {},
      href ? h("a", { href }, h("code", {}, breakable(name))) : code(name),
      h("span", {}, tokens),
      bar(tokens / most),
    ),
  );
  return h("div", { class: "card ranking" }, h("h2", {}, title), h("ol", { "aria-label": title }, items));
}
