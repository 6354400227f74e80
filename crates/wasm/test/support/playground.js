// Drives a page of the playground. With SCREENSHOTS set to a folder, each test leaves a picture there.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, serve, USUAL } from "./browser.js";
import { root } from "./repository.js";

export const DESKTOP = { viewport: { width: 1360, height: 760 } };
export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

const downloadsPath = mkdtempSync(join(tmpdir(), "blockroute-"));
after(() => rmSync(downloadsPath, { recursive: true }));

/** A function that declares a test of the page `file`. */
export async function playground(file, browserName = USUAL) {
  const [browser, server] = await Promise.all([launch(browserName, { downloadsPath }), serve(root)]);
  after(() => Promise.all([browser.close(), server.close()]));
  return (name, play, device = DESKTOP) =>
    test(name, async (t) => {
      if (device.isMobile && browserName !== "chromium") return t.skip("only Chromium acts as a phone");
      const context = await browser.newContext(device);
      t.after(() => context.close());
      const [page, errors] = [await context.newPage(), []];
      page.on("pageerror", (error) => errors.push(error));
      await page.goto(`${server.url}examples/playground/${file}`);
      await settled(page);
      try {
        await play(page);
      } finally {
        if (process.env.SCREENSHOTS)
          await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
      }
      assert.deepEqual(errors, []);
    });
}

export const settled = (page) => page.waitForSelector('body[aria-busy="false"]');
export const text = (page, selector) => page.$eval(selector, (it) => it.textContent);
export const item = (page, id) =>
  page.locator(`#scene > [data-id="${id}"][data-kind]:not(.sheet, .evidence)`);
export const colour = (page, id) => item(page, id).getAttribute("color");
export const focused = (page) => page.evaluate(() => document.activeElement.id);
/** All that is drawn, to compare. */
export const scene = (page) => page.$eval("#scene", (it) => it.innerHTML.replace(/ color="[^"]*"/g, ""));

/** Where a point of the picture is on the screen. */
export function onScreen(page, point) {
  return page.$eval(
    "#sheet > g",
    (world, [x, y]) => new DOMPoint(x, y).matrixTransform(world.getScreenCTM()).toJSON(),
    point,
  );
}

export async function drag(page, from, to = from, { release = true } = {}) {
  const [start, end] = [await onScreen(page, from), await onScreen(page, to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 4 });
  if (release) await page.mouse.up();
  await settled(page);
}

/** Fingers that each go from one point of the screen to another. */
export async function touch(page, ...fingers) {
  const session = await page.context().newCDPSession(page);
  const at = (share) =>
    fingers.map(([from, to], id) => ({
      id,
      x: from.x + share * (to.x - from.x),
      y: from.y + share * (to.y - from.y),
    }));
  for (const share of [0, 0.25, 0.5, 1]) {
    await session.send("Input.dispatchTouchEvent", {
      type: share ? "touchMove" : "touchStart",
      touchPoints: at(share),
    });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await settled(page);
}

export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

export async function click(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
  await settled(page);
}

/** Key by key, as Firefox reports no change of a text that the driver has put in. */
export async function type(page, label, value) {
  await page.getByLabel(label, { exact: true }).last().selectText();
  await page.keyboard.press("Backspace");
  await page.keyboard.type(value);
}

export async function fill(page, label, value) {
  await type(page, label, value);
  await press(page, "Tab");
}

/** It watches the folder, as Firefox tells the driver of no download. */
export async function download(page, button) {
  const before = readdirSync(downloadsPath);
  const isWhole = (name) =>
    !/\.(part|crdownload)$/.test(name) &&
    statSync(join(downloadsPath, name), { throwIfNoEntry: false })?.size;
  await page.click(button);
  for (const end = Date.now() + 30_000; Date.now() < end; await page.waitForTimeout(20)) {
    const name = readdirSync(downloadsPath).find((name) => !before.includes(name) && isWhole(name));
    if (name) return readFileSync(join(downloadsPath, name), "utf8");
  }
  assert.fail("nothing was downloaded");
}

export const saved = async (page) => JSON.parse(await download(page, "#save"));

export async function load(page, content, expected, name = "mine.json") {
  const buffer = Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
  await page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer });
  await page.getByText(expected).first().waitFor();
  await settled(page);
}

/** On a slow machine the page's time limit may cut the router off. */
export async function finished(page) {
  while (await page.locator("#stopped").isVisible()) await click(page, "Carry on");
}

/** The page's next request reaches its worker only at `release()`, which gives it. */
export const holdNextRequest = (page) =>
  page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      Worker.prototype.postMessage = post;
      window.release = () => {
        this.postMessage(request);
        return request;
      };
    };
  });
