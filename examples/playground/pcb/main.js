// The circuit board's page.

import { part } from "../common/dom.js";
import { download, onFile } from "../common/files.js";
import { note, warn } from "../common/messages.js";
import { Pointers } from "../common/pointers.js";
import { View } from "../common/view.js";
import { showPicture, showReport } from "./report.js";
import { Run } from "./run.js";

/** @import { DsnOptions, Progress, RoutedBoard } from "../../../crates/wasm/dist/pcb.js" */

const SAMPLE = new URL("../../blinker.dsn", import.meta.url);
/** @type {Record<Progress["stage"], string>} */
const STAGES = { draft: "Routing", repair: "Making room", polish: "Tidying", explain: "Finding causes" };

/** @type {{ file: File, text: string, routed: RoutedBoard } | undefined} */
let shown;
/** @type {Run[]} The oldest first. There are several only until the newest has read its file. */
let runs = [];
let bounds = { x: 0, y: 0, width: 1, height: 1 };
const view = new View(part("board"), () => bounds);
new Pointers(part("board"), view);

/** An empty box leaves its option to the router. @returns {DsnOptions} */
function options() {
  const numbers = ["time_limit", "min_width", "edge_clearance"].filter((key) => part(key).value !== "");
  return {
    ...Object.fromEntries(numbers.map((key) => [key, part(key).valueAsNumber])),
    effort: /** @type {DsnOptions["effort"]} */ (part("effort").value),
  };
}

/** @param {boolean} isBusy */
function showBusy(isBusy) {
  document.body.ariaBusy = String(isBusy);
  part("running").hidden = !isBusy;
  for (const id of ["save", "export", "again"]) part(id).disabled = isBusy || !shown;
}

/** A file that is refused leaves the last board, and a run that is under way, as they were. @param {File} file */
async function route(file) {
  const run = new Run();
  runs.push(run);
  showBusy(true);
  part("status").textContent = `Reading ${file.name}…`;
  part("progress").removeAttribute("value");
  const takeOver = () => {
    for (const earlier of runs.splice(0, runs.indexOf(run))) earlier.abandon();
  };
  /** @param {Progress} progress */
  const tell = ({ stage, routed, nets }) => {
    takeOver();
    part("status").textContent = `${STAGES[stage]}…`;
    Object.assign(part("progress"), { max: nets, value: routed });
  };
  try {
    const bytes = await file.arrayBuffer();
    const routed = await run.route(bytes, options(), tell);
    takeOver();
    // A copy, since the browser will not read a file again once it has changed on disk.
    show({ file: new File([bytes], file.name), text: new TextDecoder().decode(bytes), routed });
  } catch (error) {
    warn(`${file.name}: ${/** @type {Error} */ (error).message}`);
  }
  run.abandon();
  runs = runs.filter((other) => other !== run);
  if (runs.length > 0) return;
  if (shown) showReport(shown.routed, view);
  else part("status").textContent = "No board yet";
  showBusy(false);
}

/** A run that was cut short replaces a routing of the same board only if it makes more connections. @param {NonNullable<typeof shown>} next */
function show(next) {
  const earlier = shown?.text === next.text ? shown.routed : undefined;
  if (earlier && next.routed.stats.stopped && next.routed.summary.open >= earlier.summary.open) {
    return note(
      "The router was stopped before it did better, so the earlier routing stays, with its own settings.",
    );
  }
  shown = next;
  bounds = showPicture(next.routed, view);
  if (!earlier) view.fit();
}

/** @param {string} ending @param {"session" | "svg"} key */
const save = (ending, key) =>
  shown && download(shown.file.name.replace(/(\.dsn)?$/i, ending), shown.routed[key]);

onFile(route);
part("sample").onclick = async () => route(new File([await (await fetch(SAMPLE)).blob()], "blinker.dsn"));
part("stop").onclick = () => {
  for (const run of runs) run.stop();
};
part("save").onclick = () => save(".ses", "session");
part("export").onclick = () => save(".svg", "svg");
part("options").onsubmit = (event) => {
  event.preventDefault();
  if (shown) route(shown.file);
};
showBusy(false);
