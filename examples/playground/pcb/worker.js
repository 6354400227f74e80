// Routes one circuit board, so that the page never waits.

import { init, routeDsn, routeKicad } from "../../../crates/wasm/dist/pcb.js";
import { failureOf } from "../common/failure.js";
import { cancelOf } from "../common/stopper.js";
import { isKicad } from "./input.js";

/** @import { DsnOptions, Progress, RoutedBoard, RoutedProject } from "../../../crates/wasm/dist/pcb.js" */
/** @import { Input } from "./input.js" */

/**
 * @typedef {{ input: Input, options: DsnOptions, token: string }} Request
 * @typedef {RoutedBoard | RoutedProject} Routed
 * @typedef {{ progress?: Progress, routed?: Routed, error?: string }} Reply
 */

/** @param {MessageEvent<Request>} event */
self.onmessage = async ({ data: { input, options, token } }) => {
  /** @param {Progress} progress */
  const progress = (progress) => self.postMessage({ progress });
  try {
    await init();
    const { design, project, rules } = input;
    const all = { ...options, progress, cancel: cancelOf(token) };
    self.postMessage({
      routed: isKicad(input) ? routeKicad({ board: design, project, rules }, all) : routeDsn(design, all),
    });
  } catch (error) {
    self.postMessage({ error: failureOf(error) });
  }
};
