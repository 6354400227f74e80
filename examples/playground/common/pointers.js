// Turns presses of the mouse and of fingers into gestures. One finger may edit; two always zoom.

/** @import { View } from "./view.js" */

/**
 * @typedef {object} Gesture
 * @property {(event: PointerEvent) => void} [move] Without it, the pointer pans.
 * @property {(event: PointerEvent, hasMoved: boolean) => void} [end]
 * @property {() => void} [cancel] Takes back what `move` did.
 */

/** A press that stays within so many pixels is a click. */
const SLACK = 4;

export class Pointers {
  /** @type {Map<number, PointerEvent>} The last event of each pointer that is down. */
  #down = new Map();
  /** @type {Gesture | undefined} */
  #gesture;
  #hasMoved = false;
  #view;

  /** @param {HTMLElement} stage @param {View} view @param {(event: PointerEvent) => Gesture | undefined} begin */
  constructor(stage, view, begin = () => undefined) {
    this.#view = view;
    stage.onpointerdown = (event) => {
      if (event.button > 1) return;
      this.#cancel();
      stage.setPointerCapture(event.pointerId);
      stage.focus({ preventScroll: true, focusVisible: false });
      this.#down.set(event.pointerId, event);
      this.#hasMoved = this.#down.size > 1;
      if (this.#down.size === 1 && event.button === 0) this.#gesture = begin(event);
    };
    stage.onpointermove = (event) => this.#move(event);
    stage.onpointerup = (event) => {
      const gesture = this.#gesture;
      this.#gesture = undefined;
      this.#down.delete(event.pointerId);
      gesture?.end?.(event, this.#hasMoved);
    };
    stage.onpointercancel = (event) => {
      this.#cancel();
      this.#down.delete(event.pointerId);
    };
  }

  /** Gives up the gesture, and tells whether there was one. The pointer then does nothing until it is pressed again. */
  abandon() {
    const hadGesture = this.#cancel();
    this.#down.clear();
    return hadGesture;
  }

  #cancel() {
    const gesture = this.#gesture;
    this.#gesture = undefined;
    gesture?.cancel?.();
    return gesture !== undefined;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const last = this.#down.get(event.pointerId);
    if (!last || (!this.#hasMoved && distance(last, event) <= SLACK)) return;
    this.#hasMoved = true;
    this.#down.set(event.pointerId, event);
    if (this.#gesture?.move) return this.#gesture.move(event);

    const other = [...this.#down.values()].find((pointer) => pointer !== event);
    const share = other ? 0.5 : 1;
    this.#view.pan((event.clientX - last.clientX) * share, (event.clientY - last.clientY) * share);
    if (!other) return;
    const between = {
      clientX: (event.clientX + other.clientX) / 2,
      clientY: (event.clientY + other.clientY) / 2,
    };
    this.#view.zoom(distance(event, other) / distance(last, other), this.#view.point(between));
  }
}

/** Never 0. @param {PointerEvent} a @param {PointerEvent} b */
const distance = (a, b) => Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);
