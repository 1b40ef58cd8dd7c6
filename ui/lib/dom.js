// Builds elements. Strings always become text nodes, so nothing that a user wrote can turn into markup.
// A number is shown with separators.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {{ element: HTMLElement, refresh: () => Promise<void> }} Screen */

/**
 * @param {(Child | Child[])[]} children
 * @returns {(Node | string)[]}
 */
function nodesOf(children) {
  const present = children.flat().filter((child) => child || child === 0);
  return present.map((child) => (typeof child === "number" ? separated(child) : /** @type {Node | string} */ (child)));
}

/**
 * An attribute whose name starts with "on" is a listener; false and undefined leave one out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces all that is in an element.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const node of nodesOf(children)) parent.append(node);
  return parent;
}

/**
 * As `fill`, for content that keeps some of its elements: the one with the focus has it again afterwards.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function refill(parent, ...children) {
  const focused = document.activeElement;
  fill(parent, ...children);
  if (focused instanceof HTMLElement && parent.contains(focused)) focused.focus({ preventScroll: true });
}

/**
 * "12,345".
 * @param {number} number
 */
export function separated(number) {
  return number.toLocaleString("en");
}

/**
 * "1 item", "2 items".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun, nouns = `${noun}s`) {
  return `${separated(count)} ${count === 1 ? noun : nouns}`;
}

/**
 * Whether every word of the query is somewhere in the texts, in any letter case.
 * @param {string} query
 * @param {(string | undefined)[]} texts
 */
export function matches(query, texts) {
  const all = texts.join("\n").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
