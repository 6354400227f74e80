// The diagram's page.

import { counted } from "../common/dom.js";
import { boundsOf } from "../common/geometry.js";
import { explain } from "../editor/causes.js";
import { freshId } from "../editor/kind.js";
import { start } from "../editor/start.js";
import { properties, settings } from "./forms.js";
import { corners, legs } from "./geometry.js";
import { items, STYLE } from "./picture.js";

/** @import { AnyDiagram } from "../../../crates/wasm/dist/diagram.js" */
/** @import { Kind } from "../editor/kind.js" */
/** @import { Result } from "./geometry.js" */

/** The view shows at least this much, so that there is room to draw. */
const LEAST_VIEW = { width: 760, height: 460 };
const BORDER = 12;

/** @type {Kind<AnyDiagram, Result>} */
const diagram = {
  name: "diagram",
  ending: ".diagram.json",
  wire: "connection",
  solids: ["shape"],
  step: 10,
  newSize: [120, 44],
  style: STYLE,
  symbols: "A dot joins wires, an arc passes over one, and a red dotted line has no legal route.",
  sample: new URL("./orders.json", import.meta.url),
  worker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  blank: () => ({ shapes: [], connections: [] }),
  read(file) {
    if (file.board) throw new Error("this is a board of cells; open it on the Grid page");
    const { drawing, ...model } = file;
    if (file.children) return { graph: file };
    return { model, result: { drawing, paths: [], proofs: [] } };
  },
  write: ({ model, result }) => ({ ...model, drawing: result.drawing }),
  bounds({ model, result }) {
    const points = corners(model, result.drawing);
    const all = boundsOf(points.length > 0 ? points : [[LEAST_VIEW.width / 2, LEAST_VIEW.height / 2]]);
    const [width, height] = [
      Math.max(all.width + 2 * BORDER, LEAST_VIEW.width),
      Math.max(all.height + 2 * BORDER, LEAST_VIEW.height),
    ];
    return { x: all.x - (width - all.width) / 2, y: all.y - (height - all.height) / 2, width, height };
  },
  items,
  add(kind, rect, { shapes }) {
    const id = freshId(kind, shapes);
    return { edit: { op: "add_shape", shape: { id, ...rect } }, made: { kind, id } };
  },
  connect(from, to, { connections }) {
    const [id, ends] = [
      freshId("wire", connections),
      [from, to].map(({ id, port }) => ({ shape: id, port })),
    ];
    return { edit: { op: "add_connection", connection: { id, ends } }, made: { kind: "connection", id } };
  },
  wires: ({ connections }) => connections,
  settings,
  properties,
  summary({ model, result: { drawing } }) {
    const paths = drawing.wires.flatMap((wire) => wire.paths);
    const length = paths.flatMap(legs).reduce((sum, leg) => sum + leg.length, 0);
    const bends = paths.reduce((sum, path) => sum + Math.max(path.length - 2, 0), 0);
    const figures = `${counted(model.shapes.length, "shape")}, ${counted(Math.round(length), "pixel")} of wire, ${counted(bends, "bend")}.`;
    return { routed: drawing.wires.length, all: model.connections.length, figures };
  },
  failures: ({ result: { drawing, proofs } }) =>
    drawing.unrouted.map((failure, at) => {
      const found = proofs[at];
      const proof = found && {
        cause: found.cause,
        nets: found.connections,
        signals: found.connections.length,
      };
      return explain(failure.connection, { ...failure, proof }, failure.reason === "stopped");
    }),
};

start(diagram);
