// The calls for boards of cells. Each is synchronous, and throws a BlockrouteError on invalid input.

import { encode } from "../common/json.js";
import { split, watching } from "../common/progress.js";
import type { Given, Options } from "../common/types.js";
import { native } from "./module.js";
import type { Problem } from "./problem.js";
import { decodeRouting, type Report, type Routed, type Routing } from "./routing.js";

export { BlockrouteError } from "../common/error.js";
export type * from "../common/types.js";
export { Editor } from "./editor.js";
export type * from "./problem.js";
export type { Proof, Report, Route, Routed, Routing, Summary, Unrouted, Violation } from "./routing.js";

/** Routes a problem. The result is always legal, and lists the nets that it leaves out. */
export function route(problem: Given<Problem>, options: Options = {}): Routed {
  return reroute(problem, undefined, options);
}

/** Routes a problem, keeping each wire of `previous` that is still legal. */
export function reroute(
  problem: Given<Problem>,
  previous: Given<Routing> | undefined,
  options: Options = {},
): Routed {
  const [watch, others] = split(options);
  const texts = [encode("problem", problem), encode("previous", previous), others] as const;
  return decodeRouting(watching(watch, () => native.calls.route(...texts)));
}

/** Checks any routing against the problem's rules, and recounts its figures. */
export function verify(problem: Given<Problem>, routing: Given<Routing>): Report {
  return JSON.parse(native.calls.verify(encode("problem", problem), encode("routing", routing)));
}

/** A picture of a problem and its routing, as SVG text. */
export function draw(problem: Given<Problem>, routing: Given<Routing>): string {
  return native.calls.draw(encode("problem", problem), encode("routing", routing));
}
