// The panel beside the board: how the routing stands, what is missing and why, the forms and the legend.

import { button, counted, html, part, swatch } from "../common/dom.js";
import { Form } from "./form.js";
import { isSame } from "./kind.js";

/** @import { Board } from "./board.js" */
/** @import { Field } from "./kind.js" */
/** @import { Work } from "./session.js" */

const MOST_LISTED = 60;

export class Panel {
  #board;
  #settings = new Form(part("settings"), (field, value) => this.#submit(field, value));
  #properties = new Form(part("properties"), (field, value) => this.#submit(field, value));
  /** @type {Map<string, { content: string, element: HTMLElement }[]>} What each list last showed. */
  #listed = new Map();

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  refresh() {
    const { kind, session, item, scene, failures } = this.#board;
    const state = session.shown;
    if (!state) return;
    const { routed, all, figures } = kind.summary(state);
    part("status").textContent = `${routed.toLocaleString("en")} of ${counted(all, kind.wire)} routed`;
    part("status").classList.toggle("incomplete", routed < all);
    part("figures").textContent = figures;
    part("stopped").hidden = !state.stopped;
    part("remove").disabled = !item?.remove;
    part("undo").disabled = session.past.length === 0;
    part("redo").disabled = session.future.length === 0;

    const name = item ? `${item.kind[0].toUpperCase()}${item.kind.slice(1)} ${item.name}` : "";
    if (part("selected").textContent !== name) part("selected").textContent = name;
    part("inspector").hidden = !item;
    part("inspected").textContent = name;
    this.#properties.show(item ? kind.properties(item, state) : []);
    this.#settings.show(kind.settings(state.model));

    this.#list(
      "failures",
      failures.map(({ id, cause, help }) => ({ id, lines: [cause, help] })),
    );
    const wires = scene.items.filter(({ isWire }) => isWire);
    this.#list(
      "legend",
      wires.map(({ id }) => ({ id, colour: scene.colours.of(id) })),
    );
  }

  /** Buttons that select wires. @param {string} list @param {{ id: string, colour?: string, lines?: string[] }[]} entries */
  #list(list, entries) {
    const board = this.#board;
    const shown = entries.slice(0, MOST_LISTED);
    const refs = shown.map(({ id }) => ({ kind: board.kind.wire, id }));
    // A row that has not changed stays on the page, as it may be under a press or have the focus.
    const old = this.#listed.get(list) ?? [];
    const rows = shown.map((entry, at) => {
      const content = JSON.stringify(entry);
      if (old[at]?.content === content) return old[at];
      const { id, colour, lines = [] } = entry;
      const choose = button("", () =>
        isSame(refs[at], board.selection) ? board.select(undefined) : board.visit(refs[at]),
      );
      // The press may end a renaming, which moves the rows about before the release.
      choose.onpointerdown = ({ pointerId }) => choose.setPointerCapture(pointerId);
      choose.append(
        colour ? swatch(colour) : "",
        html("b", {}, id),
        ...lines.map((line) => html("span", {}, ` ${line}`)),
      );
      return { content, element: html("li", {}, choose) };
    });
    const hidden = entries.length - shown.length;
    if (hidden > 0)
      rows.push({ content: "", element: html("li", {}, `and ${hidden.toLocaleString("en")} more`) });
    rows.forEach(({ element }, at) => {
      if (!old[at]) part(list).append(element);
      else if (old[at].element !== element) old[at].element.replaceWith(element);
    });
    for (const { element } of old.slice(rows.length)) element.remove();
    this.#listed.set(list, rows);
    for (const [at, choose] of part(list).querySelectorAll("button").entries()) {
      choose.ariaPressed = String(isSame(refs[at], board.selection));
    }
  }

  /** @param {Field} field @param {unknown} value */
  #submit(field, value) {
    const board = this.#board;
    const { selection, failures } = board;
    /** @param {Work} work */
    const request = (work) => {
      if (!field.set) return { edit: field.edit?.(value) };
      const draft = structuredClone(work);
      field.set(draft, value);
      return { open: draft };
    };
    // By the time of the reply the user may have chosen another item, and that choice stands.
    const isStillChosen = () => isSame(selection, board.selection);
    const accepted = () => {
      if (field.renames && selection && isStillChosen())
        board.selection = { ...selection, id: String(value) };
    };
    const done = () => {
      const isTyping = part("properties").contains(document.activeElement);
      if (!isTyping && isStillChosen() && failures.length === 0 && board.failures.length > 0) {
        board.select({ kind: board.kind.wire, id: board.failures[0].id });
      }
    };
    board.session.change(request, { blame: field.label, accepted, done });
  }
}
