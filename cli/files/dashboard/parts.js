// Small pieces that several panels show.
import { queryOf } from "./api.js";
import { html } from "./dom.js";

/** @import { Status, Task } from "./types.js" */

const MINUTES = new Intl.DateTimeFormat(undefined, { timeStyle: "short", hourCycle: "h23" });
const SECONDS = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const DAYS = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** @param {number} time */
export const minuteOf = (time) => MINUTES.format(time * 1000);

/** @param {number} time */
export const secondOf = (time) => SECONDS.format(time * 1000);

/** @param {number} time */
export const dayOf = (time) => DAYS.format(time * 1000);

/**
 * With its day, unless that is today.
 * @param {number} time
 */
export const momentOf = (time) =>
  `${dayOf(time) === dayOf(Date.now() / 1000) ? "" : `${dayOf(time)}, `}${minuteOf(time)}`;

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** @param {(string | false | undefined)[]} facts */
export const dotted = (...facts) => facts.filter(Boolean).join(" · ");

/**
 * @param {string} task
 * @param {number | "diff"} [view] The number of a step.
 */
export const addressOf = (task, view) => `#${queryOf(view === undefined ? { task } : { task, view })}`;

/** @param {Status} status */
export const symbolOf = (status) =>
  html("span", { class: `symbol ${status.tone}`, "aria-hidden": "true" }, status.symbol);

/** @param {Status} status */
export const badgeOf = (status) => html("span", { class: `badge ${status.tone}` }, symbolOf(status), status.word);

/** @param {Task} task */
export const nameOf = (task) => [html("span", { class: "id" }, task.name), " ", html("bdi", {}, task.title)];

/** @param {string} text */
export const note = (text) => html("p", { class: "note" }, text);

/**
 * Why a task was put down, and what to do about it.
 * @param {Task} task
 */
export function adviceOn({ held }) {
  /** @param {string} command */
  const button = (command) => html("button", { class: "command", "data-copy": command, title: "Copy" }, command);
  return (
    held && [
      html("p", { class: "reason" }, held.reason),
      html("p", { class: "advice" }, held.advice.map((piece, index) => (index % 2 ? button(piece) : piece))),
    ]
  );
}

/** @param {Task} task */
export function activityOf({ activity }) {
  return (
    activity &&
    html(
      "p",
      { class: "activity" },
      html("span", { class: `badge ${activity.tone}` }, activity.label),
      html("code", { title: activity.subject }, activity.subject),
    )
  );
}
