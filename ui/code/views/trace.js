// The calls that lead on from a route or a function, as a graph.
import { counted, h } from "../../lib/dom.js";
import { emptyState, notice, tag } from "../../lib/parts.js";
import { graph } from "../graph.js";
import { endsOf } from "../guess.js";
import { breadcrumbs, hrefTo, itemCard, labelOf, otherViews, pathOf, targetOf } from "../links.js";
import { costOf } from "./cost.js";

/** @import { Branch } from "../graph.js" */
/** @import { CodeNode, Edge, View } from "../types.js" */
/** @typedef {{ depth: number, edge: Edge | null, node: CodeNode, is_goal: boolean, sql: { text: string } | null }} Hop */

const BOXES_MAX = 24;
const DEPTH_MAX = 4;

/**
 * The hops to draw: the surest and nearest, so that each one's caller is drawn too. A way to a goal is drawn whole.
 * @param {Hop[]} hops in the order of a walk, each after its caller
 */
function chooseHops(hops) {
  if (hops.some((hop) => hop.is_goal)) return new Set(hops);
  /** @type {number[]} By depth, on the way to the hop at hand. */
  const guesses = [];
  const ranked = hops.map((hop) => {
    guesses[hop.depth] = hop.edge ? guesses[hop.depth - 1] + Number(!hop.edge.certain) : 0;
    return { hop, distance: hop.depth + 2 * guesses[hop.depth] };
  });
  const near = ranked.filter(({ hop }) => hop.depth <= DEPTH_MAX || hops.length <= BOXES_MAX);
  near.sort((a, b) => a.distance - b.distance);
  return new Set(near.slice(0, BOXES_MAX).map(({ hop }) => hop));
}

/** @param {Hop[]} hops */
function treesOf(hops) {
  const chosen = chooseHops(hops);
  /** @type {{ node: CodeNode, branch: Branch }[]} */
  const roots = [];
  /** @type {Required<Pick<Branch, "children" | "more">>[]} By depth, on the way to the hop at hand. */
  const way = [];
  for (const hop of hops) {
    const { depth, edge, node } = hop;
    const branch = {
      label: labelOf(node),
      path: node.path,
      line: node.start_line,
      href: hrefTo("name", targetOf(node)),
      isGuess: edge?.certain === false,
      edge: edge?.kind,
      isGoal: hop.is_goal,
      note: hop.sql?.text,
      children: [],
      more: { count: 0, href: hrefTo(depth ? "trace" : "name", targetOf(node)) },
    };
    way[depth] = branch;
    if (!depth) roots.push({ node, branch });
    else if (chosen.has(hop)) way[depth - 1].children.push(branch);
    else way[depth - 1].more.count++;
  }
  return roots;
}

/** @type {View<{ found: boolean, reached: number, namesakes: number, from: string, hops: Hop[] }>} */
export const traceView = {
  title: "Trace",
  noun: "a trace",
  command: "winnow trace",
  budget: 1200,
  placeholder: "POST /api/orders, a name, or from -> to",
  async load(question) {
    const body = endsOf(question.text);
    const reply = await question.post("/api/trace", body);
    return { reply: { ...reply, from: body.from }, cost: await costOf(question, "/api/trace", body) };
  },
  draw({ found, reached, namesakes, from, hops }) {
    if (!hops.length) return [emptyState("No way leads there", "Try either end as a name.")];
    const cards = treesOf(hops).map(({ node, branch }) =>
      itemCard(
        `Trace from ${branch.label}`,
        [
          breadcrumbs(pathOf(node), node.start_line),
          h("span", {}, tag(`reaches ${counted(reached, "definition")}`)),
          otherViews(targetOf(node), "trace"),
        ],
        graph(branch),
      ),
    );
    const others = h("a", { href: hrefTo("name", from) }, counted(namesakes, "other definition"));
    return [
      namesakes > 0 && h("p", { class: "muted" }, "This name also belongs to ", others, "."),
      !found && notice("warning", "No way leads there", ["No calls that winnow can follow join the two."]),
      cards,
    ];
  },
};
