// The edits that turn one diagram into another.

import type { AnyDiagram, AnyShape, DiagramEdit } from "../diagram/model.js";

/** Nothing where edits cannot do it: the rules differ, or a list is missing or repeats an id. */
export function editsBetween(before: AnyDiagram, after: AnyDiagram): DiagramEdit[] | undefined {
  if (!isSame(before.rules, after.rules) || ![after.shapes, after.connections].every(hasOwnIds)) return;
  const shapes = compare(before.shapes, after.shapes);
  const connections = compare(before.connections, after.connections);
  // A connection that changes is out of the way while the ports that it named go, and those that it names come.
  const renewed = connections.changed.map(({ now }) => now);
  return [
    ...[...connections.gone, ...renewed].map(({ id }) => ({ op: "remove_connection", id }) as const),
    ...shapes.gone.map(({ id }) => ({ op: "remove_shape", id }) as const),
    ...shapes.changed.map(({ old, now }) => shapeEdit(old, now)),
    ...shapes.added.map((shape) => ({ op: "add_shape", shape }) as const),
    ...[...connections.added, ...renewed].map(
      (connection) => ({ op: "add_connection", connection }) as const,
    ),
  ];
}

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

function hasOwnIds(items: { id: string }[]): boolean {
  return Array.isArray(items) && new Set(items.map((item) => item?.id)).size === items.length;
}

function compare<Item extends { id: string }>(before: Item[], after: Item[]) {
  const [olds, ids] = [new Map(before.map((item) => [item.id, item])), new Set(after.map(({ id }) => id))];
  return {
    gone: before.filter(({ id }) => !ids.has(id)),
    added: after.filter(({ id }) => !olds.has(id)),
    changed: after.flatMap((now) => {
      const old = olds.get(now.id);
      return old && !isSame(old, now) ? { old, now } : [];
    }),
  };
}

/** A move takes along the wires whose ends all move, where a new shape would have them routed again. */
function shapeEdit(old: AnyShape, now: AnyShape): DiagramEdit {
  const { id, x, y } = now;
  return formOf(old) === formOf(now) ? { op: "move_shape", id, x, y } : { op: "set_shape", shape: now };
}

/** A shape apart from its place, and from the rounding that comes with that. */
function formOf(shape: AnyShape): string {
  return JSON.stringify(shape, (key, value) =>
    key === "x" || key === "y" ? Math.round((value - shape[key]) * 1e6) : value,
  );
}
