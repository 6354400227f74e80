// Routes one circuit board, so that the page never waits.

import { init, routeDsn } from "../../../crates/wasm/dist/pcb.js";
import { failureOf } from "../common/failure.js";
import { cancelOf } from "../common/stopper.js";

/** @import { DsnOptions, Progress, RoutedBoard } from "../../../crates/wasm/dist/pcb.js" */

/**
 * @typedef {{ design: ArrayBuffer, options: DsnOptions, token: string }} Request
 * @typedef {{ progress?: Progress, routed?: RoutedBoard, error?: string }} Reply
 */

/** @param {MessageEvent<Request>} event */
self.onmessage = async ({ data: { design, options, token } }) => {
  /** @param {Progress} progress */
  const progress = (progress) => self.postMessage({ progress });
  try {
    await init();
    self.postMessage({ routed: routeDsn(design, { ...options, progress, cancel: cancelOf(token) }) });
  } catch (error) {
    self.postMessage({ error: failureOf(error) });
  }
};
