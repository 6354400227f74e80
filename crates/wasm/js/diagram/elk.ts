// ELK graphs, and what routing adds to them.

import type { Crossings, Options } from "../common/types.js";
import type { Drawn } from "./drawing.js";
import type { Access, Diagram, Sharing } from "./model.js";

/** How to route, and the rules. */
export interface ElkOptions extends Options, ElkRules {}

/** Rules that take the place of the graph's layout options. */
export interface ElkRules {
  /** The distance between edges. */
  spacing?: number;
  /** The distance between an edge and a node. */
  node_spacing?: number;
  crossings?: Crossings;
  min_spacing?: number;
  straighten?: number;
  sharing?: Sharing;
  containers?: Access;
  /** Whether an edge that has sections keeps them. */
  keep_routes?: boolean;
}

/** An ELK graph with new sections, and its drawing in the root's coordinates. */
export interface RoutedGraph<Graph> extends Drawn {
  graph: WithSections<Graph> & Graph;
  diagram: Diagram;
}

export interface ElkPoint {
  x: number;
  y: number;
}

/** A stretch of an edge, in the coordinates of the edge's container. */
export interface ElkSection {
  id: string;
  startPoint: ElkPoint;
  bendPoints?: ElkPoint[];
  endPoint: ElkPoint;
  incomingShape?: string;
  outgoingShape?: string;
  incomingSections?: string[];
  outgoingSections?: string[];
}

/** The keys that routing gives an edge. */
export interface ElkRoute {
  sections?: ElkSection[];
  junctionPoints?: ElkPoint[];
  container?: string;
  /** Why it has no legal route. Its sections are then a fallback. */
  "blockroute.unrouted"?: string;
}

/** The type of a node whose edges, at any depth, have been routed. */
export type WithSections<Node> = {
  [Key in keyof Node]: Key extends "edges"
    ? RoutedEdges<Node[Key]>
    : Key extends "children"
      ? RoutedChildren<Node[Key]>
      : Node[Key];
};
export type RoutedEdges<List> = List extends readonly (infer Edge)[] ? (Edge & ElkRoute)[] : List;
export type RoutedChildren<List> = List extends readonly (infer Node)[] ? WithSections<Node>[] : List;
