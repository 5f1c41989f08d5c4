import { html } from "./dom.js";
import { dayOf, minuteOf, percent, secondOf } from "./parts.js";

const DAY = 86_400;
const ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, DAY];
const PIXELS_FOR_LABEL = 75;

/** A stretch of time, laid out from left to right. */
export class Axis {
  /**
   * @param {number} from
   * @param {number} to
   */
  constructor(from, to) {
    this.from = from;
    this.seconds = Math.max(to - from, 0.001);
  }

  /**
   * From 0 to 1.
   * @param {number} time
   */
  place(time) {
    return Math.min(Math.max((time - this.from) / this.seconds, 0), 1);
  }

  /**
   * Lines at round local times, with their labels.
   * @param {number} pixels About how wide it is drawn.
   */
  ticks(pixels) {
    const least = this.seconds / Math.max(pixels / PIXELS_FOR_LABEL, 2);
    const step = ROUND_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / DAY) * DAY;
    const zone = new Date(this.from * 1000).getTimezoneOffset() * 60;
    const clockOf = step < 60 ? secondOf : minuteOf;
    const label = (/** @type {number} */ time) => ((time - zone) % DAY === 0 ? dayOf(time) : clockOf(time));
    const ticks = [];
    for (let time = Math.ceil((this.from - zone) / step) * step + zone; this.place(time) < 0.97; time += step) {
      ticks.push(html("span", { style: `left: ${percent(this.place(time))}` }, html("span", {}, label(time))));
    }
    return html("div", { class: "ticks", "aria-hidden": "true" }, ticks);
  }
}
