// The asks of the transcripts, with a search that reaches all of them and outlasts a refresh.
import { inAddress } from "../lib/address.js";
import { request } from "../lib/api.js";
import { counted, fill, h, matches, separated } from "../lib/dom.js";
import { emptyState, failure, searchBox } from "../lib/parts.js";
import { turnCard } from "./field.js";
import { unfold } from "./figures.js";

/** @import { Field, Turn } from "./types.js" */

const TURNS_AT_FIRST = 20;

export function createTurnList() {
  /** @type {Pick<Field, "asks" | "turns">} */
  let field = { asks: 0, turns: [] };
  /** @type {Promise<Turn[]> | undefined} The server sends only the newest at first; the rest wait for a search. */
  let allTurns;
  let draws = 0;
  const search = inAddress("replay", "ask", searchBox("Search asks", draw));
  const count = h("p", { class: "muted" });
  const results = h("div");

  /** @param {string} query */
  function turnsToSearch(query) {
    if (!query || field.turns.length === field.asks) return field.turns;
    allTurns ??= request("/api/tape?no_tape=true&all=true").then((reply) => reply.field.turns);
    return allTurns;
  }

  /**
   * @param {Turn[]} turns
   * @param {string} query
   */
  function list(turns, query) {
    const found = turns.filter((turn) => matches(query, [turn.ask, turn.source, ...turn.used, ...turn.manual]));
    const part = found.length < field.asks ? `${separated(found.length)} of ` : "";
    count.textContent = `${part}${counted(field.asks, "ask")}, the newest first`;
    if (!found.length) return [emptyState("No ask matches", "The search looks at asks and at what was used.")];
    const cards = h("ol");
    return [cards, unfold(cards, found, turnCard, TURNS_AT_FIRST)];
  }

  async function draw() {
    const turn = ++draws;
    const query = search.value.trim();
    results.ariaBusy = "true";
    try {
      const turns = await turnsToSearch(query);
      if (turn === draws) fill(results, list(turns, query));
    } catch (error) {
      allTurns = undefined;
      if (turn === draws) fill(results, failure("The older asks could not be read", error, draw));
    }
    if (turn === draws) results.ariaBusy = null;
  }

  return {
    element: h("div", { class: "card" }, h("div", { class: "toolbar" }, search, count), results),
    /** @param {Field} latest */
    show(latest) {
      field = latest;
      allTurns = undefined;
      draw();
    },
  };
}
