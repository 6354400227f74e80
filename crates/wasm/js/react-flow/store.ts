// The one thing that differs between React Flow 12 and 13: where the measured nodes are kept.

import type { InternalNode } from "@xyflow/react";
import * as flow from "@xyflow/react";

interface State {
  nodeLookup: Map<string, InternalNode>;
  /** The viewport, which version 12 keeps in the same store. */
  transform?: unknown;
}

export interface NodeStore {
  getState(): State;
  subscribe(listener: (state: State, before: State) => void): () => void;
}

// By reflection, since a bundler refuses the name that the installed version lacks.
const useStores: (() => { nodesStore: NodeStore }) | undefined = Reflect.get(flow, "useReactFlowStoreApi");

export const useNodeStore: () => NodeStore = useStores
  ? () => useStores().nodesStore
  : Reflect.get(flow, "useStoreApi");
