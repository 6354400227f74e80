import { BaseEdge, type Edge, type EdgeProps, getSmoothStepPath } from "@xyflow/react";
import type { Route } from "./FlowRouter";

/** Draws the route that `useRoutedEdges` has put in an edge's data. */
export function RoutedEdge(props: EdgeProps<Edge<{ route?: Route }>>) {
  const { id, data, style, markerStart, markerEnd, interactionWidth, label, labelStyle, labelBgStyle } =
    props;
  const route = data?.route;
  const [path, labelX, labelY] = route ? [route.path, ...route.middle] : getSmoothStepPath(props);
  return (
    <BaseEdge
      {...{
        id,
        path,
        markerStart,
        markerEnd,
        interactionWidth,
        label,
        labelX,
        labelY,
        labelStyle,
        labelBgStyle,
      }}
      style={route?.isFallback ? { ...style, strokeDasharray: 4 } : style}
    />
  );
}
