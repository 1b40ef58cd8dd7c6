// The sketch of a file of any size: its fields, with their types, ranges and common values.
import { counted, h, separated } from "../lib/dom.js";
import { code } from "../lib/parts.js";
import { table } from "./table.js";

/**
 * @typedef {object} Field
 * @property {string} path
 * @property {Record<string, number>} types
 * @property {number} [absent]
 * @property {number} [distinct]
 * @property {string} [min]
 * @property {string} [max]
 * @property {string} [min_string]
 * @property {string} [max_string]
 * @property {{ value: unknown, count?: number, at_least?: number }[]} [common]
 */
/**
 * @typedef {object} Preview
 * @property {string} kind
 * @property {number} bytes
 * @property {number} rows
 * @property {boolean} truncated
 * @property {Field[]} fields
 * @property {string} [sheet]
 * @property {string[]} [other_sheets]
 * @property {string} [query] "query", then a request that runs
 */

const COMMON_MAX = 4;

/**
 * For JSON.parse: keeps a field's values as the file has them, since a double would round a long id.
 * @param {string} key
 * @param {unknown} value
 * @param {{ source?: string }} [context]
 */
export function keepValues(key, value, context) {
  const isValue = typeof value === "number" && ["min", "max", "value"].includes(key);
  return isValue ? (context?.source ?? String(value)) : value;
}

/** @param {Field} field */
function fieldRow(field) {
  const { path, types, absent, distinct, common = [] } = field;
  const [least, most] = [field.min ?? field.min_string, field.max ?? field.max_string];
  const values = common.slice(0, COMMON_MAX).flatMap(({ value, count, at_least = 0 }) => {
    const times = count ? separated(count) : `${separated(at_least)}+`;
    return [h("span", { class: "common" }, code(String(value)), h("span", { class: "muted" }, ` ×${times}`)), " "];
  });
  return [
    code(path),
    [Object.keys(types).join(", "), absent ? h("span", { class: "muted" }, `; ${separated(absent)} absent`) : null],
    distinct,
    least === most ? least : [least, h("span", { class: "muted" }, " to "), most],
    values,
  ];
}

/** @param {Preview} preview */
export function fieldsCard({ fields, truncated }) {
  const count = `${truncated ? "The first " : ""}${counted(fields.length, "field")}`;
  const columns = ["Field", "Type", "Distinct", "Range", "Common values"];
  return h(
    "div",
    { class: "card" },
    h("div", { class: "toolbar" }, h("h2", {}, "Preview"), h("p", { class: "muted" }, count)),
    table("Fields", columns, fields.map(fieldRow), [false, false, true]),
  );
}

/**
 * Where a query finds the records that the preview describes.
 * @param {Preview} preview
 * @returns {string | undefined}
 */
export function partToQuery({ query }) {
  return query && JSON.parse(query.slice("query ".length)).path;
}
