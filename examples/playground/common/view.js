// Which part of a picture is on the screen.

import { button, html, svg } from "./dom.js";

/** @import { Point, Rect } from "./dom.js" */

const MARGIN = 24;
const ZOOM_STEP = 1.4;
const PAN_STEP = 60;
/** A pan is over after so long without a move. */
const REST_MILLISECONDS = 250;
/** @type {Record<string, Point>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Panning moves a layer of the browser's, so it repaints nothing, however much the picture holds. At rest there is
 * no layer, since the browser paints a large one coarsely.
 */
export class View {
  /** What is put here is in the picture's own units. */
  world = svg("g");
  /** Screen pixels to a unit. */
  scale = 1;
  #sheet = svg("svg", { id: "sheet", "aria-hidden": "true" }, this.world);
  /** @type {Point} Where the picture's origin is on the stage. */
  #origin = [0, 0];
  #fittedScale = 1;
  #isFitted = true;
  #rest = 0;
  #stage;
  #bounds;
  #moved;

  /**
   * @param {HTMLElement} stage @param {() => Rect} bounds What Fit shows.
   * @param {(view: Rect) => void} moved Is told which part of the picture is on the screen.
   */
  constructor(stage, bounds, moved = () => {}) {
    this.#moved = moved;
    this.#stage = stage;
    this.#bounds = bounds;
    Object.assign(stage, { tabIndex: 0, role: "application", ariaLabel: "The board" }).append(this.#sheet);
    const zoomIn = button("+", () => this.zoom(ZOOM_STEP), { ariaLabel: "Zoom in" });
    const zoomOut = button("−", () => this.zoom(1 / ZOOM_STEP), { ariaLabel: "Zoom out" });
    stage.after(
      html(
        "div",
        { id: "zoom" },
        zoomIn,
        zoomOut,
        button("Fit", () => this.fit()),
      ),
    );
    stage.addEventListener("keydown", (event) => this.#press(event));
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => (this.#isFitted ? this.fit() : this.pan(0, 0))).observe(stage);
  }

  /** Shows all of the picture, or just `detail`. @param {Rect} [detail] */
  fit(detail) {
    const [{ x, y, width, height }, { clientWidth, clientHeight }] = [detail ?? this.#bounds(), this.#stage];
    const margin = Math.min(MARGIN, clientWidth / 40);
    const scale = Math.min((clientWidth - 2 * margin) / width, (clientHeight - 2 * margin) / height);
    if (!(scale > 0)) return;
    if (!detail) this.#fittedScale = scale;
    this.#set(
      [clientWidth / 2 - (x + width / 2) * scale, clientHeight / 2 - (y + height / 2) * scale],
      scale,
    );
    this.#isFitted = !detail;
  }

  /** @param {number} dx @param {number} dy In screen pixels. */
  pan(dx, dy) {
    this.#set([this.#origin[0] + dx, this.#origin[1] + dy], this.scale);
  }

  /** @param {number} factor @param {Point} still The point of the picture that stays where it is. */
  zoom(factor, still = this.middle()) {
    const scale = Math.min(
      Math.max(this.scale * factor, this.#fittedScale / 8),
      Math.max(8 * this.#fittedScale, 80),
    );
    const shift = this.scale - scale;
    this.#set([this.#origin[0] + still[0] * shift, this.#origin[1] + still[1] * shift], scale);
  }

  /** Pans by as little as brings the middle of `rect` well into view. @param {Rect} rect */
  reveal({ x, y, width, height }) {
    const size = [this.#stage.clientWidth, this.#stage.clientHeight];
    const [dx, dy] = [x + width / 2, y + height / 2].map((middle, axis) => {
      const shown = this.#origin[axis] + middle * this.scale;
      return Math.min(Math.max(shown, MARGIN), size[axis] - MARGIN) - shown;
    });
    if (dx || dy) this.pan(dx, dy);
  }

  /** The point of the picture under a pointer. @param {{ clientX: number, clientY: number }} pointer @returns {Point} */
  point({ clientX, clientY }) {
    const { left, top } = this.#stage.getBoundingClientRect();
    return [(clientX - left - this.#origin[0]) / this.scale, (clientY - top - this.#origin[1]) / this.scale];
  }

  middle() {
    const { left, top, width, height } = this.#stage.getBoundingClientRect();
    return this.point({ clientX: left + width / 2, clientY: top + height / 2 });
  }

  /** @param {Point} origin @param {number} scale */
  #set(origin, scale) {
    this.#sheet.style.willChange = scale === this.scale ? "transform" : "";
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.#sheet.style.removeProperty("will-change"), REST_MILLISECONDS);
    if (scale !== this.scale) this.world.setAttribute("transform", `scale(${scale})`);
    [this.#origin, this.scale, this.#isFitted] = [origin, scale, false];
    const { clientWidth, clientHeight } = this.#stage;
    this.#moved({
      x: -origin[0] / scale,
      y: -origin[1] / scale,
      width: clientWidth / scale,
      height: clientHeight / scale,
    });
    // Whole pixels keep the layer sharp.
    this.#sheet.style.transform = `translate(${origin.map((length) => `${Math.round(length)}px`)})`;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.zoom(1.002 ** -pixels, this.point(event));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) this.pan(-PAN_STEP * ARROWS[key][0], -PAN_STEP * ARROWS[key][1]);
    else if (key === "+" || key === "=") this.zoom(ZOOM_STEP);
    else if (key === "-") this.zoom(1 / ZOOM_STEP);
    else if (key === "0") this.fit();
    else return;
    event.preventDefault();
  }
}
