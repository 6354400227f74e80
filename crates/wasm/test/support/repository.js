import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../../../..");
export const program = process.env.BLOCKROUTE ?? join(root, "target/debug/blockroute");
export const read = (path) => readFileSync(join(root, path), "utf8");

/** What the command line writes for `given` on its standard input. */
export function cli(words, given) {
  const { stdout, stderr, error } = spawnSync(program, words.split(" "), {
    input: JSON.stringify(given),
    encoding: "utf8",
  });
  assert.ok(stdout, error ?? stderr);
  return JSON.parse(stdout);
}
