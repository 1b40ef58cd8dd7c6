// A grid of items by asks. Only the cells in view exist as elements, so its cost does not grow with the suite, and an
// element stays while it is in view, so a click lands even as the map fills in.
//
// Row -1 is the asks' labels and column -1 the items'. The grid is one tab stop; the arrow keys move within it.
import { counted, fill, h } from "../lib/dom.js";
import { tag } from "../lib/parts.js";
import { askName, roleOf, shareOf } from "./results.js";

/** @import { Fitted, Result } from "./types.js" */
/** @typedef {{ node: Fitted, picked: number, missed: number, unsteady: number, verdict: string, tested: boolean }} Row */

const ROW_HEIGHT = 30;
const CELL_WIDTH = { least: 30, forLevelLabels: 66, most: 180 };
const LABEL_WIDTH = { most: 260, shareOfView: 0.46 };
const HEAD_HEIGHT = { level: 58, upright: 132 };
const OVERSCAN = 3;

/**
 * Gives an element the look of a cell.
 * @param {HTMLElement} element
 * @param {number | undefined} share undefined when no trial was scored
 * @param {string} role "expected", "poison" or ""
 */
export function paintCell(element, share, role) {
  const look = share === undefined ? "unscored" : share === 1 ? "solid" : share > 0 ? "speckled" : "blank";
  element.className = `cell ${look} ${role}`;
  element.style.setProperty("--share", String(share ?? 0));
}

/**
 * @param {HTMLElement} element
 * @param {Fitted} node
 * @param {Result} result
 */
function drawCell(element, node, result) {
  const scored = result.trials.length;
  const share = shareOf(result, node.id);
  const role = roleOf(result, node.id);
  const outcome = scored ? `picked in ${Math.round(share * scored)} of ${counted(scored, "trial")}` : "no scored trial";
  const percent = Math.round(share * 100);
  const label = `${node.id}, ${askName(result)}: ${outcome}${role && `, ${role}`}${share > 0 ? `, ${percent}%` : ""}`;
  if (element.title === label) return;
  element.title = element.ariaLabel = label;
  paintCell(element, scored ? share : undefined, role);
  fill(element, share > 0 && h("span", {}, percent));
}

/**
 * @param {HTMLElement} element
 * @param {Row} row
 */
function drawNodeLabel(element, { node, verdict }) {
  const isListed = node.fit !== "unlisted";
  const state = isListed ? verdict : "unlisted";
  const label = `${node.id}${state ? ` (${state})` : ""}\n${node.for ?? "No description"}`;
  if (element.title === label) return;
  element.title = label;
  element.className = "node-label";
  fill(element, h("span", {}, node.id), node.for || !isListed ? state && tag(state) : tag("invisible", "warn"));
}

/**
 * @param {HTMLElement} element
 * @param {Result} result
 */
function drawAskLabel(element, result) {
  const unscored = result.counts.failed + result.counts.unparsed;
  const label = `${result.n}. ${askName(result)}\n${result.ask}${unscored ? `\n${counted(unscored, "trial")} not scored` : ""}`;
  if (element.title === label) return;
  element.title = label;
  element.className = "ask-label";
  fill(
    element,
    h("span", {}, askName(result)),
    h("small", { class: unscored ? "bad" : "" }, result.n, unscored > 0 && "!"),
  );
}

/**
 * -1, which is always in view, then the positions near the view, and `active` wherever it is.
 * @param {number} offset
 * @param {number} span
 * @param {number} step
 * @param {number} count
 * @param {number} active
 */
function positionsInView(offset, span, step, count, active) {
  const positions = new Set([-1]);
  const end = Math.min(count, Math.ceil((offset + span) / step) + OVERSCAN);
  for (let at = Math.max(0, Math.floor(offset / step) - OVERSCAN); at < end; at++) positions.add(at);
  return positions.add(active);
}

/**
 * Makes the children of `parent` those for `positions`, in order, keeping each that is there already.
 * @param {HTMLElement} parent
 * @param {Set<number>} positions
 * @param {(position: number) => HTMLElement} create
 * @param {(child: HTMLElement, position: number) => void} update
 */
function reconcile(parent, positions, create, update) {
  const children = /** @type {HTMLElement[]} */ ([...parent.children]);
  for (const child of children) if (!positions.has(Number(child.dataset.at))) child.remove();
  let next = /** @type {HTMLElement | null} */ (parent.firstElementChild);
  for (const position of [...positions].sort((a, b) => a - b)) {
    const child = next && Number(next.dataset.at) === position ? next : parent.insertBefore(create(position), next);
    if (child === next) {
      next = /** @type {HTMLElement | null} */ (next.nextElementSibling);
    } else {
      child.dataset.at = String(position);
      child.style.setProperty("--at", String(position));
    }
    update(child, position);
  }
}

