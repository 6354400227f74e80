// The words that every kind of routing shares.

export type Side = "north" | "east" | "south" | "west";
export type Crossings = "none" | "perpendicular";

/** A rectangle, from its top left corner. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** How far a run has come. */
export interface Progress {
  stage: "draft" | "repair" | "polish" | "explain";
  /** About how many are routed so far. */
  routed: number;
  nets: number;
}

/** Returns `"stop"` to end the run with the best routing so far. */
export type OnProgress = (progress: Progress) => unknown;

/** How to route. */
export interface Options {
  effort?: "draft" | "normal" | "best";
  /** Seeds every random choice. */
  seed?: number;
  /** The most threads to use. WebAssembly uses one, and the result is the same on any number. */
  threads?: number;
  /** The seconds after which to return the best routing so far. */
  time_limit?: number;
  /** The order in which nets are first routed. */
  order?: "listed" | "shortest" | "random";
  /** How often one wire may be ripped up; 0 turns rip-up off. */
  rip_up?: number;
  /** The most candidates to try where nets are left over. */
  candidates?: number;
  /** Whether to reroute wires for least cost at the end. */
  polish?: boolean;
  /** Called as each stage starts, and many times a second. */
  progress?: OnProgress;
  /** Ends the run with the best routing so far. An `AbortSignal` will do, or a getter that reads shared memory. */
  cancel?: { readonly aborted: boolean };
}

/** `unreachable` where no path exists even with no other wire on the board. */
export type Reason = "unreachable" | "congested";

/** How a run went. */
export interface Stats {
  expansions: number;
  evictions: number;
  /** Whether a cancel or the time limit cut the run short. */
  stopped: boolean;
  /** In seconds. */
  elapsed: number;
}

/** The nets or connections whose wires differ from those after the previous `reroute`. */
export interface Changes {
  changed: string[];
  gained: string[];
  lost: string[];
}

/** An argument, which no call changes. So one that is written `as const` will do. */
export type Given<T> = T extends CallableFunction
  ? T
  : T extends object
    ? { readonly [Key in keyof T]: Given<T[Key]> }
    : T;
