// The task list and the activity feed.
import { draw, html, part } from "./dom.js";
import { addressOf, badgeOf, dotted, nameOf, note, secondOf, symbolOf } from "./parts.js";

/** @import { Board, Task, TaskPage } from "./types.js" */

/**
 * @param {TaskPage["counts"]} counts
 * @param {string} chosen
 */
function filtersOf(counts, chosen) {
  /** @type {(word: string, count: number, symbol?: Element) => Element} */
  const filter = (word, count, symbol) =>
    html(
      "button",
      { "data-status": word, "data-key": word, "aria-pressed": String(word === chosen) },
      symbol,
      `${word || "all"} `,
      html("b", {}, String(count)),
    );
  return html(
    "div",
    { class: "filters", role: "group", "aria-label": "Filter by state" },
    filter("", counts.reduce((sum, { count }) => sum + count, 0)),
    counts.map(({ status, count }) => filter(status.word, count, symbolOf(status))),
    chosen && !counts.some(({ status }) => status.word === chosen) && filter(chosen, 0),
  );
}

/** @param {Task} task */
function rowOf(task) {
  const facts = dotted(task.attempt > 1 && `${task.attempt} attempts`, task.time, task.cost);
  return html(
    "li",
    { "data-key": task.id },
    html(
      "a",
      { href: addressOf(task.id) },
      badgeOf(task.status),
      html("span", { class: "title" }, nameOf(task)),
      html("small", {}, facts),
    ),
  );
}

/** @param {TaskPage} list */
function pagerOf({ page, pages }) {
  /** @type {(label: string, to: number) => Element} */
  const turn = (label, to) => html("button", { "data-page": to, disabled: to < 0 || to >= pages }, label);
  const place = `${page + 1} of ${pages}`;
  return html("nav", { "aria-label": "Pages" }, turn("Previous", page - 1), place, turn("Next", page + 1));
}

/**
 * @param {TaskPage} list
 * @param {string} status The one that it is filtered by.
 */
export function drawList(list, status) {
  const rows = list.rows.map(rowOf);
  draw(
    part("list"),
    filtersOf(list.counts, status),
    rows.length > 0 ? html("ul", { "data-key": list.page }, rows) : note("No task matches."),
    list.pages > 1 && pagerOf(list),
  );
}

/** @param {Board["feed"]} feed */
export function drawFeed(feed) {
  draw(
    part("feed"),
    feed.map(({ number, time, task, text, tone }) =>
      html(
        "li",
        { class: tone, "data-key": number },
        html("time", {}, secondOf(time)),
        task ? html("a", { href: addressOf(task), tabindex: -1 }, text) : html("span", {}, text),
      ),
    ),
  );
}
