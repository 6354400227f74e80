// Joins the controls, the board and the worker.

import { Board, editOf } from "./board.js";
import { figures, headline, why } from "./report.js";
import { Router } from "./router.js";

/** @import { Problem } from "../../crates/wasm/dist/api.js" */
/** @import { Reply, Request } from "./worker.js" */

/** @type {Record<string, string>} */
const HINTS = {
  move: "Drag a block, or the corner of a selected one. Click a wire to select it. Drag the background to pan, and scroll to zoom.",
  block: "Click or drag on the board to add a block.",
  obstacle: "Click or drag on the board to add an obstacle.",
  connect: "Drag from a block or port to another.",
};
const MOST_FAILURES = 100;

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const svg = /** @type {SVGSVGElement} */ (document.querySelector("svg"));

const router = new Router(show);
const board = new Board(svg, {
  edit: (make) => ask((problem) => ({ edit: make(problem) })),
  drag: (edit) => ask(() => ({ edit, dragging: true }), { skippable: true }),
  drop: () => ask(() => ({ settle: true })),
  select: showReport,
});
let fileName = "computer";

/** @param {(problem: Problem) => Request} make @param {Parameters<Router["ask"]>[1]} [how] */
function ask(make, how) {
  document.body.ariaBusy = "true";
  router.ask(() => make(board.state?.problem ?? { board: { width: 80, height: 50 }, nets: [] }), how);
}

/** @param {Reply} reply @param {boolean} busy */
function show({ state, error }, busy) {
  document.body.ariaBusy = String(busy);
  part("error").textContent = error ?? "";
  if (state) board.show(state);
  if (!board.state || busy) return showReport();
  part("crossings").checked = board.state.problem.rules?.crossings === "perpendicular";
  part("layers").value = String(board.state.problem.board.layers);
  showReport();
}

function showReport() {
  const { state, selection } = board;
  if (!state) return;
  part("remove").disabled = !selection;
  part("status").textContent = headline(state);
  part("figures").textContent = figures(state);
  const rows = state.routing.unrouted.slice(0, MOST_FAILURES).map((failure) => {
    const [row, button, name] = ["li", "button", "b"].map((tag) => document.createElement(tag));
    const isSelected = selection?.kind === "net" && selection.id === failure.net;
    name.append(failure.net);
    button.append(name, " ", why(failure));
    button.ariaPressed = String(isSelected);
    button.onclick = () => board.select(isSelected ? undefined : { kind: "net", id: failure.net });
    row.append(button);
    return row;
  });
  const hidden = state.routing.unrouted.length - rows.length;
  part("failures").replaceChildren(...rows, hidden > 0 ? `and ${hidden} more` : "");
}

function showTool() {
  const { value } = /** @type {HTMLInputElement} */ (document.querySelector("[name=tool]:checked"));
  svg.dataset.tool = value;
  part("hint").textContent = HINTS[value];
}

function removeSelection() {
  const { selection } = board;
  if (!selection) return;
  board.select(undefined);
  ask(() => ({ edit: editOf("remove", selection) }));
}

/** @param {string} name @param {Blob | Response} source */
async function load(name, source) {
  try {
    const problem = JSON.parse(await source.text());
    /** @param {Reply} reply */
    const done = ({ state }) => {
      if (!state) return;
      fileName = name.replace(/\.json$/i, "");
      board.selection = undefined;
      board.fit(state.problem);
    };
    ask(() => ({ load: problem }), { done });
  } catch (error) {
    show({ error: `${name} is not JSON: ${/** @type {Error} */ (error).message}` }, false);
  }
}

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

part("tools").onchange = showTool;
part("remove").onclick = removeSelection;
document.onkeydown = ({ key, target }) => {
  if ((key === "Delete" || key === "Backspace") && target !== part("layers")) removeSelection();
};
part("crossings").onchange = () => {
  const crossings = part("crossings").checked ? "perpendicular" : "none";
  ask((problem) => ({ load: { ...problem, rules: { ...problem.rules, crossings } } }));
};
part("layers").onchange = () => {
  const layers = part("layers").valueAsNumber;
  ask((problem) => ({ load: { ...problem, board: { ...problem.board, layers } } }));
};
part("afresh").onclick = () => ask((problem) => ({ load: problem }));
part("load").onclick = () => part("file").click();
part("file").onchange = async () => {
  const file = part("file").files?.[0];
  if (file) await load(file.name, file);
  part("file").value = "";
};
part("save").onclick = () =>
  ask(() => ({ settle: true }), {
    done: ({ state }) => state && download(`${fileName}.json`, `${JSON.stringify(state.problem, null, 1)}\n`),
  });
part("export").onclick = () =>
  ask(() => ({ draw: true }), { done: (reply) => reply.svg && download(`${fileName}.svg`, reply.svg) });

showTool();
await load("computer.json", await fetch("../computer.json"));
