import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";

const [url, executablePath, playwright] = process.argv.slice(2);

export const mark = (name) => fs.writeFileSync(`${process.env.SCRATCH}/${name}`, "");

// Opens the dashboard for `look`. The page must throw nothing, break no policy and ask nothing of anyone else.
export async function visit(options, look) {
  const browser = await createRequire(import.meta.url)(playwright).chromium.launch({ executablePath });
  try {
    const page = await browser.newPage(options);
    const faults = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url);
    await look(page, (selector, hasText) => page.locator(selector, { hasText }).first().waitFor());
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}
