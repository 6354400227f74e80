// A colour for each wire, which it keeps while others come and go.

/** Far apart to the eye, dark enough on white, and none the red of a missing wire. */
const PALETTE =
  "#2563eb #ea7a0c #16a34a #9333ea #0aa5c2 #db2777 #8a5a2b #1e2a6a #9ab300 #0f6b5f #e879f9 #d4a800 #7d8ca3 #7f1d4d #2dd4a7 #111111".split(
    " ",
  );
const GOLDEN_ANGLE = 137.508;

export class Colours {
  /** @type {Map<string, number>} */
  #places = new Map();

  /** Gives each new wire the first colour that no other has. @param {string[]} ids */
  assign(ids) {
    const old = this.#places;
    const taken = new Set(ids.map((id) => old.get(id)));
    let next = 0;
    const free = () => {
      while (taken.has(next)) next++;
      return next++;
    };
    this.#places = new Map([...new Set(ids)].map((id) => [id, old.get(id) ?? free()]));
  }

  /** @param {string} id */
  of(id) {
    const place = this.#places.get(id) ?? 0;
    return (
      PALETTE[place] ?? `hsl(${((place * GOLDEN_ANGLE) % 360).toFixed(1)}, 65%, ${32 + 9 * (place % 3)}%)`
    );
  }
}
