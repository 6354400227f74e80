import { type EdgeProps, getSmoothStepPath } from "@xyflow/react";
import { useCallback, useEffect, useMemo, useSyncExternalStore } from "react";
import type { Point } from "../diagram/model.js";
import { type Answer, routerOf } from "./FlowRouter.js";
import { useNodeStore } from "./store.js";
import { middleOfLongestLeg, rounded, stretched } from "./stretch.js";
import { RADIUS, type RoutingOptions, type Size, type Wish } from "./types.js";

/** It begins as the results of React Flow's own `getBezierPath` and its like do. */
export type RoutedPath = [
  path: string,
  labelX: number,
  labelY: number,
  state: "plain" | "routed" | "fallback",
];

const SIDES = { top: "north", right: "east", bottom: "south", left: "west" } as const;

/** For an edge component of your own: routes it with the others, and finds room for a label of that size. */
export function useRoutedPath(props: EdgeProps, label?: Size): RoutedPath {
  const { id, source, sourceX, sourceY, sourcePosition, target, targetX, targetY, targetPosition } = props;
  const options: RoutingOptions | undefined = props.pathOptions?.routing;
  const router = routerOf(useNodeStore());
  const answer = useSyncExternalStore(
    useCallback((listener: () => void) => router.join(id, listener), [router, id]),
    () => router.answer(id),
    () => undefined,
  );

  const ends = useMemo(
    (): Wish["ends"] => [
      { node: source, point: [sourceX, sourceY], side: SIDES[sourcePosition] },
      { node: target, point: [targetX, targetY], side: SIDES[targetPosition] },
    ],
    [source, sourceX, sourceY, sourcePosition, target, targetX, targetY, targetPosition],
  );
  const { width, height } = label ?? {};
  useEffect(() => {
    router.ask(id, { ends, label: width && height ? { width, height } : undefined, options });
  }, [router, id, ends, width, height, options]);

  const borderRadius = options?.radius ?? RADIUS;
  const drawn = answer && draw(answer, ends, borderRadius);
  if (drawn) return drawn;
  const [path, labelX, labelY] = getSmoothStepPath({ ...props, borderRadius });
  return [path, labelX, labelY, "plain"];
}

function draw({ route, ends: old }: Answer, ends: Wish["ends"], radius: number): RoutedPath | undefined {
  if (ends.some(({ node, side }, at) => node !== old[at].node || side !== old[at].side)) return undefined;
  const shifts = ends.map(({ point: [x, y] }, at): Point => [x - old[at].point[0], y - old[at].point[1]]);
  const points = stretched(route.paths[0], shifts);
  if (!points) return undefined;
  const path = shifts.flat().some(Boolean) ? rounded(points, radius) : route.path;
  const [box] = route.labels;
  const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : middleOfLongestLeg(points);
  return [path, x, y, route.isFallback ? "fallback" : "routed"];
}
