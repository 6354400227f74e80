// One run of the router, in a worker of its own that gives its memory back at the end.

import { NOT_BUILT } from "../common/failure.js";
import { newToken, revoke } from "../common/stopper.js";

/** @import { DsnOptions, Progress } from "../../../crates/wasm/dist/pcb.js" */
/** @import { Input } from "./input.js" */
/** @import { Reply, Routed } from "./worker.js" */

export class Run {
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  #token = newToken();

  /** @param {Input} input @param {DsnOptions} options @param {(progress: Progress) => void} tell @returns {Promise<Routed>} */
  route(input, options, tell) {
    return new Promise((resolve, reject) => {
      this.#worker.onerror = () => reject(new Error(NOT_BUILT));
      /** @param {MessageEvent<Reply>} event */
      this.#worker.onmessage = ({ data: { progress, routed, error } }) => {
        if (progress) return tell(progress);
        this.abandon();
        if (routed) resolve(routed);
        else reject(new Error(error));
      };
      this.#worker.postMessage({ input, options, token: this.#token });
    });
  }

  /** Asks for the best routing so far. */
  stop() {
    revoke(this.#token);
  }

  /** Ends it with no result. */
  abandon() {
    this.#worker.terminate();
    this.stop();
  }
}
