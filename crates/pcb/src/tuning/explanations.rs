//! Finding out why a connection is open.

use super::lattice::ACCESS_PITCHES;

/// The things or nets that a sentence can name and still be read.
pub(crate) const MOST_NAMED: usize = 6;
/// The pitches of straight track that count as leaving a pad.
pub(crate) const PITCHES_TO_LEAVE: f64 = 1.0;
/// Those that count as getting away from it: as far as access points lie.
pub(crate) const PITCHES_TO_GET_AWAY: f64 = ACCESS_PITCHES[1];
/// The pitches round a contested place within which rivals want the same gap.
pub(crate) const RIVAL_PITCHES: f64 = 10.0;
/// Those within which earlier wiring narrows that gap.
pub(crate) const BYSTANDER_PITCHES: f64 = 4.0;
/// The sizes of pocket that are sought in turn from both ends, so that a small one never costs a large flood.
pub(crate) const POCKET_NODES: [u64; 3] = [4_000, 40_000, 400_000];
/// How often in a run a flood may go beyond those. Each may visit the whole board.
pub(crate) const WHOLE_FLOODS: u32 = 4;
/// What stops a diagonal step lies within this many steps.
pub(crate) const WALL_STEPS: f64 = 1.5;
/// Gaps are sought between this many of the nearest walls, each with each.
pub(crate) const MOST_WALLS: usize = 64;
/// Widths that board makers offer below the usual one. None narrower is advised.
pub(crate) const FINE_WIDTHS: [f64; 2] = [0.1, 0.075];
/// The widths of gaps that are tried as well. Each needs a grid of its own.
pub(crate) const MOST_GAPS_TRIED: usize = 2;
