// The package screen: the menu as an agent meets it, and what is missing from it.
import { watcher } from "../lib/api.js";
import { counted, fill, h, matches } from "../lib/dom.js";
import { code, emptyState, failure, heading, notice, searchBox, tag, tile } from "../lib/parts.js";
import { nodeChip, readerName, showNode, showPrompt } from "./drawers.js";

/** @import { Menu, MenuNode, Problem } from "./types.js" */

const SAMPLE_ASK = "Build a settings page.";

/** @param {Problem[]} problems */
export function problemNotices(problems) {
  /** @param {Problem} problem */
  const line = ({ file, line, message }) => [file && code(line ? `${file}:${line}` : file), " ", message];
  const leftOut = problems.filter((problem) => problem.leftOut);
  const others = problems.filter((problem) => !problem.leftOut);
  return [
    leftOut.length > 0 && notice("warning", `${counted(leftOut.length, "file")} did not load`, leftOut.map(line)),
    others.length > 0 && notice("warning", "Worth a look", others.map(line)),
  ];
}

/** @param {Menu} menu */
function tiles({ coverage, problems }) {
  const { nodes, concrete, withoutFor } = coverage;
  const failed = problems.filter((problem) => problem.leftOut).length;
  return h(
    "dl",
    { class: "tiles" },
    tile("Nodes", nodes, "on the menu"),
    tile("Concrete", concrete, "carry a material, an example or a skeleton"),
    tile("Invisible", withoutFor, "have no “for” line to be picked by", { alarm: withoutFor > 0 }),
    tile("Not loaded", failed, "never reach the menu", { alarm: failed > 0 }),
  );
}

/** @param {MenuNode} node */
function nodeRow(node) {
  return h(
    "tr",
    { class: node.for ? "" : "invisible", onclick: () => getSelection()?.toString() || showNode(node.id) },
    h("th", { scope: "row" }, h("button", { class: "link", type: "button" }, node.id)),
    h("td", { class: "muted" }, node.kind),
    h("td", { class: "prose" }, node.for ?? [tag("invisible", "warn"), " No “for” line: an agent sees only the id."]),
    h(
      "td",
      {},
      h(
        "div",
        { class: "chips" },
        node.materials ? tag(counted(node.materials, "material")) : null,
        node.hasFencedExample && tag("example"),
        node.hasSkeleton && tag("skeleton"),
      ),
    ),
  );
}

/**
 * @param {Menu} menu
 * @param {string} query
 */
function nodeTable(menu, query) {
  if (!menu.nodes.length) {
    return emptyState(
      "This package has no nodes yet",
      "Add a Markdown file whose frontmatter has a ",
      code("for"),
      " line.",
    );
  }
  const nodes = menu.nodes.filter((node) => matches(query, [node.id, node.for ?? "invisible"]));
  if (!nodes.length) return emptyState("No node matches", "The search looks at ids and “for” lines.");
  const head = ["Node", "Kind", "For", "Carries"].map((name) => h("th", { scope: "col" }, name));
  return h("table", { class: "nodes" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, nodes.map(nodeRow)));
}

/** @returns {import("../lib/dom.js").Screen} */
export function packageScreen() {
  const element = h("div", { class: "stack" });
  const list = h("div");
  let showList = () => {};
  const search = searchBox("Search nodes", () => showList());

  /** @param {Menu} menu */
  function show(menu) {
    const { id, path, cover } = menu.package;
    showList = () => void fill(list, nodeTable(menu, search.value));
    showList();
    fill(
      element,
      heading(
        id || "Package",
        [code(path), ` read by ${readerName(menu.reader)}`],
        h("button", { type: "button", onclick: () => showPrompt(SAMPLE_ASK) }, "View the exact prompt"),
      ),
      tiles(menu),
      problemNotices(menu.problems),
      h(
        "div",
        { class: "card" },
        h(
          "div",
          { class: "toolbar" },
          search,
          cover && h("p", { class: "muted" }, "Always in context: ", nodeChip(cover)),
        ),
        list,
      ),
    );
  }

  /** @param {unknown} error */
  function showFailure(error) {
    fill(
      element,
      failure("The package could not be read", error),
      emptyState(
        "Point winnow at a ghost package",
        "Start it with ",
        code("--package DIR"),
        ", or create a package here with ",
        code("ghost init"),
        ".",
      ),
    );
  }

  fill(element, h("p", { class: "muted" }, "Reading the package…"));
  return { element, refresh: watcher("/api/menu", show, showFailure) };
}
