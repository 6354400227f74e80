// Routes one circuit board, so that the page never waits.

import { init, routeDsn } from "../../../crates/wasm/dist/pcb.js";
import { failureOf } from "../common/failure.js";

/** @import { DsnOptions, Progress, RoutedBoard } from "../../../crates/wasm/dist/pcb.js" */

/**
 * @typedef {{ design: ArrayBuffer, options: DsnOptions, token: string }} Request
 * @typedef {{ progress?: Progress, routed?: RoutedBoard, error?: string }} Reply
 */

/**
 * A busy worker gets no messages, and shared memory needs headers that a plain server does not send.
 * So the page says "stop" by revoking the address of a blob.
 * @param {string} token
 */
function isRevoked(token) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", token, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

/** @param {MessageEvent<Request>} event */
self.onmessage = async ({ data: { design, options, token } }) => {
  /** @param {Progress} progress */
  const progress = (progress) => {
    self.postMessage({ progress });
    return isRevoked(token) ? "stop" : undefined;
  };
  try {
    await init();
    self.postMessage({ routed: routeDsn(design, { ...options, progress }) });
  } catch (error) {
    self.postMessage({ error: failureOf(error) });
  }
};
