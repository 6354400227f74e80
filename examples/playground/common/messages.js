// Messages above the board. An error stays until it is closed.

import { button, html, part } from "./dom.js";

const NOTE_MILLISECONDS = 8000;

/** @param {string} text @param {"alert" | "status"} role */
function show(text, role) {
  const list = part("messages");
  for (const old of [...list.children]) if (old.firstChild?.textContent === text) old.remove();
  const close = button("×", () => message.remove(), { ariaLabel: "Close" });
  const message = html("div", { role }, html("p", {}, text), close);
  list.append(message);
  return message;
}

/** @param {string} text */
export function warn(text) {
  show(text, "alert");
}

/** @param {string} text */
export function note(text) {
  const message = show(text, "status");
  setTimeout(() => message.remove(), NOTE_MILLISECONDS);
}
