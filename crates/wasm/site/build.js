// Copies the playground, the built package and the manual into a new folder that any static server can publish:
// `node site/build.js FOLDER SOURCES`, where SOURCES is the address of the repository's files.

import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, renderManual } from "./manual.js";

/** They keep their places, as the pages find each other by relative paths. */
const PARTS = [
  "examples/playground",
  "examples/blinker.kicad_pcb",
  "examples/blinker.kicad_pro",
  "examples/computer.json",
  "crates/wasm/dist",
];

const [folder, sources] = process.argv.slice(2);
if (!sources) throw new Error("usage: node site/build.js FOLDER SOURCES");
mkdirSync(folder);
for (const part of PARTS) cpSync(join(ROOT, part), join(folder, part), { recursive: true });
renderManual(join(folder, "examples/playground/manual"), sources.replace(/\/?$/, "/"));
writeFileSync(
  join(folder, "index.html"),
  '<!doctype html><meta http-equiv="refresh" content="0; url=examples/playground/"><title>blockroute</title>\n',
);
