// The entry `blockroute`: boards of cells and diagrams together.

import { encode } from "./common/json.js";
import type { Given } from "./common/types.js";
import type { Drawing } from "./diagram/drawing.js";
import type { AnyDiagram } from "./diagram/model.js";
import { native } from "./grid/module.js";

export * from "./diagram/api.js";
export * from "./grid/api.js";

/** A picture of a diagram and its drawing, as SVG text. */
export function drawDiagram(diagram: Given<AnyDiagram>, drawing: Given<Drawing>): string {
  return native.calls.draw_diagram(encode("diagram", diagram), encode("drawing", drawing));
}
