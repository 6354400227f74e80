// Measures of shapes and wires.

import { holds } from "../common/geometry.js";

/** @import { AnyDiagram, AnyShape, DiagramProof, Drawing, Point } from "../../../crates/wasm/dist/diagram.js" */

/**
 * @typedef {object} Result
 * @property {Drawing} drawing
 * @property {string[]} paths The SVG path data of each connection.
 * @property {(DiagramProof | undefined)[]} proofs One for each that is unrouted.
 */

/** Shapes that hold others, the largest first. @param {AnyShape[]} shapes */
export function containersOf(shapes) {
  const byLeft = shapes.toSorted((a, b) => a.x - b.x || b.width - a.width || b.height - a.height);
  const found = byLeft.filter((shape, at) => {
    for (let next = at + 1; byLeft[next]?.x <= shape.x + shape.width; next++)
      if (holds(shape, byLeft[next])) return true;
    return false;
  });
  return found.sort((a, b) => b.width * b.height - a.width * a.height);
}

/** The corners of all that is drawn. @param {AnyDiagram} diagram @param {Drawing} drawing @returns {Point[]} */
export function corners({ shapes }, { wires, unrouted }) {
  const rects = [
    ...shapes,
    ...shapes.flatMap(({ labels = [] }) => labels),
    ...wires.flatMap(({ labels = [] }) => labels),
  ];
  return [
    ...rects.flatMap(
      ({ x, y, width, height }) =>
        /** @type {Point[]} */ ([
          [x, y],
          [x + width, y + height],
        ]),
    ),
    ...wires.flatMap(({ paths }) => paths.flat()),
    ...unrouted.flatMap(({ fallback = [] }) => fallback.flat()),
  ];
}

/** @param {Point[]} path @returns {{ from: Point, to: Point, length: number }[]} */
export function legs(path) {
  return path
    .slice(1)
    .map((to, at) => ({ from: path[at], to, length: Math.hypot(to[0] - path[at][0], to[1] - path[at][1]) }));
}
