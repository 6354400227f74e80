// The items on the board. A change redraws only those that look different.
//
// A browser takes seconds to paint tens of thousands of elements. So of a large scene only the items near the view
// are on the page, and where those are still too many, an overview stands for them.

import { svg } from "../common/dom.js";
import { boundsOf, grown, holds, meet } from "../common/geometry.js";
import { Colours } from "./colours.js";
import { overview } from "./overview.js";

/** @import { Rect } from "../common/dom.js" */
/** @import { Item, Ref } from "./kind.js" */

/** @typedef {{ item: Item, look: string, extent?: Rect, element?: SVGElement }} Entry */

const MOST_DETAILED = 1500;

/** @param {Ref} item */
const keyOf = ({ kind, id }) => `${kind} ${id}`;

export class Scene {
  element = svg("g", { id: "scene" });
  colours = new Colours();
  /** @type {Item[]} */
  items = [];
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Rect} The part of the picture whose items are on the page. */
  #covered = { x: 0, y: 0, width: 0, height: 0 };
  /** @type {SVGElement | undefined} */
  #overview;

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    this.colours.assign(items.filter((item) => item.isWire).map(({ id, signal = id }) => signal));
    const before = this.#entries;
    this.#entries = new Map();
    for (const item of items) {
      const [old, look] = [
        before.get(keyOf(item)),
        JSON.stringify([item.look, item.signal, item.isBackdrop]),
      ];
      const extent = () => item.rect ?? (item.lines && boundsOf(item.lines.flat()));
      this.#entries.set(
        keyOf(item),
        old?.look === look ? { ...old, item } : { item, look, extent: extent() },
      );
    }
    this.#overview = undefined;
    this.#place();
  }

  /** @param {Rect} view The part of the picture that is on the screen. */
  follow(view) {
    if (holds(this.#covered, view) && this.#covered.width < 2 * view.width) return;
    this.#covered = grown(view, view.width / 4, view.height / 4);
    if (this.items.length > MOST_DETAILED) this.#place();
  }

  /** @param {Ref | undefined} ref */
  find(ref) {
    return ref && this.#entries.get(keyOf(ref));
  }

  /** The item that an element is part of. @param {EventTarget | null} target */
  itemOf(target) {
    const group = target instanceof SVGElement ? target.closest("[data-kind]") : null;
    return group instanceof SVGElement ? this.find(/** @type {Ref} */ (group.dataset))?.item : undefined;
  }

  /** A new element for an item. @param {Item} item */
  draw({ kind, id, signal = id, isWire, isBackdrop, draw }) {
    const colour = isWire && { color: this.colours.of(signal) };
    return svg(
      "g",
      { class: isBackdrop ? `${kind} backdrop` : kind, "data-kind": kind, "data-id": id, ...colour },
      ...draw(),
    );
  }

  #place() {
    const all = [...this.#entries.values()];
    const near =
      all.length > MOST_DETAILED ? all.filter(({ extent }) => !extent || meet(extent, this.#covered)) : all;
    const isDetailed = near.length <= MOST_DETAILED;
    const elements = (isDetailed ? near : near.filter(({ extent }) => !extent)).map((entry) => {
      entry.element ??= this.draw(entry.item);
      return entry.element;
    });
    if (!isDetailed) {
      this.#overview ??= overview(this.items);
      elements.push(this.#overview);
    }

    /** @type {Set<Element>} */
    const wanted = new Set(elements);
    for (const child of [...this.element.children]) if (!wanted.has(child)) child.remove();
    let next = this.element.firstChild;
    for (const element of elements) {
      if (element === next) next = next.nextSibling;
      else this.element.insertBefore(element, next);
    }
  }
}
