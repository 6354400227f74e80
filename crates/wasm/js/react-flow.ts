"use client";
// The entry `blockroute/react-flow`: edges that go round the nodes.

export { RoutedEdge } from "./react-flow/RoutedEdge.js";
export type { RoutingOptions, Size } from "./react-flow/types.js";
export { useRoutedEdges } from "./react-flow/useRoutedEdges.js";
export { type RoutedPath, useRoutedPath } from "./react-flow/useRoutedPath.js";
