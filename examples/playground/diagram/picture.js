// The diagram's items, drawn in pixels.

import { box, svg } from "../common/dom.js";
import { fittedText, holds, meet } from "../common/geometry.js";
import { nameOf } from "../editor/kind.js";
import { signalsOf } from "../editor/signals.js";
import { containersOf, legs } from "./geometry.js";

/** @import { AnyConnection, AnyDiagram, AnyShape, Point, Rect, Wire } from "../../../crates/wasm/dist/diagram.js" */
/** @import { Item, State } from "../editor/kind.js" */
/** @import { Result } from "./geometry.js" */

export const STYLE = `
.shape .body { fill: #fff; stroke: #475569; stroke-width: 1.3 }
.shape .container { fill: #64748b; fill-opacity: .08; stroke: #b3bdcb; stroke-width: 1 }
.shape .closed { stroke: #475569; stroke-dasharray: 6 3 }
.shape .blamed { stroke: #dc2626; stroke-width: 2.5 }
.shape circle { fill: #fff; stroke: #475569; stroke-width: 1.2 }
.shape .reach { fill: transparent; stroke: none }
.shape text { fill: #1e293b; text-anchor: middle; pointer-events: none }
.shape .title { fill: #586679; text-anchor: start; font-weight: 600 }
.label { fill: #64748b; opacity: .12 }
.connection path { fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linejoin: round }
.connection .casing { stroke: transparent; stroke-width: 9 }
.connection .locked { stroke-width: 3 }
.connection .missing { stroke: #dc2626; stroke-dasharray: 1 5; stroke-linecap: round }
.connection .arrow, .connection circle { fill: currentColor; stroke: none }
.connection text { fill: #1e293b; text-anchor: middle }
.waypoint rect { fill: #fff; stroke: #1e293b; stroke-width: 1.5 }`;

const WAYPOINT = 12;
const ARROW = 8;

/** @param {State<AnyDiagram, Result>} state @returns {Item[]} */
export function items({ model, result }) {
  const containers = new Set(containersOf(model.shapes));
  const blamed = new Set(result.proofs.flatMap((proof) => proof?.shapes ?? []));
  const wires = new Map(result.drawing.wires.map((wire) => [wire.connection, wire]));
  const fallbacks = new Map(result.drawing.unrouted.map((failure) => [failure.connection, failure.fallback]));
  const signals = signalsOf(model.connections, ({ ends }) =>
    ends.flatMap((end) =>
      "port" in end && end.port !== undefined && model.rules?.sharing !== "none"
        ? [[end.shape, end.port]]
        : [],
    ),
  );
  const usual = model.rules?.sharing === "signal" ? "none" : "end";
  const [largest] = containers;
  const backdrop = largest && model.shapes.every((shape) => meet(shape, largest)) ? largest : undefined;
  const connections = model.connections.map((connection, at) => {
    const { id, locked, text, labels, arrow = usual } = connection;
    return {
      kind: "connection",
      id,
      name: nameOf(connection),
      signal: signals[at],
      isWire: true,
      isMissing: !wires.has(id),
      lines: wires.get(id)?.paths ?? fallbacks.get(id),
      look: [result.paths[at], wires.get(id), locked, text, labels, arrow],
      draw: () => drawWire(result.paths[at], wires.get(id), { ...connection, arrow }),
      remove: () => ({ op: "remove_connection", id }),
    };
  });
  /** @param {AnyShape} shape */
  const item = (shape) => ({
    ...shapeItem(shape, containers.has(shape) ? model.shapes : undefined, blamed.has(shape.id)),
    isBackdrop: shape === backdrop,
    remove: () => removal(shape.id, model.connections),
  });
  return [
    ...[...containers].map(item),
    ...connections,
    ...model.shapes.filter((shape) => !containers.has(shape)).map(item),
    ...model.connections.flatMap(waypoints),
  ];
}

/** A branched wire loses only its branches to the shape. @param {string} id @param {AnyConnection[]} connections */
function removal(id, connections) {
  const pruned = connections.flatMap((connection) => {
    const stays = connection.ends.map((end) => !("shape" in end && end.shape === id));
    const ends = connection.ends.filter((_, at) => stays[at]);
    if (ends.length < 2 || ends.length === stays.length) return [];
    // Path k runs from end 0 to end k + 1.
    const locked = stays[0] ? connection.locked?.filter((_, at) => stays[at + 1]) : undefined;
    return { op: "set_connection", connection: { ...connection, ends, locked } };
  });
  return { op: "batch", edits: [...pruned, { op: "remove_shape", id }] };
}

/**
 * @param {AnyShape} shape @param {AnyShape[] | undefined} others Given for a container.
 * @param {boolean} isBlamed @returns {Item}
 */
