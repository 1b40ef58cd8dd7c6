// A first look at a repository or a folder.
import { counted, h } from "../../lib/dom.js";
import { emptyState, tag } from "../../lib/parts.js";
import { foldedList } from "../edges.js";
import { breadcrumbs, codeLink, hrefTo, hrefToCode, itemCard } from "../links.js";
import { costOf } from "./cost.js";

/** @import { View } from "../types.js" */
/** @typedef {{ path: string, files?: number, line?: number, note?: string }} Signpost */
/** @typedef {{ path: string, symbols: { name: string, line: number }[] }} Landmark */
/**
 * @typedef {object} Overview
 * @property {string} folder
 * @property {string} about
 * @property {number} total_files
 * @property {{ name: string }[]} languages
 * @property {Landmark[]} files
 */
/** @typedef {Overview & Record<keyof typeof SIGNPOSTS, Signpost[]>} Sheet */

const SIGNPOSTS = {
  folders: "Folders",
  entry_points: "Entry points",
  routes: "Routes",
  schemas: "Schemas",
  manifests: "Manifests",
  docs: "Documents",
};
/** The map of an installed package has paths from that package's root. */
const PACKAGE = /^.[^@]*@[^/]+\//;
/** JSON says the same in about this many times the tokens. */
const JSON_BUDGET_FACTOR = 2;

/** @param {Signpost} signpost */
function signpostLink({ path, files, line, note }) {
  if (!files) return codeLink(note ?? "", path, line);
  const href = hrefTo("map", `${path}/`);
  return h("a", { class: "place", href }, h("b", {}, `${path}/`), " ", h("span", {}, counted(files, "file")));
}

/** @param {Landmark} landmark */
function landmarkRow({ path, symbols }) {
  const links = symbols.map(({ name, line }) => h("a", { class: "action", href: hrefToCode(path, line) }, name));
  return h("li", {}, codeLink("", path), h("p", { class: "chips" }, links));
}

/** @type {View<Sheet>} */
export const mapView = {
  title: "Map",
  noun: "a folder",
  command: "winnow map",
  budget: 1500,
  placeholder: "A folder; the whole repository if empty",
  takesNothing: true,
  async load(question) {
    const body = { path: question.text };
    const sheet = await question.post("/api/map", { ...body, budget: question.budget * JSON_BUDGET_FACTOR });
    const inPackage = sheet.repo && PACKAGE.exec(question.text)?.[0];
    const entries = [...Object.keys(SIGNPOSTS), "files"].flatMap((key) => sheet[key]);
    if (inPackage) for (const entry of entries) entry.path = inPackage + entry.path;
    return { reply: { ...sheet, folder: question.text }, cost: await costOf(question, "/api/map", body) };
  },
  draw(sheet) {
    const { folder, about, total_files, languages, files } = sheet;
    if (!total_files) return [emptyState("No files", "Nothing here is indexed.")];
    const tags = [tag(counted(total_files, "file")), ...languages.map(({ name }) => tag(name, "good"))];
    const lists = Object.entries(SIGNPOSTS).map(([key, title]) =>
      foldedList(title, sheet[/** @type {keyof typeof SIGNPOSTS} */ (key)].map(signpostLink)),
    );
    const card = itemCard(
      folder ? breadcrumbs(folder) : "This repository",
      [h("p", { class: "chips" }, tags)],
      about && h("p", { class: "part" }, about),
      h("ul", { class: "landmarks", "aria-label": "The most used files" }, files.map(landmarkRow)),
    );
    if (!lists.some(Boolean)) return [card];
    return [h("div", { class: "with-aside leads" }, h("div", { class: "stack" }, lists), card)];
  },
};
