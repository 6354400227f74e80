// Plain objects to and from the module's JSON text.

import { BlockrouteError } from "./error.js";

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
