// A table that scrolls inside its card, under a head that stays.
import { h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * @param {string} label
 * @param {string[]} columns
 * @param {(Child | Child[])[][]} rows
 * @param {boolean[]} areNumeric by column
 */
export function table(label, columns, rows, areNumeric) {
  /** @param {number} column */
  const look = (column) => areNumeric[column] && "numeric";
  const head = columns.map((name, column) => h("th", { scope: "col", class: look(column) }, name));
  const body = rows.map((row) => {
    const cells = row.map((content, column) => h("td", { class: look(column) }, content));
    for (const cell of cells) cell.title = cell.textContent;
    return h("tr", {}, cells);
  });
  return h(
    "div",
    { class: "grid", role: "region", "aria-label": label, tabindex: 0 },
    h("table", { class: "figures" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)),
  );
}
