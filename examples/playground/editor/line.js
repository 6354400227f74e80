// The page's line to the worker.

import { NOT_BUILT } from "../common/failure.js";
import { warn } from "../common/messages.js";
import { newToken, revoke } from "../common/stopper.js";

/** @import { Reply, Request } from "./serve.js" */

/**
 * @typedef {object} Job
 * @property {() => Request | undefined} make Called when the job's turn comes, so that it sees what earlier ones did.
 * @property {(reply: Reply) => void} done
 * @property {boolean} [skippable] Of such jobs in a row, only the last is sent.
 * @property {boolean} [yields] Whether any later job stops it.
 */

export class Line {
  /** @type {Job[]} The first is with the worker. */
  #jobs = [];
  #token = "";
  #spawn;
  #worker;
  #changed;

  /** @param {() => Worker} spawn @param {(isBusy: boolean) => void} changed */
  constructor(spawn, changed) {
    this.#spawn = spawn;
    this.#changed = changed;
    this.#worker = this.#start();
  }

  /** @param {Job} job */
  ask(job) {
    if (job.skippable && this.#jobs.length > 1 && this.#jobs.at(-1)?.skippable) this.#jobs.pop();
    if (this.#jobs[0]?.yields) this.stop();
    if (this.#jobs.push(job) === 1) this.#send();
  }

  /** Has the job that is with the worker answer with the best routing so far. */
  stop() {
    revoke(this.#token);
  }

  #start() {
    const worker = this.#spawn();
    worker.onerror = () => warn(NOT_BUILT);
    worker.onmessage = ({ data }) => {
      this.stop();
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
      const [job, next] = this.#jobs;
      const request = job.yields && next ? undefined : job.make();
      if (!request) continue;
      this.#token = request.dragging ? "" : newToken();
      this.#worker.postMessage({ ...request, token: this.#token });
      break;
    }
    this.#changed(this.#jobs.length > 0);
  }
}
