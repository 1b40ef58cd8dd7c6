// What the drawer shows: a node's pull, the prompt for an ask, and the raw replies behind a cell.
import { request } from "../lib/api.js";
import { counted, fill, h } from "../lib/dom.js";
import { openDrawer } from "../lib/drawer.js";
import { code, failure, field, tag, verbatim } from "../lib/parts.js";
import { askName, isScored, roleOf, scoreTiles, shareOf } from "./results.js";
import { rewordButton } from "./reword.js";
import { routeTo, session } from "./session.js";

/** @import { Fitted, Result } from "./types.js" */

/** @param {string} reader */
export function readerName(reader) {
  return reader === "built-in" ? "the built-in reader" : reader;
}

/** @param {string} id */
export function showNode(id) {
  return openDrawer(id, async () => {
    const pull = await request(routeTo("/api/pull", { id }));
    return [
      h(
        "div",
        { class: "heading" },
        h("p", {}, `What an agent receives when it uses this, from ${readerName(pull.reader)}.`),
        rewordButton(id),
      ),
      verbatim("Pull output", pull.markdown),
    ];
  });
}

/**
 * A node's id, as a button that opens it.
 * @param {string} id
 */
export function nodeChip(id, look = "") {
  return h("button", { class: `chip ${look}`, type: "button", onclick: () => showNode(id) }, id);
}

/** @param {string} ask */
export function showPrompt(ask) {
  const input = h("input", { value: ask, required: true });
  const output = h("div", { class: "stack" });
  /** @param {string} text */
  const load = async (text) => {
    try {
      const prompt = await request("/api/prompt", { ask: text, host: session.host });
      const about = `${counted(prompt.tokens, "token")} (o200k_base) for each trial. The menu is from ${readerName(prompt.reader)}.`;
      fill(output, h("p", { class: "muted" }, about), verbatim("System", prompt.system), verbatim("User", prompt.user));
    } catch (error) {
      fill(output, failure("There is no prompt to show", error));
    }
  };
  const form = h("form", { class: "row" }, field("Ask to show", input), h("button", {}, "Show"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    load(input.value);
  });
  return openDrawer("The exact prompt", () => load(ask).then(() => [form, output]));
}

/**
 * @param {Result} result
 * @param {Fitted} [node]
 */
function trialList(result, node) {
  let choices = 0;
  const items = result.replies.map((reply, index) => {
    const ids = isScored(reply.status) ? result.trials[choices++] : undefined;
    const picked = node && ids?.includes(node.id);
    return h(
      "li",
      { class: "trial" },
      h(
        "header",
        {},
        h("strong", {}, `Trial ${index + 1}`),
        tag(reply.status === "skipped" ? "not run" : reply.status, reply.error ? "bad" : ""),
        node && ids && tag(picked ? "picked it" : "did not pick it", picked ? "good" : ""),
        (reply.attempts ?? 0) > 1 && tag(`${reply.attempts} attempts`, "warn"),
      ),
      reply.error && h("p", { class: "bad" }, reply.error),
      ids &&
        ids.length > 0 &&
        h(
          "div",
          { class: "chips" },
          ids.map((id) => nodeChip(id, id === node?.id ? "chosen" : "")),
        ),
      reply.text && h("pre", { "aria-label": "Raw reply" }, reply.text),
    );
  });
  return items.length ? h("ol", { class: "stack" }, items) : h("p", { class: "muted" }, "No trial has finished.");
}

/**
 * @param {string} label
 * @param {import("../lib/dom.js").Child[]} value
 */
function fact(label, value) {
  return value.length > 0 && h("div", {}, h("dt", {}, label), h("dd", { class: "chips" }, value));
}

/**
 * The trials of one ask; with `node`, as they bear on that node.
 * @param {Result} result
 * @param {Fitted} [node]
 */
export function showTrials(result, node) {
  const role = node && roleOf(result, node.id);
  const picks = node && Math.round(shareOf(result, node.id) * result.trials.length);
  return openDrawer(node ? `${node.id} · ${askName(result)}` : askName(result), () => [
    node
      ? h(
          "p",
          { class: "lead" },
          `Picked in ${picks} of ${counted(result.trials.length, "scored trial")}. `,
          role && tag(role, role),
        )
      : h("dl", { class: "tiles" }, scoreTiles({ ...result.scores, match: result.match })),
    h(
      "dl",
      { class: "facts" },
      fact("Ask", [h("span", { class: "prose" }, result.ask)]),
      node && fact("Description", [node.for ? h("span", { class: "prose" }, node.for) : tag("invisible", "warn")]),
      fact(
        "Expected",
        (result.expected ?? []).map((id) => nodeChip(id, "expected")),
      ),
      result.expectsNone && fact("Expected", ["nothing"]),
      fact(
        "Ranking",
        (result.ranking ?? []).map((id) => nodeChip(id)),
      ),
      fact(
        "Poison",
        result.poison.map((id) => nodeChip(id, "poison")),
      ),
      fact("Unknown ids", [...new Set(result.unknownIds)].map(code)),
    ),
    h("div", {}, h("button", { type: "button", onclick: () => showPrompt(result.ask) }, "View the exact prompt")),
    trialList(result, node),
  ]);
}
