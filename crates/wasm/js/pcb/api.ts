// The call for circuit boards. It is synchronous, and throws a BlockrouteError on invalid input.

import { BlockrouteError } from "../common/error.js";
import { encode } from "../common/json.js";
import type { Given } from "../common/types.js";
import { native } from "./module.js";
import { watching } from "./progress.js";
import type { DsnOptions, RoutedBoard } from "./types.js";

export type * from "./types.js";
export { BlockrouteError };

/** Routes a Specctra design, given as the text or the bytes of a `.dsn` file. */
export function routeDsn(
  design: string | Uint8Array | ArrayBuffer,
  options: Given<DsnOptions> = {},
): RoutedBoard {
  const { effort, seed, time_limit, progress, ...settings } = options;
  const texts = [encode("options", settings), encode("options", { effort, seed, time_limit })] as const;
  return JSON.parse(watching(progress, () => native.calls.route_dsn(bytesOf(design), ...texts)));
}

function bytesOf(design: string | Uint8Array | ArrayBuffer): Uint8Array {
  if (typeof design === "string") return new TextEncoder().encode(design);
  if (design?.byteLength === undefined)
    throw new BlockrouteError("design: expected the text or the bytes of a .dsn file");
  return new Uint8Array(design);
}
