// Every router takes the same options, progress and cancel among them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DiagramEditor, Editor, readElk, route, routeDiagram, routeElk, verifyDiagram } from "blockroute";
import { init, routeDsn } from "blockroute/pcb";
import { design } from "./support/design.js";

await init();
const shapes = ["a", "b"].map((id, at) => ({ id, x: 20 * at + 1, y: 1, width: 6, height: 4 }));
const terminals = [{ block: "a" }, { block: "b" }];
const problem = { board: { width: 30, height: 20 }, blocks: shapes, nets: [{ id: "ab", terminals }] };
const diagram = { shapes, connections: [{ id: "ab", ends: [{ shape: "a" }, { shape: "b" }] }] };
const graph = { id: "root", children: shapes, edges: [{ id: "ab", sources: ["a"], targets: ["b"] }] };

for (const [name, run] of Object.entries({
  route: (options) => route(problem, options),
  Editor: (options) => new Editor(problem, options).routing(),
  routeDiagram: (options) => routeDiagram(diagram, options),
  DiagramEditor: (options) => new DiagramEditor(diagram, options).drawing(),
  routeElk: (options) => routeElk(graph, options),
  routeDsn: (options) => routeDsn(design, options),
})) {
  test(`${name} takes every option, and can be stopped`, () => {
    const [seen, options] = [[], { effort: "draft", seed: 1, threads: 2, time_limit: 100, order: "listed" }];
    const { stats } = run({
      ...options,
      rip_up: 20,
      candidates: 2,
      polish: false,
      progress: (now) => seen.push(now),
    });
    assert.deepEqual([stats.stopped, Object.keys(seen[0])], [false, ["stage", "routed", "nets"]]);
    for (const stop of [{ progress: () => "stop" }, { cancel: AbortSignal.abort() }])
      assert.equal(run(stop).stats.stopped, true);
    assert.throws(() => run({ cancel: true }), /options.cancel/);
  });
}

test("changes that an error hid come with the next ones", () => {
  const [grid, drawn] = [new Editor(problem), new DiagramEditor(diagram)];
  grid.moveBlock("b", 20, 12);
  drawn.moveShape("b", 200, 100);
  for (const editor of [grid, drawn]) {
    editor.setOptions({ progress: () => assert.fail("mine") });
    assert.throws(() => editor.reroute(), /mine/);
    editor.setOptions({});
    assert.deepEqual(editor.reroute(), { changed: ["ab"], gained: [], lost: [] });
    assert.deepEqual(editor.reroute().changed, []);
  }
});

test("a routed graph is read back to be checked", () => {
  const { is_legal, length } = verifyDiagram(...readElk(routeElk(graph).graph));
  assert.deepEqual([is_legal, length], [true, 14]);
});
