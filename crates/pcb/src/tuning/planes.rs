//! Planes, and the vias to them.

// Planes.

/// KiCad's long-standing default, which is more than most designers ask for.
pub(crate) const PLANE_CLEARANCE: f64 = 0.508;
/// The same for the narrowest neck.
pub(crate) const PLANE_NECK: f64 = 0.254;
/// The thermal spokes that KiCad's check wants on a pad.
pub(crate) const PLANE_SPOKES: usize = 2;
/// The nodes of one fill. At 5 bytes each, this bounds its memory.
pub(crate) const MOST_FILL_NODES: usize = 8_000_000;
/// No board maker etches a finer neck, so a finer step would show nothing new.
pub(crate) const FINEST_FILL_STEP: f64 = 0.05;
/// Copper counts as joined to a node within this share of the distance at which they would only just touch.
pub(crate) const SURE_OVERLAP: f64 = 0.8;
/// How much finer the lattice is of a fill that has to settle whether a net is joined.
pub(crate) const FINE_FILL_DIVISOR: f64 = 5.0;
/// The steps by which a fill reaches under a higher one of its net, so that they share nodes.
pub(crate) const SHARED_STRIP: f64 = 2.0;
/// Outlines with more pairs of edges are not searched for a seam.
pub(crate) const MOST_SEAM_PAIRS: usize = 250_000;
/// How far KiCad's spokes pass their gap and half a neck.
pub(crate) const SPOKE_OVERSHOOT: f64 = 0.005;
/// The share of a neck's radius to which room for a spoke is sought.
pub(crate) const SPOKE_GRAIN: f64 = 0.05;
/// The rounds in which pads get such tracks. One net's can cost another a spoke.
pub(crate) const FEEDINGS: u32 = 3;

// Vias to planes.

/// Between the places that are tried for a pad's via.
pub(crate) const DROP_STEP: f64 = 0.1;
/// The steps from the pad. A via further off does little for it.
pub(crate) const DROP_STEPS: i32 = 14;
/// What it is worth that the track leaves squarely.
pub(crate) const DROP_SLANT: f64 = 0.25;
/// A via of the net that is this near to a pad serves it as well as a new one.
pub(crate) const SHARED_DROP: f64 = 0.45;
/// Between the vias in an exposed pad, as chip makers advise.
pub(crate) const THERMAL_VIA_PITCH: f64 = 1.1;
/// More of them in a row would add little.
pub(crate) const MOST_THERMAL_VIAS_IN_ROW: u32 = 4;
/// Between the places that are tried for an island's via.
pub(crate) const STITCH_STEP: f64 = 0.3;
/// An island of fewer square millimetres is not worth a via.
pub(crate) const LEAST_ISLAND: f64 = 3.0;

/// A larger pad or pour carries more current or heat. A pad has four sides.
pub(crate) fn vias_for_area(area: f64) -> usize {
    ((area / 3.0) as usize).clamp(1, 4)
}
