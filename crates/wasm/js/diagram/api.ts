// The calls for diagrams. Each is synchronous, and throws a BlockrouteError on invalid input.

import { encode } from "../common/json.js";
import { split, watching } from "../common/progress.js";
import type { Given, Options } from "../common/types.js";
import { decodeDrawing } from "./decode.js";
import type { DiagramReport, Drawing, Drawn, PathStyle } from "./drawing.js";
import type { ElkOptions, ElkRules, RoutedGraph } from "./elk.js";
import type { AnyDiagram, Diagram } from "./model.js";
import { native } from "./module.js";

export { BlockrouteError } from "../common/error.js";
export type * from "../common/types.js";
export type * from "./drawing.js";
export { DiagramEditor } from "./editor.js";
export type * from "./elk.js";
export type * from "./model.js";

/** Routes shapes and connections that are given in the caller's own units. */
export function routeDiagram(diagram: Given<AnyDiagram>, options: Options = {}): Drawn {
  const [watch, others] = split(options);
  return decodeDrawing(watching(watch, () => native.calls.route_diagram(encode("diagram", diagram), others)));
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
  const [watch, others] = split(rest);
  return decodeDrawing(
    watching(watch, () => native.calls.route_elk(encode("graph", graph), overrides, others)),
  );
}

/** An ELK graph with the routes that its edges have, to check or draw. An edge with none is unrouted. */
export function readElk(graph: object, rules: ElkRules = {}): [Diagram, Drawing] {
  return JSON.parse(native.calls.read_elk(encode("graph", graph), encode("options", rules)));
}

/** Checks any drawing against the diagram's rules, and counts its figures. */
export function verifyDiagram(diagram: Given<AnyDiagram>, drawing: Given<Drawing>): DiagramReport {
  return JSON.parse(native.calls.verify_diagram(encode("diagram", diagram), encode("drawing", drawing)));
}

/** Each connection's wire, or its fallback, as the `d` of an SVG path. */
export function pathData(drawing: Given<Drawing>, style: PathStyle = {}): Map<string, string> {
  return new Map(JSON.parse(native.calls.path_data(encode("drawing", drawing), encode("style", style))));
}
