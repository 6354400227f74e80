// Builds the package into dist/.

import { execSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync } from "node:fs";

process.chdir(import.meta.dirname);

/** @param {string} command */
const run = (command) => execSync(command, { stdio: "inherit" });

const metadata = JSON.parse(execSync("cargo metadata --no-deps --format-version 1", { encoding: "utf8" }));
const module = `${metadata.target_directory}/wasm32-unknown-unknown/wasm/blockroute_wasm.wasm`;

if (!existsSync("node_modules")) run("npm ci --include=dev");
rmSync("dist", { recursive: true, force: true });
run("cargo build --locked -p blockroute-wasm --target wasm32-unknown-unknown --profile wasm");
run(`cargo run --locked -p blockroute-bindgen -- "${module}" dist`);
run("npm exec --no -- tsc");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, `dist/${licence}`);
