// Wires that leave one port run together and then branch, so they are shown as one.

/**
 * For each wire, the id of the first that a chain of ports joins it to.
 * @template {{ id: string }} Wire
 * @param {Wire[]} wires @param {(wire: Wire) => unknown[]} portsOf
 */
export function signalsOf(wires, portsOf) {
  const leaders = wires.map((_, at) => at);
  /** @param {number} at */
  const leaderOf = (at) => {
    for (; leaders[at] !== at; at = leaders[at]) leaders[at] = leaders[leaders[at]];
    return at;
  };
  /** @type {Map<string, number>} */
  const users = new Map();
  for (const [at, wire] of wires.entries()) {
    for (const port of portsOf(wire).map((it) => JSON.stringify(it))) {
      const pair = [at, users.get(port) ?? at].map(leaderOf);
      leaders[Math.max(...pair)] = Math.min(...pair);
      users.set(port, at);
    }
  }
  return wires.map((_, at) => wires[leaderOf(at)].id);
}
