// The controls that the diagram and the grid share.

import { html, part } from "../common/dom.js";

/** @import { Kind } from "./kind.js" */

const MARKUP = `
<div id="toolbar">
  <fieldset id="tools" aria-label="Tool"></fieldset>
  <div class="group">
    <button type="button" id="undo">Undo</button>
    <button type="button" id="redo">Redo</button>
    <button type="button" id="remove">Delete</button>
  </div>
  <div class="group" id="files">
    <input type="file" id="file" accept=".json,application/json" hidden>
    <button type="button" id="new">New</button>
    <button type="button" id="sample">Example</button>
    <button type="button" id="load">Load</button>
    <button type="button" id="save">Save</button>
    <button type="button" id="export" title="Export as SVG">Export</button>
  </div>
</div>
<main>
  <div id="board" aria-describedby="keys"></div>
  <div id="chips" aria-live="polite"><p id="selected"></p><p id="prompt"></p><p id="refusal"></p></div>
  <div id="messages"></div>
</main>
<aside>
  <section id="report">
    <p id="stopped" hidden>The router was stopped, so this is the best routing so far.</p>
    <ul id="failures" aria-label="Unrouted"></ul>
    <p id="figures"></p>
    <p id="hint"></p>
  </section>
  <section>
    <h3>Rules</h3>
    <div id="settings"></div>
    <button type="button" id="afresh">Route afresh</button>
  </section>
  <section id="inspector" hidden><h3 id="inspected"></h3><div id="properties"></div></section>
  <section id="others" hidden><h3>Work from other tabs</h3><ul id="other-list"></ul></section>
  <section><h3>Legend</h3><ul id="legend"></ul><p id="symbols"></p></section>
  <section>
    <h3>Keys</h3>
    <dl id="keys">
      <dt>N, P</dt><dd>Select the next or the previous</dd>
      <dt>Arrows</dt><dd>Move it, or pan; with Shift, resize</dd>
      <dt>A</dt><dd>Add what the tool adds</dd>
      <dt>C</dt><dd>Connect: once at each end</dd>
      <dt>O</dt><dd>Choose a port to connect</dd>
      <dt>Delete</dt><dd>Remove</dd>
      <dt>+, −, 0</dt><dd>Zoom in, zoom out, fit</dd>
      <dt>Esc</dt><dd>Cancel</dd>
      <dt>Ctrl+Z, Y</dt><dd>Undo, redo</dd>
    </dl>
  </section>
</aside>`;

/** Fills the page. @param {Kind} kind */
export function layOut({ solids, symbols }) {
  part("loading").outerHTML = MARKUP;
  part("symbols").textContent = symbols;
  const tools = [
    [
      "move",
      "Move",
      `Drag a ${solids[0]} and the wires follow. Drag the background to pan; scroll or pinch to zoom.`,
    ],
    ...solids.map((solid) => [solid, `Add ${solid}`, "Click or drag on the board."]),
    ["connect", "Connect", `Click a ${solids[0]} or port and then another, or drag between them.`],
  ];
  for (const [value, label, hint] of tools) {
    const onchange = () => {
      part("board").dataset.tool = value;
      part("hint").textContent = hint;
    };
    const checked = value === "move";
    part("tools").append(
      html("label", {}, html("input", { type: "radio", name: "tool", value, checked, onchange }), label),
    );
    if (checked) onchange();
  }
}
