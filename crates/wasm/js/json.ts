// Plain objects to and from the module's JSON text.

import { BlockrouteError } from "./error.js";
import type { Routed } from "./routing.js";

/** The argument `name` as one line of JSON. */
export function encode(name: string, value: unknown): string {
  // JSON would turn these into null, which stands for a default.
  const refuseNonFinite = (key: string, item: unknown) => {
    if (typeof item === "number" && !Number.isFinite(item))
      throw new Error(`${JSON.stringify(key)} is ${item}`);
    return item;
  };
  try {
    return JSON.stringify(value, refuseNonFinite) ?? "null";
  } catch (error) {
    throw new BlockrouteError(`${name}: ${(error as Error).message}`);
  }
}

/** The figures that are not in the routing file are not enumerable, so the result can be saved as it is. */
export function decodeRouting(reply: string): Routed {
  const { routing, cost, stats } = JSON.parse(reply);
  return Object.defineProperties(routing, { cost: { value: cost }, stats: { value: stats } });
}
