// Passes the module's reports on to the caller's function.

import type { OnProgress, Progress } from "./types.js";

let current: { listener: OnProgress | undefined; failure?: { error: unknown } } | undefined;

/** Runs `work`. If the listener throws, the run is stopped in good order, and the error comes out afterwards. */
export function watching<Result>(listener: OnProgress | undefined, work: () => Result): Result {
  const outer = current;
  const own: typeof current = { listener };
  current = own;
  try {
    const result = work();
    if (own.failure) throw own.failure.error;
    return result;
  } finally {
    current = outer;
  }
}

/** The module calls this. It tells whether to stop. */
export function report(stage: Progress["stage"], routed: number, nets: number): boolean {
  if (!current) return false;
  try {
    return current.failure !== undefined || current.listener?.({ stage, routed, nets }) === "stop";
  } catch (error) {
    current.failure = { error };
    return true;
  }
}
