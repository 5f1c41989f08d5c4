// The dependency graph. A cell of its grid is one unit wide and high.
import { draw, html, part, svg } from "./dom.js";
import { addressOf, dotted, note, symbolOf } from "./parts.js";

/** @import { Board, GraphNode } from "./types.js" */

const NODE_WIDTH = 0.8; // As in charts.css.

/**
 * An edge that passes other columns runs between their rows, not behind their nodes.
 * @param {GraphNode} from
 * @param {GraphNode} to
 */
function pathBetween(from, to) {
  const gap = 1 - NODE_WIDTH;
  /** @type {(x: number, y: number, nextY: number) => string} */
  const bend = (x, y, nextY) => `C${x + gap / 2} ${y} ${x + gap / 2} ${nextY} ${x + gap} ${nextY}`;
  const [x, y, lastY] = [from.column + NODE_WIDTH, from.row + 0.5, to.row + 0.5];
  if (to.column - from.column === 1) {
    return `M${x} ${y}${bend(x, y, lastY)}`;
  }
  const aisle = to.row + (from.row < to.row ? 0 : 1);
  return `M${x} ${y}${bend(x, y, aisle)}H${to.column - gap}${bend(to.column - gap, aisle, lastY)}`;
}

/**
 * @param {GraphNode} node
 * @param {GraphNode[]} needed
 */
function boxOf({ task, column, row }, needed) {
  const after = needed.map((other) => other.task.name).join(", ");
  return html(
    "a",
    {
      class: `node ${task.status.tone}`,
      style: `grid-area: ${row + 1} / ${column + 1}`,
      href: addressOf(task.id),
      title: dotted(task.title, after && `after ${after}`),
      "data-key": task.id,
    },
    html("small", {}, html("span", { class: "id" }, task.name), symbolOf(task.status), task.status.word),
    html("bdi", {}, task.title),
  );
}

/** @param {GraphNode[]} nodes */
function pictureOf(nodes) {
  const columns = Math.max(...nodes.map(({ column }) => column)) + 1;
  const rows = Math.max(...nodes.map(({ row }) => row)) + 1;
  const neededBy = (/** @type {GraphNode} */ node) => node.needs.flatMap((index) => nodes[index] ?? []);
  const edges = nodes.flatMap((to) =>
    neededBy(to).map((from) => svg("path", { class: from.task.status.tone, d: pathBetween(from, to) })),
  );
  return html(
    "div",
    { class: "network", style: `--columns: ${columns}; --rows: ${rows}` },
    svg("svg", { viewBox: `0 0 ${columns} ${rows}`, preserveAspectRatio: "none", "aria-hidden": "true" }, edges),
    nodes.map((node) => boxOf(node, neededBy(node))),
  );
}

function scrollToWork() {
  const node = part("graph").querySelector(".node.cyan") ?? part("graph").querySelector(".node.bad");
  const scroller = node?.closest(".scroller");
  if (node instanceof HTMLElement && scroller) {
    scroller.scrollTo(
      node.offsetLeft + (node.offsetWidth - scroller.clientWidth) / 2,
      node.offsetTop + (node.offsetHeight - scroller.clientHeight) / 2,
    );
  }
}

/** @param {Board["graph"]} graph */
export function drawGraph({ nodes, linked, tasks }) {
  const remark = dotted(
    linked > nodes.length && `Showing the ${nodes.length} of ${linked} nearest to the work`,
    tasks > linked && `${tasks - linked} other ${tasks - linked === 1 ? "task has" : "tasks have"} none`,
  );
  const isNew = part("graph").querySelector(".scroller") === null;
  part("graph").hidden = nodes.length === 0;
  draw(
    part("graph"),
    html("header", {}, html("h2", {}, "Dependencies"), note(remark)),
    nodes.length > 0 && html("div", { class: "scroller" }, pictureOf(nodes)),
  );
  if (isNew) {
    scrollToWork();
  }
}
