// The packed tarball, used as the manual says: under Node, and through bundlers with their default settings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { launch, serve } from "./support/browser.js";
import { design } from "./support/design.js";
import { examples, project } from "./support/packed.js";
import { root } from "./support/repository.js";

const cwd = project();
const write = (name, text) => writeFileSync(join(cwd, name), text);
const node = (...words) => execFileSync("node", words, { cwd, encoding: "utf8" });
const browser = await launch();
after(() => browser.close());

write("main.js", examples("README.md")[0]);
write(
  "start.js",
  'import "./main.js"; new Worker(new URL("./main.js", import.meta.url), { type: "module" });',
);
write("index.html", '<script type="module" src="./start.js"></script>');
const printed = node("main.js").trim();

/** Expects what Node printed, from the page and from its worker. */
async function runsAt(url) {
  const [page, lines] = [await browser.newPage(), []];
  await new Promise((done, fail) => {
    page.on("pageerror", fail);
    page.on("console", (line) => line.type() === "log" && lines.push(line.text()) === 2 && done());
    page.goto(url).catch(fail);
  });
  await page.close();
  assert.deepEqual(lines, [printed, printed]);
}

async function runsFrom(folder) {
  const server = await serve(join(cwd, folder));
  await runsAt(server.url).finally(server.close);
}

test("the README's example prints a path under Node", () => {
  assert.match(printed, /^M[\d. ,]+[A-Z]/);
});

test("Vite builds it, with the diagram's module alone", { timeout: 120_000 }, async () => {
  await vite.build({ root: cwd, logLevel: "warn" });
  const modules = readdirSync(join(cwd, "dist/assets")).filter((name) => /wasm$|^packed/.test(name));
  assert.match(modules.join(), /^diagram-[\w-]+\.wasm$/);
  await runsFrom("dist");
});

test("Vite serves it", { timeout: 120_000 }, async () => {
  const server = await vite.createServer({ root: cwd, logLevel: "warn", server: { host: "127.0.0.1" } });
  await server.listen();
  await runsAt(server.resolvedUrls.local[0]).finally(() => server.close());
});

test("esbuild bundles it, for browsers and for Node", { timeout: 120_000 }, async () => {
  const options = { absWorkingDir: cwd, entryPoints: ["main.js"], bundle: true };
  await esbuild.build({ ...options, outdir: "out" });
  write("out/index.html", '<script src="main.js"></script><script>new Worker("main.js")</script>');
  await runsFrom("out");
  await esbuild.build({ ...options, platform: "node", outfile: "out/main.cjs" });
  assert.equal(node("out/main.cjs").trim(), printed);
});

test("the manual's examples type-check and run, and the types take what users write", () => {
  const all = ["docs/javascript.md", "crates/wasm/README.md"].flatMap(examples);
  for (const [at, example] of all.entries()) write(`example${at}.ts`, example);
  copyFileSync(join(root, "crates/wasm/test/support/types.ts"), join(cwd, "types.ts"));
  const tsc = join(root, "crates/wasm/node_modules/typescript/bin/tsc");
  const types = join(root, "crates/wasm/node_modules/@types");
  const files = readdirSync(cwd).filter((name) => name.endsWith(".ts"));
  execFileSync(
    "node",
    [tsc, "--strict", "--module", "nodenext", "--types", "node", "--typeRoots", types, ...files],
    { cwd, stdio: "inherit" },
  );
  write("board.dsn", design);
  for (const ending of ["kicad_pcb", "kicad_pro"]) {
    copyFileSync(join(root, `examples/blinker.${ending}`), join(cwd, `board.${ending}`));
  }
  for (const file of files) assert.notEqual(node(file.replace(/ts$/, "js")), "", file);
});

test("a module is loaded only when asked, from wherever it is told", () => {
  write(
    "loading.js",
    `import assert from "node:assert/strict";
    import { readFileSync } from "node:fs";
    import * as diagram from "blockroute/diagram";
    import * as grid from "blockroute/grid";
    const empty = { shapes: [], connections: [] };
    assert.throws(() => diagram.routeDiagram(empty), /not loaded yet.*init/);
    await assert.rejects(diagram.init("absent.wasm"), /could not load.*absent.wasm/);
    await diagram.init(readFileSync(new URL(import.meta.resolve("blockroute/diagram.wasm"))));
    await Promise.all([grid.init(import.meta.resolve("blockroute/grid.wasm")), grid.init()]);
    console.log(diagram.routeDiagram(empty).wires, grid.route({ board: { width: 1, height: 1 }, nets: [] }).cost);`,
  );
  assert.equal(node("loading.js"), "[] 0\n");
});
