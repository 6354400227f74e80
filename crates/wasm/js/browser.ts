// The entry `blockroute` in pages and workers. It loads both modules as it is imported.

import { init as initDiagram } from "./diagram.js";
import { init as initGrid } from "./grid.js";

await Promise.all([initDiagram(), initGrid()]);

export * from "./api.js";
