// The example circuit board.

import { execFileSync } from "node:child_process";
import { program, read, root } from "./repository.js";

const FILE = "examples/blinker.dsn";
export const design = read(FILE);
/** What the command line makes of it. */
export const session = (...flags) =>
  execFileSync(program, ["route", FILE, "--quiet", ...flags], { cwd: root, encoding: "utf8" });
