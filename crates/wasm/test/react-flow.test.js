// `blockroute/react-flow` and `blockroute/worker` from the packed package. test/apps has the slow trials with bundlers.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import * as esbuild from "esbuild";
import { launch, serve } from "./support/browser.js";
import { openFlow } from "./support/flow.js";
import { project } from "./support/packed.js";
import { root } from "./support/repository.js";

const cwd = project();
const [server, browser] = await Promise.all([serve(cwd), launch()]);
after(() => Promise.all([server.close(), browser.close()]));
copyFileSync(join(import.meta.dirname, "support/flow-page.jsx"), join(cwd, "page.jsx"));
copyFileSync(join(cwd, "node_modules/blockroute/dist/blockroute/diagram.wasm"), join(cwd, "diagram.wasm"));

const VERSIONS = { 12: { "@xyflow/react": "xyflow-12" }, 13: {} };
const bundle = (version, options) =>
  esbuild.build({
    absWorkingDir: cwd,
    bundle: true,
    jsx: "automatic",
    alias: VERSIONS[version],
    nodePaths: [join(root, "crates/wasm/node_modules")],
    ...options,
  });

const page = { entryPoints: ["page.jsx"], format: "esm" };
await Promise.all(Object.keys(VERSIONS).map((version) => bundle(version, { ...page, outdir: version })));

async function open(t, version, head = "") {
  const body = `<div id="root" style="height: 700px"></div><script type="module" src="${version}/page.js"></script>`;
  const links = '<link rel="icon" href="data:,"><link rel="stylesheet" href="13/page.css">';
  writeFileSync(join(cwd, "index.html"), `<!doctype html>${head}${links}${body}`);
  const flow = await openFlow(browser, server.url);
  t.after(() => flow.page.close());
  await flow.page.waitForFunction("window.show");
  const show = (all) => flow.page.evaluate((all) => window.show(all), all);
  const change = (...given) => flow.page.evaluate((given) => window.change(...given), given);
  return { ...flow, show, change };
}

const node = (id, x, y, more) => ({
  id,
  position: { x, y },
  data: { label: id },
  sourcePosition: "right",
  targetPosition: "left",
  ...more,
});
const edge = (source, target, more) => ({ id: source + target, source, target, ...more });
const ROW = [node("a", 20, 200), node("wall", 300, 200), node("b", 600, 200)];

for (const version of Object.keys(VERSIONS)) {
  test(`React Flow ${version}: edges follow all that moves a wire`, async (t) => {
    const { page, errors, show, change, clean, path } = await open(t, version);
    const becomes = (isStraight) =>
      page.waitForFunction((wanted) => {
        const path = document.querySelector("[data-id=ab] [data-route=routed] path");
        return path && path.getBBox().height < 1 === wanted;
      }, isStraight);
    const group = {
      id: "group",
      type: "group",
      position: { x: 250, y: 420 },
      width: 260,
      height: 120,
      data: {},
    };
    const others = [node("slider", 20, 400, { type: "slider" }), node("in", 40, 40, { parentId: "group" })];
    await show({
      nodes: [group, ...ROW, ...others],
      edges: [edge("a", "b"), edge("slider", "in", { type: "own" })],
    });
    await clean(2);
    await becomes(false);
    await change("wall", { hidden: true });
    await becomes(true);
    await change("wall", { hidden: false, position: { x: 300, y: 100 } });
    await clean(2);
    await change("wall", { height: 200 });
    await becomes(false);
    await clean(2);

    const far = await path("ab");
    for (const move of [
      () => page.evaluate("slide(90)"),
      () => change("group", { position: { x: 320, y: 500 } }),
    ]) {
      const before = await path("sliderin");
      await move();
      await page.locator(`[d="${before}"]`).first().waitFor({ state: "detached" });
      await clean(2);
    }
    assert.equal(await path("ab"), far);

    await show({ nodes: [ROW[0], ROW[2]], edges: [edge("a", "b")] });
    await becomes(true);
    const sources = [node("a", 20, 200, { type: "input" }), ROW[1], node("b", 600, 200, { type: "input" })];
    await show({ nodes: [], edges: [] });
    await clean(0);
    await show({ nodes: sources, edges: [edge("a", "b")], connectionMode: "loose" });
    await clean(1);
    assert.deepEqual(errors, []);

    assert.equal(page.workers().length, 1);
    const closed = new Promise((done) => page.workers()[0].on("close", done));
    await show({ nodes: [] });
    await closed;
  });

  test(`React Flow ${version}: a server draws plain edges`, async () => {
    const handles = [
      { type: "source", position: "right", x: 50, y: 10 },
      { type: "target", position: "left", x: 0, y: 10 },
    ];
    const nodes = ROW.map((it) => ({ ...it, width: 50, height: 20, handles }));
    const contents = `import { ReactFlow } from "@xyflow/react";
      import { RoutedEdge, useRoutedEdges } from "blockroute/react-flow";
      import { renderToString } from "react-dom/server";
      const [nodes, edges] = ${JSON.stringify([nodes, [edge("a", "b")]])};
      const Flow = () => <ReactFlow nodes={nodes} edges={useRoutedEdges(edges)} edgeTypes={{ routed: RoutedEdge }} />;
      console.log(renderToString(<Flow />));`;
    const stdin = { contents, loader: "jsx", resolveDir: cwd };
    await bundle(version, { stdin, platform: "node", outfile: "server.cjs", logLevel: "error" });
    assert.match(execFileSync("node", ["server.cjs"], { cwd, encoding: "utf8" }), /data-route="plain"><path/);
  });
}

