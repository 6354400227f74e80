// The board on screen: its view, its selection, and the pointer's gestures.

import { box, element, picture } from "./picture.js";

/** @import { Edit, Problem, Rect, Terminal } from "../../crates/wasm/dist/api.js" */
/** @import { Point, Selection } from "./picture.js" */
/** @import { State } from "./worker.js" */

/**
 * @typedef {{ move: (event: PointerEvent) => void, end?: (event: PointerEvent) => void }} Gesture
 * @typedef {object} Listener
 * @property {(make: (problem: Problem) => Edit) => void} edit
 * @property {(edit: Edit) => void} drag
 * @property {() => void} drop
 * @property {() => void} select
 */

const NEW_SIZE = { width: 8, height: 5 };

export class Board {
  /** @type {State | undefined} */
  state;
  /** @type {Selection | undefined} */
  selection;
  #svg;
  #listener;
  #scene = element("g", {});
  #sketch = element("g", { class: "sketch" });
  /** @type {Gesture | undefined} */
  #gesture;

  /** @param {SVGSVGElement} svg Its `data-tool` says what the pointer does. @param {Listener} listener */
  constructor(svg, listener) {
    this.#svg = svg;
    this.#listener = listener;
    svg.append(this.#scene, this.#sketch);
    svg.onpointerdown = (event) => {
      if (event.button !== 0 || !event.isPrimary || !this.state) return;
      svg.setPointerCapture(event.pointerId);
      this.#gesture = this.#begin(event);
    };
    svg.onpointermove = (event) => event.isPrimary && this.#gesture?.move(event);
    svg.onpointerup = (event) => event.isPrimary && this.#gesture?.end?.(event);
    svg.addEventListener("lostpointercapture", () => {
      this.#gesture = undefined;
      this.#sketch.replaceChildren();
    });
    svg.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
  }

  /** @param {State} state */
  show(state) {
    this.state = state;
    this.#scene.replaceChildren(...picture(state, this.selection));
    const rect = this.#selectedRect();
    if (!rect) return;
    const corner = { x: rect.x + rect.width - 0.5, y: rect.y + rect.height - 0.5, width: 1, height: 1 };
    this.#scene.append(box(corner, { class: "handle" }));
  }

  /** @param {Selection | undefined} selection */
  select(selection) {
    this.selection = selection;
    if (this.state) this.show(this.state);
    this.#listener.select();
  }

  /** @param {Problem} problem */
  fit({ board }) {
    this.#svg.setAttribute("viewBox", `-2 -2 ${board.width + 4} ${board.height + 4}`);
  }

  /** @param {PointerEvent} event @returns {Gesture | undefined} */
  #begin(event) {
    const target = /** @type {SVGElement} */ (event.target);
    const { tool } = this.#svg.dataset;
    if (tool === "block" || tool === "obstacle") return this.#outline(event, tool);
    if (tool === "connect") return this.#connect(event);
    if (target.matches(".handle")) return this.#drag(event, "resize");
    const item = /** @type {SVGElement | null} */ (target.closest("[data-kind]"));
    this.select(
      item ? /** @type {Selection} */ ({ kind: item.dataset.kind, id: item.dataset.id }) : undefined,
    );
    return this.#drag(event, "move") ?? this.#pan(event);
  }

  /** @param {PointerEvent} start @param {"move" | "resize"} verb @returns {Gesture | undefined} */
  #drag(start, verb) {
    const [rect, selection, from] = [this.#selectedRect(), this.selection, this.#point(start)];
    if (!rect || !selection) return undefined;
    let last = [0, 0];
    return {
      move: (event) => {
        const [dx, dy] = this.#point(event).map((value, axis) => Math.round(value - from[axis]));
        if (dx === last[0] && dy === last[1]) return;
        last = [dx, dy];
        const change =
          verb === "move"
            ? { x: rect.x + dx, y: rect.y + dy }
            : { width: Math.max(rect.width + dx, 1), height: Math.max(rect.height + dy, 1) };
        this.#sketch.replaceChildren(box({ ...rect, ...change }, {}));
        this.#listener.drag(editOf(verb, selection, change));
      },
      end: () => this.#sketch.hasChildNodes() && this.#listener.drop(),
    };
  }

