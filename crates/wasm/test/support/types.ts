// What the package's types must accept and refuse.

import { type Diagram, DiagramEditor, type Problem, route, routeDiagram, routeElk } from "blockroute";

const frozen = {
  board: { width: 9, height: 9 },
  nets: [
    {
      id: "a",
      terminals: [
        { x: 0, y: 0 },
        { x: 5, y: 0 },
      ],
    },
  ],
} as const;
const problem: Problem = { board: frozen.board, nets: [] };
problem.nets.push({ id: "b", terminals: [...frozen.nets[0].terminals] });
console.log(route(frozen).cost, route(problem).cost);

const diagram: Diagram = { shapes: [{ id: "a", x: 0, y: 0, width: 9, height: 9 }], connections: [] };
const places: number[] = diagram.shapes.flatMap(({ ports = [] }) => ports.map((port) => port.x));
const editor = new DiagramEditor(diagram, { previous: routeDiagram(diagram) });
editor.addConnection({ id: "c", ends: [{ shape: "a" }, { point: [50, 50] }] } as const);
// @ts-expect-error A misspelt key is refused.
export const misspelt = () => editor.addShape({ ...diagram.shapes[0], outlin: "ellipse" });

const node = { id: "a", x: 0, y: 0, width: 30, height: 30 };
const edges = [{ id: "loop", sources: ["a"], targets: ["a"] }];
const flat = { id: "root", children: [node], edges };
const nested = {
  id: "root",
  children: [{ ...node, id: "group", width: 200, height: 200, children: [node], edges }],
};
const same: typeof flat = routeElk(flat).graph;
const starts: (number | undefined)[] = [
  ...routeElk(flat).graph.edges.map((edge) => edge.sections?.[0].startPoint.x),
  routeElk(nested).graph.children[0].edges[0].sections?.[0].startPoint.x,
];
console.log(places, same.id, starts);

export type Named = [
  import("blockroute/diagram").Init,
  import("blockroute/grid").Source,
  import("blockroute/pcb").Given<import("blockroute/pcb").Options>,
  import("blockroute").Progress,
];
