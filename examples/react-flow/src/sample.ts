import { type Edge, type Node, Position } from "@xyflow/react";

const node = (id: string, x: number, y: number, parentId?: string): Node => ({
  id,
  position: { x, y },
  data: { label: id },
  sourcePosition: Position.Right,
  targetPosition: Position.Left,
  parentId,
});
const edge = (source: string, target: string, label?: string): Edge => ({
  id: `${source}-${target}`,
  source,
  target,
  label,
});

export const initialNodes: Node[] = [
  node("Fetch", 0, 140),
  node("Parse", 230, 140),
  node("Cache", 230, 280),
  { id: "Workers", type: "group", position: { x: 460, y: 40 }, width: 230, height: 240, data: {} },
  node("Resize", 40, 40, "Workers"),
  node("Tag", 40, 160, "Workers"),
  node("Store", 780, 140),
  node("Notify", 780, 340),
];

export const initialEdges: Edge[] = [
  edge("Fetch", "Parse"),
  edge("Fetch", "Cache"),
  edge("Fetch", "Store", "raw"),
  edge("Parse", "Resize"),
  edge("Parse", "Tag"),
  edge("Resize", "Store"),
  edge("Tag", "Store"),
  edge("Cache", "Notify"),
  edge("Notify", "Fetch", "retry"),
];

/** New nodes fill rows below the first ones. */
export function nextNode(nodes: Node[]): Node {
  let count = 0;
  while (nodes.some(({ id }) => id === `Step ${count + 1}`)) count++;
  return node(`Step ${count + 1}`, 230 * (count % 4), 420 + 80 * Math.floor(count / 4));
}