function shapeItem(shape, others, isBlamed) {
  const { id } = shape;
  /** What the shape held when its drag began goes with it, and nothing that it passes over. @param {Rect} to */
  const move = (to) => {
    const moved = [shape, ...(others?.filter((other) => holds(shape, other)) ?? [])];
    const edits = moved.map(({ id, x, y }) => ({
      op: "move_shape",
      id,
      x: x + to.x - shape.x,
      y: y + to.y - shape.y,
    }));
    return { op: "batch", edits };
  };
  return {
    kind: "shape",
    id,
    name: nameOf(shape),
    isEnd: true,
    ports: shape.ports?.map(({ id }) => id),
    isHollow: others !== undefined,
    rect: shape,
    look: [shape, others !== undefined, isBlamed],
    draw: () => drawShape(shape, others !== undefined, isBlamed),
    move,
    resize: ({ width, height }) => ({ op: "resize_shape", id, width, height }),
  };
}

/** @param {AnyShape} shape @param {boolean} isContainer @param {boolean} isBlamed */
function drawShape(shape, isContainer, isBlamed) {
  const { id, x, y, width, height, outline, access = "", ports = [], labels = [] } = shape;
  const [cx, cy] = [x + width / 2, y + height / 2];
  const look = { class: `${isContainer ? `container ${access}` : "body"} ${isBlamed ? "blamed" : ""}` };
  const bodies = {
    rectangle: () => box(shape, { ...look, rx: Math.min(6, width / 4, height / 4) }),
    ellipse: () => svg("ellipse", { ...look, cx, cy, rx: width / 2, ry: height / 2 }),
    diamond: () =>
      svg("path", { ...look, d: `M${x} ${cy}L${cx} ${y}L${x + width} ${cy}L${cx} ${y + height}z` }),
  };
  const inset = { rectangle: 0, ellipse: 0.07, diamond: 0.18 }[outline ?? "rectangle"] * width;
  const caption = shape.text ?? (labels.some((label) => label.text) ? "" : id);
  const text = fittedText(caption, { x: x + inset, y, width: width - 2 * inset, height }, 14);
  const title = { class: "title", x: x + 10, y: y + 19, "font-size": Math.min(12, text["font-size"]) };
  const dots = ports.flatMap((port) =>
    "x" in port
      ? [
          svg("circle", { cx: port.x, cy: port.y, r: 3 }),
          svg("circle", { class: "reach", cx: port.x, cy: port.y, r: 8, "data-port": port.id }),
        ]
      : [],
  );
  const areas = labels.map((label) =>
    label.text ? svg("text", fittedText(label.text, label, 14), label.text) : box(label, { class: "label" }),
  );
  return [
    bodies[outline ?? "rectangle"](),
    ...areas,
    svg("text", isContainer ? title : text, caption),
    ...dots,
  ];
}

/** @param {string} d @param {Wire | undefined} wire @param {AnyConnection} connection */
function drawWire(d, wire, connection) {
  const casing = svg("path", { d, class: "casing" });
  if (!wire) return [casing, svg("path", { d, class: "missing" })];
  const labels = (wire.labels ?? []).map((label, at) => {
    const words = connection.labels?.[at]?.text || nameOf(connection);
    return svg("text", fittedText(words, label, 12), words);
  });
  const dots = (wire.junctions ?? []).map(([cx, cy]) => svg("circle", { cx, cy, r: 3 }));
  const [starts, ends] = [[wire.paths[0].toReversed()], wire.paths];
  const headed = { none: [], start: starts, end: ends, both: [...starts, ...ends] }[
    connection.arrow ?? "end"
  ];
  const arrows = svg("path", { d: headed.map(arrow).join(""), class: "arrow" });
  return [
    casing,
    svg("path", { d, class: connection.locked ? "locked" : "line" }),
    arrows,
    ...dots,
    ...labels,
  ];
}

/** @param {Point[]} path */
function arrow(path) {
  const last = legs(path).at(-1);
  if (!last?.length) return "";
  const [dx, dy] = [0, 1].map((axis) => (ARROW * (last.to[axis] - last.from[axis])) / last.length);
  return `M${last.to[0] - dx / 8} ${last.to[1] - dy / 8}l${-dx - dy / 2} ${-dy + dx / 2}l${dy} ${-dx}z`;
}

/** @param {AnyConnection} connection @returns {Item[]} */
function waypoints({ id, waypoints = [] }) {
  /** @param {Point[]} points */
  const set = (points) => ({ op: "set_waypoints", id, waypoints: points });
  return waypoints.map(([x, y], at) => {
    const rect = { x: x - WAYPOINT / 2, y: y - WAYPOINT / 2, width: WAYPOINT, height: WAYPOINT };
    return {
      kind: "waypoint",
      id: `${at} ${id}`,
      name: `${at + 1} of ${id}`,
      rect,
      look: rect,
      draw: () => [box(rect, { rx: WAYPOINT / 2 })],
      move: (to) => set(waypoints.with(at, [to.x + WAYPOINT / 2, to.y + WAYPOINT / 2])),
      remove: () => set(waypoints.toSpliced(at, 1)),
    };
  });
}
