// Builds the package into dist/, and the manual that the playground links to.
// `node build.js diagram` builds that module alone, and keeps the others;
// `node build.js js` keeps all three.

import { execSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { gzipSync } from "node:zlib";

/** Each is a feature of the crate, a folder of js/ and an entry of the package. */
const MODULES = ["diagram", "grid", "pcb"];

process.chdir(import.meta.dirname);

/** The diagram's module loads with a page, so its size counts for more than the last of its speed. */
const SMALLEST = { CARGO_PROFILE_WASM_OPT_LEVEL: "z" };

/** @param {string} command */
const run = (command, defaults = {}) =>
  execSync(command, { stdio: "inherit", env: { ...defaults, ...process.env } });

const metadata = JSON.parse(execSync("cargo metadata --no-deps --format-version 1", { encoding: "utf8" }));
const built = `${metadata.target_directory}/wasm32-unknown-unknown/wasm/blockroute_wasm.wasm`;

/** @param {string} name */
function build(name) {
  const flags = `--no-default-features --features ${name} --target wasm32-unknown-unknown --profile wasm`;
  run(`cargo build --locked -p blockroute-wasm ${flags}`, name === "diagram" ? SMALLEST : {});
  run(`cargo run --locked --quiet -p blockroute-bindgen -- "${built}" dist/${name}`);
  rmSync(`dist/${name}/native_bg.wasm.d.ts`);
  // So `blockroute/NAME.wasm` is both its path from the entry and its name as an export. Vite's dev server moves
  // the entry away from the file, and then finds it by that name.
  const module = `dist/blockroute/${name}.wasm`;
  renameSync(`dist/${name}/native_bg.wasm`, module);

  const packed = gzipSync(readFileSync(module), { level: 9 });
  writeFileSync(`dist/${name}/packed.js`, `export default "${packed.toString("base64")}";\n`);
  writeFileSync(
    `dist/${name}.inline.js`,
    `import { unpack } from "./common/unpack.js";
import { native } from "./${name}/module.js";
export * from "./${name}/api.js";
export const init = native.init(() => import("./${name}/packed.js").then(unpack));
`,
  );
  console.log(`${module}: ${Math.round(packed.length / 1000)} KB gzipped`);
}

/** The worker starts from text, so that no bundler has to find its files. */
async function packWorker() {
  const esbuild = await import("esbuild");
  const options = { bundle: true, minify: true, target: "es2022", write: false };
  const { outputFiles } = await esbuild.build({ entryPoints: ["dist/worker/thread.js"], ...options });
  writeFileSync("dist/worker/source.js", `export const source = ${JSON.stringify(outputFiles[0].text)};\n`);
}

const chosen = process.argv.slice(2);
if (!existsSync("node_modules")) run("npm ci --include=dev");
if (chosen.length === 0) rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/blockroute", { recursive: true });
for (const name of chosen.length === 0 ? MODULES : chosen) if (name !== "js") build(name);
run("npm exec --no -- tsc");
await packWorker();
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, `dist/${licence}`);
// It needs the packages that were installed above.
const { renderManual } = await import("./site/manual.js");
renderManual("../../examples/playground/manual", "../../../");
