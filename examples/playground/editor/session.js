// The work in hand: its state, and the states that Undo and Redo go to.

import { clearMessages, warn } from "../common/messages.js";
import { Line } from "./line.js";

/** @import { Kind, State } from "./kind.js" */
/** @import { Request } from "./serve.js" */

/** @typedef {State & { name: string }} Work A state, and the name of its file without the ending. */
/** @typedef {{ work: Work, isLoad: boolean }} Step Where Undo or Redo leads, and whether that is to another file. */
/**
 * @typedef {object} Listener
 * @property {() => void} changed After every reply, even a refusal.
 * @property {(before: Work, after: Work) => void} edited
 * @property {() => void} replaced After a load, and after its Undo or Redo.
 * @property {(isBusy: boolean) => void} busy
 */

const QUICK_SECONDS = 0.15;
const SECONDS = 3;
const MOST_UNDOS = 100;

export class Session {
  /** @type {Work | undefined} What is on the screen, which may be in the middle of a drag. */
  shown;
  /** @type {Work | undefined} The last finished change. */
  settled;
  /** @type {Step[]} */
  past = [];
  /** @type {Step[]} */
  future = [];
  #kind;
  #line;
  #listener;

  /** @param {Kind} kind @param {Listener} listener */
  constructor(kind, listener) {
    this.#kind = kind;
    this.#line = new Line(kind.worker, listener.busy);
    this.#listener = listener;
  }

  /**
   * Makes one change that can be undone. A refusal changes nothing, and becomes a message.
   * @param {(work: Work) => Request} make
   * @param {{ name?: string, blame?: string, accepted?: () => void, done?: () => void, refused?: () => void }} how
   *   A load has a `name`. `accepted` is called before the new state is shown, and `done` after.
   */
  change(make, { name, blame, accepted, done, refused } = {}) {
    const isLoad = name !== undefined;
    let isQuick = false;
    this.#line.ask({
      make: () => {
        const request = make(/** @type {Work} */ (this.shown));
        // Each edit tries the missing wires again, which is slow. So it is shown first, and the rest follows.
        const keepsWires = !isLoad && (!request.open || request.open.result !== undefined);
        isQuick = keepsWires && this.#kind.failures(/** @type {Work} */ (this.shown)).length > 0;
        return { seconds: isQuick ? QUICK_SECONDS : SECONDS, ...request };
      },
      done: ({ state, error, crashed }) => {
        if (!state) {
          warn(blame ? `${blame}: ${error}` : `${error}`);
          if (crashed) this.revert();
          this.#listener.changed();
          return refused?.();
        }
        const [before, work] = [this.settled, { ...state, name: name ?? this.shown?.name ?? "" }];
        this.#settle(work, isLoad);
        if (isQuick && state.stopped) this.carryOn(SECONDS);
        accepted?.();
        this.#listener.changed();
        if (isLoad) this.#listener.replaced();
        else if (before) this.#listener.edited(before, work);
        done?.();
      },
    });
  }

  /** One frame of a drag. @param {object} edit @param {(refusal: string | undefined) => void} done */
  drag(edit, done) {
    this.#line.ask({
      skippable: true,
      make: () => ({ edit, dragging: true, seconds: QUICK_SECONDS }),
      done: ({ state, error, crashed }) => {
        if (state && this.shown) this.shown = { ...state, stopped: false, name: this.shown.name };
        if (crashed) this.revert();
        this.#listener.changed();
        done(error);
      },
    });
  }

  /** Ends a drag. */
  finish() {
    this.change(() => ({}));
  }

  /** Goes on where the router was cut off, as part of the same step. Anything else stops it. @param {number} [seconds] */
  carryOn(seconds) {
    this.#line.ask({
      yields: true,
      make: () => ({ seconds }),
      done: ({ state, error, crashed }) => {
        if (state && this.shown) this.shown = this.settled = { ...state, name: this.shown.name };
        else warn(`${error}`);
        if (crashed) this.revert();
        this.#listener.changed();
      },
    });
  }

  stop() {
    this.#line.stop();
  }

  /** Takes back a drag that has not ended. */
  revert() {
    this.#goTo(() => this.settled && { work: this.settled, isLoad: false });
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

  /** @param {Work} work @param {boolean} isLoad */
  #settle(work, isLoad) {
    // The first load may follow the refusal of kept work, which must be read.
    if (this.settled) {
      this.past.push({ work: this.settled, isLoad });
      clearMessages();
    }
    if (this.past.length > MOST_UNDOS) this.past.shift();
    this.future.length = 0;
    this.shown = this.settled = work;
  }

  /** @param {Step[]} from @param {Step[]} to */
  #travel(from, to) {
    this.#goTo(() => {
      const step = from.pop();
      if (step && this.settled) to.push({ work: this.settled, isLoad: step.isLoad });
      if (step) clearMessages();
      return step;
    });
  }

  /** The stored wires come back as they were, since the router is given no time. @param {() => Step | undefined} choose */
  #goTo(choose) {
    /** @type {Step | undefined} */
    let step;
    this.#line.ask({
      make: () => {
        step = choose();
        if (!step) return undefined;
        this.shown = this.settled = step.work;
        return { open: step.work, seconds: 0, dragging: true };
      },
      done: () => {
        this.#listener.changed();
        if (step?.isLoad) this.#listener.replaced();
      },
    });
  }
}
