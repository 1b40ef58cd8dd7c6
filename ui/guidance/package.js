// The catalog screen: the menu as an agent meets it, and what is missing from it.
import { inAddress } from "../lib/address.js";
import { NoAnswer, isMissing, request, watcher } from "../lib/api.js";
import { counted, fill, h, matches, separated } from "../lib/dom.js";
import { code, emptyState, failure, field, heading, notice, prose, searchBox, tag, tile } from "../lib/parts.js";
import { fitTag } from "./causes.js";
import { nodeChip, readerName, showNode, showPrompt } from "./drawers.js";
import { panel, unfold } from "./figures.js";
import { rewordButton } from "./reword.js";
import { recordHost, routeTo } from "./session.js";
import { welcomeParts } from "./welcome.js";

/** @import { Finding, Menu, MenuNode, Problem } from "./types.js" */

const FINDINGS_AT_FIRST = 5;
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
function tiles({ coverage, problems, findings, menu, package: { format } }) {
  const { nodes, concrete, withoutFor } = coverage;
  const failed = problems.filter((problem) => problem.leftOut).length;
  const cut = menu.shortened + menu["name-only"];
  const always = menu.alwaysOnTokens ? `; ${counted(menu.alwaysOnTokens, "more token")} for what is always on` : "";
  return h(
    "dl",
    { class: "tiles" },
    format
      ? [
          tile("Nodes", nodes, "on the menu"),
          tile("Concrete", concrete, "with a material, an example or a skeleton"),
          tile("Invisible", withoutFor, "with no “for” line to be picked by", { alarm: withoutFor > 0 }),
        ]
      : [
          tile("Items", nodes, `${separated(nodes - menu.unlisted)} on the menu`),
          tile("Cut", cut, `${separated(menu.shortened)} shortened, ${separated(menu["name-only"])} by name only`, {
            alarm: cut > 0,
          }),
        ],
    tile("Tokens", menu.tokens, `for the menu, in every request${always}`),
    tile("Findings", findings.length, "from checks that need no model"),
    tile("Not loaded", failed, "and so never on the menu", { alarm: failed > 0 }),
  );
}

/** @param {Menu["menu"]} menu */
function budgetPanel({ host, note, budget }) {
  if (!budget) return note && panel(`The ${host} menu`, note);
  const { unit, limit, reserved, wanted } = budget;
  const meter = h("span", { class: "meter", "aria-hidden": "true" });
  const whole = Math.max(limit, reserved + wanted);
  for (const [name, end] of Object.entries({ reserved, limit, wanted: reserved + wanted }))
    meter.style.setProperty(`--${name}`, `${(100 * end) / whole}%`);
  const [own, ours] = [reserved, wanted].map(separated);
  return panel(
    `The ${host} menu`,
    note,
    h(
      "div",
      { class: "budget" },
      meter,
      h("p", {}, `Of ${counted(limit, unit.slice(0, -1))} for skills, its own take ${own}, and yours need ${ours}.`),
    ),
  );
}

/** @param {Menu} menu */
function findingsPanel({ findings, nodes }) {
  /** @param {string} id */
  const wording = (id) =>
    h(
      "div",
      { class: "side" },
      h("header", {}, code(id), rewordButton(id)),
      h("p", { class: "prose" }, nodes.find((node) => node.id === id)?.for),
    );
  /** @param {Finding} finding */
  const row = ({ check, id, other, message }) =>
    h(
      "li",
      { class: "confusion" },
      h(
        "div",
        { class: "chips" },
        tag(check, check === "untested" ? "" : "warn"),
        code(id),
        h("span", {}, prose(message)),
        ["missing", "vague", "overlong"].includes(check) && rewordButton(id),
      ),
      check === "look-alike" && other && [wording(id), wording(other)],
    );
  const list = h("ol");
  const more = unfold(list, findings, row, FINDINGS_AT_FIRST);
  return findings.length > 0 && panel("Findings", "What is likely to go wrong, before any model is asked.", list, more);
}

/**
 * What the model sees, then what was cut from it.
 * @param {MenuNode} node
 */
