// The calls for circuit boards. Each is synchronous, and throws a BlockrouteError on invalid input.

import { BlockrouteError } from "../common/error.js";
import { encode } from "../common/json.js";
import { split, watching } from "../common/progress.js";
import type { Given } from "../common/types.js";
import { native } from "./module.js";
import type { DsnOptions, DsnReport, DsnSettings, FileContent, RoutedBoard } from "./types.js";

export type * from "../common/types.js";
export type * from "./types.js";
export { BlockrouteError };

/** Routes a Specctra design, given as the text or the bytes of a `.dsn` file. */
export function routeDsn(design: FileContent, options: Given<DsnOptions> = {}): RoutedBoard {
  const {
    effort,
    seed,
    threads,
    time_limit,
    order,
    rip_up,
    candidates,
    polish,
    progress,
    cancel,
    ...settings
  } = options;
  const [watch, general] = split({
    effort,
    seed,
    threads,
    time_limit,
    order,
    rip_up,
    candidates,
    polish,
    progress,
    cancel,
  });
  const bytes = bytesOf("design", design);
  return JSON.parse(
    watching(watch, () => native.calls.route_dsn(bytes, encode("options", settings), general)),
  );
}

/** Checks any session against the design's rules and `settings`. Without one it checks the design's own wiring. */
export function verifyDsn(
  design: FileContent,
  session?: FileContent,
  settings: Given<DsnSettings> = {},
): DsnReport {
  return JSON.parse(native.calls.verify_dsn(...files(design, session), encode("options", settings)));
}

/** A picture of a design with a session's wiring, or its own, as SVG text. */
export function drawDsn(design: FileContent, session?: FileContent): string {
  return native.calls.draw_dsn(...files(design, session));
}

const files = (design: FileContent, session: FileContent | undefined) =>
  [bytesOf("design", design), session == null ? undefined : bytesOf("session", session)] as const;

function bytesOf(name: string, file: FileContent): Uint8Array {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (file?.byteLength === undefined)
    throw new BlockrouteError(`${name}: expected the text or the bytes of the file`);
  return new Uint8Array(file);
}
