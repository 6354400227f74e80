// Messages above the board: the last error and the last note. Both go when the work changes.

import { button, html, part } from "./dom.js";

const NOTE_MILLISECONDS = 8000;

/** @param {string} text @param {"alert" | "status"} role */
function show(text, role) {
  dismiss(part("messages").querySelector(`[role=${role}]`));
  const close = button("×", () => dismiss(message), { ariaLabel: "Close" });
  const message = html("div", { role }, html("p", {}, text), close);
  part("messages").append(message);
  return message;
}

/** @param {Element | null} message */
function dismiss(message) {
  if (message?.contains(document.activeElement)) part("board").focus();
  message?.remove();
}

/** @param {string} text */
export function warn(text) {
  show(text, "alert");
}

/** @param {string} text */
export function note(text) {
  const message = show(text, "status");
  setTimeout(() => dismiss(message), NOTE_MILLISECONDS);
}

export function clearMessages() {
  for (const message of [...part("messages").children]) dismiss(message);
}
