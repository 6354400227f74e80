// Drives the playground in headless Chromium: the one on PATH, or that which CHROMIUM names.
// With SCREENSHOTS set to a folder, each test leaves a picture there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { route } from "blockroute";
import { chromium } from "playwright-core";
import sirv from "sirv";
import which from "which";

const root = join(import.meta.dirname, "../../..");
const computer = JSON.parse(readFileSync(join(root, "examples/computer.json"), "utf8"));
const browser = await chromium.launch({ executablePath: await which(process.env.CHROMIUM ?? "chromium") });
const server = createServer(sirv(root, { dev: true }));
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
after(async () => {
  await browser.close();
  server.close();
});

const settled = (page) => page.waitForSelector('body[aria-busy="false"]');
const text = (page, id) => page.locator(id).textContent();

function playing(name, play) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1360, height: 720 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(`http://127.0.0.1:${server.address().port}/examples/playground/`);
    await page.waitForSelector(".block");
    await play(page);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    assert.deepEqual(errors, []);
    await page.close();
  });
}

async function drag(page, from, to, { release = true } = {}) {
  const onScreen = (place) =>
    page.$eval(
      "#board",
      (svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON(),
      place,
    );
  const [start, end] = [await onScreen(from), await onScreen(to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 6 });
  if (release) await page.mouse.up();
  await settled(page);
}

async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await file.path(), "utf8");
}

async function load(page, content, expected) {
  await page.setInputFiles("#file", {
    name: "mine.json",
    mimeType: "application/json",
    buffer: Buffer.from(content),
  });
  await page.getByText(expected).first().waitFor();
}

playing("it opens with the routing that Node gives", async (page) => {
  assert.equal(await text(page, "#status"), "13 of 13 nets routed");
  assert.match(await text(page, "#figures"), new RegExp(`cost ${route(computer).cost}\\.$`));
  assert.equal(page.workers().length, 1);
});

playing("wires follow a block while it is dragged", async (page) => {
  const wire = () => page.locator('.net[data-id="reset"]').innerHTML();
  const before = await wire();
  await drag(page, [8, 22], [10, 26], { release: false });
  assert.notEqual(await wire(), before);
  await page.mouse.up();
  await drag(page, [15, 30], [17, 31]);
  const { x, y, width, height } = JSON.parse(await download(page, "#save")).blocks[1];
  assert.deepEqual([x, y, width, height], [5, 24, 12, 7]);
  await drag(page, [8, 26], [30, 22], { release: false });
  assert.match(await text(page, "#error"), /"Reset".* overlap/);
});

playing("blocks are added, connected and deleted", async (page) => {
  await page.getByLabel("Add block").check();
  await drag(page, [30.5, 20.5], [30.5, 20.5]);
  assert.match(await text(page, "#error"), /overlap/);
  await drag(page, [30.5, 3.5], [38.5, 6.5]);
  await page.getByLabel("Connect").check();
  await drag(page, [34, 5], [60, 9]);
  await drag(page, [34, 5], [13, 10.5]);
  assert.equal(await text(page, "#status"), "15 of 15 nets routed");
  const saved = JSON.parse(await download(page, "#save"));
  assert.deepEqual(saved.blocks.at(-1), { id: "block 1", x: 30, y: 3, width: 9, height: 4 });
  assert.deepEqual(saved.nets.at(-1).terminals, [{ block: "block 1" }, { block: "Clock", port: "out" }]);
  await page.getByLabel("Move").check();
  await drag(page, [8, 22], [8, 22]);
  await page.keyboard.press("Delete");
  await settled(page);
  assert.equal(await text(page, "#status"), "14 of 14 nets routed");
});

playing("a failed net shows its blockers", async (page) => {
  await page.getByLabel("Crossings").uncheck();
  await settled(page);
  const failure = page.locator("#failures button").first();
  await failure.click();
  const blocker = await page.locator(".blocker").first().getAttribute("data-id");
  assert.match(await failure.textContent(), new RegExp(`blocked by.*${blocker}`));
});

playing("a second layer takes the place of crossings", async (page) => {
  await page.getByLabel("Crossings").uncheck();
  await page.getByLabel("Layers").fill("2");
  await page.keyboard.press("Enter");
  await settled(page);
  assert.equal(await text(page, "#status"), "13 of 13 nets routed");
  assert.ok((await page.locator(".via").count()) > 0);
});

playing("files are loaded and exported, and bad ones lose nothing", async (page) => {
  await load(page, "{", "mine.json is not JSON");
  await load(page, '{"board": {"width": "wide"}}', "problem.board.width");
  assert.equal(await text(page, "#status"), "13 of 13 nets routed");
  const nets = [
    {
      id: "<b>x</b>",
      terminals: [
        { x: 1, y: 1 },
        { x: 18, y: 8 },
      ],
    },
  ];
  await load(
    page,
    `\ufeff${JSON.stringify({ board: { width: 20, height: 10 }, nets })}`,
    "1 of 1 nets routed",
  );
  await page.getByLabel("Add obstacle").check();
  await drag(page, [9.5, 0.5], [10.5, 9.5]);
  assert.match(await text(page, "#failures"), /^<b>x<\/b> has no path/);
  assert.match(await download(page, "#export"), /^<svg.*&lt;b&gt;x/s);
});
