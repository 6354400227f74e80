// Thousands of items as a few paths.

import { svg } from "../common/dom.js";

/** @import { Item } from "./kind.js" */

/** @param {Item[]} items */
export function overview(items) {
  const paths = { solids: "", wires: "", missing: "" };
  for (const { rect, lines = [], isHollow, isMissing } of items) {
    if (rect && !isHollow)
      paths.solids += `M${rect.x} ${rect.y}h${rect.width}v${rect.height}h${-rect.width}z`;
    paths[isMissing ? "missing" : "wires"] += lines.map((line) => `M${line.join("L")}`).join("");
  }
  return svg(
    "g",
    { id: "overview" },
    ...Object.entries(paths).map(([look, d]) => svg("path", { d, class: look })),
  );
}
