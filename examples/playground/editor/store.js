// Keeps the work in the browser, so that a reload loses nothing. Where that fails, leaving the page asks first.
//
// The work of the tab that wrote last is under the page's own key, where a new tab finds it. A tab whose work
// another has written over moves it to a spare key. Each tab also has a private copy, for its own reloads.

/** @import { Work } from "./session.js" */

export class Store {
  #name;
  /** Where this tab's work is. */
  #key;
  /** @type {string | null} What this tab last read or wrote there. */
  #text = null;
  /** @type {Work | undefined} */
  #last;
  #isAtRisk = false;
  #changed;

  /** @param {string} name @param {() => void} changed Called when the spare works may be others. */
  constructor(name, changed) {
    this.#key = this.#name = `blockroute ${name}`;
    this.#changed = changed;
    addEventListener("beforeunload", (event) => this.#isAtRisk && event.preventDefault());
    addEventListener("storage", ({ key, newValue }) => {
      if (key === this.#key && newValue !== null && this.#text !== null) this.#write(this.#text);
      changed();
    });
  }

  /** @returns {Work | undefined} */
  recall() {
    try {
      this.#key = sessionStorage.getItem(`${this.#name} key`) ?? this.#name;
      this.#text = sessionStorage.getItem(this.#name) ?? localStorage.getItem(this.#key);
      return JSON.parse(this.#text ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** @param {Work} work */
  keep(work) {
    if (work === this.#last) return;
    this.#last = work;
    this.#write(JSON.stringify(work));
  }

  /** Keeps recalled work that would not open from being written over. */
  setAside() {
    try {
      if (this.#text !== null) localStorage.setItem(this.#spareKey(), this.#text);
    } catch {
      this.#key = this.#spareKey();
    }
  }

  /** The work that other tabs have kept. @returns {{ name: string, read: () => Work, discard: () => void }[]} */
  others() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#name) && key !== this.#key);
      return keys.sort().map((key) => ({
        // The name is the last key, so a large work need not be parsed.
        name: JSON.parse(
          localStorage[key].slice(-500).match(/"name":("(?:[^"\\]|\\.)*")}$/)?.[1] ?? '"work"',
        ),
        read: () => JSON.parse(localStorage[key]),
        discard: () => {
          localStorage.removeItem(key);
          this.#changed();
        },
      }));
    } catch {
      return [];
    }
  }

  /** The work is in a file now. */
  saved() {
    this.#isAtRisk = false;
  }

  #spareKey() {
    return `${this.#name} ${Date.now()} ${Math.random()}`;
  }

  /** @param {string} text */
  #write(text) {
    try {
      const found = localStorage.getItem(this.#key);
      const isTaken = found !== null && found !== this.#text && found !== text;
      const key = isTaken ? this.#spareKey() : this.#key;
      sessionStorage.setItem(this.#name, text);
      localStorage.setItem(key, text);
      [this.#key, this.#text, this.#isAtRisk] = [key, text, false];
      sessionStorage.setItem(`${this.#name} key`, key);
      if (isTaken) this.#changed();
    } catch {
      this.#isAtRisk = true;
    }
  }
}
