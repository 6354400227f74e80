// What passes between the page and the worker.

import type { Given, Rect } from "../common/types.js";
import type { PathStyle } from "../diagram/drawing.js";
import type { AnyDiagram, Point } from "../diagram/model.js";

/** How to draw one connection. */
export interface Route {
  /** The `d` of an SVG path. */
  path: string;
  /** Its corners. List k runs from end 0 to end k + 1. */
  paths: Point[][];
  /** Where a picture shows dots. */
  junctions: Point[];
  /** The places of the connection's labels, in their order. */
  labels: Rect[];
  /** Whether there is no legal wire, so that this one may run through anything. */
  isFallback: boolean;
}

export interface RouteOptions extends PathStyle {
  /** Whether more moves are to come, so that tidying up can wait. */
  dragging?: boolean;
}

export interface Request {
  wasm: string;
  diagram: Given<AnyDiagram>;
  options: RouteOptions;
}

/** The routes that differ from the last reply's. One that is gone is `undefined`. */
export type News = [id: string, route: Route | undefined][];

export type Reply = { news: News } | { message: string; isRefusal: boolean; id?: string };
