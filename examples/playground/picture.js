// Draws the board as SVG elements, in cells.

/** @import { Block, Cell, Net, Paths, Port, Rect, Terminal } from "../../crates/wasm/dist/api.js" */
/** @import { State } from "./worker.js" */

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {{ kind: "block" | "obstacle" | "net", id: string }} Selection An obstacle's id is its place in the list.
 * @typedef {Map<string, Block>} Blocks
 */

const COLOURS = ["#2563eb", "#ea580c", "#16a34a", "#9333ea", "#0891b2", "#db2777", "#a16207", "#0f766e"];

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function element(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {Rect} rect @param {Record<string, string | number>} attributes @param {Node[]} children */
export function box({ x, y, width, height }, attributes, ...children) {
  return element("rect", { x, y, width, height, ...attributes }, ...children);
}

/** @param {State} state @param {Selection | undefined} selection */
export function picture({ problem, routing }, selection) {
  const blocks = new Map(problem.blocks?.map((block) => [block.id, block]));
  const paths = new Map(routing.routes.map((route) => [route.net, route.paths]));
  const failure = routing.unrouted.find(({ net }) => selection?.kind === "net" && selection.id === net);
  /** @param {string} kind @param {string} id @param {string} look */
  const item = (kind, id, look = "") => ({
    class: `${kind} ${look} ${selection?.kind === kind && selection.id === id ? "selected" : ""}`,
    "data-kind": kind,
    "data-id": id,
  });

  const obstacles = (problem.obstacles ?? []).map((it, place) =>
    box(it, item("obstacle", String(place), it.open_to || it.layer !== undefined ? "partial" : "")),
  );
  const nets = problem.nets.map((net) => {
    const [wire, title] = [paths.get(net.id), element("title", {}, net.id)];
    const role =
      !failure || failure.net === net.id ? "" : failure.blockers.includes(net.id) ? "blocker" : "faded";
    if (!wire) return element("g", item("net", net.id, `unrouted ${role}`), title, airWire(net, blocks));
    const look = { ...item("net", net.id, role), color: colour(net.id) };
    return element("g", look, title, ...wireParts(net, wire, blocks));
  });
  const solids = [...blocks.values()].flatMap((block) => [
    box(block, { ...item("block", block.id), rx: 0.3 }),
    label(block),
    ...(block.ports ?? []).map((port) => {
      const [cx, cy] = portPoint(block, port);
      const look = { ...item("block", block.id), class: "port", "data-port": port.id };
      return element("circle", { ...look, cx, cy, r: 0.3 }, element("title", {}, port.id));
    }),
  ]);
  const regions = (problem.regions ?? []).map((region) => box(region, { class: "region" }));
  const evidence = (failure?.proof?.areas ?? []).map((area) => box(area, { class: "evidence" }));
  return [
    box({ x: 0, y: 0, ...problem.board }, { class: "sheet" }),
    ...regions,
    ...evidence,
    ...obstacles,
    ...nets,
    ...solids,
  ];
}

/** A net keeps its colour when others come and go. @param {string} id */
function colour(id) {
  return COLOURS[
    [...id].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65521, 0) % COLOURS.length
  ];
}

/** @param {Block} block */
function label({ id, x, y, width, height }) {
  const size = Math.min(1.8, 0.6 * height, (1.5 * width) / Math.max(id.length, 1));
  return element("text", { x: x + width / 2, y: y + height / 2, "font-size": size }, id);
}

/** @param {Block} block @param {Port} port @returns {Point} */
function portPoint({ x, y, width, height }, { side, offset }) {
  if (side === "north" || side === "south") return [x + offset + 0.5, side === "north" ? y : y + height];
  return [side === "west" ? x : x + width, y + offset + 0.5];
}

/** The straight lines that stand for a missing wire. @param {Net} net @param {Blocks} blocks */
function airWire(net, blocks) {
  const [first, ...others] = net.terminals.map((end) => {
    if ("x" in end) return [end.x + 0.5, end.y + 0.5];
    const block = /** @type {Block} */ (blocks.get(end.block));
    const port = block.ports?.find(({ id }) => "port" in end && id === end.port);
    return port ? portPoint(block, port) : [block.x + block.width / 2, block.y + block.height / 2];
  });
  return element("path", { d: others.map((other) => `M${first}L${other}`).join("") });
}

/** Each wire has a pale casing, so it is seen to pass over those that it crosses. @param {Net} net @param {Paths} paths @param {Blocks} blocks */
function wireParts(net, paths, blocks) {
  /** @param {Cell} cell @returns {Point} */
  const middle = ([x, y]) => [x + 0.5, y + 0.5];
  /** @type {SVGElement[]} */
  const marks = [];
  /** @param {Cell} cell @param {string} look */
  const mark = ([x, y], look) =>
    marks.push(element("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.36, class: look }));
  const strokes = { bottom: "", upper: "" };
  /** @param {Cell} cell @param {Point} to */
  const stroke = (cell, to) => {
    strokes[cell[2] === 0 ? "bottom" : "upper"] += `M${middle(cell)}L${to}`;
  };
  /** @param {Terminal} end @param {Cell} cell */
  const attach = (end, cell) => {
    const block = "block" in end && blocks.get(end.block);
    if (!block) return mark(cell, "dot");
    const [x, y] = middle(cell);
    stroke(cell, [
      Math.min(Math.max(x, block.x), block.x + block.width),
      Math.min(Math.max(y, block.y), block.y + block.height),
    ]);
  };

  attach(net.terminals[0], paths[0][0]);
  paths.forEach((path, index) => {
    if (index > 0) mark(path[0], "dot");
    path.slice(1).forEach((cell, before) => {
      if (cell[2] === path[before][2]) stroke(path[before], middle(cell));
      else mark(cell, "via");
    });
    attach(net.terminals[index + 1], path[path.length - 1]);
  });
  return [
    element("path", { d: strokes.bottom + strokes.upper, class: "casing" }),
    element("path", { d: strokes.upper, class: "upper" }),
    element("path", { d: strokes.bottom, "stroke-linecap": "round" }),
    ...marks,
  ];
}
