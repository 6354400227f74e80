// The entry `blockroute/diagram`: diagrams in pixels.

import { diagramAddress } from "./address.js";
import type { Init } from "./common/module.js";
import { native } from "./diagram/module.js";

export type { Init, Source } from "./common/module.js";
export * from "./diagram/api.js";

/** Loads the WebAssembly, from the package or from `source`. Wait for it before any other call. */
export const init: Init = native.init(diagramAddress);
