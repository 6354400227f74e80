// The entry `blockroute/grid`: boards of cells.

import type { Init } from "./common/module.js";
import { native } from "./grid/module.js";

export type { Init, Source } from "./common/module.js";
export * from "./grid/api.js";

/** Loads the WebAssembly, from the package or from `source`. Wait for it before any other call. */
export const init: Init = native.init(() => new URL("blockroute/grid.wasm", import.meta.url));
