// A short visit to each page. `TEST_BROWSER=firefox npm test` runs all the tests there.

import assert from "node:assert/strict";
import { click, drag, playground, scene, settled, text } from "./support/playground.js";

const playing = await playground("", "firefox");

playing("in Firefox each page routes, and a drag is followed and undone", async (page) => {
  for (const [next, from, to] of [
    ["grid.html", [230, 470], [260, 400]],
    ["pcb.html", [8, 22], [10, 26]],
  ]) {
    assert.match(await text(page, "#status"), /^(1\d) of \1 /);
    const before = await scene(page);
    await drag(page, from, to);
    assert.notEqual(await scene(page), before);
    await click(page, "Undo");
    assert.equal(await scene(page), before);
    await page.goto(new URL(next, page.url()).href);
    await settled(page);
  }
  await page.click("#sample");
  await page.getByText(/^(\d+) of \1 connections/).waitFor();
});
