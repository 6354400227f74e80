// The page's line to the worker.

import { NOT_BUILT } from "../common/failure.js";
import { warn } from "../common/messages.js";

/** @import { Reply, Request } from "./serve.js" */

/**
 * @typedef {object} Job
 * @property {() => Request | undefined} make Called when the job's turn comes, so that it sees what earlier ones did.
 * @property {(reply: Reply) => void} done
 * @property {boolean} [skippable] Of such jobs in a row, only the last is sent.
 */

export class Line {
  /** @type {Job[]} The first is with the worker. */
  #jobs = [];
  #spawn;
  #worker;

  /** @param {() => Worker} spawn */
  constructor(spawn) {
    this.#spawn = spawn;
    this.#worker = this.#start();
  }

  /** @param {Job} job */
  ask(job) {
    if (job.skippable && this.#jobs.length > 1 && this.#jobs.at(-1)?.skippable) this.#jobs.pop();
    if (this.#jobs.push(job) === 1) this.#send();
  }

  #start() {
    const worker = this.#spawn();
    worker.onerror = () => warn(NOT_BUILT);
    worker.onmessage = ({ data }) => {
      if (data.crashed) {
        worker.terminate();
        this.#worker = this.#start();
        this.#jobs.length = 1;
      }
      try {
        this.#jobs[0].done(data);
      } finally {
        this.#jobs.shift();
        this.#send();
      }
    };
    return worker;
  }

  #send() {
    for (; this.#jobs.length > 0; this.#jobs.shift()) {
      const request = this.#jobs[0].make();
      if (!request) continue;
      this.#worker.postMessage(request);
      break;
    }
    document.body.ariaBusy = String(this.#jobs.length > 0);
  }
}
