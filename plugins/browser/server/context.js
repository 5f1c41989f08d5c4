import fs from "node:fs";
import path from "node:path";

import { Refusal, messageOf } from "./errors.js";

/** @import { Browser, BrowserContext, Page } from "playwright-core" */

const MOST_PAGES = 16;
const LONGEST_SAVE_MS = 10_000;

/**
 * Rejects if `work` takes too long. It is not cancelled.
 * @template Result
 * @param {number} milliseconds
 * @param {Promise<Result>} work
 * @returns {Promise<Result>}
 */
export function within(milliseconds, work) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Refusal(504, `no answer within ${milliseconds} ms`)), milliseconds);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** One user of the browser: named pages, and cookies and localStorage that are kept in a file. */
export class Context {
  createdAt = new Date().toISOString();
  /** @type {Map<string, {page: Page, createdAt: string}>} */
  pages = new Map();
  #inner;
  #file;
  #popups = 0;

  /**
   * @param {BrowserContext} inner
   * @param {string} file
   */
  constructor(inner, file) {
    this.#inner = inner;
    this.#file = file;
  }

  /**
   * @param {Browser} browser
   * @param {string} file
   * @param {() => void} onClose Also called if the browser dies.
   */
  static async open(browser, file, onClose) {
    const inner = await browser.newContext({
      viewport: { width: 1280, height: 720 },
      acceptDownloads: false,
      storageState: fs.existsSync(file) ? file : undefined,
    });
    return new Context(inner.on("close", onClose), file);
  }

  /** @param {string} name */
  async page(name) {
    if (!this.pages.has(name) && this.pages.size >= MOST_PAGES) {
      throw new Refusal(429, `this context has ${MOST_PAGES} pages: close one with DELETE /pages/NAME`);
    }
    return this.pages.get(name)?.page ?? this.#adopt(name, await this.#inner.newPage());
  }

  /** A failure is only logged: the action before it has happened, and the last saved state remains. */
  async save() {
    try {
      const state = await within(LONGEST_SAVE_MS, this.#inner.storageState());
      fs.mkdirSync(path.dirname(this.#file), { recursive: true, mode: 0o700 });
      fs.writeFileSync(`${this.#file}.new`, JSON.stringify(state), { mode: 0o600, flush: true });
      fs.renameSync(`${this.#file}.new`, this.#file);
    } catch (error) {
      console.error(`${this.#file} was not saved: ${messageOf(error)}`);
    }
  }

  async close() {
    await this.save();
    await this.#inner.close();
  }

  /**
   * @param {string} name
   * @param {Page} page
   */
  #adopt(name, page) {
    this.pages.set(name, { page, createdAt: new Date().toISOString() });
    return page
      .on("close", () => this.pages.delete(name))
      .on("crash", () => page.close().catch(console.error))
      .on("popup", (popup) => {
        if (this.pages.size < MOST_PAGES) {
          this.#adopt(`popup-${++this.#popups}`, popup);
        } else {
          popup.close().catch(console.error);
        }
      });
  }
}
