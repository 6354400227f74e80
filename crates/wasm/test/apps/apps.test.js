// The React Flow example and the manual's recipe in fresh apps, with each tool's defaults. It downloads the tools, and
// takes minutes, so `npm test` leaves it to `npm run test:apps`.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import * as esbuild from "esbuild";
import { launch, serve } from "../support/browser.js";
import { openFlow } from "../support/flow.js";
import { project } from "../support/packed.js";
import { read, root } from "../support/repository.js";

const browser = await launch();
after(() => browser.close());
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
const page = (script) => `<link rel="icon" href="data:,"><div id="root"></div>${script}`;

/** A project with these packages, the example as JavaScript in src/, and these files. */
async function app(packages, files) {
  const cwd = project();
  const run = (command) => execSync(command, { cwd, env, encoding: "utf8" });
  run(`npm install --no-audit --no-fund ${packages}`);
  const entryPoints = [join(root, "examples/react-flow/src/*")];
  await esbuild.build({ entryPoints, outdir: join(cwd, "src"), jsx: "automatic" });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return { cwd, run };
}

async function routesAt(url) {
  const { page, errors, clean, node } = await openFlow(browser, url);
  await clean(9);
  await node("Cache").dragTo(page.locator(".react-flow__pane"), { targetPosition: { x: 300, y: 640 } });
  await clean(9);
  assert.deepEqual(errors, []);
  await page.close();
}

async function routesFrom(folder) {
  const server = await serve(folder);
  await routesAt(server.url).finally(server.close);
}

/** Starts a tool's server, and takes the address that it prints. */
async function routesUnder(command, cwd) {
  const server = spawn(`npx ${command}`, { cwd, env, shell: true, detached: true });
  try {
    const url = await new Promise((found, failed) => {
      server.on("exit", () => failed(new Error(`${command} ended`)));
      server.stdout.on("data", (text) => {
        const [url] = stripVTControlCharacters(String(text)).match(/http:\/\/127\.0\.0\.1:\d+/) ?? [];
        if (url) found(url);
      });
    });
    await routesAt(url);
  } finally {
    process.kill(-server.pid);
  }
}

for (const packages of [
  "vite@5 @xyflow/react@12 react@18 react-dom@18",
  "vite @xyflow/react react react-dom",
]) {
  test(packages, async () => {
    const { cwd, run } = await app(packages, {
      "index.html": page('<script type="module" src="src/main.js"></script>'),
    });
    await routesUnder("vite --host 127.0.0.1", cwd);
    run("npx vite build");
    await routesFrom(join(cwd, "dist"));
  });
}

test("webpack", async () => {
  const { cwd, run } = await app(
    "webpack webpack-cli style-loader css-loader @xyflow/react react react-dom",
    {
      "package.json": "{}",
      "webpack.config.js":
        'module.exports = { module: { rules: [{ test: /css$/, use: ["style-loader", "css-loader"] }] } };',
      "dist/index.html": page('<script src="main.js"></script>'),
    },
  );
  assert.doesNotMatch(
    run("npx webpack --mode production ./src/main.js"),
    /(WARNING|ERROR) in \.\/node_modules/,
  );
  await routesFrom(join(cwd, "dist"));
});

test("Next.js, with Turbopack and with webpack", async () => {
  const { cwd, run } = await app("next @xyflow/react react react-dom", {
    "package.json": "{}",
    "app/layout.js": `export const metadata = { icons: "data:," };
      export default function Layout({ children }) { return <html lang="en"><body>{children}</body></html>; }`,
    "app/page.js": 'export { default } from "../src/Flow";',
  });
  await routesUnder("next dev -H 127.0.0.1 -p 0", cwd);
  for (const flag of ["", "--webpack"]) {
    run(`npx next build ${flag}`);
    await routesUnder("next start -H 127.0.0.1 -p 0", cwd);
  }
});

test("the manual's recipe for JointJS", async (t) => {
  const [, recipe] = read("docs/javascript.md").match(/```javascript\n(.*?)```/s);
  const { cwd, run } = await app("vite @joint/core", {
    "index.html": page('<script type="module" src="joint.js"></script>'),
    "joint.js": `import { dia, shapes } from "@joint/core";
      const graph = new dia.Graph({}, { cellNamespace: shapes });
      const paper = new dia.Paper({ el: document.getElementById("root"), model: graph, cellViewNamespace: shapes });
      const box = (id, x, y = 100) => new shapes.standard.Rectangle({ id, position: { x, y }, size: { width: 80, height: 40 } });
      graph.addCells([box("a", 20), box("wall", 200, 300), box("b", 400)]);
      graph.addCell(new shapes.standard.Link({ source: { id: "a" }, target: { id: "b" } }));
      ${recipe}`,
  });
  run("npx vite build");
  const server = await serve(join(cwd, "dist"));
  t.after(server.close);
  const { page: shown, errors } = await openFlow(browser, server.url);
  const height = 'document.querySelector("[joint-selector=line]").getBBox().height';
  await shown.waitForFunction(`${height} < 1`);
  await shown
    .locator("[model-id=wall]")
    .dragTo(shown.locator("#root"), { targetPosition: { x: 240, y: 120 } });
  await shown.waitForFunction(`${height} > 5`);
  assert.deepEqual(errors, []);
});
