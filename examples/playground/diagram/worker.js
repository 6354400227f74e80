// Routes the diagram.

import { DiagramEditor, init, pathData, routeElk } from "../../../crates/wasm/dist/diagram.js";
import { serve } from "../editor/serve.js";

/** The page draws every item as elements, and more would freeze it. */
const MOST_ITEMS = 20_000;
const PROVING_MILLISECONDS = 1500;

serve(
  init(),
  ({ model, result, graph }, options) => {
    if (graph) {
      const { diagram, wires, unrouted } = routeElk(graph, options);
      return new DiagramEditor(diagram, { ...options, previous: { wires, unrouted } });
    }
    if (model.shapes?.length + model.connections?.length > MOST_ITEMS) {
      throw new Error(`this page takes ${MOST_ITEMS.toLocaleString("en")} shapes and connections`);
    }
    return new DiagramEditor(model, { ...options, previous: result?.drawing });
  },
  (editor, { open, dragging }) => {
    if (!open && !dragging) editor.tidy();
    const [model, drawing] = [editor.diagram(), editor.drawing()];
    const spacing = model.rules?.spacing ?? 10;
    const paths = pathData(drawing, { radius: 0.6 * spacing, hop: 0.35 * spacing });
    const stopped = drawing.unrouted.some(({ reason }) => reason === "stopped");
    const end = performance.now() + (dragging ? 0 : PROVING_MILLISECONDS);
    const proofs = drawing.unrouted.map(({ connection }) =>
      performance.now() < end ? editor.explain(connection) : undefined,
    );
    return {
      model,
      result: { drawing, paths: model.connections.map(({ id }) => paths.get(id) ?? ""), proofs },
      stopped,
    };
  },
);
