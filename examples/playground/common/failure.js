// What to tell of a failure in a worker.

export const NOT_BUILT = "The router did not load. Run `npm run build` in crates/wasm.";

/** WebAssembly's own message says only "unreachable". @param {unknown} error */
export function failureOf(error) {
  const outOfMemory = "the router stopped, most likely for lack of memory; try the command line";
  return error instanceof WebAssembly.RuntimeError ? outOfMemory : /** @type {Error} */ (error).message;
}
