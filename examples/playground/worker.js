// Holds the editor and does all routing, so that the page never waits.

import { draw, Editor } from "../../crates/wasm/dist/browser.js";

/** @import { Edit, Problem, Routing, Stats } from "../../crates/wasm/dist/api.js" */

/**
 * @typedef {{ load: Problem } | { edit: Edit, dragging?: boolean } | { settle: true } | { draw: true }} Request
 * @typedef {{ problem: Problem, routing: Routing, cost: number, stats: Stats }} State
 * @typedef {{ state?: State, svg?: string, error?: string }} Reply
 */

const DRAGGING = { time_limit: 0.15 };
const AT_REST = { time_limit: 3 };
/** The page draws every item as an element, and more would freeze it. */
const MOST_ITEMS = 20_000;

let editor = new Editor({ board: { width: 1, height: 1 }, nets: [] });

/** @param {Problem} problem */
function load(problem) {
  const lists = [problem?.nets, problem?.blocks, problem?.obstacles, problem?.regions];
  if (lists.reduce((sum, list) => sum + (list?.length ?? 0), 0) > MOST_ITEMS) {
    throw new Error(`the playground shows up to ${MOST_ITEMS} items; use the command line for more`);
  }
  const next = new Editor(problem, AT_REST);
  editor.free();
  editor = next;
}

/** @param {Request} request @returns {Reply} */
function answer(request) {
  if ("draw" in request) return { svg: draw(editor.problem(), editor.routing()) };
  if ("load" in request) {
    load(request.load);
  } else {
    if ("edit" in request) editor.apply(request.edit);
    editor.setOptions("dragging" in request ? DRAGGING : AT_REST);
    editor.reroute();
  }
  const routing = editor.routing();
  return { state: { problem: editor.problem(), routing, cost: routing.cost, stats: routing.stats } };
}

self.onmessage = ({ data }) => {
  try {
    self.postMessage(answer(data));
  } catch (error) {
    self.postMessage({ error: /** @type {Error} */ (error).message });
  }
};
self.postMessage({});
