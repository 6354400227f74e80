//! What a design leaves out, its indexes and its shelters.

// Rules that a design leaves out.

/// KiCad's default between holes.
pub(crate) const HOLE_SPACING: f64 = 0.25;
/// KiCad's default from the board's edge, kept wherever there is room.
pub(crate) const EDGE_MARGIN: f64 = 0.5;
/// KiCad's default from holes, kept wherever there is room.
pub(crate) const HOLE_MARGIN: f64 = 0.25;
/// Between a via and a pad of its own net, so that solder does not run down the hole.
pub(crate) const SOLDER_DAM: f64 = 0.1;
/// The pitches from its pad within which a track may lie off its class's layers: enough to reach a via.
pub(crate) const EXIT_PITCHES: f64 = 5.0;
/// Round the pads of a board that has no outline, so that tracks can pass outside them.
pub(crate) const ROOM_WITHOUT_OUTLINE: f64 = 5.0;
/// The sizes of via that a net may have: its class's, a preset and the least.
pub(crate) const MOST_VIA_SIZES: usize = 3;
/// A stub's width takes a rule set, and each of those a map, so only so many get one.
pub(crate) const MOST_SETS_FOR_STUBS: usize = 12;
/// Wiring that joins more pads than this is no stub, and is left wherever that is best.
pub(crate) const MOST_PADS_OF_STUB: usize = 2;
/// Added to a clearance wherever there is a choice, since CAD tools round what they export.
pub(crate) const ROUNDING: f64 = 0.001;
/// Taken off a clearance, so that a track passes a gap that was drawn to fit it exactly.
pub(crate) const SLACK: f64 = 0.0004;

// Indexes.

/// The side of a bucket in pitches, at which a look-up meets few buckets and each holds few items.
pub(crate) const BUCKET_PITCHES: f64 = 4.0;
/// More buckets would cost more to set up than they save.
pub(crate) const MOST_BUCKETS: f64 = 65_536.0;
/// A polygon of up to this many corners is quicker to ask than an index.
pub(crate) const FEW_CORNERS: usize = 64;
/// A halo looks at every corner for each row, so a shape with more than this is taken edge by edge.
pub(crate) const MOST_HALO_CORNERS: usize = 256;

// Shelters.

/// No track passes a narrower gap between pads. A wider one, as in a 1206 part, is meant for tracks.
pub(crate) const SHELTERED_GAPS: std::ops::Range<f64> = 0.25..1.3;
/// A connector's finger is at least this many times as long as wide.
pub(crate) const FINGER_ASPECT: f64 = 2.4;
/// A part with more pads is a module, whatever it is called.
pub(crate) const MOST_CRYSTAL_PADS: usize = 6;
