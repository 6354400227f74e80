// Builds examples/react-flow with the package as it is packed, and drags a node in a browser.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launchChromium, serve } from "./support/browser.js";
import { root } from "./support/repository.js";

/** The edges that pass through a node, and those whose ends are not on their nodes. */
function faults() {
  const nodes = [...document.querySelectorAll(".react-flow__node-default")];
  const holds = (node, { x, y }, slack) => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    return x > left - slack && x < right + slack && y > top - slack && y < bottom + slack;
  };
  return [...document.querySelectorAll(".react-flow__edge")].flatMap((edge) => {
    const path = edge.querySelector("path");
    const at = (_, step) =>
      path.getPointAtLength((path.getTotalLength() * step) / 200).matrixTransform(path.getScreenCTM());
    const points = Array.from({ length: 201 }, at);
    const ends = edge
      .getAttribute("aria-label")
      .match(/from (.*) to (.*)/)
      .slice(1)
      .map((id) => nodes.find((node) => node.dataset.id === id));
    const isAttached = holds(ends[0], points[0], 10) && holds(ends[1], points[200], 10);
    return isAttached && !nodes.some((node) => points.some((point) => holds(node, point, -1)))
      ? []
      : edge.dataset.id;
  });
}

test("React Flow's edges avoid its nodes, through a drag, a new edge and a deletion", async (t) => {
  const cwd = join(root, "examples/react-flow");
  rmSync(join(cwd, "node_modules/blockroute"), { recursive: true, force: true });
  execSync("npm install --no-audit --no-fund --prefer-offline && npm run typecheck && npm run build", {
    cwd,
  });
  const [server, browser] = await Promise.all([serve(join(cwd, "dist")), launchChromium()]);
  t.after(() => Promise.all([server.close(), browser.close()]));
  const [page, errors] = [await browser.newPage(), []];
  page.on("pageerror", (error) => errors.push(error));
  const clean = (edges) =>
    page.waitForFunction(
      `document.querySelectorAll(".react-flow__edge").length === ${edges} && (${faults})().length === 0`,
    );
  const node = (id) => page.locator(`.react-flow__node[data-id="${id}"]`);
  const path = (id) => page.locator(`.react-flow__edge[data-id="${id}"] path`).first().getAttribute("d");

  await page.goto(server.url);
  await clean(9);
  const [own, far] = [await path("Cache-Notify"), await path("Resize-Store")];
  const { x, y } = await node("Cache").boundingBox();
  await page.mouse.move(x + 40, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 10, y + 110, { steps: 10 });
  await clean(9);
  assert.notEqual(await path("Cache-Notify"), own);
  assert.equal(await path("Resize-Store"), far);
  await page.mouse.up();

  await node("Store").locator(".source").dragTo(node("Parse").locator(".target"));
  await clean(10);
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, "react-flow.png") });
  await node("Tag").click();
  await page.keyboard.press("Backspace");
  await clean(8);
  assert.deepEqual(errors, []);
});
