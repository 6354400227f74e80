// Wires that leave one port run together and then branch, so they are shown as one.

/** @import { AnyDiagram } from "../../../crates/wasm/dist/diagram.js" */

/** For each connection, the id of the first that a chain of ports joins it to. @param {AnyDiagram} diagram */
export function signalsOf({ connections, rules }) {
  const leaders = connections.map((_, at) => at);
  /** @param {number} at */
  const leaderOf = (at) => {
    for (; leaders[at] !== at; at = leaders[at]) leaders[at] = leaders[leaders[at]];
    return at;
  };
  /** @type {Map<string, number>} */
  const users = new Map();
  for (const [at, { ends }] of rules?.sharing === "none" ? [] : connections.entries()) {
    for (const end of ends) {
      if (!("port" in end) || end.port === undefined) continue;
      const port = JSON.stringify([end.shape, end.port]);
      const pair = [at, users.get(port) ?? at].map(leaderOf);
      leaders[Math.max(...pair)] = Math.min(...pair);
      users.set(port, at);
    }
  }
  return connections.map((_, at) => connections[leaderOf(at)].id);
}
