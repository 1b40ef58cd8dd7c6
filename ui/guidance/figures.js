// Numbers with their uncertainty, and the tables that hold them.
import { h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Estimate } from "./types.js" */

const ROWS_AT_FIRST = 8;

/** @param {number | null | undefined} share */
export function decimal(share) {
  return typeof share === "number" ? share.toFixed(2) : "–";
}

/** @param {number} change */
export function signed(change) {
  return `${change < 0 ? "−" : "+"}${Math.abs(change).toFixed(2)}`;
}

/**
 * A dot for the value on a band for its interval, on a scale from `least` to 1.
 * @param {Estimate} estimate
 */
export function band({ value, low, high }, least = 0) {
  const element = h("span", { class: least < 0 ? "band centred" : "band", "aria-hidden": "true" });
  for (const [name, at] of Object.entries({ value, low, high })) {
    element.style.setProperty(`--${name}`, String((at - least) / (1 - least)));
  }
  return element;
}

/**
 * @param {Estimate | undefined} estimate
 * @param {boolean} [isChange] it runs from -1 to 1
 */
export function estimated(estimate, isChange = false) {
  if (!estimate) return h("span", { class: "muted" }, "–");
  const write = isChange ? signed : decimal;
  return h(
    "span",
    { class: "estimate" },
    h("b", {}, write(estimate.value)),
    band(estimate, isChange ? -1 : 0),
    h("small", {}, `${write(estimate.low)} to ${write(estimate.high)}`),
  );
}

/**
 * Shows the first few of `items` in `parent`, and gives the button that adds more.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 */
export function unfold(parent, items, draw, count = ROWS_AT_FIRST) {
  const button = h("button", { class: "quiet", type: "button", onclick: () => add(parent.children.length * 4) });
  const footer = h("div", { class: "more" }, button);
  /** @param {number} more */
  function add(more) {
    parent.append(...items.slice(parent.children.length, parent.children.length + more).map(draw));
    button.textContent = `Show more (${items.length - parent.children.length} left)`;
    footer.hidden = parent.children.length >= items.length;
  }
  add(count);
  return footer;
}

/**
 * @template Item
 * @param {string} label
 * @param {string[]} head
 * @param {Item[]} items
 * @param {(item: Item) => (Child | Child[])[]} cellsOf
 */
export function table(label, head, items, cellsOf, count = ROWS_AT_FIRST) {
  const body = h("tbody");
  /** @param {Item} item */
  const row = (item) =>
    h(
      "tr",
      {},
      cellsOf(item).map((cell) => h("td", {}, cell)),
    );
  const names = h(
    "tr",
    {},
    head.map((name) => h("th", { scope: "col" }, name)),
  );
  const more = unfold(body, items, row, count);
  return h(
    "div",
    {},
    h(
      "div",
      { class: "scrolls", tabindex: 0 },
      h("table", { class: "figures", "aria-label": label }, h("thead", {}, names), body),
    ),
    more,
  );
}

/**
 * A card with a title and a line under it.
 * @param {string} title
 * @param {Child | Child[]} lead
 * @param {...(Child | Child[])} content
 */
export function panel(title, lead, ...content) {
  return h(
    "div",
    { class: "card panel", role: "group", "aria-label": title },
    h("header", {}, h("h2", {}, title), h("p", { class: "muted" }, lead)),
    ...content,
  );
}
