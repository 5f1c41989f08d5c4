// Asks the server what has changed, and has the panels draw it.
import { get, getText, queryOf, ServerError } from "./api.js";
import { listenForClosing, refreshDetail, showEarlier } from "./detail.js";
import { onClick, part } from "./dom.js";
import { drawGraph } from "./graph.js";
import { drawFeed, drawList } from "./lists.js";
import { drawSpending } from "./spending.js";
import { drawAlerts, drawMasthead, drawSlots, drawSummary } from "./summary.js";
import { drawTimeline } from "./timeline.js";

/** @import { Board, Overview, TaskPage } from "./types.js" */

const MILLISECONDS_BETWEEN_LOOKS = { live: 1000, ended: 2000 };

const search = /** @type {HTMLInputElement} */ (part("search"));
const period = /** @type {HTMLSelectElement} */ (part("window"));
const filter = { status: "", page: 0 };

/** @type {{ key: string, overview: string, run: Overview, board: Board, list: TaskPage } | undefined} */
let drawn;
let chartedAt = 0;
let wake = () => {};

async function refreshBoard() {
  const overview = await getText("overview");
  /** @type {Overview} */
  const run = JSON.parse(overview);
  const seconds = Number(period.value);
  const query = { ...filter, search: search.value };
  const key = `${run.run} ${run.version} ${seconds} ${queryOf(query)} ${innerWidth}`;
  const kept = drawn?.key === key ? drawn : undefined;
  if (kept?.overview === overview) {
    return run;
  }
  /** @type {[Board, TaskPage]} */
  const [board, list] = kept
    ? [kept.board, kept.list]
    : await Promise.all([get("board", { seconds }), get("list", query)]);
  drawn = { key, overview, run, board, list };
  part("welcome").hidden = run.run !== "";
  part("board").hidden = run.run === "";
  drawMasthead(run);
  drawSummary(run);
  drawSlots(run);
  const secondsInPixel = (seconds || run.now - run.started) / innerWidth;
  if (!kept || run.now - chartedAt >= secondsInPixel) {
    chartedAt = run.now;
    drawTimeline(board.lanes, run, seconds);
    drawSpending(board.spending, run);
  }
  if (!kept) {
    drawList(list, query.status);
    drawAlerts(board.alerts);
    drawGraph(board.graph);
    drawFeed(board.feed);
  }
  return run;
}

/** @param {unknown} error */
function troubleWith(error) {
  if (!(error instanceof ServerError)) {
    return "The server has gone, so this is out of date. Run `ralph serve` and open the address that it prints.";
  }
  return error.status === 403 ? "The server was started again. Open the new address that it printed." : error.message;
}

/** @param {string} text Empty if all is well. */
function showTrouble(text) {
  if (part("trouble").textContent !== text) {
    part("trouble").textContent = text;
    part("trouble").hidden = text === "";
    document.title = text ? "disconnected · ralph" : document.title;
    drawn = undefined;
  }
}

// One look at a time, so that no answer overtakes another.
async function keepLooking() {
  for (;;) {
    const woken = new Promise((resolve) => (wake = () => resolve(undefined)));
    try {
      await refreshDetail((await refreshBoard()).run);
      showTrouble("");
    } catch (error) {
      console.warn(error);
      showTrouble(troubleWith(error));
    }
    const timer = setTimeout(wake, MILLISECONDS_BETWEEN_LOOKS[drawn?.run.isLive ? "live" : "ended"]);
    await woken;
    clearTimeout(timer);
  }
}

/** @param {Partial<typeof filter>} change */
function changeFilter(change) {
  Object.assign(filter, { page: 0 }, change);
  wake();
}

onClick("data-status", (status) => changeFilter({ status }));
onClick("data-page", (page) => changeFilter({ page: Number(page) }));
onClick("data-copy", async (command, button) => {
  await navigator.clipboard.writeText(command);
  button.animate({ "--copied": ['" ✓ copied"', '" ✓ copied"'] }, 1500);
});
search.addEventListener("input", () => changeFilter({}));
part("earlier").addEventListener("click", () => {
  showEarlier();
  wake();
});
for (const event of ["hashchange", "change", "resize", "visibilitychange"]) {
  addEventListener(event, () => wake());
}
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
listenForClosing();
await keepLooking();
