import type { Edge, InternalNode } from "@xyflow/react";
import {
  type Connection,
  type DiagramEdit,
  DiagramEditor,
  type DiagramRules,
  type Point,
  type Shape,
} from "blockroute/diagram";

export interface Route {
  /** SVG path data. */
  path: string;
  /** Where a label goes. */
  middle: Point;
  /** Whether there is no legal route, so that this one may run through anything. */
  isFallback: boolean;
}

const STYLE = { radius: 6 };
const SIDES = { top: "north", right: "east", bottom: "south", left: "west" } as const;

/** Tells a `DiagramEditor` how React Flow's nodes and edges have changed. */
export class FlowRouter {
  #editor: DiagramEditor;
  #shapes = new Map<string, Shape>();
  #connections = new Map<string, Connection>();
  #routes: ReadonlyMap<string, Route> = new Map();

  constructor(rules: DiagramRules) {
    this.#editor = new DiagramEditor({ rules, shapes: [], connections: [] });
  }

  /** Each edge's route. The map is the same object as last time if no route has changed. */
  follow(nodes: InternalNode[], edges: Edge[], isDragging: boolean): ReadonlyMap<string, Route> {
    const shapes = byId(nodes.flatMap((node) => shapeOf(node) ?? []));
    const connections = byId(edges.flatMap((edge) => connectionOf(edge, shapes) ?? []));
    const [shape, connection] = [compare(this.#shapes, shapes), compare(this.#connections, connections)];
    const edits: DiagramEdit[] = [
      ...[...connection.gone, ...connection.changed].map(
        ({ id }) => ({ op: "remove_connection", id }) as const,
      ),
      ...shape.gone.map(({ id }) => ({ op: "remove_shape", id }) as const),
      ...shape.changed.map((shape) => ({ op: "set_shape", shape }) as const),
      ...shape.added.map((shape) => ({ op: "add_shape", shape }) as const),
      ...[...connection.added, ...connection.changed].map(
        (connection) => ({ op: "add_connection", connection }) as const,
      ),
    ];
    if (edits.length > 0) this.#editor.applyAll(edits);
    [this.#shapes, this.#connections] = [shapes, connections];

    const { changed, gained, lost } = isDragging ? this.#editor.reroute() : this.#editor.tidy();
    const ids = [...changed, ...gained, ...lost, ...connection.added.map(({ id }) => id)];
    if (ids.length === 0) return this.#routes;
    const routes = new Map(this.#routes);
    for (const id of ids) {
      const route = this.#routeOf(id);
      if (route) routes.set(id, route);
      else routes.delete(id);
    }
    this.#routes = routes;
    return routes;
  }

  #routeOf(id: string): Route | undefined {
    const legal = this.#editor.paths(id);
    const [paths, path] = [legal ?? this.#editor.failure(id)?.fallback, this.#editor.pathData(id, STYLE)];
    return paths && path ? { path, middle: middleOfLongest(paths[0]), isFallback: !legal } : undefined;
  }
}

/** Each handle is a port, at the middle of its outer side. A node that is not measured yet has no shape. */
function shapeOf({ id, measured: { width, height }, internals }: InternalNode): Shape | undefined {
  if (width === undefined || height === undefined) return undefined;
  const { x, y } = internals.positionAbsolute;
  const ports = (["source", "target"] as const).flatMap((type) =>
    (internals.handleBounds?.[type] ?? []).map((handle) => {
      const side = SIDES[handle.position];
      const across = side === "west" ? 0 : side === "east" ? 1 : 0.5;
      const down = side === "north" ? 0 : side === "south" ? 1 : 0.5;
      const place = { x: x + handle.x + across * handle.width, y: y + handle.y + down * handle.height };
      return { id: `${type} ${handle.id ?? ""}`, side, ...place };
    }),
  );
  return { id, x, y, width, height, ports: [...byId(ports).values()] };
}

function connectionOf(edge: Edge, shapes: Map<string, Shape>): Connection | undefined {
  const ends = (["source", "target"] as const).map((type) => {
    const [ports = [], handle] = [shapes.get(edge[type])?.ports, edge[`${type}Handle`]];
    // An edge that names no handle takes the first. With a loose connection mode, it may name one of the other type.
    const port = handle
      ? (ports.find(({ id }) => id === `${type} ${handle}`) ??
        ports.find(({ id }) => id === `source ${handle}`))
      : ports.find(({ id }) => id.startsWith(type));
    return { shape: edge[type], port: port?.id };
  });
  return ends.every(({ shape }) => shapes.has(shape)) ? { id: edge.id, ends } : undefined;
}

function byId<Item extends { id: string }>(items: Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.id, item]));
}

function compare<Item extends { id: string }>(before: Map<string, Item>, after: Map<string, Item>) {
  const isChanged = (item: Item) => JSON.stringify(item) !== JSON.stringify(before.get(item.id) ?? item);
  return {
    gone: [...before.values()].filter(({ id }) => !after.has(id)),
    added: [...after.values()].filter(({ id }) => !before.has(id)),
    changed: [...after.values()].filter(isChanged),
  };
}

function middleOfLongest(path: Point[]): Point {
  let [middle, longest] = [path[0], 0];
  for (const [at, [x, y]] of path.slice(1).entries()) {
    const length = Math.hypot(x - path[at][0], y - path[at][1]);
    if (length > longest) [middle, longest] = [[(x + path[at][0]) / 2, (y + path[at][1]) / 2], length];
  }
  return middle;
}
