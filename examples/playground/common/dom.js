// Making and finding elements. Text always goes in as text.

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {{ x: number, y: number, width: number, height: number }} Rect
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} properties @param {(Node | string)[]} children
 */
export function html(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {Rect} rect @param {Record<string, string | number>} attributes */
export function box({ x, y, width, height }, attributes = {}) {
  return svg("rect", { x, y, width, height, ...attributes });
}

/** @param {string} id */
export const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} text @param {() => void} onclick @param {Record<string, unknown>} properties */
export const button = (text, onclick, properties = {}) =>
  html("button", { type: "button", onclick, ...properties }, text);

/** Unlike a button that is `disabled`, this one keeps the focus. It does nothing while it is off. @param {HTMLElement} control @param {boolean} isOn */
export function enable(control, isOn) {
  control.ariaDisabled = String(!isOn);
  control.addEventListener("click", ignoreWhileOff, { capture: true });
}

/** @param {Event} event */
function ignoreWhileOff(event) {
  if (/** @type {Element} */ (event.currentTarget).ariaDisabled === "true") event.stopImmediatePropagation();
}

/** A patch of colour before a name. @param {string} colour */
export function swatch(colour) {
  const patch = html("i", { className: "swatch" });
  patch.style.background = colour;
  return patch;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
