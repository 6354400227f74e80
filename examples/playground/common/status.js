// The bar that says how the routing stands. It is always in view, and nothing in it moves.

import { button, enable, html, part } from "./dom.js";

/** @typedef {{ label: string, run?: () => void }} Action Without `run` it cannot be chosen. */

export class Status {
  #name = html("p", { id: "name" });
  #text = html("h2", { id: "status", ariaLive: "polite" });
  #progress = html("progress", { id: "progress", ariaLabel: "Progress" });
  /** One button starts and stops the router, so that it keeps the focus. */
  #button = button("", () => this.#action?.run?.(), { id: "run" });
  /** @type {Action | undefined} */
  #action;

  constructor() {
    part("toolbar").after(html("div", { id: "bar" }, this.#text, this.#name, this.#button, this.#progress));
  }

  /** @param {string} text */
  say(text, isIncomplete = false) {
    if (this.#text.textContent !== text) this.#text.textContent = text;
    this.#text.classList.toggle("incomplete", isIncomplete);
  }

  /** @param {string} file */
  name(file) {
    this.#name.textContent = this.#name.title = file;
  }

  /** @param {Action} action @param {boolean} isBusy */
  offer(action, isBusy) {
    this.#action = action;
    this.#button.textContent = action.label;
    enable(this.#button, action.run !== undefined);
    document.body.ariaBusy = String(isBusy);
    if (!isBusy) this.#progress.removeAttribute("value");
  }

  /** @param {number} value @param {number} max */
  advance(value, max) {
    Object.assign(this.#progress, { max, value });
  }
}
