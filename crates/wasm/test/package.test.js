import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BlockrouteError,
  draw,
  drawDiagram,
  Editor,
  reroute,
  route,
  routeDiagram,
  routeElk,
  verify,
} from "blockroute";
import { cli, read } from "./support/repository.js";

const computer = JSON.parse(read("examples/computer.json"));
const pair = () => ({
  board: { width: 30, height: 20 },
  blocks: [
    { id: "cpu", x: 1, y: 1, width: 4, height: 4 },
    { id: "ram", x: 12, y: 4, width: 4, height: 4 },
  ],
  nets: [{ id: "data", terminals: [{ block: "cpu" }, { block: "ram" }] }],
});

/** Scattered pins, of which only some can be joined, so that every stage has work. */
function crowded(side, nets, layers) {
  const pin = (n) => ({ x: ((n * 7919) % side ** 2) % side, y: Math.floor(((n * 7919) % side ** 2) / side) });
  const net = (_, n) => ({ id: `n${n}`, terminals: [pin(n * 2), pin(n * 2 + 1)] });
  return { board: { width: side, height: side, layers }, nets: Array.from({ length: nets }, net) };
}

test("the routing is that of the command line", () => {
  const plain = { ...computer, rules: {} };
  for (const [problem, options, flags] of [
    [computer, {}, ""],
    [plain, { candidates: 8 }, " --candidates 8"],
    [crowded(11, 9, 1), {}, ""],
    [crowded(30, 60, 2), { order: "random", seed: 2 ** 40 }, ` --order random --seed ${2 ** 40}`],
    [cli("generate --size 300x300 --nets 600"), {}, ""],
    [
      plain,
      { effort: "draft", rip_up: 0, candidates: 1, polish: false },
      " --effort draft --rip-up 0 --candidates 1 --no-polish",
    ],
  ]) {
    assert.deepEqual(route(problem, options), cli(`route -${flags}`, problem));
  }
});

test("a routing has figures and a picture", () => {
  const routing = route(pair());
  assert.deepEqual([routing.summary.length, routing.cost, routing.stats.stopped], [6, 6, false]);
  assert.match(draw(pair(), routing), /^<svg.*>cpu</s);
  assert.equal(route(computer, { time_limit: 0 }).stats.stopped, true);
});

test("verify judges a routing, and reroute mends it", () => {
  const [routing, walled] = [route(pair()), { ...pair(), obstacles: [{ x: 8, y: 4, width: 1, height: 1 }] }];
  const { is_legal, violations } = verify(walled, routing);
  assert.deepEqual([is_legal, violations[0].rule, violations[0].cell], [false, "solid", [8, 4, 0]]);
  const detour = reroute(walled, routing);
  assert.ok(verify(walled, detour).is_legal);
  assert.deepEqual(reroute(pair(), detour), detour);
  assert.deepEqual(new Editor(pair(), { previous: detour }).routing(), detour);
});

test("an error says what and where", () => {
  for (const [change, message, id] of [
    [{ x: 29 }, /block "ram"/, "ram"],
    [{ width: 1.5 }, /^problem\.blocks\[1\]\.width: /, undefined],
    [{ y: Number.NaN }, /^problem: "y" is NaN/, undefined],
  ]) {
    const problem = pair();
    Object.assign(problem.blocks[1], change);
    assert.throws(() => route(problem), { name: "BlockrouteError", message, id });
  }
  assert.throws(() => route(), BlockrouteError);
  assert.throws(() => route(pair(), { timeLimit: 1 }), /options\.timeLimit: unknown key.*time_limit/);
});

test("wires follow every kind of edit, and a refused one changes nothing", () => {
  const editor = new Editor(pair());
  editor.moveBlock("ram", 20, 4);
  assert.deepEqual(editor.reroute(), { changed: ["data"], gained: [], lost: [] });
  assert.deepEqual(editor.paths("data")[0].at(-1), [19, 4, 0]);
  const refused = [
    { op: "remove_net", id: "data" },
    { op: "remove_block", id: "rom" },
  ];
  assert.throws(() => editor.applyAll(refused), { id: "rom" });
  editor.setOptions({ seed: 3 });
  editor.addBlock({ id: "io", x: 2, y: 12, width: 2, height: 2 });
  editor.resizeBlock("io", 5, 3);
  editor.setPorts("io", [{ id: "p", side: "east", offset: 1 }]);
  editor.addNet({ id: "bus", terminals: [{ block: "io" }, { block: "cpu" }] });
  editor.setNet({ id: "bus", terminals: [{ block: "io", port: "p" }, { block: "ram" }] });
  editor.removeNet("data");
  editor.removeBlock("cpu");
  editor.addObstacle({ x: 0, y: 0, width: 1, height: 1 });
  editor.addObstacle({ id: "wall", x: 0, y: 0, width: 1, height: 1 });
  editor.moveObstacle("wall", 9, 10);
  editor.resizeObstacle(1, 1, 6);
  editor.removeObstacle(0);
  editor.setRules({ bend_cost: 7 });
  assert.deepEqual(editor.reroute(), { changed: [], gained: ["bus"], lost: ["data"] });
  assert.deepEqual(editor.problem().obstacles, [{ id: "wall", x: 9, y: 10, width: 1, height: 6 }]);
  assert.deepEqual([editor.paths("bus")[0][0], editor.paths("data")], [[7, 13, 0], undefined]);
  assert.ok(verify(editor.problem(), editor.routing()).is_legal);
  editor.free();
});

test("an ELK graph comes back as from the command line", () => {
  const graph = JSON.parse(read("crates/formats/tests/elk/nested.elk.json"));
  const routed = routeElk(graph, { spacing: 4.5, node_spacing: 6, seed: 1 });
  assert.deepEqual(routed.graph, cli("route - --format elk --spacing 4.5 --node-spacing 6 --seed 1", graph));
  assert.deepEqual(routeDiagram(routed.diagram, { seed: 1 }), { wires: routed.wires, unrouted: [] });
  assert.match(drawDiagram(routed.diagram, routed), /^<svg/);
});

test("an editor proves why a net has no wire", () => {
  const editor = new Editor({ ...pair(), obstacles: [{ x: 8, y: 0, width: 1, height: 20 }] });
  assert.deepEqual(
    editor.explain().map(({ net, proof }) => [net, proof.cause]),
    [["data", "walled_in"]],
  );
});
