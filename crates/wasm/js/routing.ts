// What comes out. Keys are those of the routing file.

import type { Rect } from "./problem.js";

export type Cell = [x: number, y: number, layer: number];

/** Each path's corners. The first runs from terminal 0 to terminal 1, and path k ends at terminal k + 1. */
export type Paths = Cell[][];

/** `unreachable` where no path exists even with no other wire on the board. */
export type Reason = "unreachable" | "congested";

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

/** How a run went. */
export interface Stats {
  expansions: number;
  evictions: number;
  /** Whether the time limit cut the run short. */
  stopped: boolean;
  /** In seconds. */
  elapsed: number;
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

/** The nets whose wires differ from those after the previous `reroute`. */
export interface Changes {
  changed: string[];
  gained: string[];
  lost: string[];
}
