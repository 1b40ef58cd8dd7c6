// The data screen: one local file in its cheapest format, or previewed and queried. Its state is in the address.
import { inAddress, record, stateOf } from "../lib/address.js";
import { createAnswer } from "../lib/answer.js";
import { request, stream, unlessRefused } from "../lib/api.js";
import { counted, h } from "../lib/dom.js";
import { choices, emptyState, field, heading, tag } from "../lib/parts.js";
import { createFileList, sizeOf } from "./files.js";
import { fieldsCard, keepValues, partToQuery } from "./preview.js";
import { createQuery } from "./query.js";
import { selectionView } from "./sidecar.js";

/** @import { State } from "../lib/address.js" */
/** @import { Preview } from "./preview.js" */
/** @import { Selection } from "./sidecar.js" */
/** @typedef {{ name: string, path: string, preview: Preview, selection?: Selection }} Opened */

const PREVIEW_BUDGET = 12000;
/** A larger file is not read again each time that the window gets the focus. */
const REREAD_BYTES_MAX = 5_000_000;

/**
 * The preview is streamed, so that it stops once the page hangs up.
 * @param {string} path
 * @param {string | undefined} sheet
 * @param {AbortSignal} signal
 */
async function openFile(path, sheet, signal) {
  let preview;
  for await (preview of stream("/api/preview", { path, records: sheet, budget: PREVIEW_BUDGET }, signal, keepValues)) {
    if (preview.error) throw new Error(preview.error);
  }
  return { path, preview, selection: await unlessRefused(request("/api/sidecar", { path }, signal)) };
}

/** @returns {import("../lib/dom.js").Screen} */
export function dataScreen() {
  /** @type {Opened | undefined} */
  let opened;
  let openedAs = "";
  const files = createFileList((file, kind) => change({ file, sheet: "", sql: "" }, kind));
  const query = createQuery((sql) => change({ sql }, "step"));
  const views = choices("Show", { form: "Cheapest format", query: "Preview and query" }, (view) =>
    change({ view }, "step"),
  );
  const formPart = h("div", { class: "stack" });
  const queryPart = h("div", { class: "stack" });
  const answer = createAnswer({
    draw: fileParts,
    failureTitle: "The file could not be read",
    waiting: "Reading the file…",
    onChange: (/** @type {Opened | undefined} */ shown) => {
      opened = shown;
      showView();
    },
  });

  /** @param {Opened} file */
  function hasForm({ selection }) {
    return selection !== undefined && selection.result.decision !== "too_large";
  }

  /** @param {Preview} preview */
  function sheetField({ sheet = "", other_sheets = [] }) {
    const options = [sheet, ...other_sheets].map((name) => h("option", {}, name));
    const sheets = h("select", {}, options);
    sheets.addEventListener("change", () => change({ sheet: sheets.value, sql: "" }, "step"));
    return other_sheets.length > 0 && field("Sheet", sheets);
  }

  /** @param {Opened} file */
  function fileParts(file) {
    const { name, preview, selection } = file;
    const facts = [preview.kind.toUpperCase(), sizeOf(preview.bytes), counted(preview.rows, "row")];
    const tags = facts.map((fact) => tag(fact));
    if (selection && !hasForm(file)) tags.push(tag("too large for a sidecar", "warn"));
    formPart.replaceChildren(h("div", { class: "stack" }, selection && hasForm(file) && selectionView(selection)));
    queryPart.replaceChildren(query.element, fieldsCard(preview));
    const head = [h("h2", {}, name), h("p", { class: "chips" }, tags), sheetField(preview)];
    return [h("div", { class: "file-head" }, head, hasForm(file) && views.element), formPart, queryPart];
  }

  function showView() {
    if (!opened) return query.stop();
    const { view, sql } = stateOf("data");
    const isQuery = view === "query" || !hasForm(opened);
    views.show(isQuery ? "query" : "form");
    formPart.hidden = isQuery;
    queryPart.hidden = !isQuery;
    if (isQuery) query.show(opened.path, partToQuery(opened.preview), sql, opened.preview);
  }

  /** @param {boolean} mayHaveChanged */
  async function update(mayHaveChanged) {
    const { file: name = "", sheet } = stateOf("data");
    files.mark(name);
    if (!name) return answer.clear(emptyState("Choose a file", "Or type a path and press Enter."));
    const question = JSON.stringify([name, sheet ?? ""]);
    if (opened && question === openedAs) {
      showView();
      if (!mayHaveChanged || opened.preview.bytes > REREAD_BYTES_MAX) return;
    }
    openedAs = question;
    await answer.ask(question, async (signal) => {
      if (mayHaveChanged) await listed;
      return { name, ...(await openFile(files.pathOf(name), sheet, signal)) };
    });
  }

  /**
   * @param {State} changes
   * @param {"step" | "amend"} kind
   */
  function change(changes, kind) {
    record("data", changes, kind);
    update(false);
  }

  /** The listing says where the project is, which a path from it needs. */
  let listed = Promise.resolve();
  inAddress("data", "find", files.search);
  return {
    element: h(
      "div",
      { class: "stack" },
      heading("The same data in fewer tokens", "Files are read from this machine, and never changed."),
      h("div", { class: "with-list" }, files.element, answer.element),
    ),
    async refresh() {
      listed = files.refresh();
      await Promise.all([listed, update(true)]);
    },
  };
}
