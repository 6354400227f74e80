//! What a designer asks for beyond the board's own rules.

use std::collections::BTreeMap;

use serde::Deserialize;

/// What a designer asks for beyond the board's own rules. Lengths are in millimetres.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Route only these nets and those of `classes`. If both are empty, all nets are routed.
    pub nets: Vec<String>,
    /// Route only the nets of these classes, and `nets`.
    pub classes: Vec<String>,
    /// Leave these nets as they are.
    pub skip_nets: Vec<String>,
    /// Leave the nets of these classes as they are.
    pub skip_classes: Vec<String>,
    /// The layers on which a class may have tracks.
    pub class_layers: BTreeMap<String, Vec<String>>,
    /// The direction that tracks prefer on a layer.
    pub directions: BTreeMap<String, Direction>,
    /// The least width to which a track may narrow: 0.15, or the narrowest class if that is less. A class
    /// that is narrower is raised to it.
    pub min_width: Option<f64>,
    /// The length of track that is worth laying to save a via.
    pub via_price: Option<f64>,
    /// Whether a via may overlap a surface pad of its net.
    pub vias_in_pads: bool,
    /// The least distance from copper to the outline and cut-outs, where it is above a class's own. If
    /// absent, 0.5 is kept wherever there is room.
    pub edge_clearance: Option<f64>,
    /// The least distance from copper to a mounting hole, or to the hole of another net's via. If absent,
    /// 0.25 is kept wherever there is room.
    pub hole_clearance: Option<f64>,
    /// The least distance from a new via's hole to any other hole: if absent, 0.25 where the drill is known.
    pub hole_spacing: Option<f64>,
    /// How far a plane's fill keeps from other nets and from its own pads. If absent, a plane is relied on
    /// only where 0.508 leaves room.
    pub plane_clearance: Option<f64>,
    /// The narrowest neck in a plane's fill. If absent, a plane is relied on only where 0.254 fits.
    pub plane_neck: Option<f64>,
    /// Differential pairs, by the names of their nets, besides those that the board has.
    pub pairs: Vec<[String; 2]>,
    /// Groups of nets whose tracks are to be equally long, to within 0.1.
    pub matched: Vec<Vec<String>>,
    /// Whether unprotected wiring may be ripped up where it is in the way.
    pub reroute: bool,
}

/// The direction that tracks prefer on a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Direction {
    /// Along x.
    Horizontal,
    /// Along y.
    Vertical,
    /// None.
    Any,
}
