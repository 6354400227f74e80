// What can be typed in about the board and its items.

import { freshId, nameField } from "../editor/kind.js";

/** @import { Block, Net, Port, Problem, Rect, Routing, Side } from "../../../crates/wasm/dist/grid.js" */
/** @import { Field as AnyField, Ref, State } from "../editor/kind.js" */

/**
 * @typedef {State<Problem, Routing>} Draft
 * @typedef {AnyField<Draft>} Field
 */

const MOST_SIDE = 65_000;
/** @type {Side[]} */
const SIDES = ["east", "west", "north", "south"];

/**
 * Fields for keys of one object, each a whole number.
 * @param {Problem} model @param {(model: Problem) => any} find
 * @param {[label: string, key: string, least: number, most: number][]} keys @returns {Field[]}
 */
function numbers(model, find, keys) {
  return keys.map(([label, key, least, most]) => ({
    label,
    value: find(model)[key] ?? 0,
    range: [least, most, 1],
    set: (draft, value) => Object.assign(find(draft.model), { [key]: value }),
  }));
}

/** @param {Problem} model @returns {Field[][]} */
export function settings(model) {
  /** @type {Field} */
  const crossings = {
    label: "Crossings",
    value: model.rules?.crossings === "perpendicular",
    // Wires that were laid under the other rule would only be in the way.
    set(draft, isOn) {
      draft.model.rules = { ...draft.model.rules, crossings: isOn ? "perpendicular" : "none" };
      draft.result.routes = [];
    },
  };
  return [
    numbers(model, (it) => it.board, [
      ["Board width", "width", 1, MOST_SIDE],
      ["Board height", "height", 1, MOST_SIDE],
      ["Layers", "layers", 1, 64],
    ]),
    [
      ...numbers(model, (it) => it.rules, [
        ["Clearance", "clearance", 0, 64],
        ["Margin", "margin", 0, 64],
      ]),
      crossings,
    ],
  ];
}

/** @param {Ref} selected @param {Draft} state @returns {Field[][]} */
export function properties({ kind, id }, state) {
  const { model } = state;
  if (kind === "net") return netProperties(id, state);
  if (kind === "obstacle") return [place(model, (it) => it.obstacles?.[Number(id)])];
  /** @param {Problem} problem */
  const find = (problem) => /** @type {Block} */ (problem.blocks?.find((block) => block.id === id));
  const name = nameField(
    id,
    state,
    (it) => it.blocks ?? [],
    (draft, next) => {
      for (const terminal of terminalsOn(draft.model, id)) terminal.block = next;
    },
  );
  return [
    [name],
    place(model, find),
    ...(find(model).ports ?? []).map((_, at) => portProperties(model, find, at)),
    [{ label: "Add port", set: (draft) => addPort(find(draft.model)) }],
  ];
}

/** @param {Problem} model @param {(model: Problem) => Rect | undefined} find */
function place(model, find) {
  return numbers(model, find, [
    ["x", "x", -MOST_SIDE, MOST_SIDE],
    ["y", "y", -MOST_SIDE, MOST_SIDE],
    ["Width", "width", 1, MOST_SIDE],
    ["Height", "height", 1, MOST_SIDE],
  ]);
}

/** @param {Problem} model @param {string} id @returns {{ block: string, port?: string }[]} */
function terminalsOn(model, id) {
  return model.nets
    .flatMap((net) => net.terminals)
    .flatMap((end) => ("block" in end && end.block === id ? end : []));
}

/** @param {Problem} model @param {(model: Problem) => Block} findBlock @param {number} at @returns {Field[]} */
function portProperties(model, findBlock, at) {
  /** @param {Problem} problem */
  const find = (problem) => /** @type {Port} */ (findBlock(problem).ports?.[at]);
  const { id, side } = find(model);
  /** Without a name, the port's nets attach anywhere on the block. @param {Problem} problem @param {string} [name] */
  const repoint = (problem, name) => {
    for (const end of terminalsOn(problem, findBlock(problem).id)) if (end.port === id) end.port = name;
  };
  /** @type {Field["set"]} */
  const rename = (draft, name) => {
    repoint(draft.model, name);
    find(draft.model).id = name;
  };
  /** @type {Field["set"]} */
  const turn = (draft, to) => {
    const offset = Math.min(find(draft.model).offset, lengthOf(findBlock(draft.model), to) - 1);
    Object.assign(find(draft.model), { side: to, offset });
  };
  /** @type {Field["set"]} */
  const remove = (draft) => {
    repoint(draft.model);
    findBlock(draft.model).ports?.splice(at, 1);
  };
  return [
    { label: "Port", value: id, set: rename },
    { label: "Side", value: side, choices: SIDES, set: turn },
    ...numbers(model, find, [["Offset", "offset", 0, lengthOf(findBlock(model), side) - 1]]),
    { label: "Remove", set: remove },
  ];
}

/** @param {Block} block @param {Side} side */
const lengthOf = (block, side) => (side === "north" || side === "south" ? block.width : block.height);

/** Puts a port on the side that has the fewest, near its middle. @param {Block} block */
function addPort(block) {
  const ports = block.ports ?? [];
  /** @param {Side} side */
  const count = (side) => ports.filter((port) => port.side === side).length;
  const [side] = SIDES.toSorted((a, b) => count(a) - count(b));
  const length = lengthOf(block, side);
  block.ports = [
    ...ports,
    { id: freshId("port", ports), side, offset: ((length >> 1) + 2 * count(side)) % length },
  ];
}

/** @param {string} id @param {Draft} state @returns {Field[][]} */
function netProperties(id, state) {
  const { model } = state;
  /** @param {Problem} problem */
  const find = (problem) => /** @type {Net} */ (problem.nets.find((net) => net.id === id));
  /** @param {Draft} draft @param {string} name */
  const follow = ({ model, result }, name) => {
    for (const route of result.routes) if (route.net === id) route.net = name;
    for (const obstacle of model.obstacles ?? [])
      obstacle.open_to = obstacle.open_to?.map((net) => (net === id ? name : net));
  };
  /** @type {Field["set"]} */
  const lock = ({ model, result }, isOn) => {
    find(model).locked = isOn ? result.routes.find(({ net }) => net === id)?.paths : undefined;
  };
  return [
    [nameField(id, state, (it) => it.nets, follow)],
    [
      ...numbers(model, find, [["Priority", "priority", -1000, 1000]]),
      { label: "Locked", value: "locked" in find(model), set: lock },
      {
        label: "Label",
        value: Boolean(find(model).text),
        set: (draft, isOn) => Object.assign(find(draft.model), { text: isOn ? id : undefined }),
      },
    ],
  ];
}
