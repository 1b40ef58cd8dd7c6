// SQL over the chosen file, and its rows.
import { createAnswer } from "../lib/answer.js";
import { stream } from "../lib/api.js";
import { counted, h, separated } from "../lib/dom.js";
import { copyButton, field, prose } from "../lib/parts.js";
import { table } from "./table.js";

/** @typedef {{ columns: string[], rows: unknown[][], row_count: number, truncated: boolean, notes: string[] }} Result */

const FIRST_QUERY = "SELECT * FROM data LIMIT 8";
/** A person can scroll through more rows than an agent should read. */
const BUDGET = 20000;

/** A number as the file has it. A double would round a long id, and drop the last 0 of 1.10. */
class Numeral {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/**
 * @this {unknown}
 * @param {string} _key
 * @param {unknown} value
 * @param {{ source?: string }} [context]
 */
function keepNumerals(_key, value, context) {
  return typeof value === "number" && Array.isArray(this) ? new Numeral(context?.source ?? String(value)) : value;
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function jsonOf(value) {
  if (value instanceof Numeral) return value.text;
  return Array.isArray(value) ? `[${value.map(jsonOf)}]` : JSON.stringify(value, withPlainNumbers);
}

/** @type {(key: string, value: unknown) => unknown} */
const withPlainNumbers = (_key, value) => (value instanceof Numeral ? Number(value.text) : value);

/** @param {unknown} value */
function textOf(value) {
  return typeof value === "string" ? value : jsonOf(value);
}

/** @param {Result} result as a spreadsheet takes it */
function asTabbed({ columns, rows }) {
  /** @param {unknown} value */
  const cell = (value) => {
    const text = value === null ? "" : textOf(value);
    return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return [columns, ...rows].map((row) => `${row.map(cell).join("\t")}\n`).join("");
}

/** @param {Result} result */
function resultParts(result) {
  const { columns, rows, row_count, truncated, notes } = result;
  const areNumeric = columns.map((_, column) => rows.some((row) => row[column] instanceof Numeral));
  const cells = rows.map((row) =>
    row.map((value) => (value === null ? h("span", { class: "muted" }, "null") : textOf(value))),
  );
  const count = rows.length < row_count ? `${separated(rows.length)} of ` : "";
  const copy = copyButton({ class: "quiet", "aria-label": "Copy the rows" }, () => asTabbed(result));
  return [
    table("Rows", columns, cells, areNumeric),
    h(
      "div",
      { class: "toolbar foot" },
      h("span", { class: "muted" }, count, counted(row_count, "row"), truncated && !count && ", with some cut"),
      notes.map((note) => h("span", { class: "muted" }, prose(note))),
      h("p", {}, copy),
    ),
  ];
}

/**
 * The server stops a streamed query once the page hangs up.
 * @param {object} body
 * @param {AbortSignal} signal
 */
async function runQuery(body, signal) {
  for await (const message of stream("/api/query", { ...body, budget: BUDGET }, signal, keepNumerals)) {
    if (message.error) throw new Error(message.error);
    if (!message.partial) return message;
  }
}

/** @param {(sql: string) => void} onRun */
export function createQuery(onRun) {
  const sql = h("textarea", { rows: 1, spellcheck: "false", autocapitalize: "off" });
  const form = h("form", { class: "row sql" }, field("SQL", sql), h("button", { class: "primary" }, "Run"));
  const answer = createAnswer({ draw: resultParts, failureTitle: "The query failed", waiting: "Reading the file…" });
  let shown = "";
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    shown = "";
    onRun(sql.value.trim());
  });
  sql.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  return {
    element: h("div", { class: "card" }, form, answer.element),
    /**
     * Runs the statement, unless its rows are what is shown.
     * @param {string} file
     * @param {string | undefined} part
     * @param {string | undefined} statement
     * @param {unknown} version of the file
     */
    show(file, part, statement, version) {
      const body = { files: [file], path: part, sql: statement || FIRST_QUERY };
      const question = JSON.stringify([body, version]);
      if (question === shown) return;
      shown = question;
      sql.value = body.sql;
      answer.withdraw();
      answer.ask(question, (signal) => runQuery(body, signal));
    },
    stop() {
      shown = "";
      answer.clear();
    },
  };
}
