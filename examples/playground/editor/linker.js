// A new wire whose ends are chosen one after the other, by clicks or by keys.

import { part } from "../common/dom.js";

/** @import { End, Item, Kind } from "./kind.js" */
/** @import { Scene } from "./scene.js" */

/** @typedef {{ kind: Kind, scene: Scene, item: Item | undefined, connect(from: End, to: End): void }} Board */

export class Linker {
  /** @type {End | undefined} */
  origin;
  /** @type {End | undefined} The port that the keys have chosen. It counts while its item is selected. */
  #port;
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** The first end starts a wire and the second makes it. The same end again gives it up. @param {End} end */
  choose(end) {
    const { origin } = this;
    [this.origin, this.#port] = [origin ? undefined : end, undefined];
    if (origin && (origin.id !== end.id || origin.port !== end.port)) this.#board.connect(origin, end);
    this.refresh();
  }

  chooseSelected() {
    const { item } = this.#board;
    if (item?.isEnd) this.choose(this.#port ?? { id: item.id });
  }

  /** Goes through the selected item's ports, and then back to the item as a whole. */
  nextPort() {
    const { id = "", ports = [] } = this.#board.item ?? {};
    const port = ports[this.#port?.port === undefined ? 0 : ports.indexOf(this.#port.port) + 1];
    this.#port = port === undefined ? undefined : { id, port };
    this.refresh();
  }

  /** Tells whether a wire had been started. */
  cancel() {
    const wasStarted = this.origin !== undefined;
    this.origin = this.#port = undefined;
    this.refresh();
    return wasStarted;
  }

  /** Call it when the selection or the scene has changed. */
  refresh() {
    const { item, scene, kind } = this.#board;
    const from = this.origin && scene.find({ kind: kind.solids[0], id: this.origin.id })?.item;
    if (!from) this.origin = undefined;
    if (this.#port?.id !== item?.id) this.#port = undefined;
    const port = this.origin?.port === undefined ? "" : `, port ${this.origin.port}`;
    const start = from ? `From ${from.name}${port}: click the other end, or select it and press C. ` : "";
    const text = (start + (this.#port ? `Port ${this.#port.port}: press C to connect it.` : "")).trim();
    if (part("prompt").textContent !== text) part("prompt").textContent = text;
  }
}
