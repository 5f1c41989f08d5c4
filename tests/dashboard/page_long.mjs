import assert from "node:assert/strict";
import { visit } from "./page_support.mjs";

await visit({}, async (page, see) => {
  const rows = page.locator("#list li a");
  await see("#list nav", "1 of 10");
  assert.equal(await rows.count(), 50);
  await page.getByRole("button", { name: "Next" }).press("Enter");
  await see("#list nav", "2 of 10");
  await page.keyboard.press("Enter"); // The button has kept the focus.
  await see("#list nav", "3 of 10");

  await page.keyboard.type("/t49");
  await see(".filters", "all 11");
  await page.getByRole("button", { name: "landed" }).press("Enter");
  await rows.nth(1).waitFor({ state: "detached" });
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await see("#detail-title", "t49 Module");

  await see("#output", "line 9000");
  assert.doesNotMatch(await page.innerText("#output-text"), /^line 1$/m);
  await page.press("#earlier", "Enter");
  await page.locator("#earlier").waitFor({ state: "hidden" });
  const lines = Array.from({ length: 9000 }, (_, index) => `line ${index + 1}\n`);
  assert.ok((await page.textContent("#output-text")) === lines.join(""), "the pieces do not join up");

  await page.keyboard.press("Escape");
  await see("#list a:focus", "t49");
});
