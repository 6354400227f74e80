import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { root } from "./support/repository.js";

/** Imports of types count too, in comments as well, which the linter's own rule does not see. */
function importsOf(file) {
  const paths = readFileSync(file, "utf8").matchAll(/(?:from |import ?\(?)"(\.[^"]+)"/g);
  const stems = [...paths].map(([, path]) => join(dirname(file), path).replace(/\.js$/, ""));
  return stems.flatMap((stem) => [".js", ".ts", ".tsx"].map((ending) => stem + ending));
}

function circleIn(graph) {
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) return [...trail.slice(trail.indexOf(file)), file];
    if (done.has(file) || !graph.has(file)) return undefined;
    done.add(file);
    return graph.get(file).reduce((found, next) => found ?? visit(next, [...trail, file]), undefined);
  };
  return [...graph.keys()].reduce((found, file) => found ?? visit(file, []), undefined);
}

test("no JavaScript imports itself by a circle", () => {
  const listing = 'git ls-files --cached --others --exclude-standard "*.js" "*.ts" "*.tsx"';
  const names = execSync(listing, { cwd: root, encoding: "utf8" }).trim().split("\n");
  const files = names.map((name) => join(root, name)).filter(existsSync);
  const graph = new Map(files.map((file) => [file, importsOf(file)]));
  assert.equal(
    circleIn(graph)
      ?.map((file) => relative(root, file))
      .join(" -> "),
    undefined,
  );

  graph.get(join(root, "crates/wasm/js/common/error.ts")).push(join(root, "crates/wasm/js/api.ts"));
  assert.ok(circleIn(graph), "a circle that is added is found");
});
