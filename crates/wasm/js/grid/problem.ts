// What goes in. Keys are those of the problem file.

import type { Crossings, Rect, Side } from "../common/types.js";

export type Cell = [x: number, y: number, layer: number];

/** Each path's corners. The first runs from terminal 0 to terminal 1, and path k ends at terminal k + 1. */
export type Paths = Cell[][];

/** A board, what stands on it, and the nets to connect. x runs to the right and y down. */
export interface Problem {
  $schema?: string;
  version?: number;
  board: { width: number; height: number; layers?: number };
  rules?: Rules;
  obstacles?: Obstacle[];
  regions?: Region[];
  blocks?: Block[];
  nets: Net[];
}

/** What is legal, and what it costs. A step costs 1. */
export interface Rules {
  crossings?: Crossings;
  /** Cells of different signals on one layer are more than this far apart. */
  clearance?: number;
  bend_cost?: number;
  via_cost?: number;
  crossing_cost?: number;
  /** Within this many cells of a block, a wire may only step straight towards or away from it. */
  margin?: number;
  /** In this many cells out from a port, its signal neither turns nor changes layer. */
  lead_out?: number;
  /** Each layer's preferred direction. */
  directions?: ("any" | "horizontal" | "vertical")[];
  wrong_way_cost?: number;
}

/** A rectangle that nets attach to. It fills every layer. */
export interface Block extends Rect {
  id: string;
  /** What a picture shows in it, in place of its id. */
  text?: string;
  ports?: Port[];
}

/** The one cell beside a block at which a wire ends, `offset` cells from the block's top or left. */
export interface Port {
  id: string;
  side: Side;
  offset: number;
  layer?: number;
}

/** A rectangle closed to all nets but those in `open_to`, on one layer or all. */
export interface Obstacle extends Rect {
  id?: string;
  layer?: number;
  open_to?: string[];
}

/** A rectangle whose cells each cost `cost` extra. */
export interface Region extends Rect {
  layer?: number;
  cost: number;
}

/** A place on the board, on one layer or on all. */
export interface Pin {
  x: number;
  y: number;
  layer?: number;
}

/** Where a wire may end: beside a block, on a port or on a pin. */
export type Terminal = { block: string; side?: Side; layer?: number } | { block: string; port: string } | Pin;

/** Terminals to connect. Nets that name the same port or pin are one signal and may share cells. */
export interface Net {
  id: string;
  /** What a picture shows on its wire. */
  text?: string;
  terminals: Terminal[];
  /** When not all nets fit, those of higher priority stay. */
  priority?: number;
  /** The layers that its wire may use. */
  layers?: number[];
  /** Cells that its first path passes, in order. */
  waypoints?: Pin[];
  /** Its paths, given in advance and kept exactly. */
  locked?: Paths;
}

/** One change to a problem. An obstacle is named by its id, or by its place in the list. */
export type Edit =
  | { op: "add_block"; block: Block }
  | { op: "move_block"; id: string; x: number; y: number }
  | { op: "resize_block"; id: string; width: number; height: number }
  | { op: "set_ports"; id: string; ports: Port[] }
  | { op: "remove_block" | "remove_net"; id: string }
  | { op: "add_obstacle"; obstacle: Obstacle }
  | { op: "move_obstacle"; id: string | number; x: number; y: number }
  | { op: "resize_obstacle"; id: string | number; width: number; height: number }
  | { op: "remove_obstacle"; id: string | number }
  | { op: "add_net" | "set_net"; net: Net }
  | { op: "set_rules"; rules: Rules }
  | { op: "batch"; edits: Edit[] };