test("labels and markers have the built-in edge's props, and labels find room", async (t) => {
  const { page, show, clean, edge: shown } = await open(t, 13);
  const look = {
    label: "a long label",
    labelStyle: { fill: "red" },
    labelBgStyle: { fill: "blue" },
    labelBgPadding: [9, 5],
    labelBgBorderRadius: 7,
    markerStart: { type: "arrow" },
    markerEnd: { type: "arrowclosed" },
    interactionWidth: 33,
    style: { stroke: "green" },
  };
  const edges = [
    edge("a", "b", { id: "routed", ...look }),
    edge("a", "b", { id: "bare", label: "another", labelShowBg: false }),
    edge("a", "b", { id: "third", label: "and a third" }),
  ];
  await show({ nodes: ROW, edges });
  await clean(3);
  await page.waitForFunction(() => {
    const all = document.querySelectorAll(".react-flow__edge-textwrapper, .react-flow__node");
    const boxes = [...all].map((it) => it.getBoundingClientRect());
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes.length === 6 && boxes.every((a, at) => !boxes.slice(0, at).some((b) => meet(a, b)));
  });
  assert.equal(await shown("bare").locator("rect").count(), 0);

  await show({ nodes: ROW, edges: [edges[0], edge("a", "b", { id: "built-in", type: "step", ...look })] });
  await shown("built-in").locator("[visibility=visible]").waitFor();
  await shown("routed").locator("[visibility=visible]").waitFor();
  const placeless = async (html) =>
    (await html)
      .replace(/ (d|id|transform)="[^"]*"/g, "")
      .split(/[ >]/)
      .sort()
      .join(" ");
  assert.equal(
    await placeless(shown("routed").locator("[data-route]").innerHTML()),
    await placeless(shown("built-in").innerHTML()),
  );
});

test("edges are plain, and one error says why, where routing cannot be done", async (t) => {
  const policy = `<meta http-equiv="Content-Security-Policy" content="worker-src 'self'">`;
  for (const [head, options, cause] of [
    ["", { spacing: -1 }, /spacing/],
    ["", { wasm: "absent.wasm" }, /could not load its WebAssembly/],
    [policy, {}, /worker-src blob:/],
  ]) {
    const { page, show, edge: shown } = await open(t, 13, head);
    await page.evaluate("console.error = (error) => { window.told = error.message; }");
    await show({ nodes: ROW, edges: [edge("a", "b")], options });
    assert.match(await (await page.waitForFunction("window.told")).jsonValue(), cause);
    assert.equal(await shown("ab").locator("[data-route=plain]").count(), 1);
  }
});

test("with no bundler, the worker answers every call, moves only what must move, and outlives a refusal", async (t) => {
  const { page } = await open(t, 13);
  const seen = await page.evaluate(async () => {
    const { DiagramWorker } = await import("/node_modules/blockroute/dist/worker.js");
    const worker = new DiagramWorker();
    const shape = (id, x, y) => ({ id, x, y, width: 40, height: 40 });
    const connections = ["ab", "cd"].map((id) => ({ id, ends: [...id].map((shape) => ({ shape })) }));
    const at = (x) => ({
      shapes: [shape("a", 0, 0), shape("b", x, 0), shape("c", 0, 500), shape("d", 200, 500)],
      connections,
    });
    const told = (call) => call.catch(({ name, id }) => [name, id]);
    const [first, skipped, last] = await Promise.all([100, 200, 300].map((x) => worker.route(at(x))));
    const repeated = { ...at(9), connections: [connections[0], connections[0]] };
    const refusals = [await told(worker.route(repeated)), await told(worker.route(at(NaN)))];
    const fewer = await worker.route({ ...at(400), connections: [connections[0]] }, { dragging: true });
    const cut = told(worker.route(at(100)));
    worker.terminate();
    return {
      ends: [first, skipped, last, fewer].map((routes) => routes.get("ab").paths[0].at(-1)[0]),
      isKept: first.get("cd") === last.get("cd"),
      left: [...fewer.keys()],
      errors: [...refusals, await cut].map(([name]) => name),
    };
  });
  const errors = ["BlockrouteError", "BlockrouteError", "AbortError"];
  assert.deepEqual(seen, { ends: [100, 300, 300, 400], isKept: true, left: ["ab"], errors });
});

test("the example's edges avoid its nodes, through a drag, a new node, a new edge and a deletion", async (t) => {
  const cwd = join(root, "examples/react-flow");
  rmSync(join(cwd, "node_modules/blockroute"), { recursive: true, force: true });
  execSync("npm install --no-audit --no-fund --prefer-offline && npm run typecheck && npm run build", {
    cwd,
    stdio: "pipe",
  });
  const server = await serve(join(cwd, "dist"));
  t.after(server.close);
  const { page, errors, clean, node, path } = await openFlow(browser, server.url);
  await clean(9);
  const [own, far] = [await path("Cache-Notify"), await path("Resize-Store")];
  const { x, y } = await node("Cache").boundingBox();
  await page.mouse.move(x + 40, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 10, y + 90, { steps: 10 });
  await clean(9);
  assert.notEqual(await path("Cache-Notify"), own);
  assert.equal(await path("Resize-Store"), far);
  await page.mouse.up();

  await page.getByRole("button", { name: "Add a node" }).click();
  await node("Step 1").locator(".source").dragTo(node("Parse").locator(".target"));
  await clean(10);
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, "react-flow.png") });
  await node("Tag").click();
  await page.keyboard.press("Backspace");
  await clean(8);
  assert.deepEqual(errors, []);
});
