// The page's line to the worker.

/** @import { Reply, Request } from "./worker.js" */

/** A request is made when its turn comes, so that it sees what the earlier ones did. */
export class Router {
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  /** @type {{ make: () => Request, done: (reply: Reply) => void, skippable: boolean }[]} */
  #waiting = [];
  /** @type {((reply: Reply) => void) | undefined} The worker's first message says that it is ready. */
  #done = () => {};

  /** @param {(reply: Reply, busy: boolean) => void} show */
  constructor(show) {
    this.#worker.onerror = () =>
      show({ error: "The router did not load. Run `npm run build` in crates/wasm." }, false);
    this.#worker.onmessage = ({ data }) => {
      this.#done?.(data);
      this.#done = undefined;
      show(data, this.#waiting.length > 0);
      this.#next();
    };
  }

  /**
   * @param {() => Request} make
   * @param {{ done?: (reply: Reply) => void, skippable?: boolean }} how Of skippable requests in a row, only the last is sent.
   */
  ask(make, { done = () => {}, skippable = false } = {}) {
    if (skippable && this.#waiting.at(-1)?.skippable) this.#waiting.pop();
    this.#waiting.push({ make, done, skippable });
    this.#next();
  }

  #next() {
    const job = this.#done ? undefined : this.#waiting.shift();
    if (!job) return;
    this.#done = job.done;
    this.#worker.postMessage(job.make());
  }
}