function description(node) {
  const whole = (node.for ?? "").replace(/\s+/g, " ");
  if (node.fit === "whole")
    return node.for ?? [tag("invisible", "warn"), " No description: an agent sees only the id."];
  const kept = (node.shown ?? "").replace(/(…|\.\.\.|… \[truncated\])$/, "");
  return [
    h("div", {}, fitTag(node)),
    kept,
    whole.startsWith(kept) && h("span", { class: "cut" }, whole.slice(kept.length)),
  ];
}

/** @param {MenuNode} node */
function nodeRow(node) {
  return h(
    "tr",
    { class: node.for ? "" : "invisible", onclick: () => getSelection()?.toString() || showNode(node.id) },
    h("th", { scope: "row" }, h("button", { class: "link", type: "button", title: node.file }, node.id)),
    h("td", { class: "muted" }, node.kind),
    h(
      "td",
      { class: "prose" },
      description(node),
      " ",
      node.materials ? tag(counted(node.materials, "material")) : null,
      node.hasFencedExample && tag("example"),
      node.hasSkeleton && tag("skeleton"),
    ),
    h(
      "td",
      { class: "muted number" },
      h("div", {}, `${separated(node.tokens)} on the menu`),
      h("div", {}, `${separated(node.bodyTokens)} when used`),
    ),
  );
}

/**
 * @param {Menu} menu
 * @param {string} query
 */
function nodeTable(menu, query) {
  if (!menu.nodes.length) {
    if (!menu.package.format) return emptyState("This catalog has no items", "Its list of tools is empty.");
    return emptyState(
      "This package has no nodes yet",
      "Add a Markdown file whose frontmatter has a ",
      code("for"),
      " line.",
    );
  }
  const nodes = menu.nodes.filter((node) => matches(query, [node.id, node.for ?? "invisible", node.fit]));
  if (!nodes.length) return emptyState("No item matches", "The search looks at ids and descriptions.");
  const head = ["Item", "Kind", "Description", "Tokens"].map((name) => h("th", { scope: "col" }, name));
  return h("table", { class: "nodes" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, nodes.map(nodeRow)));
}

/** @returns {import("../lib/dom.js").Screen} */
export function packageScreen() {
  const element = h("div", { class: "stack" });
  const list = h("div");
  let showList = () => {};
  const search = inAddress(
    "package",
    "find",
    searchBox("Search items", () => showList()),
  );

  const refresh = watcher(() => routeTo("/api/menu"), show, showFailure);
  const hosts = h("select", { onchange: chooseHost });
  const hostField = field("Menu as in", hosts);

  async function chooseHost() {
    recordHost(hosts.value, "step");
    await refresh();
    hosts.focus();
  }

  /** @param {Menu} menu */
  function show(menu) {
    const { id, path, cover } = menu.package;
    showList = () => void fill(list, nodeTable(menu, search.value));
    showList();
    fill(
      hosts,
      menu.hosts.map((name) => h("option", { selected: name === menu.menu.host }, name)),
    );
    fill(
      element,
      heading(
        id || "Catalog",
        [code(path), menu.package.format && ` read by ${readerName(menu.reader)}`],
        h(
          "div",
          { class: "row" },
          menu.hosts.length > 0 && hostField,
          h("button", { type: "button", onclick: () => showPrompt(SAMPLE_ASK) }, "View the exact prompt"),
        ),
      ),
      tiles(menu),
      budgetPanel(menu.menu),
      problemNotices(menu.problems),
      findingsPanel(menu),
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
    if (error instanceof NoAnswer) return void fill(element, failure("The catalog could not be read", error));
    const welcome = h("div", { class: "stack" });
    if (isMissing(error)) {
      request(routeTo("/api/places")).then(
        (places) => fill(welcome, welcomeParts(places)),
        () => fill(welcome),
      );
    }
    fill(
      element,
      hosts.length > 0 && h("div", { class: "chips" }, hostField),
      failure(isMissing(error) ? "No guidance was found" : "The catalog could not be read", error),
      welcome,
      emptyState(
        "Point winnow at a ghost package, or at skills, rules or tools",
        "Start it with ",
        code("--package PATH"),
        " or ",
        code("--mcp COMMAND"),
        ", or inside a project that has some.",
      ),
    );
  }

  fill(element, h("p", { class: "muted" }, "Reading the catalog…"));
  return { element, refresh };
}
