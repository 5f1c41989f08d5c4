import { messageOf } from "./errors.js";
import { loadPlaywright } from "./playwright.js";

/** @import { Browser } from "playwright-core" */
/** @import { Settings } from "./settings.js" */

/** The one browser process. It is started again if it crashes, or a person closes its window. */
export class Chromium {
  #settings;
  #launcher = loadPlaywright().chromium;
  /** @type {Promise<Browser> | undefined} */
  #browser;

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  get() {
    return (this.#browser ??= this.#launch());
  }

  async close() {
    await (await this.#browser)?.close();
  }

  async #launch() {
    const { chromium, headless, sandbox } = this.#settings;
    try {
      const browser = await this.#launcher.launch({
        executablePath: chromium,
        headless,
        chromiumSandbox: sandbox,
        args: ["--disable-quic"],
        handleSIGHUP: false,
        handleSIGINT: false,
        handleSIGTERM: false,
      });
      return browser.on("disconnected", () => (this.#browser = undefined));
    } catch (error) {
      this.#browser = undefined;
      const fix = sandbox ? " If its sandbox cannot work here, set RALPH_BROWSER_SANDBOX=false." : "";
      throw new Error(`${messageOf(error)}\n${chromium} did not start.${fix}`, { cause: error });
    }
  }
}
