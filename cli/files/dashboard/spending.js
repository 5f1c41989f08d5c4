import { Axis } from "./axis.js";
import { draw, html, part, svg } from "./dom.js";
import { note } from "./parts.js";

/** @import { Board, Overview } from "./types.js" */

/**
 * The running total, which steps up as each agent ends.
 * @param {Board["spending"]} spending
 * @param {Overview} run
 */
export function drawSpending({ unit, points }, run) {
  const heading = html("header", {}, html("h2", {}, `${unit} over time`));
  const last = points.at(-1);
  if (!last) {
    draw(part("spending"), heading, note("No agent has reported its usage."));
    return;
  }
  const axis = new Axis(run.started, run.now);
  const steps = points.map(({ time, amount }) => `H${100 * axis.place(time)}V${100 - (100 * amount) / last.amount}`);
  const line = `M0 100${steps.join("")}H100`;
  draw(
    part("spending"),
    heading,
    html(
      "div",
      { class: "plot", role: "img", "aria-label": `${unit} rising to ${last.text}` },
      axis.ticks(part("spending").clientWidth),
      html("b", {}, last.text),
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        svg("path", { class: "area", d: `${line}V100Z` }),
        svg("path", { class: "line", d: line }),
      ),
    ),
  );
}
