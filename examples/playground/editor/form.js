// Shows fields as controls. It is built again only when the fields are others, so that it keeps the focus.

import { button, html } from "../common/dom.js";
import { warn } from "../common/messages.js";

/** @import { Field } from "./kind.js" */

export class Form {
  /** @type {Field[]} */
  #fields = [];
  /** @type {HTMLElement[]} */
  #controls = [];
  #layout = "";
  /** @type {HTMLElement | undefined} The box that is being typed in. */
  #typing;
  #element;
  #submit;

  /** @param {HTMLElement} element @param {(field: Field, value: unknown) => void} submit */
  constructor(element, submit) {
    this.#element = element;
    this.#submit = submit;
  }

  /** @param {Field[][]} rows */
  show(rows) {
    this.#fields = rows.flat();
    const layout = JSON.stringify(rows, ["label", "choices"]);
    if (layout !== this.#layout) {
      const focus = this.#controls.indexOf(/** @type {HTMLElement} */ (document.activeElement));
      [this.#layout, this.#controls] = [layout, []];
      this.#element.replaceChildren(
        ...rows.map((row) => html("div", { className: "row" }, ...row.map((field) => this.#build(field)))),
      );
      if (focus >= 0) this.#controls[Math.min(focus, this.#controls.length - 1)]?.focus();
    }
    this.#fields.forEach((field, at) => {
      if (this.#controls[at] !== this.#typing) fill(this.#controls[at], field);
    });
  }

  /** @param {Field} field */
  #build({ label, value, choices }) {
    const at = this.#controls.length;
    if (value === undefined) {
      this.#controls.push(button(label, () => this.#submit(this.#fields[at], undefined)));
      return this.#controls[at];
    }
    const type = typeof value === "boolean" ? "checkbox" : typeof value === "number" ? "number" : "text";
    const control = choices
      ? html(
          "select",
          { ariaLabel: label },
          ...choices.map((choice) => html("option", { value: choice }, choice)),
        )
      : html("input", { type, required: type !== "checkbox" });
    control.oninput = () => {
      this.#typing = control;
    };
    control.onchange = () => this.#change(/** @type {HTMLInputElement} */ (control), this.#fields[at]);
    this.#controls.push(control);
    return html("label", { className: type }, html("span", {}, label), control);
  }

  /** @param {HTMLInputElement} control @param {Field} field */
  #change(control, field) {
    this.#typing = undefined;
    if (control.validity.valid) {
      const { type, checked, valueAsNumber, value } = control;
      return this.#submit(field, type === "checkbox" ? checked : type === "number" ? valueAsNumber : value);
    }
    const [least, most, step] = field.range ?? [];
    const wanted = field.range
      ? `a ${step === 1 ? "whole " : ""}number from ${least} to ${most}`
      : "some text";
    warn(`${field.label}: expected ${wanted}. It stays ${field.value}.`);
    fill(control, field);
  }
}

/** @param {HTMLElement} control @param {Field} field */
function fill(control, { value, range }) {
  if (range) Object.assign(control, { min: range[0], max: range[1], step: range[2] });
  if (value !== undefined)
    Object.assign(control, typeof value === "boolean" ? { checked: value } : { value });
}
