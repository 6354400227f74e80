// What goes in and comes out for a circuit board. Lengths are in millimetres, and y runs as in the file: downward
// in KiCad, and upward in Specctra.

import type { Options } from "../common/types.js";

/** The text or the bytes of a file. */
export type FileContent = string | Uint8Array | ArrayBuffer;

/** The files of a KiCad project. */
export interface KicadFiles {
  /** The `.kicad_pcb`. */
  board: FileContent;
  /** The `.kicad_pro`. Without it KiCad's defaults hold, and a warning says so. */
  project?: FileContent | undefined;
  /** The `.kicad_dru`. */
  rules?: FileContent | undefined;
  /** The names of rules in that which are to be left out. */
  skip_rules?: string[] | undefined;
}

/** How to route, and the settings. */
export interface DsnOptions extends Options, DsnSettings {}

/** What a designer asks for beyond the board's own rules. */
export interface DsnSettings {
  /** Route only these nets and those of `classes`. */
  nets?: string[];
  classes?: string[];
  /** Leave these as they are. */
  skip_nets?: string[];
  skip_classes?: string[];
  /** The layers on which a class may have tracks. */
  class_layers?: Record<string, string[]>;
  /** The direction that tracks prefer on a layer. */
  directions?: Record<string, "horizontal" | "vertical" | "any">;
  /** The least width to which a track may narrow. */
  min_width?: number;
  /** The length of track that is worth laying to save a via. */
  via_price?: number;
  vias_in_pads?: boolean;
  edge_clearance?: number;
  hole_clearance?: number;
  /** The least distance between two holes. */
  hole_spacing?: number;
  /** How the CAD tool fills a plane: its distance from other nets, and its narrowest neck. */
  plane_clearance?: number;
  plane_neck?: number;
  /** Differential pairs, by the names of their nets. */
  pairs?: [string, string][];
  /** Groups of nets that are to be equally long. */
  matched?: string[][];
  /** Whether unprotected wiring may be ripped up. */
  reroute?: boolean;
}

export interface Place {
  x: number;
  y: number;
}

/** Why a connection is open. `fits` is the widest track that would pass, and `takes_via` says that a via in the pad would. */
export type Cause =
  | { kind: "no_exit"; width: number; fits: number | null; takes_via: boolean; items: string[] }
  | { kind: "walled_in"; fits: number | null; takes_via: boolean; items: string[] }
  | { kind: "contested"; nets: string[]; at: Place; layer: string }
  | { kind: "off_board" | "unplaced" | "stopped" | "missing" };

/** A connection that is not made. */
export interface Open {
  net: string;
  /** The pad that is cut off, and its centre. */
  part: string;
  pin: string;
  at: Place;
  /** The nearest pad that it should be joined to, and its centre. */
  to_pad: string;
  to: Place;
  cause: Cause;
  /** All of this in words, with what would help. */
  message: string;
}

/** What is measured of whole nets. */
export interface NetFigures {
  /** The differential pairs: the length of each net, and that for which they run side by side. */
  pairs: { nets: [string, string]; lengths: [number, number]; coupled: number }[];
  /** What rules and settings ask of whole nets, and what was reached. */
  targets: {
    measure: "length" | "skew" | "uncoupled" | "vias";
    nets: string[];
    least: number | null;
    most: number | null;
    reached: number;
    is_met: boolean;
  }[];
  /** The narrowest place in each poured net, with the number of `pads` beyond it. The narrowest is first. */
  necks: { net: string; width: number; layer: string; at: Place; pads: number }[];
}

/** A routed board. It is always legal, even where connections are open. */
export interface RoutedBoard extends NetFigures {
  /** The text of the Specctra session, to save as `.ses`. */
  session: string;
  /** A picture, in which each copper layer is a group with its name in `data-layer`. */
  svg: string;
  /** The copper layers, from the front. */
  layers: string[];
  open: Open[];
  /** What in the design was passed over or mended. */
  warnings: string[];
  summary: DsnSummary;
  stats: { expansions: number; rip_ups: number; stopped: boolean; elapsed: number };
}

/** A routed KiCad board. */
export interface RoutedProject extends Omit<RoutedBoard, "session"> {
  /** The text of the `.kicad_pcb`. */
  board: string;
  /** Whether a zone's stored fill was left out, which KiCad fills again. */
  needs_refill: boolean;
}

/** What a board's wiring adds up to. */
export interface DsnSummary {
  connections: number;
  open: number;
  length: number;
  narrow_length: number;
  vias: number;
}

/** A broken rule or a flaw, with the distance or width that was `found` and the one `required`. */
export interface DsnViolation {
  rule: string;
  nets: string[];
  layer: string;
  at: Place;
  found: number;
  required: number;
  message: string;
}

/** The verdict on a board's wiring. A legal one may leave connections open; a clean one has no open one and no flaw. */
export interface DsnReport extends NetFigures {
  is_legal: boolean;
  is_clean: boolean;
  summary: DsnSummary;
  violations: DsnViolation[];
  flaws: DsnViolation[];
  open: Open[];
}
