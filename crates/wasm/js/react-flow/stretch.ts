// A route is a frame or so behind a node that moves. Meanwhile the last one is stretched to the handles.

import type { Point } from "../diagram/model.js";

/** The path with its ends shifted, and still orthogonal. Nothing where it has no corner to take up the difference. */
export function stretched(path: Point[], [first, last]: Point[]): Point[] | undefined {
  const shifted = (point: Point, [dx, dy]: Point): Point => [point[0] + dx, point[1] + dy];
  if (Math.hypot(first[0] - last[0], first[1] - last[1]) < 1e-6) return path.map((it) => shifted(it, first));
  if (path.length < 3) return undefined;
  const points = [...path];
  const pull = (end: number, next: number, by: Point) => {
    points[end] = shifted(path[end], by);
    points[next] = shifted(points[next], path[end][1] === path[next][1] ? [0, by[1]] : [by[0], 0]);
  };
  pull(0, 1, first);
  pull(path.length - 1, path.length - 2, last);
  return points;
}

/** SVG path data with round corners. */
export function rounded(path: Point[], radius: number): string {
  const corners = path.slice(1, -1).map((corner, at) => {
    const neighbours = [path[at], path[at + 2]];
    const reach = Math.min(radius, ...neighbours.map((point) => distance(corner, point) / 2));
    const [from, to] = neighbours.map((point) =>
      corner.map((value, axis) => value + reach * Math.sign(point[axis] - value)),
    );
    return `L${from}Q${corner} ${to}`;
  });
  return `M${path[0]}${corners.join("")}L${path.at(-1)}`;
}

export function middleOfLongestLeg(path: Point[]): Point {
  const legs = path.slice(1).map((to, at) => [path[at], to]);
  const [from, to] = legs.reduce((a, b) => (distance(b[0], b[1]) > distance(a[0], a[1]) ? b : a));
  return [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
}

const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
