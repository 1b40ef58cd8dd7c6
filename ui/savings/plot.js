// Tokens saved on each day, as columns.
import { counted, h, separated } from "../lib/dom.js";

/** @typedef {{ day: string, reads: number, raw_tokens: number, saved_tokens: number }} Day */

const DAY_MS = 86_400_000;
const DATE = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

/**
 * Each day of the period up to today, with or without savings.
 * @param {Day[]} days
 * @param {number} period in days
 * @returns {Day[]}
 */
function everyDay(days, period) {
  const now = new Date();
  const today = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate());
  const byDate = new Map(days.map((day) => [day.day, day]));
  const times = days
    .map(({ day }) => Date.parse(day))
    .filter((time) => Math.abs(today - time) <= (period + 1) * DAY_MS);
  const all = [];
  for (
    let time = Math.min(today - (period - 1) * DAY_MS, ...times);
    time <= Math.max(today, ...times);
    time += DAY_MS
  ) {
    const day = new Date(time).toISOString().slice(0, "2000-01-01".length);
    all.push(byDate.get(day) ?? { day, reads: 0, raw_tokens: 0, saved_tokens: 0 });
  }
  return all;
}

/** @param {number} most the round number at or above it, for the top of the scale */
function ceilingOf(most) {
  const step = 10 ** Math.floor(Math.log10(most));
  return Math.max(Math.ceil(most / step) * step, 2);
}

/**
 * @param {Day[]} days
 * @param {number} period
 */
export function plot(days, period) {
  const all = everyDay(days, period);
  const top = ceilingOf(Math.max(1, ...all.map((day) => day.raw_tokens)));
  /** @param {Day} day */
  const dateOf = ({ day }) => DATE.format(Date.parse(day));
  const columns = all.map((day) => {
    const title = `${dateOf(day)}: ${separated(day.saved_tokens)} of ${counted(day.raw_tokens, "token")} saved`;
    const column = h("li", { title, "aria-label": title, "aria-hidden": !day.reads && "true" });
    column.style.setProperty("--raw", `${(100 * day.raw_tokens) / top}%`);
    column.style.setProperty("--saved", `${(100 * day.saved_tokens) / top}%`);
    return column;
  });
  const scale = [top, top / 2, 0].map((tokens) => h("span", {}, tokens));
  const dates = [0, all.length >> 1, all.length - 1].map((index) => h("span", {}, dateOf(all[index])));
  const key = [h("span", { class: "key saved" }, "saved"), h("span", { class: "key" }, "still read")];
  return h(
    "div",
    { class: "card" },
    h("div", { class: "toolbar" }, h("h2", {}, "Tokens by day"), h("p", { class: "muted" }, key)),
    h(
      "div",
      { class: "plot" },
      h("div", { class: "scale", "aria-hidden": "true" }, scale),
      h("ol", { "aria-label": "Tokens by day" }, columns),
      h("div", { class: "dates", "aria-hidden": "true" }, dates),
    ),
  );
}
