// Trying a new description: the editor, and the button that writes one to its file.
import { request } from "../lib/api.js";
import { counted, fill, h } from "../lib/dom.js";
import { closeDrawer, openDrawer } from "../lib/drawer.js";
import { code, failure, field, notice } from "../lib/parts.js";
import { routeTo, session } from "./session.js";

/** @import { Menu, MenuNode } from "./types.js" */

/**
 * What was last typed for each item, so that closing the editor loses nothing.
 * @type {Map<string, string>}
 */
const drafts = new Map();

/**
 * @param {MenuNode} node
 * @param {string[]} missed asks that it should have been picked for
 */
function editor(node, missed) {
  const text = h("textarea", { class: "wording", required: true, oninput: note }, drafts.get(node.id) ?? node.for);
  const length = h("p", { class: "muted" });
  function note() {
    drafts.set(node.id, text.value);
    length.textContent = `${counted([...text.value].length, "character")}. No file changes until you say so.`;
  }
  length.textContent = "No file changes until you say so.";
  const refusal = h("div", { class: "stack" });
  const form = h(
    "form",
    { class: "stack" },
    field("Description", text),
    length,
    h("div", {}, h("button", { class: "primary" }, "Try this wording")),
    refusal,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (session.tryWording(node, text.value.trim())) return closeDrawer();
    const advice = "Try again when it has ended, or cancel it under Bench. Your wording is kept.";
    fill(refusal, notice("error", "A run is under way", [advice]));
  });
  requestAnimationFrame(() => text.focus());
  return [
    ["name-only", "unlisted"].includes(node.fit) &&
      notice("warning", "The model does not see this description", [`It is ${node.fit}: ${node.why}.`]),
    form,
    missed.length > 0 && h("h3", {}, "It should have been picked for"),
    h(
      "ul",
      { class: "quotes" },
      missed.map((ask) => h("li", { class: "prose" }, ask)),
    ),
  ];
}

/**
 * @param {string} id
 * @param {string[]} [missed]
 */
export function rewordButton(id, missed = []) {
  const open = () =>
    openDrawer(`Reword ${id}`, async () => {
      /** @type {Menu} */
      const menu = await request(routeTo("/api/menu"));
      const node = menu.nodes.find((known) => known.id === id);
      if (!node) throw new Error(`${id} is not an item of the catalog.`);
      return editor(node, missed);
    });
  return h("button", { class: "small", type: "button", "aria-label": `Reword ${id}`, onclick: open }, "Reword");
}

/**
 * @param {MenuNode} node
 * @param {{ description: string, was: string, host?: string }} change
 * @param {() => void} onWritten
 */
export function writeControls(node, change, onWritten) {
  const element = h("div", { class: "chips actions" });
  const fault = h("div", { class: "stack" });
  async function write() {
    try {
      await request("/api/reword", { id: node.id, ...change });
      drafts.delete(node.id);
      onWritten();
      fill(element, h("p", {}, "Written to ", code(node.file), "."));
    } catch (error) {
      fill(fault, failure("Nothing was written", error));
    }
  }
  return fill(
    element,
    node.writable && h("button", { class: "primary", type: "button", onclick: write }, "Write it to the file"),
    rewordButton(node.id),
    h(
      "span",
      { class: "muted" },
      node.writable
        ? [code(node.file), " is not changed yet."]
        : "It comes from a live server, so change it in that server's source.",
    ),
    fault,
  );
}
