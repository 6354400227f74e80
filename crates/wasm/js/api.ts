// The public API. Every call is synchronous, and throws a BlockrouteError on invalid input.

import type { Diagram, Drawing, ElkOptions, RoutedGraph } from "./diagram.js";
import { decodeRouting, encode } from "./json.js";
import * as native from "./native.js";
import type { Options, Problem } from "./problem.js";
import type { Report, Routed, Routing } from "./routing.js";

export type * from "./diagram.js";
export { Editor } from "./editor.js";
export { BlockrouteError } from "./error.js";
export type * from "./problem.js";
export type * from "./routing.js";

/** Routes a problem. The result is always legal, and lists the nets that it leaves out. */
export function route(problem: Problem, options: Options = {}): Routed {
  return reroute(problem, undefined, options);
}

/** Routes a problem, keeping each wire of `previous` that is still legal. */
export function reroute(problem: Problem, previous: Routing | undefined, options: Options = {}): Routed {
  return decodeRouting(
    native.route(encode("problem", problem), encode("previous", previous), encode("options", options)),
  );
}

/** Checks any routing against the problem's rules, and recounts its figures. */
export function verify(problem: Problem, routing: Routing): Report {
  return JSON.parse(native.verify(encode("problem", problem), encode("routing", routing)));
}

/** Routes shapes and connections that are given in the caller's own units. */
export function routeDiagram(diagram: Diagram, options: Options = {}): Drawing {
  return JSON.parse(native.route_diagram(encode("diagram", diagram), encode("options", options)));
}

/** Routes the edges of an ELK graph whose nodes are placed. `graph` itself is left as it is. */
export function routeElk<Graph extends object>(graph: Graph, options: ElkOptions = {}): RoutedGraph<Graph> {
  const { spacing, node_spacing, crossings, ...rest } = options;
  const overrides = encode("options", { spacing, node_spacing, crossings });
  const { drawing, ...routed } = JSON.parse(
    native.route_elk(encode("graph", graph), overrides, encode("options", rest)),
  );
  return { ...routed, ...drawing };
}

/** A picture of a problem and its routing, as SVG text. */
export function draw(problem: Problem, routing: Routing): string {
  return native.draw(encode("problem", problem), encode("routing", routing));
}

/** A picture of a diagram and its drawing, as SVG text. */
export function drawDiagram(diagram: Diagram, drawing: Drawing): string {
  return native.draw_diagram(encode("diagram", diagram), encode("drawing", drawing));
}
