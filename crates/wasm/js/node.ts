// The entry `blockroute` under Node. It loads both modules as it is imported.

import { readFileSync } from "node:fs";
import { native as diagram } from "./diagram/module.js";
import { native as grid } from "./grid/module.js";

diagram.loadNow(readFileSync(new URL("blockroute/diagram.wasm", import.meta.url)));
grid.loadNow(readFileSync(new URL("blockroute/grid.wasm", import.meta.url)));

export * from "./api.js";