  /** @param {PointerEvent} start @param {"block" | "obstacle"} kind @returns {Gesture} */
  #outline(start, kind) {
    const [x, y] = this.#point(start).map(Math.floor);
    /** @param {PointerEvent} event @returns {Rect} */
    const rectTo = (event) => {
      const [toX, toY] = this.#point(event).map(Math.floor);
      if (toX === x && toY === y) return { x, y, ...NEW_SIZE };
      return {
        x: Math.min(x, toX),
        y: Math.min(y, toY),
        width: Math.abs(toX - x) + 1,
        height: Math.abs(toY - y) + 1,
      };
    };
    return {
      move: (event) => this.#sketch.replaceChildren(box(rectTo(event), {})),
      end: (event) => {
        const rect = rectTo(event);
        this.#listener.edit(({ blocks = [] }) =>
          kind === "block"
            ? { op: "add_block", block: { id: freshId("block", blocks), ...rect } }
            : { op: "add_obstacle", obstacle: rect },
        );
      },
    };
  }

  /** @param {PointerEvent} start @returns {Gesture | undefined} */
  #connect(start) {
    const [first, from] = [terminalAt(start), this.#point(start)];
    if (!first) return this.#pan(start);
    return {
      move: (event) => this.#sketch.replaceChildren(element("path", { d: `M${from}L${this.#point(event)}` })),
      end: (event) => {
        const second = terminalAt(event);
        if (!second || JSON.stringify(first) === JSON.stringify(second)) return;
        this.#listener.edit(({ nets }) => ({
          op: "add_net",
          net: { id: freshId("net", nets), terminals: [first, second] },
        }));
      },
    };
  }

  /** @param {PointerEvent} start @returns {Gesture} */
  #pan(start) {
    const [heldX, heldY] = this.#point(start);
    return {
      move: (event) => {
        const [[x, y], view] = [this.#point(event), this.#svg.viewBox.baseVal];
        view.x += heldX - x;
        view.y += heldY - y;
      },
    };
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    if (!this.state) return;
    const [[x, y], view] = [this.#point(event), this.#svg.viewBox.baseVal];
    const width = Math.min(
      Math.max(view.width * 1.002 ** event.deltaY, 4),
      4 * (this.state.problem.board.width + 4),
    );
    const scale = width / view.width;
    Object.assign(view, {
      x: x + (view.x - x) * scale,
      y: y + (view.y - y) * scale,
      width,
      height: view.height * scale,
    });
  }

  /** @param {MouseEvent} event @returns {Point} */
  #point({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM()?.inverse());
    return [x, y];
  }

  /** @returns {Rect | undefined} */
  #selectedRect() {
    const [problem, selection] = [this.state?.problem, this.selection];
    if (selection?.kind === "obstacle") return problem?.obstacles?.[Number(selection.id)];
    return selection?.kind === "block" ? problem?.blocks?.find(({ id }) => id === selection.id) : undefined;
  }
}

/** @param {"move" | "resize" | "remove"} verb @param {Selection} selection @param {Partial<Rect>} change */
export function editOf(verb, { kind, id }, change = {}) {
  return /** @type {Edit} */ ({
    op: `${verb}_${kind}`,
    id: kind === "obstacle" ? Number(id) : id,
    ...change,
  });
}

/** @param {PointerEvent} event @returns {Terminal | undefined} */
function terminalAt({ clientX, clientY }) {
  const target = document.elementFromPoint(clientX, clientY);
  const { kind, id, port } = target instanceof SVGElement ? target.dataset : {};
  if (kind !== "block" || id === undefined) return undefined;
  return port === undefined ? { block: id } : { block: id, port };
}

/** @param {string} stem @param {{ id: string }[]} items */
function freshId(stem, items) {
  const taken = new Set(items.map(({ id }) => id));
  let number = 1;
  while (taken.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}
