import { Axis } from "./axis.js";
import { draw, html, part } from "./dom.js";
import { addressOf, percent } from "./parts.js";

/** @import { Overview, Span } from "./types.js" */

const PIXELS_FOR_LETTER = 7;

/**
 * Left out of the tab order, since the task list leads to the same steps.
 * @param {Span} span
 * @param {Axis} axis
 * @param {number} pixels
 */
function barOf(span, axis, pixels) {
  const left = axis.place(span.from);
  const width = axis.place(span.to || Infinity) - left;
  const room = (width * pixels) / PIXELS_FOR_LETTER - 1;
  const isFailure = span.failed === 1;
  const mark = isFailure ? "✗ " : "";
  const label = mark + (span.kind === "agent" ? span.label : "");
  return html(
    "a",
    {
      class: `span ${span.kind}${isFailure ? " failed" : ""}${span.to ? "" : " open"}`,
      style: `left: ${percent(left)}; width: ${percent(width)}; --failed: ${percent(span.failed)}`,
      href: span.task !== undefined && addressOf(span.task, span.step),
      title: span.hint,
      tabindex: -1,
    },
    room >= Math.min(label.length, 6) ? label : room >= 1 && mark,
  );
}

/**
 * @param {Span[][]} lanes
 * @param {Overview} run
 * @param {number} seconds How much of the run's end to show, or 0 for all of it.
 */
export function drawTimeline(lanes, run, seconds) {
  const axis = new Axis(Math.max(run.started, seconds ? run.now - seconds : 0), run.now);
  const pixels = part("timeline").clientWidth;
  const laneOf = (/** @type {Span[]} */ spans, /** @type {number} */ slot) =>
    html(
      "div",
      { class: "lane", role: "group", "aria-label": `Slot ${slot + 1}` },
      html("b", {}, String(slot + 1)),
      spans.filter((span) => !span.to || span.to > axis.from).map((span) => barOf(span, axis, pixels)),
    );
  draw(part("timeline"), axis.ticks(pixels), lanes.map(laneOf));
}
