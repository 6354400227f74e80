// A list of buttons, of which one may be chosen.

import { button, html, swatch } from "./dom.js";

/** @typedef {{ id: string, title?: string, colour?: string, lines?: string[] }} Entry */

export class List {
  /** @type {{ content: string, id?: string, element: HTMLElement }[]} */
  #rows = [];
  #element;
  #pressed;
  #most;

  /** @param {HTMLElement} element @param {(id: string) => void} pressed @param {number} most Any more are only counted. */
  constructor(element, pressed, most = Infinity) {
    this.#element = element;
    this.#pressed = pressed;
    this.#most = most;
  }

  /** @param {Entry[]} entries */
  show(entries) {
    // A row that has not changed stays on the page, as it may be under a press or have the focus.
    const old = this.#rows;
    this.#rows = entries.slice(0, this.#most).map((entry, at) => {
      const content = JSON.stringify(entry);
      return old[at]?.content === content ? old[at] : { content, id: entry.id, element: this.#build(entry) };
    });
    const hidden = entries.length - this.#rows.length;
    if (hidden > 0)
      this.#rows.push({ content: "", element: html("li", {}, `and ${hidden.toLocaleString("en")} more`) });
    this.#rows.forEach(({ element }, at) => {
      if (!old[at]) this.#element.append(element);
      else if (old[at].element !== element) old[at].element.replaceWith(element);
    });
    for (const { element } of old.slice(this.#rows.length)) element.remove();
  }

  /** @param {string | undefined} chosen */
  mark(chosen) {
    for (const { id, element } of this.#rows)
      element.firstElementChild?.setAttribute("aria-pressed", String(id === chosen));
  }

  /** @param {Entry} entry */
  #build({ id, title = id, colour, lines = [] }) {
    const choose = button("", () => this.#pressed(id));
    // The press may end a renaming, which moves the rows about before the release.
    choose.onpointerdown = ({ pointerId }) => choose.setPointerCapture(pointerId);
    choose.append(
      colour ? swatch(colour) : "",
      html("b", {}, title),
      ...lines.map((line) => html("span", {}, ` ${line}`)),
    );
    return html("li", {}, choose);
  }
}
