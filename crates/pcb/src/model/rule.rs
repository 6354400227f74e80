//! The kinds of fault.

use serde::Serialize;

/// A rule that wiring can break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rule {
    /// Copper of two nets touches.
    Short,
    /// Copper of two nets is too near.
    Clearance,
    /// Copper enters a keepout.
    Keepout,
    /// Copper is off the board, or too near its edge.
    Outline,
    /// Copper is too near to a mounting hole, or to the hole of another net's via.
    HoleClearance,
    /// A via's hole is too near to another hole. It is a flaw unless a setting gives the spacing.
    HoleSpacing,
    /// A track is on a layer that is not its class's, and is no pad's way out.
    Layer,
    /// A flaw: a via overlaps a surface pad, or an opening in the mask or paste.
    ViaInPad,
    /// A flaw: a via is not one that its class offers.
    UnlistedVia,
    /// A track is below the least width. It is a flaw unless a setting gives that width.
    TooThin,
    /// A flaw: a track ends in nothing, or a via is used on one layer only.
    LooseEnd,
    /// A flaw: a track or via that the board had is gone.
    Lost,
    /// An opening in the solder mask bares another net, or comes too near to its opening.
    Mask,
    /// A rule allows no track or via here.
    Disallowed,
    /// A track is wider than a rule allows, or a via's diameter, hole or ring is out of its range.
    Size,
    /// A flaw: a pad has fewer thermal spokes than a rule asks for.
    Spokes,
}
