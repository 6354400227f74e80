// The grid's items, drawn in cells.

import { box, svg } from "../common/dom.js";
import { fittedText } from "../common/geometry.js";
import { nameOf } from "../editor/kind.js";
import { signalsOf } from "../editor/signals.js";
import { airLines, airWire, caption, middle, portPoint, wire } from "./wires.js";

/** @import { Block, Net, Problem, Rect, Routing } from "../../../crates/wasm/dist/grid.js" */
/** @import { Item, State } from "../editor/kind.js" */

export const STYLE = `
.sheet rect { fill: #fff; stroke: #d9dfe8; stroke-width: .1 }
.region rect { fill: #fde68a; opacity: .45 }
.evidence rect { fill: #dc2626; fill-opacity: .22; stroke: #dc2626; stroke-width: .15; pointer-events: none }
.obstacle rect { fill: #b4bcc8 }
.obstacle .partial { opacity: .4 }
.block rect { fill: #e8edf5; stroke: #475569; stroke-width: .14 }
.block circle { fill: #fff; stroke: #475569; stroke-width: .14 }
.block text { fill: #1e293b; text-anchor: middle; pointer-events: none }
.net path { fill: none; stroke: currentColor; stroke-width: .3; stroke-linejoin: round; stroke-linecap: round }
.net .casing { stroke: #fff; stroke-width: .9; stroke-linecap: butt }
.net .upper { stroke-dasharray: .6 .55 }
.net .dot { stroke-width: .75 }
.net .hole { stroke: #fff; stroke-width: .35 }
.net .missing { stroke: #dc2626; stroke-dasharray: .05 .6 }
.net text { fill: #1e293b; stroke: #fff; stroke-width: .4; paint-order: stroke; text-anchor: middle; font-size: 1.1px }
.net .clear { stroke: transparent }`;

/** @param {State<Problem, Routing>} state @returns {Item[]} */
export function items({ model, result }) {
  const blocks = new Map(model.blocks?.map((block) => [block.id, block]));
  const routes = new Map(result.routes.map((route) => [route.net, route.paths]));
  /** @param {string} kind @param {Rect[]} rects @returns {Item[]} */
  const areas = (kind, rects) =>
    rects.map((rect, at) => ({ kind, id: String(at), look: rect, draw: () => [box(rect)] }));

  const obstacles = (model.obstacles ?? []).map((obstacle, at) => ({
    ...solid("obstacle", at, obstacle),
    name: obstacle.id ?? String(at + 1),
    draw: () => [box(obstacle, obstacle.open_to || obstacle.layer !== undefined ? { class: "partial" } : {})],
  }));
  const signals = signalsOf(model.nets, ({ terminals }) =>
    terminals.filter((end) => "x" in end || ("port" in end && end.port !== undefined)),
  );
  /** @type {Map<string, Net[]>} */
  const trees = new Map(signals.map((signal) => [signal, []]));
  for (const [at, net] of model.nets.entries()) trees.get(signals[at])?.push(net);
  const nets = [...trees].flatMap(([signal, kin]) =>
    kin.map((net, at) => {
      const { id, terminals, text } = net;
      const paths = routes.get(id);
      // The first of a signal's nets that has a wire draws what they have in common.
      const isFirst = paths && kin.findIndex((it) => routes.has(it.id)) === at;
      const tree = isFirst ? kin.flatMap((it) => routes.get(it.id) ?? []) : [];
      const ends = terminals.map((terminal) => ({
        terminal,
        block: "block" in terminal ? blocks.get(terminal.block) : undefined,
      }));
      const lines = paths ? paths.map((path) => path.map(middle)) : airLines(ends);
      const rects = ends.map(({ block }) => block && [block.x, block.y, block.width, block.height]);
      return {
        kind: "net",
        id,
        name: nameOf(net),
        signal,
        isWire: true,
        isMissing: !paths,
        lines,
        look: [paths ?? lines, rects, text, kin.length > 1 && tree],
        draw: () => (paths ? [...wire(paths, ends, tree), ...caption(text, lines)] : airWire(lines)),
        remove: () => ({ op: "remove_net", id }),
      };
    }),
  );
  const evidence = result.unrouted.flatMap(({ proof }) => proof?.areas ?? []);
  return [
    ...areas("sheet", [{ x: 0, y: 0, width: model.board.width, height: model.board.height }]),
    ...areas("region", model.regions ?? []),
    ...obstacles,
    ...nets,
    ...[...blocks.values()].map((block) => ({
      ...solid("block", block.id, block),
      name: nameOf(block),
      isEnd: true,
      ports: block.ports?.map(({ id }) => id),
      draw: () => drawBlock(block),
    })),
    ...areas("evidence", [...new Map(evidence.map((area) => [JSON.stringify(area), area])).values()]),
  ];
}

/** An obstacle goes by its place in the list. @param {string} kind @param {string | number} id @param {Rect} rect */
function solid(kind, id, rect) {
  return {
    kind,
    id: String(id),
    name: String(id),
    look: rect,
    rect,
    move: (/** @type {Rect} */ { x, y }) => ({ op: `move_${kind}`, id, x, y }),
    resize: (/** @type {Rect} */ { width, height }) => ({ op: `resize_${kind}`, id, width, height }),
    remove: () => ({ op: `remove_${kind}`, id }),
  };
}

/** @param {Block} block */
function drawBlock(block) {
  const ports = (block.ports ?? []).map((port) => {
    const [cx, cy] = portPoint(block, port);
    return svg("circle", { cx, cy, r: 0.36, "data-port": port.id });
  });
  const text = block.text ?? block.id;
  return [box(block, { rx: 0.4 }), svg("text", fittedText(text, block, 1.7), text), ...ports];
}
