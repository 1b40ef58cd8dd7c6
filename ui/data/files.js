// The list of data files, with its filter. It is one stop for the Tab key, and the arrow keys move within it.
import { watcher } from "../lib/api.js";
import { counted, fill, h, matches } from "../lib/dom.js";
import { failure, searchBox } from "../lib/parts.js";

/** @typedef {{ root: string, truncated: boolean, files: { name: string, bytes: number }[] }} Listing */

const UNITS = ["B", "kB", "MB", "GB", "TB"];
const FILE_NAME = /\/|\.(csv|tsv|json|jsonl|ndjson|ya?ml|xlsx|gz)$/i;

/** @param {number} bytes */
export function sizeOf(bytes) {
  const unit = Math.min(Math.floor(Math.log10(bytes || 1) / 3), UNITS.length - 1);
  return `${Number((bytes / 1000 ** unit).toPrecision(3))} ${UNITS[unit]}`;
}

/** @param {(name: string, kind: "step" | "amend") => void} onChoose with a path from the project, or an absolute one */
export function createFileList(onChoose) {
  /** @type {Listing} */
  let listing = { root: "", truncated: false, files: [] };
  let chosen = "";
  const list = h("div", { class: "files", role: "group", "aria-label": "Data files", onkeydown: moveInList });
  const search = searchBox("Filter, or type a path", showFiles);
  const buttons = () => [...list.querySelectorAll("button")].filter((button) => button.value);

  function markChosen() {
    const all = buttons();
    const stop = all.find((button) => button.value === chosen) ?? all[0];
    for (const button of all) {
      button.ariaCurrent = String(button.value === chosen);
      button.tabIndex = button === stop ? 0 : -1;
    }
    const isOutOfSight =
      stop && Math.abs(stop.offsetTop - list.scrollTop - list.clientHeight / 2) > list.clientHeight / 2;
    if (isOutOfSight && !list.contains(document.activeElement)) list.scrollTop = stop.offsetTop - list.clientHeight / 2;
  }

  function showFiles() {
    const found = listing.files.filter((file) => matches(search.value, [file.name]));
    fill(
      list,
      found.map(({ name, bytes }) =>
        h(
          "button",
          { type: "button", value: name, onclick: () => onChoose(name, "step") },
          h(
            "code",
            {},
            name.split(/(?<=\/)/).map((part) => h("span", {}, part)),
          ),
          h("small", {}, sizeOf(bytes)),
        ),
      ),
      !found.length && h("p", { class: "muted" }, "No listed file matches. Enter opens a path."),
      listing.truncated && h("p", { class: "muted" }, `Only ${counted(listing.files.length, "file")} are listed.`),
    );
    markChosen();
  }

  /**
   * @param {HTMLButtonElement | undefined} button
   * @param {"step" | "amend"} kind
   */
  function moveTo(button, kind) {
    button?.focus();
    if (button) onChoose(button.value, kind);
  }

  /** @param {KeyboardEvent} event */
  function moveInList(event) {
    const all = buttons();
    const at = all.findIndex((button) => button === event.target);
    const places = new Map(Object.entries({ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all.length - 1 }));
    const next = places.get(event.key);
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    if (next < 0) search.focus();
    else moveTo(all[next], "amend");
  }

  /**
   * A file's name means that file, and never one that only has it in its own. Other words mean their first match.
   * @param {string} typed
   */
  function meantBy(typed) {
    const names = listing.files.map((file) => file.name);
    if (names.includes(typed)) return typed;
    const inFolders = names.filter((name) => name.endsWith(`/${typed}`));
    if (inFolders.length === 1) return inFolders[0];
    const isPath = FILE_NAME.test(typed) && !typed.endsWith("/");
    return isPath ? typed : (buttons()[0]?.value ?? typed);
  }

  search.addEventListener("keydown", (event) => {
    const typed = search.value.trim();
    if (event.key === "Enter" && typed) onChoose(meantBy(typed), "step");
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    moveTo(buttons()[0], "step");
  });
  return {
    element: h("div", { class: "card" }, h("div", { class: "toolbar" }, search), list),
    search,
    refresh: watcher(
      "/api/files?packed=true",
      (reply) => {
        listing = reply;
        showFiles();
      },
      (error) => fill(list, failure("No files could be listed", error)),
    ),
    /** @param {string} name */
    mark(name) {
      chosen = name;
      markChosen();
    },
    /** @param {string} name as the server takes it */
    pathOf: (name) => (/^([/~]|[A-Za-z]:[/\\])/.test(name) ? name : `${listing.root || "."}/${name}`),
  };
}
