// The top of the page: how the run stands, what needs a person, and what each slot is doing.
import { draw, html, part } from "./dom.js";
import { activityOf, addressOf, adviceOn, badgeOf, dotted, momentOf, nameOf, note } from "./parts.js";

/** @import { Board, Overview, Progress, Task } from "./types.js" */

const MOST_IDLE_SLOTS = 12;

/** @param {Overview} run */
export function drawMasthead(run) {
  const { verdict, progress } = run;
  const word = verdict.word.replace("_", " ").replace("crashed", "killed");
  const state = dotted(run.isLive && "● live", word);
  const tone = run.isLive ? "cyan" : verdict.tone;
  document.title = dotted(run.run && `${progress.done}/${progress.total} ${word}`, run.project, "ralph");
  draw(
    part("masthead"),
    html("img", { src: "icon.svg", alt: "ralph", width: 28, height: 28 }),
    html("h1", {}, run.project),
    html("p", {}, dotted(run.subject, run.engine)),
    run.run && html("span", { id: "state", class: `badge ${tone}`, role: "status" }, state),
  );
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} remark
 */
function figure(label, value, remark) {
  return html("div", {}, html("dt", {}, label), html("dd", {}, html("strong", {}, value), html("small", {}, remark)));
}

/** @param {Progress} progress */
function progressBar({ done, running, needsPerson, queued, total }) {
  const shares = [
    { count: done, tone: "good", words: "done" },
    { count: running, tone: "cyan", words: "running" },
    { count: needsPerson, tone: "bad", words: needsPerson === 1 ? "needs you" : "need you" },
    { count: queued, tone: "rest", words: "queued" },
  ].filter(({ count }) => count > 0);
  const others = Math.max(total - done - running - needsPerson - queued, 0);
  return html(
    "div",
    { class: "progress" },
    html(
      "div",
      { class: "bar", role: "progressbar", "aria-label": "Tasks done", "aria-valuenow": done, "aria-valuemax": total },
      shares.map(({ count, tone }) => html("i", { class: tone, style: `flex-grow: ${count}` })),
      others > 0 && html("i", { class: "rest", style: `flex-grow: ${others}` }),
    ),
    html(
      "p",
      {},
      shares.map(({ count, tone, words }) => html("span", {}, html("i", { class: tone }), `${count} ${words}`)),
    ),
  );
}

/** @param {Overview} run */
function endFigure({ isLive, progress, now, started }) {
  if (!isLive) {
    return figure("Ended", momentOf(now), `began ${momentOf(started)}`);
  }
  return progress.eta
    ? figure("Time left", progress.eta.left, `until about ${momentOf(progress.eta.at)}`)
    : figure("Time left", "–", "no estimate yet");
}

/** @param {Overview} run */
export function drawSummary(run) {
  const { verdict, progress, wait } = run;
  draw(
    part("summary"),
    html("div", {}, html("p", { id: "headline", class: verdict.tone }, verdict.headline), progressBar(progress)),
    html(
      "dl",
      {},
      figure("Done", String(progress.done), `of ${progress.total}`),
      figure("Cost", run.cost, `${run.tokens} tokens`),
      figure("Elapsed", run.elapsed, `agents: ${run.agentTime}`),
      endFigure(run),
    ),
    wait &&
      html(
        "p",
        { id: "wait", class: "warning" },
        html("strong", {}, `${wait.fallback ? `${wait.fallback} takes over` : "Waiting"} for ${wait.left}`),
        ` until ${momentOf(wait.until)}. ${wait.reason}`,
      ),
  );
}

/** @param {Board["alerts"]} alerts */
export function drawAlerts({ count, tasks }) {
  draw(
    part("alerts"),
    count > 0 && html("h2", {}, "Needs you"),
    tasks.map((task) =>
      html(
        "article",
        { "data-key": task.id },
        html("h3", {}, badgeOf(task.status), html("a", { href: addressOf(task.id) }, nameOf(task))),
        adviceOn(task),
      ),
    ),
    count > tasks.length && note(`${count - tasks.length} more are at the top of the task list.`),
  );
}

/**
 * @param {number} slot
 * @param {Task | undefined} task
 */
function slotCard(slot, task) {
  const label = html("span", {}, `Slot ${slot}`);
  if (!task) {
    return html("div", { class: "card slot idle", "data-key": slot }, html("header", {}, label), note("Idle"));
  }
  const facts = dotted(task.attempt > 1 && `attempt ${task.attempt}`, task.cost, task.time);
  return html(
    "a",
    { class: "card slot", href: addressOf(task.id), "data-key": slot },
    html("header", {}, label, html("span", {}, facts)),
    html("h3", {}, nameOf(task)),
    activityOf(task),
  );
}

/** @param {Overview} run */
export function drawSlots({ isLive, slots, running }) {
  const count = Math.max(isLive ? Math.min(slots, MOST_IDLE_SLOTS) : 0, ...running.map(({ slot = 0 }) => slot));
  const taskIn = new Map(running.map((task) => [task.slot, task]));
  draw(part("slots"), Array.from({ length: count }, (_, index) => slotCard(index + 1, taskIn.get(index + 1))));
}
