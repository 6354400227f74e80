"use client";

import {
  addEdge,
  Background,
  Controls,
  MarkerType,
  Panel,
  ReactFlow,
  useEdgesState,
  useNodesState,
} from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { RoutedEdge, useRoutedEdges } from "blockroute/react-flow";
import { initialEdges, initialNodes, nextNode } from "./sample";

const edgeTypes = { routed: RoutedEdge };
const arrows = { markerEnd: { type: MarkerType.ArrowClosed } };

export default function Flow() {
  const [nodes, setNodes, onNodesChange] = useNodesState(initialNodes);
  const [edges, setEdges, onEdgesChange] = useEdgesState(initialEdges);
  const routed = useRoutedEdges(edges, { margin: 16 });
  return (
    <div style={{ height: "100dvh", fontFamily: "system-ui, sans-serif" }}>
      <ReactFlow
        nodes={nodes}
        edges={routed}
        edgeTypes={edgeTypes}
        defaultEdgeOptions={arrows}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        onConnect={(connection) => setEdges((old) => addEdge(connection, old))}
        fitView
      >
        <Panel position="top-left">
          <button type="button" onClick={() => setNodes((old) => [...old, nextNode(old)])}>
            Add a node
          </button>{" "}
          Drag a node, and the edges make way. Drag from dot to dot to connect. Backspace deletes what is
          selected.
        </Panel>
        <Background />
        <Controls />
      </ReactFlow>
    </div>
  );
}
