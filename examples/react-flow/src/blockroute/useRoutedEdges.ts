import { type Edge, type Node, useReactFlow } from "@xyflow/react";
import { type DiagramRules, init } from "blockroute/diagram";
import { useEffect, useMemo, useState } from "react";
import { FlowRouter, type Route } from "./FlowRouter";

const isRouted = ({ type, hidden }: Edge) => !hidden && (type ?? "routed") === "routed";

/** The edges, with their routes for `RoutedEdge` to draw. Call it inside a `ReactFlowProvider`. */
export function useRoutedEdges<E extends Edge>(nodes: Node[], edges: E[], rules: DiagramRules = {}): E[] {
  const { getInternalNode } = useReactFlow();
  const [router, setRouter] = useState<FlowRouter>();
  const [routes, setRoutes] = useState<ReadonlyMap<string, Route>>(new Map());

  // As text, so that rules which are written in place do not start a new router at each render.
  const rulesText = JSON.stringify(rules);
  useEffect(() => {
    let isWanted = true;
    init().then(() => isWanted && setRouter(new FlowRouter(JSON.parse(rulesText))));
    return () => {
      isWanted = false;
    };
  }, [rulesText]);

  useEffect(() => {
    const measured = nodes.flatMap(({ id, hidden }) => (!hidden && getInternalNode(id)) || []);
    const isDragging = nodes.some((node) => node.dragging || ("resizing" in node && node.resizing));
    if (router) setRoutes(router.follow(measured, edges.filter(isRouted), isDragging));
  }, [router, nodes, edges, getInternalNode]);

  // An edge stays the same object while its route does, so that React Flow draws only those that changed.
  const [known] = useState(() => new WeakMap<E, E>());
  return useMemo(
    () =>
      edges.map((edge) => {
        if (!isRouted(edge)) return edge;
        const [route, old] = [routes.get(edge.id), known.get(edge)];
        const routed =
          old && old.data?.route === route ? old : { ...edge, type: "routed", data: { ...edge.data, route } };
        known.set(edge, routed);
        return routed;
      }),
    [edges, routes, known],
  );
}
