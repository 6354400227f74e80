// The example circuit board, as a Specctra design and as a KiCad project.

import { execFileSync } from "node:child_process";
import { program, read, root } from "./repository.js";

const route = (file, flags) =>
  execFileSync(program, ["route", file, "--quiet", ...flags], { cwd: root, encoding: "utf8" });

export const design = read("examples/blinker.dsn");
/** What the command line makes of it. */
export const session = (...flags) => route("examples/blinker.dsn", flags);

export const files = {
  board: read("examples/blinker.kicad_pcb"),
  project: read("examples/blinker.kicad_pro"),
};
export const routedBoard = () => route("examples/blinker.kicad_pcb", []);
