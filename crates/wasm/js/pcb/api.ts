// The calls for circuit boards. Each is synchronous, and throws a BlockrouteError on invalid input.

import { BlockrouteError } from "../common/error.js";
import { encode } from "../common/json.js";
import { split, watching } from "../common/progress.js";
import type { Given, Options } from "../common/types.js";
import { native } from "./module.js";
import type {
  DsnOptions,
  DsnReport,
  DsnSettings,
  FileContent,
  KicadFiles,
  RoutedBoard,
  RoutedProject,
} from "./types.js";

export type * from "../common/types.js";
export type * from "./types.js";
export { BlockrouteError };

/** The options that every router takes. The rest are the board's settings. */
const GENERAL: Record<keyof Options, null> = {
  effort: null,
  seed: null,
  threads: null,
  time_limit: null,
  order: null,
  rip_up: null,
  candidates: null,
  polish: null,
  progress: null,
  cancel: null,
};

/** Makes a call that takes the settings and the general options, each as JSON. */
function route<Result>(
  options: Given<DsnOptions>,
  call: (settings: string, general: string) => string,
): Result {
  const only = (isGeneral: boolean) =>
    Object.fromEntries(Object.entries(options).filter(([key]) => Object.hasOwn(GENERAL, key) === isGeneral));
  const [watch, general] = split(only(true));
  return JSON.parse(watching(watch, () => call(encode("options", only(false)), general)));
}

/** Routes a KiCad board under the rules of its project. */
export function routeKicad(project: KicadFiles, options: Given<DsnOptions> = {}): RoutedProject {
  const given = kicadFiles(project);
  return route(options, (settings, general) => native.calls.route_kicad(...given, settings, general));
}

/** Checks all the wiring of a KiCad board against the rules of its project, and `settings`. */
export function verifyKicad(project: KicadFiles, settings: Given<DsnSettings> = {}): DsnReport {
  return JSON.parse(native.calls.verify_kicad(...kicadFiles(project), encode("options", settings)));
}

/** A picture of a KiCad board, as SVG text. */
export function drawKicad(project: KicadFiles): string {
  return native.calls.draw_kicad(...kicadFiles(project));
}

/** Routes a Specctra design, given as the text or the bytes of a `.dsn` file. */
export function routeDsn(design: FileContent, options: Given<DsnOptions> = {}): RoutedBoard {
  const bytes = bytesOf("design", design);
  return route(options, (settings, general) => native.calls.route_dsn(bytes, settings, general));
}

/** Checks any session against the design's rules and `settings`. Without one it checks the design's own wiring. */
export function verifyDsn(
  design: FileContent,
  session?: FileContent,
  settings: Given<DsnSettings> = {},
): DsnReport {
  return JSON.parse(native.calls.verify_dsn(...files(design, session), encode("options", settings)));
}

/** A picture of a design with a session's wiring, or its own, as SVG text. */
export function drawDsn(design: FileContent, session?: FileContent): string {
  return native.calls.draw_dsn(...files(design, session));
}

const files = (design: FileContent, session: FileContent | undefined) =>
  [bytesOf("design", design), optional("session", session)] as const;

function kicadFiles(given: KicadFiles) {
  const { board, project, rules, skip_rules, ...others } = given?.board ? given : ({} as KicadFiles);
  const bytes = bytesOf("board", board);
  const [unknown] = Object.keys(others);
  if (unknown)
    throw new BlockrouteError(`${unknown}: unknown key; expected board, project, rules or skip_rules`);
  return [
    bytes,
    optional("project", project),
    optional("rules", rules),
    encode("skip_rules", skip_rules ?? []),
  ] as const;
}

const optional = (name: string, file: FileContent | undefined) =>
  file == null ? undefined : bytesOf(name, file);

function bytesOf(name: string, file: FileContent): Uint8Array {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (file?.byteLength === undefined)
    throw new BlockrouteError(`${name}: expected the text or the bytes of the file`);
  return new Uint8Array(file);
}
