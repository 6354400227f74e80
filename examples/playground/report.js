// A routing in plain words.

/** @import { Proof, Unrouted } from "../../crates/wasm/dist/api.js" */
/** @import { State } from "./worker.js" */

/** @param {State} state */
export function headline({ problem, routing }) {
  return `${routing.routes.length} of ${problem.nets.length} nets routed`;
}

/** @param {State} state */
export function figures({ routing: { summary }, cost, stats }) {
  const counts = `Length ${summary?.length}, bends ${summary?.bends}, vias ${summary?.vias}, crossings ${summary?.crossings}`;
  return `${counts}, cost ${cost}.${stats.stopped ? " Stopped at the time limit." : ""}`;
}

/** @type {Record<Proof["cause"], (proof: Proof) => string>} */
const CAUSES = {
  walled_in: ({ block }) => `An end${block === undefined ? "" : ` on ${block}`} is walled in.`,
  crowded_block: ({ signals, block, capacity }) =>
    `${signals} signals end on ${block}, with room for ${capacity}.`,
  narrow_gap: ({ signals, capacity }) => `${signals} signals must pass a gap with room for ${capacity}.`,
  must_cross: ({ nets }) => `On one layer, some of these must cross: ${nets.join(", ")}.`,
  conflict: ({ nets }) => `No routing has all of ${nets.join(", ")}.`,
};

/** @param {Unrouted} failure */
export function why({ reason, blockers, proof }) {
  const blocked = `is blocked by ${blockers.length > 0 ? blockers.join(", ") : "other wires"}.`;
  const fact = reason === "unreachable" ? "has no path, even with no other wire on the board." : blocked;
  return proof ? `${fact} ${CAUSES[proof.cause](proof)}` : fact;
}
