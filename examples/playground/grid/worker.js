// Routes the grid.

import { Editor, init } from "../../../crates/wasm/dist/grid.js";
import { serve } from "../editor/serve.js";

/** @import { Problem } from "../../../crates/wasm/dist/grid.js" */

/** The page draws every item as elements, and more would freeze it. */
const MOST_ITEMS = 20_000;
/** More may not fit in the 4 GB that WebAssembly has. */
const MOST_CELLS = 2 ** 26;

/** @param {Partial<Problem>} problem It has not been checked yet. */
function checkSize({ board, nets, blocks, obstacles, regions }) {
  const items = [nets, blocks, obstacles, regions].reduce((sum, list) => sum + (list?.length ?? 0), 0);
  const cells = board ? board.width * board.height * (board.layers ?? 1) : 0;
  for (const [count, most, noun] of /** @type {const} */ ([
    [items, MOST_ITEMS, "items"],
    [cells, MOST_CELLS, "cells"],
  ])) {
    const [has, limit] = [count, most].map((number) => number.toLocaleString("en"));
    if (count > most)
      throw new Error(`it has ${has} ${noun}, and this page takes ${limit}; use the command line`);
  }
}

serve(
  init(),
  ({ model, result }, options) => {
    checkSize(model);
    return new Editor(model, { ...options, previous: result });
  },
  (editor, { dragging }) => {
    editor.tidy();
    const routing = editor.routing();
    const { stopped } = routing.stats;
    const unrouted = dragging ? routing.unrouted : editor.explain();
    return { model: editor.problem(), result: { ...routing, unrouted, cost: routing.cost }, stopped };
  },
);
