// A routed board in the view and the panel.

import { counted, html, part, svg, swatch } from "../common/dom.js";
import { boundsOf, grown } from "../common/geometry.js";
import { List } from "../common/list.js";
import { Pointers } from "../common/pointers.js";
import { View } from "../common/view.js";

/** @import { Open } from "../../../crates/wasm/dist/pcb.js" */
/** @import { Routed } from "./worker.js" */
/** @import { Point } from "../common/dom.js" */

const MOST_WARNINGS = 60;
/** What is shown around an open connection, in millimetres. */
const SURROUNDINGS = 6;

export class Report {
  #bounds = { x: 0, y: 0, width: 1, height: 1 };
  #view = new View(part("board"), () => this.#bounds);
  #list = new List(part("failures"), (id) => this.#pick(id === this.#picked ? undefined : id));
  #marks = svg("g", { id: "marks" });
  /** @type {Open[]} */
  #open = [];
  /** Which way the board's y runs in the picture. */
  #down = 1;
  /** @type {string | undefined} */
  #picked;

  constructor() {
    new Pointers(part("board"), this.#view);
  }

  /** @param {Routed} routed */
  static headline({ summary: { connections, open } }) {
    return `${(connections - open).toLocaleString("en")} of ${counted(connections, "connection")} made`;
  }

  /** @param {Routed} routed @param {boolean} isNew Whether it is another board than the last. */
  show(routed, isNew) {
    const { summary, stats, open, warnings } = routed;
    this.#showPicture(routed.svg);
    if (isNew) this.#view.fit();
    part("stopped").hidden = !stats.stopped;
    const length = Math.round(summary.length).toLocaleString("en");
    part("figures").textContent =
      `${length} mm of track and ${counted(summary.vias, "via")}, in ${stats.elapsed.toFixed(1)} s.`;
    part("warnings").replaceChildren(
      ...warnings.slice(0, MOST_WARNINGS).map((warning) => html("li", {}, warning)),
    );
    this.#open = open;
    this.#down = "session" in routed ? -1 : 1;
    this.#list.show(open.map(({ message }, at) => ({ id: String(at), title: "", lines: [message] })));
    this.#pick(undefined);
  }

  /** The router's own picture, with a switch for each layer in place of its legend. @param {string} text */
  #showPicture(text) {
    const picture = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    picture.querySelector(".legend")?.remove();
    picture.querySelector(":scope > rect")?.remove();
    const inherited = [...picture.attributes].filter(({ name }) => /^(stroke|fill)/.test(name));
    const group = svg(
      "g",
      Object.fromEntries(inherited.map(({ name, value }) => [name, value])),
      ...picture.children,
    );
    this.#view.world.replaceChildren(group, this.#marks);
    this.#bounds = /** @type {SVGGraphicsElement} */ (group).getBBox();

    const switches = [...group.querySelectorAll("[data-layer]")].reverse().map((layer) => {
      const box = html("input", { type: "checkbox", checked: true });
      box.onchange = () => layer.setAttribute("display", box.checked ? "inline" : "none");
      return html(
        "label",
        {},
        box,
        swatch(layer.getAttribute("fill") ?? ""),
        layer.getAttribute("data-layer") ?? "",
      );
    });
    part("layers").replaceChildren(...switches);
    part("layer-list").hidden = false;
    part("invitation").hidden = true;
  }

  /** Veils the board, and marks the two pads of an open connection. @param {string | undefined} id */
  #pick(id) {
    this.#picked = id;
    this.#list.mark(id);
    this.#marks.replaceChildren();
    if (id === undefined) return;
    const { at, to } = this.#open[Number(id)];
    const ends = [at, to].map(({ x, y }) => /** @type {Point} */ ([x, this.#down * y]));
    const { x, y, width, height } = this.#bounds;
    this.#marks.append(
      svg("rect", { x, y, width, height, class: "veil" }),
      svg("path", { d: `M${ends.join("L")}` }),
      ...ends.map(([cx, cy]) => svg("circle", { cx, cy, r: 1 })),
    );
    this.#view.fit(grown(boundsOf(ends), SURROUNDINGS));
  }
}
