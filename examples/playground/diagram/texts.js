// The texts of an ELK graph's labels, and names that several items share. The router knows only boxes and ids, so the
// page carries them.

/** @import { AnyDiagram } from "../../../crates/wasm/dist/diagram.js" */

/**
 * @typedef {object} Texts
 * @property {string} kind
 * @property {string} id
 * @property {string} [name] What the user calls the item, where another has that as its id.
 * @property {string[]} boxed One for each of the item's label boxes, in their order.
 * @property {string[]} loose Those of labels without a size.
 * @property {[port: string, text: string][]} [ports] Those of its ports' labels that have no box.
 */

/** @param {any} owner @returns {any[]} */
const labelsOf = (owner) => (Array.isArray(owner.labels) ? owner.labels.filter(Boolean) : []);
/** @param {any} label */
const isSized = (label) => label.width > 0 && label.height > 0;
/** @param {any} label */
const textOf = (label) => String(label.text ?? "");

/** @param {any} owner */
function sorted(owner) {
  const labels = labelsOf(owner);
  const loose = labels.filter((label) => !isSized(label)).map(textOf);
  return { boxed: labels.filter(isSized).map(textOf), loose: loose.filter(Boolean) };
}

/** @param {any} graph @param {AnyDiagram} diagram What the router read from it. @returns {Texts[]} */
export function textsOf(graph, { shapes, connections }) {
  const ports = new Map(shapes.map((shape) => [shape.id, shape.ports ?? []]));
  /** @type {Texts[]} */
  const all = [];
  let edges = 0;
  /** @param {any} node */
  const visit = (node) => {
    const id = String(node.id ?? "");
    /** @type {Texts & Required<Pick<Texts, "ports">>} */
    const own = { kind: "shape", id, ...sorted(node), ports: [] };
    for (const [at, port] of (node.ports ?? []).entries()) {
      const { boxed, loose } = sorted(port);
      if ("x" in (ports.get(id)?.[at] ?? {})) own.boxed.push(...boxed.splice(0));
      for (const text of [...boxed, ...loose]) own.ports.push([String(port.id), text]);
    }
    all.push(own);
    // The connections are in the order in which the edges are written.
    for (const key of Object.keys(node)) {
      if (key === "children") node.children?.forEach(visit);
      if (key !== "edges") continue;
      for (const edge of node.edges ?? [])
        all.push({ kind: "connection", id: connections[edges++].id, ...sorted(edge) });
    }
  };
  visit(graph);
  return all.filter(({ boxed, loose, ports = [] }) => [...boxed, ...loose, ...ports].some(Boolean));
}

/** Those whose item is still there. @param {Texts[]} texts @param {AnyDiagram} diagram */
export function remaining(texts, { shapes, connections }) {
  if (texts.length === 0) return texts;
  const [shapeIds, connectionIds] = [shapes, connections].map((items) => new Set(items.map(({ id }) => id)));
  return texts.filter(({ kind, id }) => (kind === "shape" ? shapeIds : connectionIds).has(id));
}

/** What a file has in the place of texts. @param {unknown} texts @returns {Texts[]} */
export function checked(texts = []) {
  /** @param {unknown} list */
  const areTexts = (list) => Array.isArray(list) && list.every((text) => typeof text === "string");
  if (Array.isArray(texts) && texts.every((it) => areTexts(it?.boxed) && areTexts(it.loose))) return texts;
  throw new Error("drawing.texts: expected a list of objects with the lists `boxed` and `loose`");
}
