import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { read } from "./support/repository.js";

for (const kind of ["problem", "routing"]) {
  test(`a strict validator compiles the schema of a ${kind}, and judges files by it`, () => {
    const validate = new Ajv().compile(JSON.parse(read(`docs/schemas/${kind}.schema.json`)));
    const text = read(`crates/formats/tests/v1/${kind}.json`);
    assert.ok(validate(JSON.parse(text)), JSON.stringify(validate.errors));
    assert.equal(validate(JSON.parse(text.replace(/(?<=[[:] ?)\d+(?=,)/g, 2 ** 32))), false);
  });
}

test("the schemas of a diagram and a drawing accept what the playground saves", () => {
  const saved = JSON.parse(read("crates/wasm/test/stored/saved.json"));
  for (const [kind, value] of Object.entries({ diagram: saved, drawing: saved.drawing })) {
    const validate = new Ajv().compile(JSON.parse(read(`docs/schemas/${kind}.schema.json`)));
    assert.deepEqual([validate(value), validate({})], [true, false], JSON.stringify(validate.errors));
  }
});
