//! Redrawing off the lattice. Its prices are in pitches.

/// Lines and joints are moved in turn this often. Later rounds change next to nothing.
pub(crate) const REDRAW_ROUNDS: usize = 3;
/// For each number of eighths. No saving in length buys an acute angle.
pub(crate) const DRAWN_TURNS: [f64; 5] = [0.0, 0.3, 1.5, 12.0, 24.0];
/// For two lines that leave one point, by the eighths between them. Only an acute angle is dear.
pub(crate) const DRAWN_MEETINGS: [f64; 5] = [DRAWN_TURNS[4], DRAWN_TURNS[3], 0.1, 0.05, 0.0];
/// How many times dearer a narrow track is, so that joints move to shorten it.
pub(crate) const DRAWN_NECK_FACTOR: f64 = 4.0;
/// The same for a track off its class's layers.
pub(crate) const DRAWN_OFF_LAYER_FACTOR: f64 = 8.0;
/// The same for a track that a plane will probably replace.
pub(crate) const DRAWN_IN_PLANE_FACTOR: f64 = 0.3;
/// A track that leaves its pad at a slant. A square entry is worth two bends and a short detour.
pub(crate) const DRAWN_BAD_ENTRY: f64 = 2.5;
/// A [tiny] segment that is not hidden in a pad, on top of its bends.
pub(crate) const DRAWN_TINY: f64 = 0.4;
/// One that only shifts a track aside, which looks like a slip of the hand.
pub(crate) const DRAWN_JOG: f64 = 1.5;
/// A fork that could lie in a pad or via. The track through it takes up to four more bends.
pub(crate) const DRAWN_FORK: f64 = 2.0;
/// The pitches from a pad or via within which a fork is tried there.
pub(crate) const NEEDLESS_ARM: f64 = 6.0;
/// The cosine from which a track counts as square to a pad's side: 10 degrees off.
pub(crate) const SQUARE_ENOUGH: f64 = 0.985;
/// The most segments that a new way out of a pad replaces.
pub(crate) const LEAD_SEGMENTS: usize = 4;
/// How many times more of a line may lie in reserves once it is redrawn, so that one that starts there can bend.
pub(crate) const MORE_TRESPASS: f64 = 1.2;
/// How many times its depth it costs that a via bites into another net's local pour.
pub(crate) const DRAWN_BITE_FACTOR: f64 = 4.0;
/// A via that bites deeper lies amid the pour, and is not moved out.
pub(crate) const DEEPEST_BITE: f64 = 1.5;
/// The side of a bucket of reserves, which are few and far apart.
pub(crate) const RESERVE_BUCKET: f64 = 4.0;
/// The most segments that one dogleg replaces. Longer runs go in several steps.
pub(crate) const DOGLEG_SEGMENTS: usize = 5;
/// The shares of its shorter side by which a corner is cut, the boldest first.
pub(crate) const CORNER_CUTS: [f64; 4] = [1.0, 0.5, 0.25, 0.1];
/// Gains below this many millimetres are rounding.
pub(crate) const LEAST_GAIN: f64 = 1e-4;
/// A neck is widened in bits of this length, too short to see.
pub(crate) const NECK_BIT: f64 = 0.04;
/// A track is cut at the rim of an area to within this.
pub(crate) const AREA_BIT: f64 = 0.02;
/// Bounds the bits of one long neck.
pub(crate) const MOST_NECK_BITS: f64 = 512.0;
/// A widened radius is a multiple of this, so that widths are round figures.
pub(crate) const WIDENING_GRAIN: f64 = 0.005;

/// The length below which a segment is lost in its own width.
pub(crate) fn tiny(radius: f64) -> f64 {
    (1.5 * radius).max(0.15)
}
