import assert from "node:assert/strict";
import { test } from "node:test";
import { launchFirefox, serve } from "./support/browser.js";
import { DESKTOP, drag, scene, settled, text } from "./support/playground.js";
import { root } from "./support/repository.js";

test("in Firefox each page routes, and a drag is followed and undone", async (t) => {
  const browser = await launchFirefox();
  if (!browser) return t.skip("Firefox is not installed");
  const [server, page, errors] = [await serve(root), await browser.newPage(), []];
  t.after(() => Promise.all([browser.close(), server.close()]));
  page.on("pageerror", (error) => errors.push(error));
  await page.setViewport(DESKTOP.viewport);
  const open = (file) => page.goto(`${server.url}examples/playground/${file}`).then(() => settled(page));

  for (const [file, from, to] of [
    ["", [230, 470], [260, 400]],
    ["grid.html", [8, 22], [10, 26]],
  ]) {
    await open(file);
    assert.match(await text(page, "#status"), /^(1\d) of \1 /);
    const before = await scene(page);
    await drag(page, from, to);
    assert.notEqual(await scene(page), before);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/firefox ${file}.png` });
    await page.click("#undo");
    await settled(page);
    assert.equal(await scene(page), before);
  }
  await open("pcb.html");
  await page.click("#sample");
  await page.waitForSelector("[data-layer]");
  assert.match(await text(page, "#status"), /^(\d+) of \1 connections/);
  assert.deepEqual(errors, []);
});
