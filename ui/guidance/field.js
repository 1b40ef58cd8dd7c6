// What real agents used, from their transcripts, beside what the bench found; and saving what they were asked.
import { request } from "../lib/api.js";
import { counted, fill, h } from "../lib/dom.js";
import { openDrawer } from "../lib/drawer.js";
import { code, emptyState, failure, field, heading, notice, tag, tile, verbatim } from "../lib/parts.js";
import { nodeChip } from "./drawers.js";
import { decimal, estimated, panel, table } from "./figures.js";

/** @import { Field, FieldItem, Turn } from "./types.js" */

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const ITEMS_AT_FIRST = 12;

/** @param {string} stamp */
export function time(stamp) {
  const date = new Date(stamp);
  return h("time", { datetime: stamp }, Number.isNaN(date.getTime()) ? stamp : TIME.format(date));
}

/**
 * @param {string} ask
 * @param {string[]} used
 * @param {boolean} usedOutside whether it used a skill that the catalog lacks, so that "none" would be untrue
 */
function saveForm(ask, used, usedOutside) {
  const text = h("textarea", { class: "wording", required: true }, ask);
  const start = used.join(", ") || (usedOutside ? "" : "none");
  const expected = h("input", { value: start, required: true, spellcheck: "false" });
  const outcome = h("div", { class: "stack" });
  const advice = "This starts as what the agent used. If that was wrong, put what it should have used, or none.";
  const form = h(
    "form",
    { class: "stack" },
    field("Ask", text),
    field("Expect", expected),
    h("p", { class: "muted" }, advice),
    h("div", {}, h("button", { class: "primary" }, "Add to the suite")),
    outcome,
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const saved = await request("/api/save-ask", {
        ask: text.value,
        expected: expected.value.split(",").map((id) => id.trim()),
      });
      fill(form, h("p", { class: "lead" }, `Saved as ask ${saved.n} in `, code(saved.file), "."));
    } catch (error) {
      fill(outcome, failure("Nothing was saved", error));
    }
  });
  return form;
}

/**
 * @param {string} ask
 * @param {string[]} used
 */
export function saveButton(ask, used, usedOutside = false) {
  return h(
    "button",
    {
      class: "small",
      type: "button",
      onclick: () => openDrawer("Save as an ask", () => [saveForm(ask, used, usedOutside)]),
    },
    "Save as an ask",
  );
}

/** @param {FieldItem} item */
function isUsed({ used, manual }) {
  return used + manual > 0;
}

/**
 * With a catalog, a host's own skills are of interest only when they are used.
 * @param {Field} field
 */
function itemsOf({ items }) {
  return items.some((item) => item.inCatalog) ? items.filter((item) => item.inCatalog || isUsed(item)) : items;
}

/** @param {Field} field */
export function fieldPanel(field) {
  const head = [
    "Item",
    "Shown",
    "By name only",
    "Used",
    "Named by the user",
    "Field rate",
    "Bench rate",
    "Bench recall",
  ];
  /** @param {FieldItem} item */
  const cells = (item) => [
    h(
      "div",
      { class: "chips" },
      item.inCatalog ? nodeChip(item.id) : code(item.id),
      !isUsed(item) && tag(item.offMenu ? "on no recorded menu" : "never used", "warn"),
    ),
    ...(item.shown || item.offMenu ? [item.shown, item.nameOnly] : ["–", "–"]),
    item.used,
    item.manual,
    decimal(item.fieldRate),
    decimal(item.benchRate),
    estimated(item.benchRecall),
  ];
  const bench = field.benchRun
    ? `The bench's figures are from run ${field.benchRun}.`
    : "Run the suite to see the bench's figures here.";
  return panel(
    "In the field, and on the bench",
    `A rate is the share of asks for which the item was picked. ${bench}`,
    table("Use of each item", head, itemsOf(field), cells, ITEMS_AT_FIRST),
  );
}

/** @param {Turn} turn */
export function turnCard({ id, source, time: stamp, ask, menuSize, outside, used, manual, ids }) {
  const showMenu = () =>
    openDrawer("The menu that was shown", async () => {
      const { menu } = (await request(`/api/tape?no_tape=true&id=${encodeURIComponent(id)}`)).field.turns[0];
      return [menu ? verbatim(`From ${source}`, menu) : "Its text is not recorded."];
    });
  /** @type {(verb: string, names: string[]) => HTMLElement | false} */
  const step = (verb, names) =>
    names.length > 0 &&
    h(
      "li",
      {},
      h("span", {}, verb),
      h(
        "div",
        { class: "chips" },
        names.map((name) => tag(name, "good")),
      ),
    );
  return h(
    "li",
    { class: "session" },
    h(
      "header",
      {},
      time(stamp),
      tag(source),
      menuSize > 0 && h("button", { class: "ask-link", type: "button", onclick: showMenu }, `menu of ${menuSize}`),
      saveButton(manual.length ? ask.replace(/^\/\S*\s*/, "") : ask, ids, outside.length > 0),
    ),
    h("h3", { class: "prose" }, ask),
    used.length + manual.length
      ? h("ul", {}, step("used", used), step("named", manual))
      : h("p", { class: "muted" }, "No skill or MCP tool was used."),
  );
}

/**
 * @param {Field} field
 * @param {HTMLElement} turnList
 * @param {import("../lib/dom.js").Child} action for the heading
 */
export function transcriptParts(field, turnList, action) {
  const items = itemsOf(field);
  const unused = items.filter((item) => !isUsed(item)).length;
  const skipped = field.skipped.map(({ first, message, count }) => [
    code(first),
    ` ${message}`,
    count > 1 && `, and ${count - 1} more like it`,
  ]);
  return [
    heading(
      "What agents really used",
      [
        "From Claude Code's and Codex's transcripts",
        field.project && " of ",
        field.project && code(field.project),
        ". Nothing leaves this machine.",
      ],
      action,
    ),
    skipped.length > 0 && notice("warning", "Some lines were skipped", skipped),
    ...(field.asks
      ? [
          h(
            "dl",
            { class: "tiles" },
            tile("Asks", field.asks, `in ${counted(field.sessions, "session")}`),
            tile("Used", items.length - unused, "of the skills and tools, at least once"),
            tile("Never used", unused, "in any ask", { alarm: unused > 0 }),
          ),
          fieldPanel(field),
          turnList,
        ]
      : [
          emptyState(
            "No sessions yet",
            "One appears each time Claude Code or Codex works in this project. The bench never adds any.",
          ),
        ]),
  ];
}
