// A flow that a test steers through `window.show`.

import { BaseEdge, Handle, ReactFlow, useNodesState, useUpdateNodeInternals } from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { RoutedEdge, useRoutedEdges, useRoutedPath } from "blockroute/react-flow";
import { StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

/** Its only handle slides without any change to the flow's nodes. */
function Slider({ id }) {
  const [top, setTop] = useState(10);
  const update = useUpdateNodeInternals();
  window.slide = setTop;
  useEffect(() => void (top && update(id)), [top, id, update]);
  return (
    <div style={{ width: 60, height: 100 }}>
      <Handle type="source" position="right" style={{ top }} />
    </div>
  );
}

function OwnEdge(props) {
  const [path, , , state] = useRoutedPath(props);
  return (
    <g data-route={state}>
      <BaseEdge path={path} />
    </g>
  );
}

const types = { nodeTypes: { slider: Slider }, edgeTypes: { routed: RoutedEdge, own: OwnEdge } };

function Flow() {
  const [nodes, setNodes, onNodesChange] = useNodesState([]);
  const [{ edges = [], options, ...props }, setRest] = useState({});
  window.show = ({ nodes, ...rest }) => {
    setNodes(nodes);
    setRest(rest);
  };
  window.change = (id, keys) => setNodes((all) => all.map((it) => (it.id === id ? { ...it, ...keys } : it)));
  const routed = useRoutedEdges(edges, { wasm: "diagram.wasm", ...options });
  return <ReactFlow nodes={nodes} edges={routed} onNodesChange={onNodesChange} {...types} {...props} />;
}

createRoot(document.getElementById("root")).render(
  <StrictMode>
    <Flow />
  </StrictMode>,
);
