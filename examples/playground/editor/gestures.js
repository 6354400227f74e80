// What a press on the board begins, with each tool.

import { box, part, svg } from "../common/dom.js";

/** @import { Rect } from "../common/dom.js" */
/** @import { Gesture } from "../common/pointers.js" */
/** @import { Board } from "./board.js" */
/** @import { End, Item } from "./kind.js" */

/** An item that is smaller on the screen is hit by chance, so a press on it pans. */
const LEAST_PIXELS = 9;

/** @param {Board} board @param {PointerEvent} start @returns {Gesture | undefined} */
export function begin(board, start) {
  const { tool } = board;
  if (board.kind.solids.includes(tool)) return outline(board, tool, start);
  if (tool === "connect") return connect(board, start);
  const selected = board.item;
  if (start.target instanceof Element && start.target.matches(".grip") && selected?.resize) {
    return drag(board, selected, start, selected.resize, ({ x, y, width, height }, dx, dy) => {
      const least = board.kind.step;
      return { x, y, width: Math.max(width + dx, least), height: Math.max(height + dy, least) };
    });
  }
  const item = board.scene.itemOf(start.target);
  const pixels = item?.rect ? Math.max(item.rect.width, item.rect.height) * board.view.scale : 0;
  if (!item?.move || item.isBackdrop || pixels < LEAST_PIXELS) {
    return { end: (_, hasMoved) => hasMoved || board.select(item?.name === undefined ? undefined : item) };
  }
  board.select(item);
  return drag(board, item, start, item.move, (rect, dx, dy) => ({ ...rect, x: rect.x + dx, y: rect.y + dy }));
}

/**
 * @param {Board} board @param {Item} item @param {PointerEvent} start @param {(rect: Rect) => object} editTo
 * @param {(rect: Rect, dx: number, dy: number) => Rect} shifted @returns {Gesture}
 */
function drag({ view, sketch, session }, item, start, editTo, shifted) {
  const from = view.point(start);
  /** @type {number[] | undefined} */
  let last;
  let isOver = false;
  /** @param {string | undefined} refusal */
  const tell = (refusal) => {
    sketch.classList.toggle("refused", !isOver && refusal !== undefined);
    part("refusal").textContent = isOver ? "" : (refusal ?? "");
  };
  /** @param {() => void} then */
  const stop = (then) => {
    isOver = true;
    sketch.replaceChildren();
    tell(undefined);
    if (last) then();
  };
  return {
    move: (event) => {
      const [dx, dy] = view.point(event).map((value, axis) => Math.round(value - from[axis]));
      if (`${[dx, dy]}` === `${last ?? [0, 0]}`) return;
      last = [dx, dy];
      const rect = shifted(/** @type {Rect} */ (item.rect), dx, dy);
      sketch.replaceChildren(box(rect));
      session.drag(editTo(rect), tell);
    },
    end: () => stop(() => session.finish()),
    cancel: () => stop(() => session.revert()),
  };
}

/** @param {Board} board @param {string} solid @param {PointerEvent} start @returns {Gesture} */
function outline(board, solid, start) {
  const [x, y] = board.view.point(start).map(Math.floor);
  /** @param {PointerEvent} event @returns {Rect} */
  const rectTo = (event) => {
    const [toX, toY] = board.view.point(event).map(Math.floor);
    const [width, height] = [Math.abs(toX - x) + 1, Math.abs(toY - y) + 1];
    return { x: Math.min(x, toX), y: Math.min(y, toY), width, height };
  };
  return {
    move: (event) => board.sketch.replaceChildren(box(rectTo(event))),
    end: (event, hasMoved) => {
      board.sketch.replaceChildren();
      board.add(solid, hasMoved ? rectTo(event) : board.newRect([x, y]));
    },
    cancel: () => board.sketch.replaceChildren(),
  };
}

/** @param {Board} board @param {PointerEvent} start @returns {Gesture | undefined} */
function connect(board, start) {
  const [first, from] = [endAt(board, start), board.view.point(start)];
  if (!first) return { end: (_, hasMoved) => hasMoved || board.linker.cancel() };
  return {
    move: (event) => board.sketch.replaceChildren(svg("path", { d: `M${from}L${board.view.point(event)}` })),
    end: (event, hasMoved) => {
      board.sketch.replaceChildren();
      if (!hasMoved) {
        board.select({ kind: board.kind.solids[0], id: first.id });
        return board.linker.choose(first);
      }
      board.linker.cancel();
      const second = endAt(board, event);
      if (second && (second.id !== first.id || second.port !== first.port)) board.connect(first, second);
    },
    cancel: () => board.sketch.replaceChildren(),
  };
}

/** @param {Board} board @param {PointerEvent} event @returns {End | undefined} */
function endAt({ scene }, { clientX, clientY }) {
  for (const element of document.elementsFromPoint(clientX, clientY)) {
    const item = scene.itemOf(element);
    if (item?.isEnd && !item.isBackdrop)
      return { id: item.id, port: element.getAttribute("data-port") ?? undefined };
  }
  return undefined;
}
