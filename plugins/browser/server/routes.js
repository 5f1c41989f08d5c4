import { within } from "./context.js";
import { Refusal } from "./errors.js";
import { imageFile, webAddress } from "./guards.js";

/** @import { Page } from "playwright-core" */
/** @import { Body } from "./body.js" */
/** @import { Slot } from "./slot.js" */

/**
 * @typedef {{slot: Slot, body: Body, name: string, query: URLSearchParams}} Call `name` is the path's second part.
 * @typedef {(call: Call) => Promise<object>} Route
 */

const USUAL_TIMEOUT_MS = 30_000;
const LONGEST_TIMEOUT_MS = 300_000;
const GRACE_MS = 5_000;

/**
 * A page that is named without its context is the one of that name, if there is just one.
 * @param {Call} call
 */
function addressOf({ slot, body }) {
  const name = body.text("name", "default");
  const [first, second] = body.has("name") ? slot.pages().filter((page) => page.name === name) : [];
  return { name, context: body.text("context", first && !second ? first.context : "default") };
}

/**
 * A route that acts on one page, and then saves its context.
 * @param {(page: Page, call: Call) => Promise<object | void>} action
 * @returns {Route}
 */
function onPage(action) {
  return async (call) => {
    const timeout = call.body.count("timeout", USUAL_TIMEOUT_MS, LONGEST_TIMEOUT_MS);
    const address = addressOf(call);
    const { context, page } = await call.slot.openPage(address.context, address.name);
    page.setDefaultTimeout(timeout);
    try {
      return { success: true, ...(await within(timeout + GRACE_MS, action(page, call))) };
    } catch (error) {
      // Playwright's own timeouts do not cover a script that never returns.
      if (error instanceof Refusal && error.status === 504) {
        await page.close();
        throw new Refusal(504, `the page was closed: ${error.message}`);
      }
      throw error;
    } finally {
      await context.save();
    }
  };
}

/** @type {Record<string, Route>} */
const ROUTES = {
  "GET /health": async ({ slot }) => ({
    status: "ok",
    contexts: [...slot.contexts.keys()],
    pages: slot.pages().map(({ name }) => name),
  }),

  "GET /contexts": async ({ slot }) =>
    [...slot.contexts].map(([name, { createdAt, pages }]) => ({ name, createdAt, pages: [...pages.keys()] })),

  "POST /contexts": async ({ slot, body }) => {
    const name = body.text("name", "default");
    if (body.flag("clearData")) {
      await slot.closeContext(name, { clearData: true });
    }
    await slot.openContext(name);
    return { success: true, name };
  },

  "DELETE /contexts/NAME": async ({ slot, name, query }) => {
    const clearData = query.get("clearData") === "true";
    return { success: await slot.closeContext(name, { clearData }), cleared: clearData };
  },

  "GET /pages": async ({ slot }) => slot.pages().map(({ page, ...rest }) => ({ ...rest, url: page.url() })),

  "POST /pages": async (call) => {
    const address = addressOf(call);
    const { page } = await call.slot.openPage(address.context, address.name);
    return { ...address, url: page.url() };
  },

  "DELETE /pages/NAME": async ({ slot, name, query }) => {
    for (const open of slot.pages()) {
      if (open.name === name && (query.get("context") ?? open.context) === open.context) {
        await open.page.close();
      }
    }
    return { success: true };
  },

  "POST /navigate": onPage(async (page, { body }) => {
    const response = await page.goto(webAddress(body.text("url")), { waitUntil: "domcontentloaded" });
    return { url: page.url(), title: await page.title(), status: response?.status() };
  }),

  "POST /screenshot": onPage(async (page, { slot, body }) => {
    const path = body.has("path") ? imageFile(slot.screenshotFolder, body.text("path")) : undefined;
    const image = await page.screenshot({ path, fullPage: body.flag("fullPage") });
    return path ? { path } : { base64: image.toString("base64") };
  }),

  "POST /content": onPage(async (page, { body }) => ({
    content: await (body.has("selector") ? page.textContent(body.text("selector")) : page.content()),
  })),

  "POST /click": onPage(async (page, { body }) => page.click(body.text("selector"))),

  "POST /fill": onPage(async (page, { body }) => page.fill(body.text("selector"), body.text("value"))),

  "POST /eval": onPage(async (page, { body }) => ({ result: (await page.evaluate(body.text("script"))) ?? null })),

  "POST /wait": onPage(async (page, { body }) => {
    const state = body.word("state", ["visible", "hidden", "attached", "detached"]);
    await page.locator(body.text("selector")).first().waitFor({ state });
  }),
};

/**
 * @param {string} method
 * @param {string} pathname
 */
export function findRoute(method, pathname) {
  const [, top, name] = pathname.match(/^(\/\w+)(?:\/([^/]+))?$/) ?? [];
  const route = ROUTES[`${method} ${top}${name ? "/NAME" : ""}`];
  if (!route) {
    throw new Refusal(404, `there is no such route. The routes are: ${Object.keys(ROUTES).join(", ")}`);
  }
  return { route, name: name ?? "" };
}
