// Why a wire is missing and what would help, in plain words.

/** @import { Proof } from "../../../crates/wasm/dist/grid.js" */
/** @import { Failure } from "./kind.js" */

const MOST_NAMES = 5;

/** @param {string[]} ids */
export function names(ids) {
  const hidden = ids.length - MOST_NAMES;
  return ids.slice(0, MOST_NAMES).join(", ") + (hidden > 0 ? ` and ${hidden} more` : "");
}

/** @type {Record<Proof["cause"], (proof: Proof) => [cause: string, help: string]>} */
const PROVED = {
  walled_in: ({ block }) => [
    `has no path: its end${block === undefined ? "" : ` on ${block}`} is walled in.`,
    "Open the wall, or move that end.",
  ],
  crowded_block: ({ signals, block, capacity }) => [
    `has no room: ${signals} signals must end on ${block}, which has room for ${capacity}.`,
    "Make it larger, or leave more space beside it.",
  ],
  narrow_gap: ({ signals, capacity }) => [
    `has no room: ${signals} signals must pass the marked gap, which has room for ${capacity}.`,
    "Widen the gap, or open a second one.",
  ],
  must_cross: ({ nets }) => [
    `cannot be drawn on one layer with ${names(nets.slice(1))} unless two of them cross.`,
    "Turn Crossings on, or on a grid add a layer.",
  ],
  conflict: ({ nets }) => [
    `cannot be routed together with ${names(nets.slice(1))}, however they run.`,
    "Give them more room, or move their ends.",
  ],
};

/**
 * @param {string} id @param {{ reason: string, blockers: string[], proof?: Proof | null }} failure
 * @param {boolean | undefined} stopped Whether the router was cut off. @returns {Failure}
 */
export function explain(id, { reason, blockers, proof }, stopped) {
  /** @returns {[cause: string, help: string]} */
  const words = () => {
    if (proof) return PROVED[proof.cause](proof);
    if (reason === "unreachable")
      return ["has no path, even with no other wire there.", "Move what is in its way."];
    if (stopped)
      return ["has no wire yet, as the router has not finished.", "Carry on, to give it more time."];
    const rivals = blockers.length > 0 ? names(blockers) : "other wires";
    return [
      `is blocked by ${rivals}.`,
      "No way was found, but none is ruled out. More room or Route afresh may help.",
    ];
  };
  const [cause, help] = words();
  return { id, cause, help, rivals: proof?.nets.slice(1) ?? blockers };
}
