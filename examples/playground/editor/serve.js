// The worker's side: it holds the router's editor and does all routing, so that the page never waits.

import { failureOf } from "../common/failure.js";
import { cancelOf } from "../common/stopper.js";

/** @import { State } from "./kind.js" */

/**
 * @typedef {object} Request
 * @property {Partial<State> & { graph?: object }} [open] Starts again from this, and keeps its wires where they are legal.
 * @property {object} [edit]
 * @property {boolean} [dragging] Whether more is to come, so that tidying up can wait.
 * @property {number} [seconds] Without them, it goes on until it is done or stopped.
 * @property {string} [token] By which the page can stop it.
 */
/** @typedef {{ state?: State, error?: string, crashed?: boolean }} Reply */

/**
 * @template {{ apply(edit: any): void, reroute(): unknown, setOptions(options: object): void, free(): void }} Editor
 * @param {Promise<void>} loading
 * @param {(start: NonNullable<Request["open"]>, options: { time_limit?: number }) => Editor} open
 * @param {(editor: Editor, request: Request) => State} finish
 */
export function serve(loading, open, finish) {
  /** @type {Editor} */
  let editor;

  /** @param {Request} request */
  const answer = (request) => {
    const options = {
      time_limit: request.seconds,
      cancel: request.token ? cancelOf(request.token) : undefined,
    };
    if (request.open) {
      const next = open(request.open, options);
      editor?.free();
      editor = next;
    } else {
      if (request.edit) editor.apply(request.edit);
      editor.setOptions(options);
      editor.reroute();
    }
    return finish(editor, request);
  };

  self.onmessage = async ({ data }) => {
    try {
      await loading;
      self.postMessage({ state: answer(data) });
    } catch (error) {
      self.postMessage({ error: failureOf(error), crashed: error instanceof WebAssembly.RuntimeError });
    }
  };
}
