// A small graph of calls. It is nested lists, which graph.css lays out as a tree, so it reads in order and takes Tab.
import { counted, h } from "../lib/dom.js";

/**
 * @typedef {object} Branch
 * @property {string} label
 * @property {string} path
 * @property {number} line
 * @property {string} href
 * @property {Branch[]} children
 * @property {boolean} [isGuess] it matches by name only
 * @property {string} [edge] its kind
 * @property {boolean} [isGoal]
 * @property {string} [note]
 * @property {{ count: number, href: string }} [more] children that are not drawn
 */

/** What a box is, where it is no caller or callee. */
const ROLES = new Map(
  Object.entries({ OVERRIDES: "override · ", IMPLEMENTS: "implementation · ", EXTENDS: "subtype · " }),
);

/** @param {Branch} branch */
function box({ label, path, line, href, isGuess, edge = "", isGoal, note }) {
  const file = path.split("/").at(-1);
  const title = `${label}\n${path}:${line}${isGuess ? "\nBy name only" : ""}`;
  // A box is too narrow for both a class and its method, and the method says more.
  const [, owner, name = label] = (label !== file && /^(\w+)\.(\w+)$/.exec(label)) || [];
  return h(
    "a",
    { class: isGoal ? "box goal" : "box", href, title },
    h("b", {}, name),
    h(
      "small",
      { class: "where" },
      h("span", {}, isGuess && "maybe · ", ROLES.get(edge), file),
      h("span", { class: "line" }, `:${line}`),
      owner && h("span", { class: "owner" }, ` · ${owner}`),
    ),
    note && h("small", { class: "remark", title: note }, note),
  );
}

/**
 * @param {Pick<Branch, "children" | "more">} parent
 * @param {Record<string, string>} [attributes]
 * @returns {HTMLElement | false}
 */
function branches({ children, more }, attributes) {
  const items = children.map((child) => h("li", { class: child.isGuess && "guess" }, box(child), branches(child)));
  if (more?.count) {
    const link = h("a", { class: "box rest", href: more.href }, counted(more.count, "more", "more"));
    items.push(h("li", {}, link));
  }
  return items.length > 0 && h("ul", attributes, items);
}

/**
 * @param {Pick<Branch, "children">} [parent]
 * @returns {number}
 */
function depthBelow(parent) {
  return Math.max(0, ...(parent?.children ?? []).map((child) => 1 + depthBelow(child)));
}

/**
 * Calls run from left to right.
 * @param {Branch} root with what it leads to
 * @param {Pick<Branch, "children" | "more">} [users] what leads to it
 */
export function graph(root, users) {
  const tree = h(
    "div",
    { class: "tree" },
    users && branches(users, { class: "upstream", "aria-label": "What leads to it" }),
    h("div", { class: "root" }, box(root)),
    branches(root, { class: "downstream", "aria-label": "What it leads to" }),
  );
  tree.style.setProperty("--columns", String(depthBelow(users) + 1 + depthBelow(root)));
  const legend = "Calls run left to right. A dashed one matches by name only.";
  return h("figure", { class: "graph", "aria-label": "Graph" }, tree, h("figcaption", {}, legend));
}
