// The grid's page.

import { counted } from "../common/dom.js";
import { explain } from "../editor/causes.js";
import { freshId } from "../editor/kind.js";
import { start } from "../editor/start.js";
import { properties, settings } from "./forms.js";
import { items, STYLE } from "./picture.js";

/** @import { Problem, Routing, Summary, Terminal } from "../../../crates/wasm/dist/grid.js" */
/** @import { End, Kind } from "../editor/kind.js" */

/** @param {End} end */
const terminal = ({ id, port }) => ({ block: id, port });
/** @param {Terminal} a @param {Terminal} b */
const isSamePort = (a, b) =>
  "port" in a && "port" in b && a.port !== undefined && a.port === b.port && a.block === b.block;

/** @type {Kind<Problem, Routing & { summary: Summary, cost: number }>} */
const grid = {
  name: "board",
  ending: ".json",
  wire: "net",
  solids: ["block", "obstacle"],
  step: 1,
  newSize: [8, 5],
  style: STYLE,
  symbols: "A ring is a via, a dashed wire is on a later layer, and a red dotted line is a net with no wire.",
  sample: new URL("../../computer.json", import.meta.url),
  worker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  blank: () => ({ board: { width: 80, height: 50 }, rules: { crossings: "perpendicular" }, nets: [] }),
  read({ routing, ...model }) {
    if (model.shapes || model.children)
      throw new Error("this is a diagram in pixels; open it on the Diagram page");
    return { model, result: routing };
  },
  write: ({ model, result: { cost: _, ...routing } }) => ({ ...model, routing }),
  bounds: ({ model: { board } }) => ({ x: 0, y: 0, width: board.width, height: board.height }),
  items,
  add(kind, rect, { blocks, obstacles = [] }) {
    const id = kind === "block" ? freshId("block", blocks) : String(obstacles.length);
    const edit =
      kind === "block" ? { op: "add_block", block: { id, ...rect } } : { op: "add_obstacle", obstacle: rect };
    return { edit, made: { kind, id } };
  },
  connect(from, to, { nets }) {
    const terminals = [from, to].map(terminal);
    // A port has one wire, so a connection from a used one is a branch of its net. Two such nets become one.
    const [net, ...others] = nets.filter(
      (net) => !net.locked && net.terminals.some((end) => terminals.some((own) => isSamePort(end, own))),
    );
    const id = net?.id ?? freshId("net", nets);
    const all = [...[net, ...others].flatMap((it) => it?.terminals ?? []), ...terminals];
    const ends = all.filter((end, at) => !all.slice(0, at).some((earlier) => isSamePort(earlier, end)));
    const edits = [
      ...others.map(({ id }) => ({ op: "remove_net", id })),
      { op: net ? "set_net" : "add_net", net: { ...net, id, terminals: ends } },
    ];
    return { edit: { op: "batch", edits }, made: { kind: "net", id } };
  },
  wires: ({ nets }) => nets,
  settings,
  properties,
  summary({ result: { summary, cost } }) {
    const counts = [
      counted(summary.bends, "bend"),
      counted(summary.vias, "via"),
      counted(summary.crossings, "crossing"),
    ];
    const figures = `Length ${summary.length.toLocaleString("en")}, ${counts.join(", ")}, cost ${cost.toLocaleString("en")}.`;
    return { routed: summary.routed, all: summary.nets, figures };
  },
  failures: ({ result, stopped }) =>
    result.unrouted
      .toSorted((a, b) => Number(!a.proof) - Number(!b.proof))
      .map((failure) => explain(failure.net, failure, stopped)),
};

start(grid);
