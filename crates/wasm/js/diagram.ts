// Diagrams in the caller's own units, and ELK graphs.

import type { Crossings, Options, Rect, Side } from "./problem.js";
import type { Reason } from "./routing.js";

export type Point = [x: number, y: number];

/** Placed shapes, and the connections to draw between them. */
export interface Diagram {
  rules?: DiagramRules;
  shapes: Shape[];
  connections: Connection[];
}

/** How wires are spaced, and what they avoid. Costs are detours, in spacings. */
export interface DiagramRules {
  /** The distance between parallel wires. */
  spacing?: number;
  /** The distance between a wire and a shape. */
  margin?: number;
  crossings?: Crossings;
  bend_cost?: number;
  crossing_cost?: number;
}

/** A rectangle that wires avoid and attach to. Its ports are in the diagram's coordinates. */
export interface Shape extends Rect {
  id: string;
  ports?: { id: string; x: number; y: number; side?: Side }[];
}

/** Ends to join: each on a port, on one side of a shape, or anywhere on its outline. */
export interface Connection {
  id: string;
  ends: { shape: string; port?: string; side?: Side }[];
  priority?: number;
}

/** Every connection's wire, or why it has none. */
export interface Drawing {
  wires: Wire[];
  unrouted: Failure[];
}

/** One connection's wire. Path k runs from end 0 to end k + 1. */
export interface Wire {
  connection: string;
  paths: Point[][];
  junctions?: Point[];
}

/** A connection without a wire. */
export interface Failure {
  connection: string;
  reason: Reason;
  blockers: string[];
}

/** How to route, and rules that take the place of the graph's layout options. */
export interface ElkOptions extends Options {
  /** The distance between edges. */
  spacing?: number;
  /** The distance between an edge and a node. */
  node_spacing?: number;
  crossings?: Crossings;
}

/** An ELK graph with new sections, and its drawing in the root's coordinates. */
export interface RoutedGraph<Graph> extends Drawing {
  graph: Graph;
  diagram: Diagram;
}
