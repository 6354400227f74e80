// A net as a few paths, since a large board has thousands.

import { svg } from "../common/dom.js";

/** @import { Block, Cell, Paths, Port, Terminal } from "../../../crates/wasm/dist/grid.js" */
/** @import { Point } from "../common/dom.js" */

/** @typedef {{ terminal: Terminal, block: Block | undefined }} End */

/** @param {Cell} cell @returns {Point} */
export const middle = ([x, y]) => [x + 0.5, y + 0.5];

/** @param {Block} block @param {Port} port @returns {Point} */
export function portPoint({ x, y, width, height }, { side, offset }) {
  if (side === "north" || side === "south") return [x + offset + 0.5, side === "north" ? y : y + height];
  return [side === "west" ? x : x + width, y + offset + 0.5];
}

/** The straight lines that stand for a missing wire. @param {End[]} ends */
export function airLines(ends) {
  /** @type {Point[]} */
  const [first, ...others] = ends.map(({ terminal, block }) => {
    if (!block) return "x" in terminal ? middle([terminal.x, terminal.y, 0]) : [0, 0];
    const port = block.ports?.find(({ id }) => "port" in terminal && id === terminal.port);
    return port ? portPoint(block, port) : [block.x + block.width / 2, block.y + block.height / 2];
  });
  return others.map((other) => [first, other]);
}

/** @param {Point[][]} lines */
export function airWire(lines) {
  const d = lines.map((line) => `M${line.join("L")}`).join("");
  return [svg("path", { d, class: "casing clear" }), svg("path", { d, class: "missing" })];
}

/** A net's text, over the middle of its longest leg. @param {string | undefined} text @param {Point[][]} lines */
export function caption(text, lines) {
  const legs = text ? lines.flatMap((line) => line.slice(1).map((to, at) => [line[at], to])) : [];
  /** @param {Point[]} leg */
  const length = ([from, to]) => Math.abs(to[0] - from[0]) + Math.abs(to[1] - from[1]);
  const [[from, to] = []] = legs.sort((a, b) => length(b) - length(a));
  return from ? [svg("text", { x: (from[0] + to[0]) / 2, y: (from[1] + to[1]) / 2 + 0.35 }, text ?? "")] : [];
}

/** The corners from which wire leads three or four ways. @param {Paths} paths */
function forks(paths) {
  const ways = new Map(paths.flat().map((cell) => [String(cell), { cell, steps: new Set() }]));
  for (const [from, to] of paths.flatMap((path) => path.slice(1).map((cell, at) => [path[at], cell]))) {
    const axis = from[0] === to[0] ? 1 : 0;
    const [low, high] = [Math.min(from[axis], to[axis]), Math.max(from[axis], to[axis])];
    for (let at = low; at <= high; at++) {
      const steps = ways.get(String(from.with(axis, at)))?.steps;
      if (at > low) steps?.add(axis);
      if (at < high) steps?.add(axis + 2);
    }
  }
  return [...ways.values()].filter(({ steps }) => steps.size > 2).map(({ cell }) => cell);
}

/**
 * Each signal has a pale casing, so it is seen to pass over those that it crosses.
 * @param {Paths} paths @param {End[]} ends @param {Paths} tree The whole signal's paths, if this net is to draw that.
 */
export function wire(paths, ends, tree) {
  const strokes = { first: "", upper: "", dot: "", hole: "" };
  /** @param {Cell} cell @param {Point} to */
  const line = (cell, to) => {
    strokes[cell[2] === 0 ? "first" : "upper"] += `M${middle(cell)}L${to}`;
  };
  /** @param {Cell} cell @param {("dot" | "hole")[]} looks */
  const mark = (cell, ...looks) => {
    for (const look of looks) strokes[look] += `M${middle(cell)}h0`;
  };
  /** @param {End} end @param {Cell} cell */
  const attach = ({ block }, cell) => {
    if (!block) return mark(cell, "dot");
    const [x, y] = middle(cell);
    line(cell, [
      Math.min(Math.max(x, block.x), block.x + block.width),
      Math.min(Math.max(y, block.y), block.y + block.height),
    ]);
  };

  attach(ends[0], paths[0][0]);
  paths.forEach((path, index) => {
    if (index > 0) mark(path[0], "dot");
    path.slice(1).forEach((cell, before) => {
      if (cell[2] === path[before][2]) line(path[before], middle(cell));
      else mark(cell, "dot", "hole");
    });
    attach(ends[index + 1], path[path.length - 1]);
  });
  if (tree.length > paths.length) for (const cell of forks(tree)) mark(cell, "dot");
  const casing = tree.map((path) => `M${path.map(middle).join("L")}`).join("");
  const looks = Object.entries({
    casing,
    "casing clear": casing ? "" : strokes.first + strokes.upper,
    ...strokes,
  });
  return looks.filter(([, d]) => d).map(([look, d]) => svg("path", { d, class: look }));
}
