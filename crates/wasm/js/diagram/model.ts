// Diagrams in the caller's own units: what goes in.

import type { Crossings, Rect, Side } from "../common/types.js";

export type Point = [x: number, y: number];

/** Placed shapes, and the connections to draw between them. x runs to the right and y down. */
export interface Diagram<Port = ShapePort, AnEnd = End> {
  rules?: DiagramRules;
  shapes: Shape<Port>[];
  connections: Connection<AnEnd>[];
}

/** These also allow ports with no place and ends at a free point. Every call takes them. */
export type AnyDiagram = Diagram<ShapePort | LoosePort, End | FreeEnd>;
export type AnyShape = Shape<ShapePort | LoosePort>;
export type AnyConnection = Connection<End | FreeEnd>;

/** Which wires may lie on each other: those from a port that both name, whole signals, or none. */
export type Sharing = "port" | "signal" | "none";

/** Whether a wire with no end inside a container may cross it. */
export type Access = "open" | "closed";

/** How wires are spaced, and what they avoid. Costs are detours, in spacings. */
export interface DiagramRules {
  /** The distance between parallel wires. */
  spacing?: number;
  /** How close they may come in a narrow channel. */
  min_spacing?: number;
  /** The distance between a wire and a shape. */
  margin?: number;
  crossings?: Crossings;
  sharing?: Sharing;
  /** For the shapes that hold others and have no `access` of their own. */
  containers?: Access;
  /** For the empty lanes and cells that are lined up with those. */
  empty_cells?: Access;
  /** Ports that are this nearly level get one straight line. */
  straighten?: number;
  bend_cost?: number;
  crossing_cost?: number;
  /** For each border of a container that holds neither end. */
  container_cost?: number;
  /** The way in which the diagram flows. Wires to shapes further on leave and enter along it. */
  direction?: "right" | "down" | "left" | "up";
}

/** What wires avoid and attach to. Its ports and labels are in the diagram's coordinates. */
export interface Shape<Port = ShapePort> extends Rect {
  id: string;
  /** What a picture shows in it, in place of its id. */
  text?: string;
  outline?: "rectangle" | "ellipse" | "diamond";
  access?: Access;
  ports?: Port[];
  /** Areas that wires avoid where there is room. */
  labels?: (Rect & { text?: string })[];
}

/** A named place on a shape. Without `side`, wires come through the nearest. */
export interface ShapePort {
  id: string;
  x: number;
  y: number;
  side?: Side;
}

/** A port that the router places along its side. */
export interface LoosePort {
  id: string;
  side: Side;
}

/** On a port, on one of several, on one side of a shape or anywhere on its outline. */
export interface End {
  shape: string;
  port?: string;
  ports?: string[];
  side?: Side;
}

/** An end that is on no shape. */
export interface FreeEnd {
  point: Point;
  /** The way that the wire leaves it. */
  side?: Side;
}

/** Two or more ends to join. */
export interface Connection<AnEnd = End> {
  id: string;
  /** What a picture shows beside it. Without `labels`, it gets one whose size is estimated. */
  text?: string;
  /** The ends that a picture gives an arrowhead. */
  arrow?: "none" | "start" | "end" | "both";
  ends: AnEnd[];
  /** When not all fit, those of higher priority stay. */
  priority?: number;
  /** Points that a wire of two ends passes, in order. */
  waypoints?: Point[];
  /** Its paths, given in advance and kept exactly. */
  locked?: Point[][];
  /** Whether a loop from a shape to itself runs inside it. */
  inside?: boolean;
  /** The sizes of labels to place beside its wire, `along` it from 0 to 1. One that is `inline` lies on it. */
  labels?: { width: number; height: number; along?: number; inline?: boolean; text?: string }[];
}

/** One change to a diagram. With `children`, all that lies inside a shape goes with it. */
export type DiagramEdit =
  | { op: "add_shape" | "set_shape"; shape: AnyShape }
  | { op: "move_shape"; id: string; x: number; y: number }
  | { op: "move_shapes"; ids: string[]; dx: number; dy: number; children?: boolean }
  | { op: "resize_shape"; id: string; width: number; height: number }
  | { op: "remove_shape"; id: string; children?: boolean }
  | { op: "add_connection" | "set_connection"; connection: AnyConnection }
  | { op: "remove_connection"; id: string }
  | { op: "set_waypoints"; id: string; waypoints: Point[] }
  | { op: "set_locked"; id: string; locked: boolean }
  | { op: "set_rules"; rules: DiagramRules }
  | { op: "batch"; edits: DiagramEdit[] };
