// What comes out. Keys are those of the routing file.

import type { Reason, Rect, Stats } from "../common/types.js";
import type { Cell, Paths } from "./problem.js";

/** Every net's wire, or why it has none. */
export interface Routing {
  routes: Route[];
  unrouted: Unrouted[];
  summary?: Summary;
}

/** A routing from the router. `cost` and `stats` are not enumerable, so they are neither saved nor cloned. */
export interface Routed extends Routing {
  summary: Summary;
  /** The length plus each count times its price. */
  readonly cost: number;
  readonly stats: Stats;
}

/** One net's wire. */
export interface Route {
  net: string;
  paths: Paths;
}

/** A net without a wire. */
export interface Unrouted {
  net: string;
  reason: Reason;
  /** Routed nets whose removal would let this one through. */
  blockers: string[];
  /** Without one, more effort may find a way. */
  proof?: Proof | null;
}

/** Shows that no legal routing has all of some nets. */
export interface Proof {
  cause: "walled_in" | "crowded_block" | "narrow_gap" | "must_cross" | "conflict";
  /** The nets that cannot all be routed, the unrouted one first. At most 100 are listed. */
  nets: string[];
  /** The number of signals that those nets form, listed or not. */
  signals: number;
  /** The most signals that the block or gap has room for. */
  capacity?: number;
  /** The crowded block, or the walled-in terminal's. */
  block?: string;
  /** The walled-in terminal, counted from 0. */
  terminal?: number;
  /** Where to look. */
  areas?: Rect[];
}

/** What a routing adds up to. */
export interface Summary {
  nets: number;
  routed: number;
  length: number;
  bends: number;
  vias: number;
  crossings: number;
}

/** The verdict on a routing. A legal one may leave nets unrouted. */
export interface Report {
  is_legal: boolean;
  summary: Summary;
  cost: number;
  violations: Violation[];
}

/** A broken rule, and one place where it is broken. */
export interface Violation {
  rule: string;
  net: string | null;
  cell: Cell | null;
  other: string | null;
  message: string;
}

/** The figures that are not in the routing file are not enumerable, so the result can be saved as it is. */
export function decodeRouting(reply: string): Routed {
  const { routing, cost, stats } = JSON.parse(reply);
  return Object.defineProperties(routing, { cost: { value: cost }, stats: { value: stats } });
}
