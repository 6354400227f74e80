// Keeps the work in the browser, so that a reload loses nothing. Where that fails, leaving the page asks first.

/** @import { Work } from "./session.js" */

export class Store {
  #key;
  /** @type {Work | undefined} */
  #last;
  #isAtRisk = false;

  /** @param {string} name */
  constructor(name) {
    this.#key = `blockroute ${name}`;
    addEventListener("beforeunload", (event) => this.#isAtRisk && event.preventDefault());
  }

  /** @returns {Work | undefined} */
  recall() {
    try {
      return JSON.parse(localStorage.getItem(this.#key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** @param {Work} work */
  keep(work) {
    if (work === this.#last) return;
    this.#last = work;
    try {
      localStorage.setItem(this.#key, JSON.stringify(work));
      this.#isAtRisk = false;
    } catch {
      this.#isAtRisk = true;
    }
  }

  /** The work is in a file now. */
  saved() {
    this.#isAtRisk = false;
  }
}
