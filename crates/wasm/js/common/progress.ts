// Passes the module's reports on to the caller's `progress`, and the caller's `cancel` back.

import { BlockrouteError } from "./error.js";
import { encode } from "./json.js";
import type { Options } from "./types.js";

export type Watch = Pick<Options, "progress" | "cancel">;

let current: (Watch & { failure?: { error: unknown } }) | undefined;

/** The options that stay on this side, and the others as JSON. */
export function split({ progress, cancel, ...others }: Options): [Watch, string] {
  if (progress != null && typeof progress !== "function")
    throw new BlockrouteError("options.progress: expected a function");
  if (cancel != null && typeof cancel.aborted !== "boolean")
    throw new BlockrouteError("options.cancel: expected an AbortSignal");
  return [{ progress, cancel }, encode("options", others)];
}

/** Runs `work`. If `progress` throws, the run is stopped in good order, `dropped` is called, and the error comes out. */
export function watching<Result>(
  watch: Watch,
  work: () => Result,
  dropped?: (result: Result) => void,
): Result {
  const outer = current;
  const own: typeof current = { ...watch };
  current = own;
  try {
    const result = work();
    if (!own.failure) return result;
    dropped?.(result);
    throw own.failure.error;
  } finally {
    current = outer;
  }
}

/** The module asks this as a call starts. */
export function isWatched(): boolean {
  return Boolean(current?.progress ?? current?.cancel);
}

/** The module calls this. It tells whether to stop. */
export function report(progress: string): boolean {
  if (!current) return false;
  try {
    if (current.failure || current.progress?.(JSON.parse(progress)) === "stop") return true;
    return current.cancel?.aborted === true;
  } catch (error) {
    current.failure = { error };
    return true;
  }
}
