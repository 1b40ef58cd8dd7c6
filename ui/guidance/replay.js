// The replay screen: a ghost package's tape, newest first; field.js shows transcripts.
import { inAddress, onNavigation, record, stateOf } from "../lib/address.js";
import { request, watcher } from "../lib/api.js";
import { counted, fill, h, matches, refill } from "../lib/dom.js";
import { bar, code, emptyState, failure, field, heading, notice, searchBox, tag, tile } from "../lib/parts.js";
import { nodeChip } from "./drawers.js";
import { fieldPanel, saveButton, time, transcriptParts } from "./field.js";
import { createTurnList } from "./turn-list.js";

/** @import { Session, Tally, Tape, TapeEvent } from "./types.js" */

const PAGE = 50;
const LINES_SHOWN = 10;

/** @param {unknown} list */
function strings(list) {
  return Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];
}

/** @param {TapeEvent} pull */
function missesOf(pull) {
  return (Array.isArray(pull.missed) ? pull.missed : []).map((miss) => ({
    requested: strings([miss, miss?.requested]).join(""),
    suggested: strings(miss?.suggested),
  }));
}

/** @param {Session} session */
function askOf(session) {
  return strings([session.gather?.ask]).join("");
}

/** @param {TapeEvent} pull */
function pullSteps(pull) {
  const ids = strings(pull.ids);
  const misses = missesOf(pull);
  /** @type {(verb: string, content: import("../lib/dom.js").Child[]) => HTMLElement} */
  const step = (verb, content) => h("li", { class: verb }, h("span", {}, verb), h("div", { class: "chips" }, content));
  return [
    (ids.length > 0 || !misses.length) &&
      step("pulled", ids.length ? ids.map((id) => nodeChip(id)) : ["only the cover"]),
    ...misses.map(({ requested, suggested }) =>
      step("missed", [
        code(requested),
        suggested.length > 0 && "ghost suggested",
        ...suggested.map((id) => nodeChip(id)),
      ]),
    ),
  ];
}

/** @param {Session} session */
function sessionCard(session) {
  const { gather, pulls, run, regather } = session;
  return h(
    "li",
    { class: "session" },
    h(
      "header",
      {},
      time((gather ?? pulls[0]).ts),
      run && tag(`run ${run}`),
      regather && tag("re-gather", "warn"),
      gather?.menu && h("span", {}, `menu of ${gather.menu.length}`),
      askOf(session) && saveButton(askOf(session), [...new Set(pulls.flatMap((pull) => strings(pull.ids)))]),
    ),
    h(
      "h3",
      { class: askOf(session) ? "prose" : "muted" },
      askOf(session) || (gather ? "A gather with no ask" : "Pulls with no gather"),
    ),
    pulls.length ? h("ul", {}, pulls.flatMap(pullSteps)) : h("p", { class: "muted" }, "Nothing was pulled."),
  );
}

/**
 * @param {string} title
 * @param {Tally} tally
 */
function ranking(title, tally) {
  const rows = tally
    .slice(0, LINES_SHOWN)
    .map(({ id, count }) => h("li", {}, code(id), h("span", {}, count), bar(count / tally[0].count)));
  return rows.length > 0 && h("div", { class: "card ranking" }, h("h2", {}, title), h("ol", {}, rows));
}

/** @param {Tape} tape */
function skippedNotice({ skipped }) {
  const lines = skipped.slice(0, LINES_SHOWN).map(({ line, message }) => [code(`.events:${line}`), " ", message]);
  return lines.length > 0 && notice("warning", `${counted(skipped.length, "line")} skipped`, lines);
}

/** @param {Tape} tape */
function tiles({ summary }) {
  return h(
    "dl",
    { class: "tiles" },
    tile("Sessions", summary.sessions, "a gather and the pulls after it"),
    tile("Pulls", summary.pulls, `of ${counted(summary.pulled.length, "different node")}`),
    tile("Re-gathers", summary.regathers, "an agent came back for the menu"),
    tile("Misses", summary.misses, "an agent asked for an unknown id", { alarm: summary.misses > 0 }),
  );
}

