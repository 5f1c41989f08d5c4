// The server behind `ralph --browser`. docs/browser.md describes its routes and settings.
import { once } from "node:events";
import http from "node:http";
import { stripVTControlCharacters } from "node:util";

import { readBody } from "./body.js";
import { Chromium } from "./chromium.js";
import { Refusal, messageOf } from "./errors.js";
import { admit, authority } from "./guards.js";
import { findRoute } from "./routes.js";
import { readSettings } from "./settings.js";
import { Slot } from "./slot.js";

/** @import { AddressInfo } from "node:net" */
/** @import { Settings } from "./settings.js" */

const USUAL_PORT = 9222;

class BrowserServer {
  #settings;
  #chromium;
  #http = http.createServer((request, response) => this.#respond(request, response));
  /** @type {Map<number, Slot>} */
  #slots = new Map();

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
    this.#chromium = new Chromium(settings);
  }

  /** Returns its address. */
  async start() {
    const { host, port } = this.#settings;
    try {
      await once(this.#http.listen(port ?? USUAL_PORT, host), "listening");
    } catch (error) {
      if (port !== undefined) {
        throw new Error(`${messageOf(error)}. Choose another RALPH_BROWSER_PORT, or unset it.`, { cause: error });
      }
      await once(this.#http.listen(0, host), "listening");
    }
    await this.#chromium.get();
    return `http://${authority(host, /** @type {AddressInfo} */ (this.#http.address()).port)}`;
  }

  async stop() {
    this.#http.close();
    const contexts = [...this.#slots.values()].flatMap((slot) => [...slot.contexts.values()]);
    await Promise.all(contexts.map((context) => context.save()));
    await this.#chromium.close();
  }

  /**
   * @param {http.IncomingMessage} request
   * @param {http.ServerResponse} response
   */
  async #respond(request, response) {
    let reply;
    try {
      reply = JSON.stringify(await this.#answer(request));
    } catch (error) {
      response.statusCode = error instanceof Refusal ? error.status : 500;
      reply = JSON.stringify({ error: stripVTControlCharacters(messageOf(error)) });
    }
    console.log(`${request.method} ${request.url} ${response.statusCode}`);
    response.setHeader("Content-Type", "application/json").end(`${reply}\n`);
  }

  /** @param {http.IncomingMessage} request */
  async #answer(request) {
    const number = admit(request, this.#settings.token);
    const url = new URL(request.url ?? "/", "http://localhost");
    const { route, name } = findRoute(request.method ?? "", url.pathname);
    const slot = this.#slots.get(number) ?? new Slot(number, this.#chromium, this.#settings);
    this.#slots.set(number, slot);
    return route({ slot, body: await readBody(request), name, query: url.searchParams });
  }
}

try {
  const server = new BrowserServer(readSettings());
  process.once("SIGTERM", () => server.stop().finally(() => process.exit(0)));
  console.log(`The browser listens on ${await server.start()}`);
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
