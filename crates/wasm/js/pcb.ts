// The entry `blockroute/pcb`: circuit boards.

import type { Init } from "./common/module.js";
import { native } from "./pcb/module.js";

export type { Init, Source } from "./common/module.js";
export * from "./pcb/api.js";

/** Loads the WebAssembly, from the package or from `source`. Wait for it before any other call. */
export const init: Init = native.init(() => new URL("blockroute/pcb.wasm", import.meta.url));
