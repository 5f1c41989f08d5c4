import assert from "node:assert/strict";
import { mark, visit } from "./page_support.mjs";

await visit({ permissions: ["clipboard-read", "clipboard-write"] }, async (page, see) => {
  await see("#welcome", "no run here yet");
  console.log("no run");

  await see("#state", "live");
  await see(".slot", /Slot 1.*Task a.*Implementing.*a\.txt/);
  await see(".node", /behind.*Task b/);
  await page.click("a.slot");
  await see("#output", "> Edit a.txt");
  mark("speak");
  await see("#output", /^\s*Show earlier output\s*> Edit a\.txt\s*Nearly there\s*$/);
  await page.click(".tab:text('Diff')");
  await see("#output .added", "+a");
  mark("finish");
  await see("#detail .facts", /landed.* on main/);
  await page.keyboard.press("Escape");

  await see("#state", "incomplete");
  await see("#summary", /2 done.*1 needs you.*\$0\.04/);
  await see("#spending", "$0.04");
  await see("#feed", "[b] landed on main");
  await see(".node", /landed.*Task b/);
  await see("#alerts", /blocked.*it needs a key/);
  await page.click("#alerts button");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "ralph retry c");
  await page.click("#timeline .check.failed");
  await see("#detail nav", /Attempt 1.*failed.*Attempt 2.*passed/);
  await see("#output", /broken/);
  await page.goBack();
  await page.locator("#detail").waitFor({ state: "hidden" });
  console.log("seen the end");

  await see("#wait", /Waiting for 1h \d\dm/);
  assert.doesNotMatch(await page.innerText("#feed"), /landed/);
  console.log("seen the wait");

  await see("#headline", "The runner was killed");
  await see("#list", /interrupted.*Task c/);
  assert.equal(await page.locator(".slot, #wait").count(), 0);
  console.log("seen the crash");

  await see("#trouble", "The server has gone");
});
