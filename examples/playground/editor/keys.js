// The keyboard. The view has the keys that zoom, and those that pan when nothing is selected.

import { part } from "../common/dom.js";
import { grown, holds, meet } from "../common/geometry.js";
import { ARROWS } from "../common/view.js";
import { isSame } from "./kind.js";

/** @import { Point } from "../common/dom.js" */
/** @import { Pointers } from "../common/pointers.js" */
/** @import { Board } from "./board.js" */

/** How many places are tried for a new item. */
const MOST_TRIES = 400;

/** @param {Board} board @param {Pointers} pointers */
export function listenToKeys(board, pointers) {
  const { linker, kind } = board;
  /** @type {Record<string, () => void>} */
  const letters = {
    n: () => step(board, 1, linker.origin !== undefined),
    p: () => step(board, -1, linker.origin !== undefined),
    a: () => board.add(kind.solids.includes(board.tool) ? board.tool : kind.solids[0], freeRect(board)),
    c: () => linker.chooseSelected(),
    o: () => linker.nextPort(),
  };

  /** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
  const actionOf = ({ key, target, ctrlKey, metaKey, shiftKey, altKey }) => {
    const letter = key.toLowerCase();
    if (altKey || (target instanceof Element && target.matches("[type=text], [type=number], select"))) return;
    if (ctrlKey || metaKey) {
      if (letter !== "z" && letter !== "y") return;
      return () =>
        pointers.abandon() || (letter === "y" || shiftKey ? board.session.redo() : board.session.undo());
    }
    if (key === "Escape") return () => pointers.abandon() || linker.cancel() || board.select(undefined);
    // In a form, or with the focus nowhere, these keys were meant for a text.
    const isOnItem =
      target instanceof Element && target.closest("#board, #legend, #failures, #toolbar, #zoom");
    if (isOnItem && (key === "Delete" || key === "Backspace"))
      return () => pointers.abandon() || board.remove();
    if (target === part("board") && key in ARROWS && board.item?.move)
      return () => nudge(board, ARROWS[key], shiftKey);
    if (!isOnItem || !Object.hasOwn(letters, letter)) return;
    return () => {
      part("board").focus();
      letters[letter]();
    };
  };

  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const action = board.session.shown && actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  };
  document.addEventListener("keydown", press, { capture: true });
}

/** Selects the next or the previous item: solids first, then wires. @param {Board} board @param {number} by @param {boolean} endsOnly */
function step(board, by, endsOnly) {
  const named = board.scene.items.filter((item) => item.name !== undefined && (item.isEnd || !endsOnly));
  const items = [...named.filter((item) => !item.isWire), ...named.filter((item) => item.isWire)];
  const at = items.findIndex((item) => isSame(item, board.selection));
  const next = items.at(at < 0 ? Math.min(by, 0) : (at + by) % items.length);
  if (next) board.visit(next);
}

/** @param {Board} board @param {Point} direction @param {boolean} resizes */
function nudge(board, direction, resizes) {
  const { selection, kind } = board;
  const [dx, dy] = direction.map((sign) => sign * kind.step);
  // The item is looked up at the edit's turn, as a key that is held down runs ahead of the router.
  const request = () => {
    const { rect, move, resize } = board.scene.find(selection)?.item ?? {};
    if (!rect) return {};
    const size = {
      width: Math.max(rect.width + dx, kind.step),
      height: Math.max(rect.height + dy, kind.step),
    };
    return {
      edit: resizes ? resize?.({ ...rect, ...size }) : move?.({ ...rect, x: rect.x + dx, y: rect.y + dy }),
    };
  };
  board.session.change(request, { done: () => board.item?.rect && board.view.reveal(board.item.rect) });
}

/** A place for a new item with room around it, as near the middle of the view as there is one. @param {Board} board */
function freeRect(board) {
  const [[width, height], [x, y], all] = [board.kind.newSize, board.view.middle(), board.bounds()];
  const room = 2 * board.kind.step;
  const solids = board.scene.items.flatMap((item) => (item.move && !item.isHollow && item.rect) || []);
  // A sunflower's spiral covers the plane evenly from the middle out.
  const spiral = Array.from({ length: MOST_TRIES }, (_, turn) => {
    const [radius, angle] = [0.4 * Math.sqrt(turn), 2.4 * turn];
    return board.newRect([
      x + width * (radius * Math.cos(angle) - 0.5),
      y + height * (radius * Math.sin(angle) - 0.5),
    ]);
  });
  return (
    spiral.find((rect) => holds(all, rect) && !solids.some((solid) => meet(grown(rect, room), solid))) ??
    spiral[0]
  );
}
