// What can be typed in about the diagram and its items.

import { freshId, nameField, nameOf } from "../editor/kind.js";
import { legs } from "./geometry.js";

/** @import { AnyConnection, AnyDiagram, AnyShape, DiagramRules, End, Side } from "../../../crates/wasm/dist/diagram.js" */
/** @import { Field as AnyField, Ref, State } from "../editor/kind.js" */
/** @import { Result } from "./geometry.js" */

/**
 * @typedef {State<AnyDiagram, Result>} Draft
 * @typedef {AnyField<Draft>} Field
 */

const MOST = 1e6;
/** @type {Side[]} */
const SIDES = ["east", "west", "north", "south"];

/** Wires that were laid under other rules would hide what the new ones do. @param {Draft} draft @param {DiagramRules} rules */
function setRules({ model, result }, rules) {
  model.rules = { ...model.rules, ...rules };
  result.drawing.wires = [];
}

/** @param {AnyDiagram} model @returns {Field[][]} */
export function settings({ rules = {} }) {
  const { spacing = 10, margin = spacing, sharing = "port", containers = "open", crossings } = rules;
  return [
    [
      {
        label: "Spacing",
        value: spacing,
        range: [1, 1000, "any"],
        set: (draft, spacing) => setRules(draft, { spacing, min_spacing: undefined }),
      },
      {
        label: "Margin",
        value: margin,
        range: [0, 1000, "any"],
        set: (draft, margin) => setRules(draft, { margin }),
      },
      {
        label: "Crossings",
        value: crossings !== "none",
        set: (draft, isOn) => setRules(draft, { crossings: isOn ? "perpendicular" : "none" }),
      },
    ],
    [
      {
        label: "Sharing",
        value: sharing,
        choices: ["port", "signal", "none"],
        set: (draft, sharing) => setRules(draft, { sharing }),
      },
      {
        label: "Containers",
        value: containers,
        choices: ["open", "closed"],
        set: (draft, containers) => setRules(draft, { containers }),
      },
    ],
  ];
}

/** @param {Ref} selected @param {Draft} state @returns {Field[][]} */
export function properties({ kind, id }, state) {
  if (kind !== "shape" && kind !== "connection") return [];
  const own = kind === "shape" ? shapeProperties(id, state) : connectionProperties(id, state);
  /** @param {Draft} draft */
  const labels = ({ model }) => model[`${kind}s`].find((item) => item.id === id)?.labels ?? [];
  /** @type {Field[][]} */
  const texts = labels(state).flatMap(({ text: value }, at) =>
    value
      ? [[{ label: "Text", value, set: (draft, text) => Object.assign(labels(draft)[at], { text }) }]]
      : [],
  );
  return [...own, ...texts];
}

/** @param {AnyDiagram} model @param {string} id @returns {End[]} */
function endsOn(model, id) {
  return model.connections
    .flatMap(({ ends }) => ends)
    .flatMap((end) => ("shape" in end && end.shape === id ? end : []));
}

/** @param {string} id @param {Draft} state @returns {Field[][]} */
function shapeProperties(id, state) {
  const { model } = state;
  /** @param {AnyDiagram} diagram */
  const find = (diagram) => /** @type {AnyShape} */ (diagram.shapes.find((shape) => shape.id === id));
  const { x, y, width, height, outline = "rectangle", ports = [] } = find(model);
  const name = nameField(
    id,
    state,
    (it) => it.shapes,
    (draft, next) => {
      for (const end of endsOn(draft.model, id)) end.shape = next;
    },
  );
  /** @type {Field["set"]} */
  const addPort = (draft) => {
    /** @param {Side} side */
    const count = (side) => ports.filter((port) => port.side === side).length;
    const [side] = SIDES.toSorted((a, b) => count(a) - count(b));
    const share = [0.5, 0.25, 0.75][count(side)] ?? 1 / (2 + count(side));
    find(draft.model).ports = [
      ...ports,
      { id: freshId("port", ports), ...placeOn(find(model), side, share) },
    ];
  };
  return [
    [
      name,
      {
        label: "Outline",
        value: outline,
        choices: ["rectangle", "ellipse", "diamond"],
        set: (draft, outline) => Object.assign(find(draft.model), { outline }),
      },
    ],
    [
      { label: "x", value: x, range: [-MOST, MOST, "any"], edit: (x) => ({ op: "move_shape", id, x, y }) },
      { label: "y", value: y, range: [-MOST, MOST, "any"], edit: (y) => ({ op: "move_shape", id, x, y }) },
      {
        label: "Width",
        value: width,
        range: [1, MOST, "any"],
        edit: (width) => ({ op: "resize_shape", id, width, height }),
      },
      {
        label: "Height",
        value: height,
        range: [1, MOST, "any"],
        edit: (height) => ({ op: "resize_shape", id, width, height }),
      },
    ],
    ...ports.map((_, at) => portProperties(model, find, at)),
    [{ label: "Add port", set: addPort }],
  ];
}

