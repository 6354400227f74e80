// What the editor needs to know of a kind of drawing. The diagram and the grid each supply it.

/** @import { Point, Rect } from "../common/dom.js" */

/**
 * A model, such as a problem, with its wires.
 * @template [Model=any], [Result=any]
 * @typedef {{ model: Model, result: Result, stopped?: boolean }} State
 */

/** @typedef {{ kind: string, id: string }} Ref Names an item. */
/** @typedef {{ id: string, port?: string }} End Where a new wire attaches. */

/**
 * Something on the board.
 * @typedef {object} Item
 * @property {string} kind
 * @property {string} id
 * @property {unknown} look All that `draw` depends on. The item is drawn again when this changes.
 * @property {() => SVGElement[]} draw A wire takes `currentColor`.
 * @property {string} [name] Without one it cannot be selected.
 * @property {boolean} [isWire]
 * @property {boolean} [isMissing] Whether it is a wire with no legal route.
 * @property {string} [signal] Wires of one signal have one colour. By default each is its own.
 * @property {Point[][]} [lines] Where a wire runs, roughly.
 * @property {boolean} [isEnd] Whether wires can attach to it.
 * @property {string[]} [ports]
 * @property {boolean} [isBackdrop] Whether it lies behind all others, so that the pointer takes it for the background.
 * @property {boolean} [isHollow] Whether other items may be put inside it.
 * @property {Rect} [rect]
 * @property {(rect: Rect) => object} [move] These three give an edit for the router's editor.
 * @property {(rect: Rect) => object} [resize]
 * @property {() => object} [remove]
 */

/**
 * A control of a form: a box for its value, or a button if it has none.
 * @template [S=State]
 * @typedef {object} Field
 * @property {string} label
 * @property {string | number | boolean} [value]
 * @property {string[]} [choices]
 * @property {[least: number, most: number, step: number | "any"]} [range]
 * @property {(value: any) => object} [edit] Gives an edit for the router's editor.
 * @property {(draft: S, value: any) => unknown} [set] Where it has no such edit, changes a copy of the state.
 * @property {(value: any) => string} [renames] Gives the selected item's new id.
 */

/**
 * Why a wire is missing.
 * @typedef {object} Failure
 * @property {string} id
 * @property {string} cause
 * @property {string} help
 * @property {string[]} rivals The wires that compete with it.
 */

/**
 * @template [Model=any], [Result=any]
 * @typedef {object} Kind
 * @property {string} name
 * @property {string} ending Of the files that it saves.
 * @property {string} wire The kind of its wires' items, and the word for them.
 * @property {string[]} solids The same for what can be added. Wires attach to the first.
 * @property {number} step How far an arrow key moves.
 * @property {[width: number, height: number]} newSize
 * @property {string} style The CSS of its items.
 * @property {string} symbols What else there is to see, for the legend.
 * @property {URL} sample
 * @property {() => Worker} worker
 * @property {() => Model} blank
 * @property {(file: any) => { model?: Model, result?: Result, graph?: object }} read
 * @property {(state: State<Model, Result>) => object} write
 * @property {(state: State<Model, Result>) => Rect} bounds
 * @property {(state: State<Model, Result>) => Item[]} items From the back to the front.
 * @property {(kind: string, rect: Rect, model: Model) => { edit: object, made: Ref }} add
 * @property {(from: End, to: End, model: Model) => { edit: object, made: Ref }} connect
 * @property {(model: Model) => Field<State<Model, Result>>[][]} settings
 * @property {(selected: Ref, state: State<Model, Result>) => Field<State<Model, Result>>[][]} properties
 * @property {(state: State<Model, Result>) => { routed: number, all: number, figures: string }} summary
 * @property {(state: State<Model, Result>) => Failure[]} failures
 * @property {(model: Model) => { id: string, locked?: unknown }[]} wires
 */

/** @param {Ref | undefined} a @param {Ref | undefined} b */
export const isSame = (a, b) => a?.kind === b?.kind && a?.id === b?.id;

/** The first of "block 1", "block 2" and so on that is free. @param {string} stem @param {{ id?: string }[]} items */
export function freshId(stem, items = []) {
  const taken = new Set(items.map(({ id }) => id));
  let number = 1;
  while (taken.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/** What an item is called. @param {{ id: string, text?: string }} item */
export const nameOf = ({ id, text }) => text || id;

/**
 * The field for an item's name. That is its id, unless it has a text already or another item has that id.
 * @template {State} S
 * @param {string} id @param {S} state @param {(model: S["model"]) => { id: string, text?: string }[]} list
 * @param {(draft: S, id: string, name: string) => void} follow Brings what refers to the item up to date.
 * @returns {Field<S>}
 */
export function nameField(id, state, list, follow) {
  /** @param {S} it */
  const find = (it) => list(it.model).filter((item) => item.id === id)[0];
  let next = id;
  return {
    label: "Name",
    value: nameOf(find(state)),
    renames: () => next,
    set(draft, name) {
      const [item, others] = [find(draft), list(draft.model).filter((other) => other.id !== id)];
      if (!item.text) next = others.some((other) => other.id === name) ? freshId(name, others) : name;
      follow(draft, next, name);
      Object.assign(item, { id: next, text: next === name ? undefined : name });
    },
  };
}
