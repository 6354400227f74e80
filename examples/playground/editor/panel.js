// The panel beside the board: how the routing stands, what is missing and why, the forms and the legend.

import { counted, enable, part } from "../common/dom.js";
import { List } from "../common/list.js";
import { Status } from "../common/status.js";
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
  #status = new Status();
  #failures = new List(part("failures"), (id) => this.#choose(id), MOST_LISTED);
  #legend = new List(part("legend"), (id) => this.#choose(id), MOST_LISTED);

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {boolean} isBusy */
  showBusy(isBusy) {
    const { session } = this.#board;
    const isStopped = !isBusy && session.shown?.stopped === true;
    part("stopped").hidden = !isStopped;
    const stop = { label: "Stop", run: isBusy ? () => session.stop() : undefined };
    this.#status.offer(isStopped ? { label: "Carry on", run: () => session.carryOn() } : stop, isBusy);
  }

  refresh() {
    const { kind, session, item, scene, failures } = this.#board;
    const state = session.shown;
    if (!state) return;
    const { routed, all, figures } = kind.summary(state);
    this.#status.say(`${routed.toLocaleString("en")} of ${counted(all, kind.wire)} routed`, routed < all);
    this.#status.name(state.name + kind.ending);
    part("figures").textContent = figures;
    enable(part("remove"), item?.remove !== undefined);
    enable(part("undo"), session.past.length > 0);
    enable(part("redo"), session.future.length > 0);

    const name = item ? `${item.kind[0].toUpperCase()}${item.kind.slice(1)} ${item.name}` : "";
    if (part("selected").textContent !== name) part("selected").textContent = name;
    part("inspector").hidden = !item;
    part("inspected").textContent = name;
    this.#properties.show(item ? kind.properties(item, state) : []);
    this.#settings.show(kind.settings(state.model));

    const wires = scene.items.filter(({ isWire }) => isWire);
    this.#failures.show(failures.map(({ id, cause, help }) => ({ id, lines: [cause, help] })));
    this.#legend.show(
      wires.map(({ id, name, signal = id }) => ({ id, title: name, colour: scene.colours.of(signal) })),
    );
    for (const list of [this.#failures, this.#legend]) list.mark(item?.isWire ? item.id : undefined);
  }

  /** @param {string} id */
  #choose(id) {
    const [board, wire] = [this.#board, { kind: this.#board.kind.wire, id }];
    if (isSame(wire, board.selection)) board.select(undefined);
    else board.visit(wire);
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
        board.selection = { ...selection, id: field.renames(value) };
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