/** A port's keys, `share` of the way along a side. @param {AnyShape} shape @param {Side} side @param {number} share */
function placeOn({ x, y, width, height }, side, share) {
  if (side === "north" || side === "south")
    return { side, x: x + share * width, y: side === "north" ? y : y + height };
  return { side, x: side === "west" ? x : x + width, y: y + share * height };
}

/** @param {AnyDiagram} model @param {(model: AnyDiagram) => AnyShape} findShape @param {number} at @returns {Field[]} */
function portProperties(model, findShape, at) {
  /** @param {AnyDiagram} diagram */
  const ports = (diagram) => findShape(diagram).ports ?? [];
  const [shape, port] = [findShape(model), ports(model)[at]];
  const { id, side = "east" } = port;
  const isAcross = side === "north" || side === "south";
  const share =
    "x" in port ? (isAcross ? (port.x - shape.x) / shape.width : (port.y - shape.y) / shape.height) : 0.5;
  /** Without a name, the port's wires attach anywhere on the shape. @param {AnyDiagram} diagram @param {string} [name] */
  const repoint = (diagram, name) => {
    for (const end of endsOn(diagram, shape.id)) {
      if (end.port === id) end.port = name;
      end.ports = end.ports?.flatMap((other) => (other === id ? (name ?? []) : other));
    }
    ports(diagram).splice(at, 1, ...(name === undefined ? [] : [{ ...port, id: name }]));
  };
  /** @param {Draft} draft @param {Side} side @param {number} share */
  const put = (draft, side, share) => Object.assign(ports(draft.model)[at], placeOn(shape, side, share));
  return [
    { label: "Port", value: id, set: (draft, name) => repoint(draft.model, name) },
    { label: "Side", value: side, choices: SIDES, set: (draft, side) => put(draft, side, share) },
    {
      label: "At, %",
      value: Math.round(100 * share) || 0,
      range: [0, 100, "any"],
      set: (draft, percent) => put(draft, side, percent / 100),
    },
    { label: "Remove", set: (draft) => repoint(draft.model) },
  ];
}

/** @param {string} id @param {Draft} state @returns {Field[][]} */
function connectionProperties(id, state) {
  const { model, result } = state;
  /** @param {AnyDiagram} diagram */
  const find = (diagram) =>
    /** @type {AnyConnection} */ (diagram.connections.find((connection) => connection.id === id));
  const { waypoints = [], locked, labels, text } = find(model);
  const wire = result.drawing.wires.find(({ connection }) => connection === id);
  /** @param {string} name */
  const labelFor = (name) => [{ width: 8 + 7.5 * name.length, height: 20 }];
  const name = nameField(
    id,
    state,
    (it) => it.connections,
    (draft, next, name) => {
      if (labels?.every((label) => !label.text)) find(draft.model).labels = labelFor(name);
      for (const it of draft.result.drawing.wires) if (it.connection === id) it.connection = next;
    },
  );
  /** In the middle of the longest leg after the last waypoint. */
  const addWaypoint = () => {
    const [all, last] = [legs(wire?.paths[0] ?? []), waypoints.at(-1)];
    const passes = all.findLastIndex(({ from, to }) =>
      last?.every((value, axis) => (value - from[axis]) * (value - to[axis]) <= 0),
    );
    const rest = all.slice(Math.min(passes + 1, all.length - 1));
    const [leg] = rest.sort((a, b) => b.length - a.length);
    const from = last && passes === all.length - 1 ? last : leg.from;
    return {
      op: "set_waypoints",
      id,
      waypoints: [...waypoints, from.map((value, axis) => (value + leg.to[axis]) / 2)],
    };
  };
  /** @type {Field[]} */
  const controls = [
    {
      label: "Label",
      value: labels !== undefined || Boolean(text),
      edit: (isOn) => ({
        op: "set_connection",
        connection: {
          ...find(model),
          ...(isOn ? { labels: labelFor(nameOf(find(model))) } : { labels: [], text: undefined }),
        },
      }),
    },
  ];
  if (wire)
    controls.push({
      label: "Locked",
      value: locked !== undefined,
      edit: (locked) => ({ op: "set_locked", id, locked }),
    });
  if (wire?.paths.length === 1 && wire.paths[0].length > 1 && !locked)
    controls.push({ label: "Add waypoint", edit: addWaypoint });
  return [[name], controls];
}
