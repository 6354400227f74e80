// The circuit board's page.

import { enable, part } from "../common/dom.js";
import { download, onFile } from "../common/files.js";
import { clearMessages, note, warn } from "../common/messages.js";
import { Status } from "../common/status.js";
import { inputOf, isKicad } from "./input.js";
import { Report } from "./report.js";
import { Run } from "./run.js";
import { keep, recall } from "./store.js";

/** @import { DsnOptions, Progress } from "../../../crates/wasm/dist/pcb.js" */
/** @import { Input } from "./input.js" */
/** @import { Routed } from "./worker.js" */

/** @typedef {Input & { options: DsnOptions, routed: Routed }} Board */

const SAMPLE = ["blinker.kicad_pcb", "blinker.kicad_pro"];
const NUMBERS = /** @type {const} */ (["time_limit", "min_width", "edge_clearance"]);
/** @type {Record<Progress["stage"], string>} */
const STAGES = { draft: "Routing", repair: "Making room", polish: "Tidying", explain: "Finding causes" };

/** @type {Board | undefined} */
let shown;
/** @type {Run[]} The oldest first. There are several only until the newest has read its file. */
let runs = [];
const status = new Status();
const report = new Report();

/** An empty box leaves its option to the router. @returns {DsnOptions} */
function options() {
  const numbers = NUMBERS.filter((key) => part(key).value !== "");
  return {
    ...Object.fromEntries(numbers.map((key) => [key, part(key).valueAsNumber])),
    effort: /** @type {DsnOptions["effort"]} */ (part("effort").value),
  };
}

function refresh() {
  const isBusy = runs.length > 0;
  for (const id of ["save", "export"]) enable(part(id), !isBusy && shown !== undefined);
  if (isBusy) return status.offer({ label: "Stop", run: stop }, true);
  status.offer({ label: "Route again", run: shown && again }, false);
  status.name(shown?.name ?? "");
  part("save").textContent = shown && !isKicad(shown) ? "Save .ses" : "Save board";
  status.say(shown ? Report.headline(shown.routed) : "No board yet", Boolean(shown?.routed.summary.open));
}

function stop() {
  for (const run of runs) run.stop();
}

function again() {
  const form = /** @type {HTMLFormElement} */ (part("effort").form);
  if (shown && runs.length === 0 && form.reportValidity()) route([new File([shown.design], shown.name)]);
}

/** A file that is refused leaves the last board, and a run that is under way, as they were. @param {File[]} files */
async function route(files) {
  let name = files[0]?.name ?? "";
  const run = new Run();
  runs.push(run);
  clearMessages();
  refresh();
  status.say("Reading…");
  const takeOver = () => {
    for (const earlier of runs.splice(0, runs.indexOf(run))) earlier.abandon();
    status.name(name);
  };
  /** @param {Progress} progress */
  const tell = ({ stage, routed, nets }) => {
    takeOver();
    status.say(`${STAGES[stage]}…`);
    status.advance(routed, nets);
  };
  try {
    const asked = { ...(await inputOf(files, shown)), options: options() };
    name = asked.name;
    const routed = await run.route(asked, asked.options, tell);
    takeOver();
    await adopt({ ...asked, routed });
  } catch (error) {
    warn(`${name}: ${/** @type {Error} */ (error).message}`);
  }
  run.abandon();
  runs = runs.filter((other) => other !== run);
  refresh();
}

/** A run that was cut short replaces a routing of the same board only if it makes more connections. @param {Board} next */
async function adopt(next) {
  /** @param {Input} input */
  const bytes = ({ design, project, rules }) => [design, project ?? 0, rules ?? 0];
  const earlier = shown && indexedDB.cmp(bytes(shown), bytes(next)) === 0 ? shown.routed : undefined;
  if (earlier && next.routed.stats.stopped && next.routed.summary.open >= earlier.summary.open) {
    return note(
      "The router was stopped before it did better, so the earlier routing stays, with its own settings.",
    );
  }
  shown = next;
  report.show(next.routed, !earlier);
  await keep(next).catch(() => note("The browser will not keep this board over a reload."));
}

/** A KiCad board keeps its name, by which KiCad finds its rules. */
function save() {
  if (!shown) return;
  const { name, routed } = shown;
  if ("session" in routed) return download(name.replace(/(\.dsn)?$/i, ".ses"), routed.session);
  download(name, routed.board);
  if (routed.needs_refill) note("Press B in KiCad to fill the zones again.");
}

/** @param {string} name */
const sample = async (name) =>
  new File([await (await fetch(new URL(`../../${name}`, import.meta.url))).blob()], name);

onFile((_, all) => route(all));
part("sample").onclick = async () => route(await Promise.all(SAMPLE.map(sample)));
part("save").onclick = save;
part("export").onclick = () =>
  shown && download(shown.name.replace(/(\.dsn|\.kicad_pcb)?$/i, ".svg"), shown.routed.svg);
part("options").onsubmit = (event) => {
  event.preventDefault();
  again();
};

/** @type {Board | undefined} */
const kept = await recall().catch(() => undefined);
if (kept && !shown) {
  shown = kept;
  for (const key of /** @type {const} */ (["effort", ...NUMBERS]))
    part(key).value = String(kept.options[key] ?? "");
  report.show(kept.routed, true);
}
refresh();
