// The work in hand: its state, and the states that Undo and Redo go to.

import { warn } from "../common/messages.js";
import { Line } from "./line.js";

/** @import { Kind, State } from "./kind.js" */
/** @import { Request } from "./serve.js" */

/** @typedef {State & { name: string }} Work A state, and the name of its file without the ending. */

const DRAG_SECONDS = 0.15;
const SECONDS = 3;
const MOST_UNDOS = 100;

export class Session {
  /** @type {Work | undefined} What is on the screen, which may be in the middle of a drag. */
  shown;
  /** @type {Work | undefined} The last finished change. */
  settled;
  /** @type {Work[]} */
  past = [];
  /** @type {Work[]} */
  future = [];
  #seconds = SECONDS;
  #line;
  #changed;

  /** @param {Kind} kind @param {() => void} changed Called after every reply, even a refusal. */
  constructor(kind, changed) {
    this.#line = new Line(kind.worker);
    this.#changed = changed;
  }

  /**
   * Makes one change that can be undone. A refusal changes nothing, and becomes a message.
   * @param {(work: Work) => Omit<Request, "seconds"> & { seconds?: number }} make
   * @param {{ name?: string, blame?: string, accepted?: () => void, done?: () => void, refused?: () => void }} how
   *   `accepted` is called before the new state is shown, and `done` after.
   */
  change(make, { name, blame, accepted, done, refused } = {}) {
    this.#line.ask({
      make: () => ({ seconds: SECONDS, ...make(/** @type {Work} */ (this.shown)) }),
      done: ({ state, error, crashed }) => {
        if (state) this.#settle({ ...state, name: name ?? this.shown?.name ?? "" });
        else warn(blame ? `${blame}: ${error}` : `${error}`);
        if (state) accepted?.();
        if (crashed) this.revert();
        this.#changed();
        (state ? done : refused)?.();
      },
    });
  }

  /** One frame of a drag. @param {object} edit @param {(refusal: string | undefined) => void} done */
  drag(edit, done) {
    this.#line.ask({
      skippable: true,
      make: () => ({ edit, dragging: true, seconds: DRAG_SECONDS }),
      done: ({ state, error, crashed }) => {
        if (state && this.shown) this.shown = { ...state, stopped: false, name: this.shown.name };
        if (crashed) this.revert();
        this.#changed();
        done(error);
      },
    });
  }

  /** Ends a drag, or goes on where the time limit cut the router off, with twice the time at each try. */
  finish() {
    this.change(({ stopped }) => {
      this.#seconds = stopped ? 2 * this.#seconds : SECONDS;
      return { seconds: this.#seconds };
    });
  }

  /** Takes back a drag that has not ended. */
  revert() {
    this.#goTo(() => this.settled);
  }

  /** Waits for the changes that are under way. @param {(work: Work) => void} then */
  whenIdle(then) {
    this.#line.ask({ make: () => void (this.shown && then(this.shown)), done: () => {} });
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** @param {Work} work */
  #settle(work) {
    if (this.settled) this.past.push(this.settled);
    if (this.past.length > MOST_UNDOS) this.past.shift();
    this.future.length = 0;
    this.shown = this.settled = work;
  }

  /** @param {Work[]} from @param {Work[]} to */
  #travel(from, to) {
    this.#goTo(() => {
      if (from.length > 0 && this.settled) to.push(this.settled);
      return from.pop();
    });
  }

  /** The stored wires come back as they were, since the router is given no time. @param {() => Work | undefined} choose */
  #goTo(choose) {
    this.#line.ask({
      make: () => {
        const work = choose();
        if (!work) return undefined;
        this.shown = this.settled = work;
        return { open: work, seconds: 0, dragging: true };
      },
      done: () => this.#changed(),
    });
  }
}
