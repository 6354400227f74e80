// The module's replies as drawings.

import type { Drawn } from "./drawing.js";

/** `stats` is not enumerable, so the result can be saved as it is. Any other part of the reply joins the drawing. */
export function decodeDrawing<Result extends Drawn>(reply: string): Result {
  const { drawing, stats, ...others } = JSON.parse(reply);
  return Object.defineProperty({ ...others, ...drawing }, "stats", { value: stats });
}
