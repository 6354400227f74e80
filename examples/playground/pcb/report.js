// A routed board in the view and the panel.

import { button, counted, html, part, svg, swatch } from "../common/dom.js";

/** @import { RoutedBoard } from "../../../crates/wasm/dist/pcb.js" */
/** @import { View } from "../common/view.js" */

const MOST_LISTED = 60;

/** Shows the router's own picture, with a switch for each layer in place of its legend. @param {RoutedBoard} routed @param {View} view */
export function showPicture(routed, view) {
  const picture = new DOMParser().parseFromString(routed.svg, "image/svg+xml").documentElement;
  picture.querySelector(".legend")?.remove();
  picture.querySelector(":scope > rect")?.remove();
  const inherited = [...picture.attributes].filter(({ name }) => /^(stroke|fill)/.test(name));
  const group = svg(
    "g",
    Object.fromEntries(inherited.map(({ name, value }) => [name, value])),
    ...picture.children,
  );
  view.world.replaceChildren(group);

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
  return /** @type {SVGGraphicsElement} */ (group).getBBox();
}

/** @param {RoutedBoard} routed @param {View} view */
export function showReport({ summary, stats, open, warnings }, view) {
  const made = (summary.connections - summary.open).toLocaleString("en");
  part("status").textContent = `${made} of ${counted(summary.connections, "connection")} made`;
  part("status").classList.toggle("incomplete", summary.open > 0);
  part("stopped").hidden = !stats.stopped;
  const length = Math.round(summary.length).toLocaleString("en");
  part("figures").textContent =
    `${length} mm of track and ${counted(summary.vias, "via")}, in ${stats.elapsed.toFixed(1)} s.`;
  part("warnings").replaceChildren(
    ...warnings.slice(0, MOST_LISTED).map((warning) => html("li", {}, warning)),
  );

  const rows = open.slice(0, MOST_LISTED).map(({ message, at }) => {
    const show = () => view.fit({ x: at.x - 8, y: -at.y - 8, width: 16, height: 16 });
    return html("li", {}, button(message, show));
  });
  if (open.length > rows.length) rows.push(html("li", {}, `and ${open.length - rows.length} more`));
  part("failures").replaceChildren(...rows);
}