/** @returns {import("../lib/dom.js").Screen} */
export function replayScreen() {
  const element = h("div", { class: "stack" });
  const list = h("div");
  const search = inAddress(
    "replay",
    "find",
    searchBox("Search sessions", () => showSessions(PAGE)),
  );
  const runs = h("select", { onchange: chooseRun });
  const turnList = createTurnList();
  const source = h(
    "select",
    { onchange: chooseSource },
    h("option", { value: "tape" }, "ghost's tape"),
    h("option", { value: "transcripts" }, "Transcripts"),
  );
  inAddress("replay", "from", source);
  const sourceField = field("Read from", source);
  /** @type {Session[]} */
  let sessions = [];
  let hasTape = false;
  onNavigation(() => {
    hasTape ||= stateOf("replay").from === "transcripts";
    runs.value = stateOf("replay").run ?? "";
    showSessions(PAGE);
  });
  const refresh = watcher(
    () => (source.value === "tape" ? "/api/tape" : "/api/tape?no_tape=true"),
    show,
    (error) => refill(element, hasTape && sourceField, failure("The sessions could not be read", error)),
  );

  /** A package that no agent has used yet must not hide what agents did without it. */
  async function preferTranscripts() {
    const reply = await request("/api/tape?no_tape=true").catch(() => undefined);
    if (!reply?.field.asks || stateOf("replay").from) return;
    source.value = "transcripts";
    await chooseSource();
  }

  /** The address names even the usual source, since without one an empty tape gives way to the transcripts. */
  function chooseSource() {
    record("replay", { from: source.value }, "amend");
    return refresh();
  }

  function chooseRun() {
    record("replay", { run: runs.value }, "step");
    showSessions(PAGE);
  }

  /** @param {number} limit */
  function showSessions(limit) {
    const found = sessions.filter((session) => {
      const ids = session.pulls.flatMap((pull) => [
        ...strings(pull.ids),
        ...missesOf(pull).map((miss) => miss.requested),
      ]);
      return (
        (!runs.value || session.run === runs.value) && matches(search.value, [askOf(session), session.run, ...ids])
      );
    });
    const more = h("button", { type: "button", onclick: () => showSessions(limit + PAGE) }, "Show earlier sessions");
    fill(
      list,
      found.length
        ? h("ol", {}, found.slice(0, limit).map(sessionCard))
        : emptyState("No session matches", "The search looks at asks, run ids and node ids."),
      found.length > limit && h("div", { class: "toolbar" }, more),
    );
  }

  /** @param {Tape} tape */
  function show(tape) {
    const warning = tape.warning && notice("warning", "Take note", [tape.warning]);
    if (tape.source === "transcripts") {
      turnList.show(tape.field);
      refill(element, warning, transcriptParts(tape.field, turnList.element, hasTape && sourceField));
      return;
    }
    if (!hasTape && !tape.sessions.length && !stateOf("replay").from) preferTranscripts();
    hasTape = true;
    sessions = tape.sessions.toReversed();
    const chosen = stateOf("replay").run;
    const names = [...new Set(strings(sessions.map((session) => session.run)))];
    fill(
      runs,
      h("option", { value: "" }, "All runs"),
      names.map((run) => h("option", { value: run, selected: run === chosen }, run)),
    );
    showSessions(PAGE);
    const content = [
      tiles(tape),
      h(
        "div",
        { class: "replay" },
        h("div", { class: "card" }, h("div", { class: "toolbar" }, search, field("Run", runs)), list),
        h(
          "aside",
          { class: "stack" },
          ranking("Most pulled", tape.summary.pulled),
          ranking("Most missed", tape.summary.missed),
        ),
      ),
      fieldPanel(tape.field),
    ];
    refill(
      element,
      heading(
        "What agents really pulled",
        ["Read from ", code(tape.file), ". Nothing leaves this machine."],
        sourceField,
      ),
      warning,
      skippedNotice(tape),
      sessions.length
        ? content
        : emptyState(
            "No sessions yet",
            "One appears each time an agent runs ",
            code("ghost gather"),
            ". The bench never adds any.",
          ),
    );
  }

  return { element, refresh };
}
