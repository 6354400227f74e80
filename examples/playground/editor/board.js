// The board: the scene in its view, the selection, and the edits that the pointer and the keys share.

import { box, part, svg } from "../common/dom.js";
import { View } from "../common/view.js";
import { isSame } from "./kind.js";
import { Linker } from "./linker.js";
import { Scene } from "./scene.js";

/** @import { Point, Rect } from "../common/dom.js" */
/** @import { End, Failure, Kind, Ref } from "./kind.js" */
/** @import { Session } from "./session.js" */

export class Board {
  scene = new Scene();
  linker = new Linker(this);
  /** What a gesture would make. */
  sketch = svg("g", { id: "sketch" });
  /** @type {Ref | undefined} */
  selection;
  /** @type {Failure[]} */
  failures = [];
  #marks = svg("g", { id: "marks" });
  #selected;

  /** @param {Kind} kind @param {Session} session @param {() => void} selected */
  constructor(kind, session, selected) {
    this.kind = kind;
    this.session = session;
    this.#selected = selected;
    this.view = new View(
      part("board"),
      () => this.bounds(),
      (view) => this.scene.follow(view),
    );
    this.view.world.append(svg("style", {}, kind.style), this.scene.element, this.#marks, this.sketch);
  }

  bounds() {
    return this.session.shown ? this.kind.bounds(this.session.shown) : { x: 0, y: 0, width: 1, height: 1 };
  }

  get tool() {
    return part("board").dataset.tool ?? "";
  }

  get item() {
    return this.scene.find(this.selection)?.item;
  }

  /** Shows the session's state. */
  refresh() {
    const { shown } = this.session;
    if (!shown) return;
    this.scene.show(this.kind.items(shown));
    this.failures = this.kind.failures(shown);
    this.#mark();
  }

  /** @param {Ref | undefined} ref */
  select(ref) {
    if (isSame(ref, this.selection)) return;
    this.selection = ref && { kind: ref.kind, id: ref.id };
    this.#mark();
    this.#selected();
  }

  /** Selects an item, and brings it into view. @param {Ref} ref */
  visit(ref) {
    this.select(ref);
    const extent = this.scene.find(ref)?.extent;
    if (extent) this.view.reveal(extent);
  }

  /** @param {string} solid @param {Rect} rect */
  add(solid, rect) {
    this.#make((model) => this.kind.add(solid, rect, model));
  }

  /** The rectangle of a new item whose corner is at `corner`. @param {Point} corner */
  newRect([x, y]) {
    return { x: Math.floor(x), y: Math.floor(y), width: this.kind.newSize[0], height: this.kind.newSize[1] };
  }

  /** @param {End} from @param {End} to */
  connect(from, to) {
    this.#make((model) => this.kind.connect(from, to, model));
  }

  remove() {
    const edit = this.item?.remove?.();
    if (!edit) return;
    this.select(undefined);
    this.session.change(() => ({ edit }));
  }

  /** @param {(model: unknown) => { edit: object, made: Ref }} plan */
  #make(plan) {
    /** @type {Ref} */
    let made;
    /** @param {{ model: unknown }} state */
    const request = ({ model }) => {
      const planned = plan(model);
      made = planned.made;
      return { edit: planned.edit };
    };
    this.session.change(request, { done: () => this.visit(made) });
  }

  /** Draws copies over the scene, which itself stays untouched. */
  #mark() {
    const { item, scene, kind } = this;
    this.linker.refresh();
    this.#marks.replaceChildren();
    if (!item) return;
    /** @param {Ref} ref @param {string} look */
    const copy = (ref, look) => {
      const found = scene.find(ref);
      if (found) this.#marks.append(svg("g", { class: look }, scene.draw(found.item)));
    };
    const failure = item.isWire ? this.failures.find(({ id }) => id === item.id) : undefined;
    if (failure) this.#marks.append(box(this.bounds(), { class: "veil" }));
    for (const id of failure?.rivals ?? []) copy({ kind: kind.wire, id }, "rival");
    if (!item.rect) return copy(item, "selected");
    const { x, y, width, height } = item.rect;
    this.#marks.append(box(item.rect, { class: "frame" }));
    const corner = `M${x + width} ${y + height}h0.001`;
    if (item.resize)
      this.#marks.append(
        svg("path", { d: corner, class: "grip" }),
        svg("path", { d: corner, class: "handle" }),
      );
  }
}
