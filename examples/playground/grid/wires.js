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

/** Each wire has a pale casing, so it is seen to pass over those that it crosses. @param {Paths} paths @param {End[]} ends */
export function wire(paths, ends) {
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
  const looks = Object.entries({ casing: strokes.first + strokes.upper, ...strokes });
  return looks.filter(([, d]) => d).map(([look, d]) => svg("path", { d, class: look }));
}
