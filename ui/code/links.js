// Links to other answers of the code screen. Each is an ordinary address, so it also opens in a new tab.
import { addressOf, stateOf } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { breakable } from "../lib/parts.js";
import { guessView } from "./guess.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { CodeNode, Located } from "./types.js" */

/**
 * @param {string} view
 * @param {string} text
 * @param {number} [line] to mark
 */
export function hrefTo(view, text, line) {
  const as = guessView(text) === view ? "" : view;
  return addressOf("code", { q: text, as, line: line ? String(line) : "", repo: stateOf("code").repo });
}

/** @param {Located} located */
export function pathOf(located) {
  return located.package ? `${located.package}/${located.path}` : located.path;
}

/**
 * To the definition that holds the line, or without one to the file.
 * @param {string} path
 * @param {number} [line]
 */
export function hrefToCode(path, line) {
  return hrefTo("name", line ? `${path}:${line}` : path);
}

/** @param {CodeNode} node as a command takes it */
export function targetOf(node) {
  return node.kind === "File" ? pathOf(node) : `${pathOf(node)}:${node.start_line}`;
}

/** @param {Pick<CodeNode, "kind" | "name" | "qname">} node "Class.method" for a method */
export function labelOf({ kind, name, qname }) {
  return kind === "Method" ? qname.split(".").slice(-2).join(".") : name;
}

/**
 * A name, with its place beside it.
 * @param {string} label
 * @param {string} path
 * @param {number} [line]
 */
export function codeLink(label, path, line) {
  const place = line ? `${path}:${line}` : path;
  const href = hrefToCode(path, line);
  return h(
    "a",
    { class: "place", href },
    h("b", {}, breakable(label || place)),
    " ",
    label && h("span", {}, breakable(place)),
  );
}

/**
 * A path whose folders each lead to their map, and whose last part leads to the whole file.
 * @param {string} path a folder's ends with "/"
 * @param {number} [line]
 */
export function breadcrumbs(path, line) {
  const parts = path.split(/(?<=\/)/);
  const links = parts.map((part, index) => {
    const upToHere = parts.slice(0, index + 1).join("");
    if (part.endsWith("/")) return h("a", { href: hrefTo("map", upToHere), tabindex: -1 }, part);
    return h("a", { href: hrefTo("name", path, line), title: "The whole file" }, part);
  });
  return h("code", { class: "crumbs" }, links);
}

/**
 * The other views of one definition.
 * @param {string} target
 * @param {string} current
 */
export function otherViews(target, current) {
  const views = Object.entries({ name: "Source", impact: "Impact", trace: "Trace" });
  const links = views.flatMap(([view, title]) =>
    view === current ? [] : h("a", { class: "action", href: hrefTo(view, target) }, title),
  );
  return h("p", { class: "chips" }, links);
}

/** @param {string} path of a data file, from the repository's root */
export function dataLink(path) {
  const { repo } = stateOf("code");
  const href = addressOf("data", { file: repo ? `${repo}/${path}` : path });
  return h("p", { class: "chips" }, h("a", { class: "action", href }, "Open on Data"));
}

/**
 * @param {string} revision
 * @param {string} [path] the one file to review
 */
export function hrefToReview(revision, path) {
  const { budget, repo } = stateOf("code");
  return addressOf("code", { q: revision, as: "review", path, budget, repo });
}

/**
 * @param {Child | Child[]} title
 * @param {(Child | Child[])[]} beside the title
 * @param {...(Child | Child[])} content
 */
export function itemCard(title, beside, ...content) {
  const header = h("header", { class: "toolbar" }, h("h2", {}, title), ...beside);
  return h("article", { class: "card item" }, header, ...content);
}

/**
 * A card of links, or nothing if there are none.
 * @param {string} title
 * @param {(Child | Child[])[]} rows
 */
export function linkList(title, rows) {
  const items = rows.map((row) => h("li", {}, row));
  const list = h("ul", { "aria-label": title }, items);
  return rows.length > 0 && h("div", { class: "card link-list" }, h("h2", {}, title), list);
}
