import assert from "node:assert/strict";
import { visit } from "./page_support.mjs";

const HOSTILE = "</pre><img src=x onerror=alert(1)><script>alert(2)</script>";

await visit({ viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" }, async (page, see) => {
  async function checkPage() {
    assert.equal(await page.locator("body :is(script, u, img:not([src='icon.svg']))").count(), 0);
    for (const selector of ["html", "#detail", "#detail-head"]) {
      assert.equal(await page.$eval(selector, (box) => box.scrollWidth - box.clientWidth), 0, selector);
    }
  }

  for (const selector of ["#alerts h3", "#alerts .reason", ".node", "#list li", "#feed"]) {
    await see(selector, HOSTILE);
  }
  await see("#alerts .advice", "ralph retry 'x``echo no``'");
  assert.equal(await page.locator("#alerts button").count(), 0, "a part of the id is offered as a command");
  await checkPage();

  await page.tap("#list li:has-text('landed') a");
  await see("#detail-title", `<b>&task=#% ${HOSTILE}`);
  for (const [index, shown] of ["RALPH: DONE", /W\s*$/, "+++ b/<i>.html"].entries()) {
    await page.locator(".tab").nth(index).tap();
    await page.locator(".tab").nth(index).and(page.locator("[aria-current]")).waitFor();
    await see("#output", shown);
    await see("#output", HOSTILE);
    await checkPage();
  }

  const brightness = (property) =>
    page.$eval("body", (body, name) => Number(getComputedStyle(body)[name].match(/\d+/)), property);
  assert.ok((await brightness("backgroundColor")) < 60 && (await brightness("color")) > 200);
  await page.emulateMedia({ colorScheme: "light" });
  assert.ok((await brightness("backgroundColor")) > 200 && (await brightness("color")) < 60);
});
