// The package as a user gets it.

import { execSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { read, root } from "./repository.js";

/** A new project in which the packed tarball is installed. */
export function project() {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "blockroute-")));
  after(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  const tarball = execSync(`npm pack --silent "${join(root, "crates/wasm")}"`, { cwd, encoding: "utf8" });
  execSync(`npm install --offline --no-audit ./${tarball.trim()}`, { cwd });
  return cwd;
}

/** The JavaScript and TypeScript blocks of a page of the manual. */
export function examples(page) {
  return [...read(page).matchAll(/```(?:js|ts)\n(.*?)```/gs)].map((match) => match[1]);
}
