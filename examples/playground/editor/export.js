// The picture as a file: the page's own elements, so that it looks the same, above a legend.

import { box, svg } from "../common/dom.js";

/** @import { Board } from "./board.js" */

const WIDTH = 1200;
const MARGIN = 20;
const LINE = 22;
const COLUMNS = 6;
const MOST_NAMES = 60;
const MOST_LETTERS = 22;

/** @param {Board} board */
export function exportSvg(board) {
  const { scene, kind } = board;
  const { x, y, width, height } = board.bounds();
  const scale = (WIDTH - 2 * MARGIN) / Math.max(width, height);
  const top = height * scale + 2 * MARGIN;
  const wires = scene.items.filter(({ isWire }) => isWire).slice(0, MOST_NAMES);
  const legend = wires.flatMap(({ id, name = id, signal = id }, at) => {
    const [left, middle] = [
      MARGIN + ((at % COLUMNS) * (WIDTH - 2 * MARGIN)) / COLUMNS,
      top + LINE * Math.floor(at / COLUMNS),
    ];
    const text = [...name].length > MOST_LETTERS ? `${[...name].slice(0, MOST_LETTERS).join("")}…` : name;
    return [
      box({ x: left, y: middle, width: 18, height: 4 }, { fill: scene.colours.of(signal) }),
      svg("text", { x: left + 24, y: middle + 6, "font-size": 13 }, text),
    ];
  });
  const page = {
    x: 0,
    y: 0,
    width: WIDTH,
    height: Math.ceil(top + LINE * Math.ceil(wires.length / COLUMNS)),
  };
  const transform = `translate(${(WIDTH - width * scale) / 2} ${MARGIN}) scale(${scale}) translate(${-x} ${-y})`;
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${page.width} ${page.height}`, "font-family": "system-ui, sans-serif" },
    svg("style", {}, kind.style),
    box(page, { fill: "#fff" }),
    svg("g", { transform }, ...scene.items.map((item) => scene.draw(item))),
    ...legend,
  );
  // XML has no way to write most control characters.
  return new XMLSerializer()
    .serializeToString(picture)
    .replace(/(?![\t\n\r])\p{Cc}|[\ufffe\uffff]/gu, "\ufffd");
}
