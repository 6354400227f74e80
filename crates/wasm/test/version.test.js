import assert from "node:assert/strict";
import { test } from "node:test";
import { read } from "./support/repository.js";

test("every package has the version that the changelog begins with", () => {
  const [, version] = read("CHANGELOG.md").match(/^## (.*)/m);
  assert.equal(read("Cargo.toml").match(/^version = "(.*)"/m)[1], version);
  assert.equal(JSON.parse(read("crates/wasm/package.json")).version, version);
  assert.equal(JSON.parse(read("integrations/kicad/metadata.json")).versions[0].version, version);
});
