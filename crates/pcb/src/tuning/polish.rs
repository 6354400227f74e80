//! The stages that improve a legal result on the lattice.

use super::schedule::Budget;

// Margins.

/// The price of a step in a margin: a few of them are worth a pair of vias.
pub(crate) const MARGIN_STEP: u32 = 300;
/// The same for copper that has stayed there at that price: dearer than any detour or conflict nearby.
pub(crate) const FIRM_MARGIN_STEP: u32 = 4000;
/// The tries at that price. Each rips up twice as far as the one before.
pub(crate) const FIRM_MARGIN_TRIES: u32 = 3;
/// A board with more open connections than this has no room for those tries to find.
pub(crate) const MOST_OPEN_FOR_FIRM_MARGINS: usize = 10;
/// A via in a margin pays as much as the steps across it.
pub(crate) const VIA_MARGIN_STEPS: u32 = 4;
/// From this many rip-ups on, a net is let off [`MARGIN_STEP`], so that the first try settles soon.
pub(crate) const RIP_UPS_FOR_MARGINS: u32 = 8;
/// The pitches that are ripped up round copper in a margin, so that the new way can swing out early.
pub(crate) const MARGIN_RIP: f64 = 6.0;
/// A track's length in margins is measured in bits well below their width.
pub(crate) const MARGIN_BIT: f64 = 0.1;
/// Bounds the bits of one long segment.
pub(crate) const MOST_MARGIN_BITS: f64 = 64.0;
/// How much more a bit counts at the far side of a margin, so that redrawing never goes deeper.
pub(crate) const MARGIN_DEPTH_WEIGHT: f64 = 0.25;
/// The rounds for a board with a margin round the holes of vias. One that needs more has no room for it.
pub(crate) const ROOMY_ROUNDS: u32 = 30;
/// With more nets than this in conflict after them, making the result legal would not finish it.
pub(crate) const ROOMY_CONFLICTS: usize = 12;

/// A board that has taken more work than this has little room, and margins get no more for that.
const MOST_WORK_AS_MEASURE: u64 = 40_000_000;

/// Margins are worth a few rounds, and a small share of the work so far.
pub(crate) fn margin_budget(work: u64) -> Budget {
    Budget::brief(14, 8, 20_000 + work.min(MOST_WORK_AS_MEASURE) / 20)
}

/// The few nets that are left get more rounds.
pub(crate) fn firm_margin_budget(work: u64) -> Budget {
    Budget::brief(30, 15, 100_000 + work.min(MOST_WORK_AS_MEASURE) / 50)
}

// Shortening.

/// A net's branches are tried in at most this many groups, since each try costs time in the net's size.
pub(crate) const BRANCH_GROUPS: usize = 12;
/// Added to a search's budget for each connection, for the bends at its ends that the estimate misses.
pub(crate) const BUDGET_PER_CONNECTION: u64 = 40;

/// Whether a branch is so much longer than the straight way that a search may gain more than redrawing will.
pub(crate) fn is_detour(length: u32, straight: u32) -> bool {
    length > straight * 110 / 100 + 30
}

// Trading vias. Prices are in hundredths of a via's.

/// What a deal may lose. One that only moves a via to another net often lets a later one remove it.
pub(crate) const TRADE_CREDIT: u32 = 80;
/// The present cost at which a net bids. Crossing a track takes about four steps, so a pair of vias buys a few.
pub(crate) const TRADE_PRESENT_COST: u32 = 7;
/// More nets than this seldom all find another way.
pub(crate) const MOST_TRADE_RIVALS: usize = 5;

/// Whether a branch is so much longer than the straight way that other nets should make room for it.
pub(crate) fn is_long_detour(length: u32, straight: u32) -> bool {
    length > straight * 115 / 100 + 120
}
