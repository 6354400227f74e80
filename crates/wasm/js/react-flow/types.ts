import type { Side } from "../common/types.js";
import type { PathStyle } from "../diagram/drawing.js";
import type { DiagramRules, Point } from "../diagram/model.js";
import type { WorkerOptions } from "../worker/handle.js";

/** How all of a flow's edges are routed and drawn. Lengths are in the flow's pixels. */
export interface RoutingOptions extends DiagramRules, PathStyle, WorkerOptions {}

export interface Size {
  width: number;
  height: number;
}

/** Where React Flow has put one end of an edge. */
export interface Handle {
  node: string;
  point: Point;
  side: Side;
}

/** What an edge on the page asks for. */
export interface Wish {
  ends: [Handle, Handle];
  label: Size | undefined;
  options: RoutingOptions | undefined;
}

/** Corners are as round as those of React Flow's own `smoothstep`. */
export const RADIUS = 5;
