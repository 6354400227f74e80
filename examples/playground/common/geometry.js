// Rectangles.

/** @import { Point, Rect } from "./dom.js" */

/** A name in the middle of a rectangle, in a size that fits. @param {string} name @param {Rect} rect @param {number} largest */
export function fittedText(name, { x, y, width, height }, largest) {
  const length = [...name].reduce((sum, letter) => sum + (letter > "\u10ff" ? 1.05 : 0.62), 0);
  const size = Math.min(largest, 0.6 * height, (0.9 * width) / length);
  return { x: x + width / 2, y: y + height / 2 + 0.35 * size, "font-size": size };
}

/** @param {Point[]} points @returns {Rect} */
export function boundsOf(points) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    points.reduce(
      ([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])],
      [Infinity, -Infinity],
    ),
  );
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** @param {Rect} rect @param {number} dx @param {number} dy What is added on each side. */
export function grown({ x, y, width, height }, dx, dy = dx) {
  return { x: x - dx, y: y - dy, width: width + 2 * dx, height: height + 2 * dy };
}

/** @param {Rect} a @param {Rect} b */
export function meet(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** @param {Rect} outer @param {Rect} inner */
export function holds(outer, inner) {
  const fits =
    inner.x + inner.width <= outer.x + outer.width && inner.y + inner.height <= outer.y + outer.height;
  return (
    outer.width * outer.height > inner.width * inner.height &&
    outer.x <= inner.x &&
    outer.y <= inner.y &&
    fits
  );
}
