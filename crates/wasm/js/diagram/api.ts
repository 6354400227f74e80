// The calls for diagrams. Each is synchronous, and throws a BlockrouteError on invalid input.

import { encode } from "../common/json.js";
import type { Given, Options } from "../common/types.js";
import type { DiagramReport, Drawing, PathStyle } from "./drawing.js";
import type { ElkOptions, RoutedGraph } from "./elk.js";
import type { AnyDiagram } from "./model.js";
import { native } from "./module.js";

export { BlockrouteError } from "../common/error.js";
export type * from "../common/types.js";
export type * from "./drawing.js";
export { DiagramEditor } from "./editor.js";
export type * from "./elk.js";
export type * from "./model.js";

/** Routes shapes and connections that are given in the caller's own units. */
export function routeDiagram(diagram: Given<AnyDiagram>, options: Options = {}): Drawing {
  return JSON.parse(native.calls.route_diagram(encode("diagram", diagram), encode("options", options)));
}

/** Routes the edges of an ELK graph whose nodes are placed. `graph` itself is left as it is. */
export function routeElk<Graph extends object>(graph: Graph, options: ElkOptions = {}): RoutedGraph<Graph> {
  const {
    spacing,
    node_spacing,
    min_spacing,
    straighten,
    crossings,
    sharing,
    containers,
    keep_routes,
    ...rest
  } = options;
  const distances = { spacing, node_spacing, min_spacing, straighten };
  const overrides = encode("options", { ...distances, crossings, sharing, containers, keep_routes });
  const { drawing, ...routed } = JSON.parse(
    native.calls.route_elk(encode("graph", graph), overrides, encode("options", rest)),
  );
  return { ...routed, ...drawing };
}

/** Checks any drawing against the diagram's rules, and counts its figures. */
export function verifyDiagram(diagram: Given<AnyDiagram>, drawing: Given<Drawing>): DiagramReport {
  return JSON.parse(native.calls.verify_diagram(encode("diagram", diagram), encode("drawing", drawing)));
}

/** Each connection's wire, or its fallback, as the `d` of an SVG path. */
export function pathData(drawing: Given<Drawing>, style: PathStyle = {}): Map<string, string> {
  return new Map(JSON.parse(native.calls.path_data(encode("drawing", drawing), encode("style", style))));
}