/** @param {(node: Fitted | undefined, result: Result | undefined) => void} onOpen for a cell, or for a label */
export function createHeatmap(onOpen) {
  /** @type {Row[]} */
  let rows = [];
  /** @type {Result[]} */
  let columns = [];
  const active = { row: 0, column: 0 };
  const size = { label: 0, cell: 0, head: 0 };
  const sheet = h("div", { class: "sheet", role: "rowgroup" });
  const element = h("div", { class: "heatmap", role: "grid", tabindex: 0, "aria-label": "Items by asks" }, sheet);

  function measure() {
    size.label = Math.round(Math.min(LABEL_WIDTH.most, element.clientWidth * LABEL_WIDTH.shareOfView));
    const fit = Math.floor((element.clientWidth - size.label - 8) / (columns.length || 1));
    size.cell = Math.min(Math.max(fit, CELL_WIDTH.least), CELL_WIDTH.most);
    const upright = size.cell < CELL_WIDTH.forLevelLabels;
    size.head = upright ? HEAD_HEIGHT.upright : HEAD_HEIGHT.level;
    element.classList.toggle("upright", upright);
    for (const [name, pixels] of Object.entries({ ...size, row: ROW_HEIGHT }))
      sheet.style.setProperty(`--${name}`, `${pixels}px`);
    sheet.style.width = `${size.label + columns.length * size.cell}px`;
    sheet.style.height = `${size.head + rows.length * ROW_HEIGHT + 8}px`;
    element.ariaRowCount = String(rows.length + 1);
    element.ariaColCount = String(columns.length + 1);
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  function createCell(row, column) {
    const role = row < 0 ? "columnheader" : column < 0 ? "rowheader" : "gridcell";
    const onclick = () => {
      Object.assign(active, { row, column });
      draw();
      openActive();
    };
    const cell = h("div", { id: `cell_${row}_${column}`, role, "aria-colindex": column + 2, onclick });
    if (row < 0 && column < 0) fill(cell, "% of trials that picked the item").className = "corner";
    return cell;
  }

  /**
   * @param {HTMLElement} cell
   * @param {number} row
   * @param {number} column
   */
  function updateCell(cell, row, column) {
    if (row >= 0 && column >= 0) drawCell(cell, rows[row].node, columns[column]);
    else if (row >= 0) drawNodeLabel(cell, rows[row]);
    else if (column >= 0) drawAskLabel(cell, columns[column]);
    cell.toggleAttribute("data-active", row === active.row && column === active.column);
  }

  function draw() {
    active.row = Math.max(-1, Math.min(active.row, rows.length - 1));
    active.column = Math.max(-1, Math.min(active.column, columns.length - 1));
    const across = positionsInView(
      element.scrollLeft,
      element.clientWidth - size.label,
      size.cell,
      columns.length,
      active.column,
    );
    reconcile(
      sheet,
      positionsInView(element.scrollTop, element.clientHeight - size.head, ROW_HEIGHT, rows.length, active.row),
      (row) => h("div", { class: row < 0 ? "head" : "line", role: "row", "aria-rowindex": row + 2 }),
      (line, row) =>
        reconcile(
          line,
          across,
          (column) => createCell(row, column),
          (cell, column) => updateCell(cell, row, column),
        ),
    );
    element.setAttribute("aria-activedescendant", `cell_${active.row}_${active.column}`);
  }

  function openActive() {
    onOpen(rows[active.row]?.node, columns[active.column]);
  }

  /** Scrolls no further than it takes to bring the active cell out from under the labels. */
  function revealActive() {
    /** @type {(offset: number, span: number, step: number, at: number) => number} */
    const nearest = (offset, span, step, at) =>
      at < 0 ? offset : Math.min(at * step, Math.max(offset, (at + 1) * step - span));
    element.scrollTo(
      nearest(element.scrollLeft, element.clientWidth - size.label, size.cell, active.column),
      nearest(element.scrollTop, element.clientHeight - size.head, ROW_HEIGHT, active.row),
    );
    element.querySelector("[data-active]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  function takeKey(event) {
    const page = Math.floor((element.clientHeight - size.head) / ROW_HEIGHT);
    /** @type {Record<string, [rows: number, columns: number] | undefined>} */
    const moves = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [event.ctrlKey ? -active.row : 0, -active.column],
      End: [event.ctrlKey ? rows.length : 0, columns.length],
    };
    const move = event.altKey || event.metaKey ? undefined : moves[event.key];
    if (!move && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!move) return openActive();
    active.row += move[0];
    active.column += move[1];
    draw();
    revealActive();
  }

  function redraw() {
    measure();
    draw();
  }

  element.addEventListener("scroll", draw, { passive: true });
  element.addEventListener("keydown", takeKey);
  // Measuring changes the grid's own size, which an observer may not do within its frame.
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(element);
  return {
    element,
    /**
     * @param {Row[]} newRows
     * @param {Result[]} newColumns
     */
    show(newRows, newColumns) {
      if (!rows.length || !columns.length) Object.assign(active, { row: 0, column: 0 });
      rows = newRows;
      columns = newColumns;
      redraw();
    },
  };
}
