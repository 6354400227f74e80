// The circuit board's page.

import { part } from "../common/dom.js";
import { download, onFile } from "../common/files.js";
import { warn } from "../common/messages.js";
import { Pointers } from "../common/pointers.js";
import { View } from "../common/view.js";
import { showPicture, showReport } from "./report.js";
import { Run } from "./run.js";

/** @import { DsnOptions, Progress, RoutedBoard } from "../../../crates/wasm/dist/pcb.js" */

const SAMPLE = new URL("../../blinker.dsn", import.meta.url);
/** @type {Record<Progress["stage"], string>} */
const STAGES = { draft: "Routing", repair: "Making room", polish: "Tidying", explain: "Finding causes" };

/** @type {{ file: File, routed: RoutedBoard } | undefined} */
let shown;
/** @type {Run | undefined} */
let run;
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

/** A file that is refused leaves the last board as it was. @param {File} file */
async function route(file) {
  showBusy(true);
  part("status").textContent = `Reading ${file.name}…`;
  part("progress").removeAttribute("value");
  run?.abandon();
  run = new Run();
  /** @param {Progress} progress */
  const tell = ({ stage, routed, nets }) => {
    part("status").textContent = `${STAGES[stage]}…`;
    Object.assign(part("progress"), { max: nets, value: routed });
  };
  try {
    const routed = await run.route(await file.arrayBuffer(), options(), tell);
    const isNew = shown?.file !== file;
    shown = { file, routed };
    bounds = showPicture(routed, view);
    if (isNew) view.fit();
  } catch (error) {
    warn(`${file.name}: ${/** @type {Error} */ (error).message}`);
    part("status").textContent = "No board yet";
  }
  if (shown) showReport(shown.routed, view);
  showBusy(false);
}

/** @param {string} ending @param {"session" | "svg"} key */
const save = (ending, key) =>
  shown && download(shown.file.name.replace(/(\.dsn)?$/i, ending), shown.routed[key]);

onFile(route);
part("sample").onclick = async () => route(new File([await (await fetch(SAMPLE)).blob()], "blinker.dsn"));
part("stop").onclick = () => run?.stop();
part("save").onclick = () => save(".ses", "session");
part("export").onclick = () => save(".svg", "svg");
part("options").onsubmit = (event) => {
  event.preventDefault();
  if (shown) route(shown.file);
};
showBusy(false);
