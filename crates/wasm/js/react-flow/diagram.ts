// A flow as a diagram.

import type { InternalNode } from "@xyflow/react";
import type { Connection, Diagram, End, Shape, ShapePort } from "../diagram/model.js";
import type { Handle, Wish } from "./types.js";

type Body = Shape & { ports: ShapePort[] };

/** Nodes that are hidden or not yet measured are left out, with their edges. */
export function diagramOf(nodes: InternalNode[], wishes: ReadonlyMap<string, Wish>): Diagram {
  const shapes = new Map<string, Body>();
  for (const { id, hidden, measured, internals } of nodes) {
    const [{ x, y }, { width, height }] = [internals.positionAbsolute, measured];
    if (!hidden && width && height) shapes.set(id, { id, x, y, width, height, ports: [] });
  }
  const connections: Connection[] = [];
  for (const [id, { ends, label }] of wishes) {
    const [source, target] = ends.map(({ node }) => shapes.get(node));
    if (!source || !target) continue;
    connections.push({
      id,
      ends: [attach(source, ends[0]), attach(target, ends[1])],
      labels: label && [label],
    });
  }
  return { shapes: [...shapes.values()], connections };
}

/** A port is named by its place on the node, since a handle's id may be missing, or serve both types of handle. */
function attach(shape: Body, { point: [x, y], side }: Handle): End {
  const id = `${side} ${Math.round(10 * (x - shape.x))} ${Math.round(10 * (y - shape.y))}`;
  if (!shape.ports.some((port) => port.id === id)) shape.ports.push({ id, x, y, side });
  return { shape: shape.id, port: id };
}
