// What comes out for a diagram.

import type { Reason, Rect, Stats } from "../common/types.js";
import type { Point } from "./model.js";

/** Every connection's wire, or why it has none. */
export interface Drawing {
  wires: Wire[];
  unrouted: Failure[];
}

/** A drawing from the router. `stats` is not enumerable, so it is neither saved nor cloned. */
export interface Drawn extends Drawing {
  readonly stats: Stats;
}

/** One connection's wire. Path k runs from end 0 to end k + 1. */
export interface Wire {
  connection: string;
  paths: Point[][];
  /** Where a picture shows dots. */
  junctions?: Point[];
  /** The places of the connection's labels, in their order. */
  labels?: Rect[];
}

/** A connection without a legal wire. */
export interface Failure {
  connection: string;
  /** `stopped` where a cancel or the time limit cut it off. */
  reason: Reason | "stopped";
  blockers: string[];
  /** A plain wire to draw in its place, which may run through anything. */
  fallback?: Point[][];
}

/** Shows that no legal drawing has all of some connections. */
export interface DiagramProof {
  cause: "walled_in" | "must_cross";
  /** The unrouted one comes first. */
  connections: string[];
  /** The walled-in end, counted from 0. */
  end?: number;
  /** The shapes to look at. */
  shapes: string[];
}

/** The verdict on a drawing. A legal one may leave connections unrouted. */
export interface DiagramReport {
  is_legal: boolean;
  length: number;
  bends: number;
  crossings: number;
  cost: number;
  violations: {
    rule: string;
    connection: string;
    other: string | null;
    point: Point | null;
    message: string;
  }[];
}

/** How SVG path data looks. Both are 0 by default. */
export interface PathStyle {
  /** Of rounded corners. */
  radius?: number;
  /** The radius of the arc with which one wire passes over another. */
  hop?: number;
}
