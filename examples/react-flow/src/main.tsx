import {
  addEdge,
  Background,
  Controls,
  ReactFlow,
  ReactFlowProvider,
  useEdgesState,
  useNodesState,
} from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { RoutedEdge } from "./blockroute/RoutedEdge";
import { useRoutedEdges } from "./blockroute/useRoutedEdges";
import { initialEdges, initialNodes } from "./sample";

const edgeTypes = { routed: RoutedEdge };

function Flow() {
  const [nodes, , onNodesChange] = useNodesState(initialNodes);
  const [edges, setEdges, onEdgesChange] = useEdgesState(initialEdges);
  const routed = useRoutedEdges(nodes, edges);
  return (
    <ReactFlow
      nodes={nodes}
      edges={routed}
      edgeTypes={edgeTypes}
      onNodesChange={onNodesChange}
      onEdgesChange={onEdgesChange}
      onConnect={(connection) => setEdges((old) => addEdge(connection, old))}
      fitView
    >
      <Background />
      <Controls />
    </ReactFlow>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <ReactFlowProvider>
      <Flow />
    </ReactFlowProvider>
  </StrictMode>,
);
