//! The lattice, and the ways onto it.

// The lattice.

/// From this many nodes on, a second lattice takes much memory and time.
pub(super) const LARGE_LATTICE: u64 = 2_000_000;
/// From this many changes on, a rule set's maps are worth two threads.
pub(crate) const MANY_CHANGES: usize = 16;
/// Bounds the changes that wait for the maps of a class that is seldom routed.
pub(crate) const MOST_CHANGES: usize = 200_000;
/// A class with less than this part of the commonest one's pads is too rare to make the lattice finer.
pub(crate) const COMMON_CLASS_DIVISOR: usize = 4;
/// A neck whose radius gains less than this is not worth a map of its own.
pub(crate) const LEAST_NARROWING: f64 = 0.005;
/// A gap with more steps than this to spare holds a line of the lattice, and needs no passage.
pub(crate) const TIGHT_GAP: f64 = 1.1;
/// How far a passage may run on from the middle of its gap: past a long pad.
pub(crate) const PASSAGE_RUN: f64 = 3.0;

/// An array with fewer balls that others enclose is left by its rim.
pub(crate) const LEAST_ENCLOSED: usize = 12;
/// A part with fewer pads has room round each, so trouble beside it comes from another.
pub(crate) const LEAST_PINS_TO_FIT: usize = 5;
/// Balls that are further apart have room between them on any lattice.
pub(crate) const ARRAY_PITCH: f64 = 1.3;
/// The share of its step that a lattice may have in order to fit a part.
pub(crate) const FITTED_STEPS: std::ops::Range<f64> = 0.7..1.25;

/// The nodes of a lattice: 16 layers of 280 mm by 280 at a step of 0.1. A search may need a mark of 8 bytes for each.
pub(crate) const MOST_NODES: usize = 128_000_000;
/// A search takes the memory for this many marks at once, which serves every window of most boards.
pub(crate) const RESERVED_MARKS: usize = 4_000_000;

/// The tiles that a try's grids keep from one batch to the next. With fewer, a large board would draw them again and again.
pub(crate) fn most_map_bytes(terminals: usize) -> usize {
    (terminals * 140_000).clamp(450_000_000, 1_000_000_000)
}

/// The steps in a pitch on the first lattice, and the candidates in a race.
pub(crate) fn first_lattice(area: f64, pitch: f64, layers: usize) -> (f64, usize) {
    let nodes = |division: f64| area * (division / pitch) * (division / pitch);
    // Half a pitch lets tracks lie side by side. Very wide ones get shorter steps while the board has few nodes.
    let mut division = 2.0;
    while pitch / division > 0.5 && nodes(division) < 150_000.0 {
        division += 1.0;
    }
    (division, if nodes(division) * layers as f64 > LARGE_LATTICE as f64 { 1 } else { 2 })
}

/// How many steps count as one where so many make a pitch.
pub(crate) fn fineness(division: f64) -> u32 {
    ((division / 2.0 + 0.25) as u32).clamp(1, 4)
}

// Access points.

/// The pitches beyond a pad within which they lie, at the first level and at later ones. Far ones are many,
/// and only a crowded pad needs them.
pub(crate) const ACCESS_PITCHES: [f64; 2] = [2.0, 4.0];
/// Bounds a ray where the pitch is many steps.
pub(crate) const MOST_RAY_STEPS: f64 = 64.0;
/// The nodes beside a ray that are all taken. Further ones differ little.
pub(crate) const NEAR_LANDINGS: usize = 6;
/// Of the further ones, one in this many is taken.
pub(crate) const FAR_LANDING_EVERY: usize = 3;
/// A pad this many times as long as wide is best left by its ends.
pub(crate) const LONG_PAD: f64 = 1.3;
/// How far a track reaches into a pad at least, so that the joint survives rounding and etching.
pub(crate) const INTO_PAD: f64 = 0.1;
/// The steps between the places at which a track may start on existing wiring. The finish evens out the rest.
pub(crate) const STEPS_ALONG_WIRING: f64 = 3.0;
/// Bounds those places on one very long segment.
pub(crate) const MOST_ALONG_WIRING: f64 = 4096.0;
/// A neck's radius is a multiple of this, so that widths are round figures.
pub(crate) const NECK_GRAIN: f64 = 0.0025;
