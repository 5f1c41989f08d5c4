import fs from "node:fs";
import path from "node:path";

import { Context } from "./context.js";
import { Refusal } from "./errors.js";
import { plainName } from "./guards.js";

/** @import { Chromium } from "./chromium.js" */
/** @import { Settings } from "./settings.js" */

const MOST_CONTEXTS = 16;

/** All that one agent sees of the browser. Slots share no context, page or file. */
export class Slot {
  /** @type {Map<string, Context>} */
  contexts = new Map();
  #chromium;
  #dataFolder;
  /** @type {Promise<unknown>} */
  #lastChange = Promise.resolve();

  /**
   * @param {number} number
   * @param {Chromium} chromium
   * @param {Settings} settings
   */
  constructor(number, chromium, settings) {
    this.#chromium = chromium;
    this.#dataFolder = path.resolve(settings.dataFolder, `slot-${number}`);
    this.screenshotFolder = path.resolve(settings.runFolder, "screenshots", `slot-${number}`);
  }

  pages() {
    return [...this.contexts].flatMap(([context, { pages }]) =>
      [...pages].map(([name, { page, createdAt }]) => ({ name, context, createdAt, page })),
    );
  }

  /** @param {string} name */
  openContext(name) {
    return this.#inTurn(() => this.#context(name));
  }

  /**
   * @param {string} contextName
   * @param {string} name
   */
  openPage(contextName, name) {
    plainName(name);
    return this.#inTurn(async () => {
      const context = await this.#context(contextName);
      return { context, page: await context.page(name) };
    });
  }

  /**
   * Returns whether it was open.
   * @param {string} name
   * @param {{clearData: boolean}} options
   */
  closeContext(name, { clearData }) {
    return this.#inTurn(async () => {
      const context = this.contexts.get(name);
      await context?.close();
      if (clearData) {
        fs.rmSync(this.#folderOf(name), { recursive: true, force: true });
      }
      return context !== undefined;
    });
  }

  /**
   * Keeps two requests from both creating the same thing.
   * @template Result
   * @param {() => Promise<Result>} change
   */
  #inTurn(change) {
    const result = this.#lastChange.then(change, change);
    this.#lastChange = result;
    return result;
  }

  /** @param {string} name */
  #folderOf(name) {
    return path.join(this.#dataFolder, `context-${plainName(name)}`);
  }

  /** @param {string} name */
  async #context(name) {
    let context = this.contexts.get(name);
    if (!context) {
      if (this.contexts.size >= MOST_CONTEXTS) {
        throw new Refusal(429, `${MOST_CONTEXTS} contexts are open: close one with DELETE /contexts/NAME`);
      }
      const file = path.join(this.#folderOf(name), "storageState.json");
      context = await Context.open(await this.#chromium.get(), file, () => this.contexts.delete(name));
      this.contexts.set(name, context);
    }
    return context;
  }
}
