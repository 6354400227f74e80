import type { Edge } from "@xyflow/react";
import { useMemo } from "react";
import { BlockrouteError } from "../common/error.js";
import type { RoutingOptions } from "./types.js";

/**
 * The edges to give to `<ReactFlow>`: those of no type get the type `routed`, which is `RoutedEdge`'s to draw.
 * They stay plain data, and their routes are kept elsewhere.
 */
export function useRoutedEdges<E extends Edge>(edges: E[], options?: RoutingOptions): E[] {
  if (Array.isArray(options))
    throw new BlockrouteError("useRoutedEdges takes edges and options, and no nodes");
  // As text, so that options which are written in place are not new at each render.
  const text = JSON.stringify(options);
  const routed = useMemo(() => converter<E>(text && JSON.parse(text)), [text]);
  return useMemo(() => edges.map(routed), [edges, routed]);
}

/** The same edge gives the same object, so that React Flow draws only those that changed. */
function converter<E extends Edge>(routing: RoutingOptions | undefined): (edge: E) => E {
  const known = new WeakMap<E, E>();
  return (edge: E & { pathOptions?: object }) => {
    const converted = known.get(edge) ?? {
      ...edge,
      type: !edge.type || edge.type === "default" ? "routed" : edge.type,
      ...(routing && { pathOptions: { ...edge.pathOptions, routing } }),
    };
    known.set(edge, converted);
    return converted;
  };
}
