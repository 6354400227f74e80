import assert from "node:assert/strict";
import { test } from "node:test";
import { DiagramEditor, init, pathData, routeDiagram, routeElk, verifyDiagram } from "blockroute/diagram";

await init();

const shape = (id, x, y, more) => ({ id, x, y, width: 40, height: 40, ...more });
const connect = (a, b, more) => ({
  id: a + b,
  ends: [
    { shape: a, side: "east" },
    { shape: b, side: "west" },
  ],
  ...more,
});
const rows = () => ({
  shapes: [
    shape("a", 0, 0),
    shape("b", 300, 0),
    shape("c", 0, 400),
    shape("d", 300, 400),
    shape("loose", 150, 200),
  ],
  connections: [connect("a", "b"), connect("c", "d")],
});
const isLegal = (editor) => verifyDiagram(editor.diagram(), editor.drawing()).is_legal;

test("a wire makes way for a dragged shape and goes back, and the others hold still", () => {
  const editor = new DiagramEditor(rows());
  const straight = editor.paths("ab");
  editor.moveShape("loose", 150.5, -0.25);
  assert.deepEqual(editor.reroute(), { changed: ["ab"], gained: [], lost: [] });
  assert.ok(editor.paths("ab")[0].length > 2 && isLegal(editor));
  editor.moveShape("loose", 150, 200);
  editor.tidy();
  assert.deepEqual(editor.paths("ab"), straight);
  editor.free();
});

test("every kind of edit is followed, undone and redone", () => {
  const editor = new DiagramEditor(rows());
  const state = () => [editor.diagram(), editor.drawing()];
  const edits = [
    () => editor.addShape(shape("group", 120, 170, { width: 100, height: 100 })),
    () => editor.moveShapes(["group"], 300, 10, { children: true }),
    () => editor.resizeShape("b", 60, 80),
    () => editor.setShape(shape("a", 0, 10, { outline: "ellipse", ports: [{ id: "p", side: "south" }] })),
    () => editor.addConnection({ id: "free", ends: [{ shape: "a", port: "p" }, { point: [100, 150] }] }),
    () => editor.setConnection(connect("a", "b", { labels: [{ width: 30, height: 12 }] })),
    () => editor.setWaypoints("cd", [[170, 520]]),
    () => editor.setLocked("cd", true),
    () => editor.setRules({ spacing: 12 }),
    () => editor.removeConnection("free"),
    () => editor.removeShape("group", { children: true }),
  ];
  const states = [state()];
  for (const edit of edits) {
    edit();
    editor.tidy();
    assert.ok(isLegal(editor) && editor.drawing().unrouted.length === 0, `${edit}`);
    assert.notDeepEqual(state(), states.at(-1), `${edit}`);
    states.push(state());
  }
  assert.equal(states[2][0].shapes.find(({ id }) => id === "loose").x, 450);
  assert.deepEqual([editor.shape("loose"), editor.shape("b").width], [undefined, 60]);
  assert.deepEqual(
    [editor.connection("cd").locked, editor.wire("ab").labels.length],
    [editor.paths("cd"), 1],
  );

  for (const earlier of states.slice(0, -1).reverse()) assert.deepEqual(editor.undo() && state(), earlier);
  assert.deepEqual([editor.canUndo(), editor.undo(), editor.canRedo()], [false, undefined, true]);
  assert.deepEqual(editor.redo() && state(), states[1]);
});

test("a refused edit names its item, and changes nothing", () => {
  const editor = new DiagramEditor(rows());
  const before = editor.diagram();
  const edits = [
    { op: "remove_shape", id: "a" },
    { op: "remove_shape", id: "z" },
  ];
  assert.throws(() => editor.applyAll(edits), { name: "BlockrouteError", id: "z" });
  assert.throws(() => editor.moveShape("a", Number.NaN, 0), /"x" is NaN/);
  assert.throws(() => editor.apply({ op: "move_shape", id: "a", x: 1 }), /missing key `y`/);
  assert.throws(() => editor.apply({ op: "remove_shape", id: "a", x: 1 }), /unknown key `x`/);
  assert.throws(() => editor.addShape(shape("e", 0, "0")), /^BlockrouteError: edit.shape.y: /);
  assert.throws(() => editor.apply({ op: "fly" }), { name: "BlockrouteError", message: /fly/ });
  assert.deepEqual([editor.diagram(), editor.canUndo()], [before, false]);
});

test("a stored drawing keeps its wires", () => {
  const previous = routeDiagram(rows());
  previous.wires[0].paths = [
    [
      [40, 20],
      [100, 20],
      [100, -90],
      [250, -90],
      [250, 20],
      [300, 20],
    ],
  ];
  assert.deepEqual(new DiagramEditor(rows(), { previous }).drawing(), previous);
  previous.wires[0].paths = [
    [
      [40, 20],
      [100, 20],
      [100, 220],
      [250, 220],
      [250, 20],
      [300, 20],
    ],
  ];
  const { is_legal, violations } = verifyDiagram(rows(), previous);
  assert.deepEqual([is_legal, violations[0].connection], [false, "ab"]);
  assert.match(violations[0].message, /loose/);
});

test("a connection with no route has a fallback and a proved cause", () => {
  const diagram = rows();
  const walls = [
    [-40, -40, 120, 20],
    [-40, 60, 120, 20],
    [-40, -30, 20, 100],
    [60, -30, 20, 100],
  ];
  diagram.shapes.push(
    ...walls.map(([x, y, width, height], at) => shape(`wall ${at}`, x, y, { width, height })),
  );
  const editor = new DiagramEditor(diagram);
  assert.deepEqual([editor.paths("ab"), editor.failure("ab").reason], [undefined, "unreachable"]);
  assert.deepEqual([editor.explain("ab").cause, editor.explain("cd")], ["walled_in", undefined]);
  assert.match(editor.pathData("ab"), /^M ?40\b/);
});

test("path data has round corners and hops", () => {
  const wires = [
    {
      connection: "across",
      paths: [
        [
          [0, 50],
          [100, 50],
        ],
      ],
    },
    {
      connection: "down",
      paths: [
        [
          [50, 0],
          [50, 100],
          [90, 100],
        ],
      ],
    },
  ];
  const curves = (style) =>
    [...pathData({ wires, unrouted: [] }, style).values()].join().match(/[AQC]/gi)?.length ?? 0;
  assert.deepEqual([curves(), curves({ radius: 5 }), curves({ radius: 5, hop: 3 })], [0, 1, 2]);
});

test("an ELK graph takes the options of a diagram", () => {
  const graph = { id: "root", children: rows().shapes, edges: [{ id: "e", sources: ["a"], targets: ["b"] }] };
  const rules = { sharing: "none", containers: "closed", min_spacing: 2, straighten: 1 };
  const { diagram } = routeElk(graph, { ...rules, keep_routes: true });
  assert.deepEqual(diagram.rules, { ...diagram.rules, ...rules });
  const spacing = (text) =>
    routeElk({ ...graph, layoutOptions: { "elk.spacing.edgeEdge": text } }).diagram.rules.spacing;
  assert.deepEqual(["8", "+8.", ".5", "008.25", "1.5E1"].map(spacing), [8, 8, 0.5, 8.25, 15]);
  for (const text of [".", "e1", "--8", "8px"]) assert.throws(() => spacing(text), /not a number/);
});
