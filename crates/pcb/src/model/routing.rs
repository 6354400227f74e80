//! The result of routing a board.

use std::fmt;

use blockroute_core::Stats;
use serde::Serialize;

use super::board::pin_name;
use super::pour::Neck;
use super::signals::{PairFigures, Target};
use super::wiring::Wiring;
use crate::geometry::Point;

/// What a cause calls the outline and cut-outs.
pub(crate) const EDGE: &str = "the board's edge";

/// A routed board. It is always legal, even where connections are open.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Routing {
    /// All tracks and vias: those that the board had, then the new ones.
    pub wiring: Wiring,
    /// The connections that could not be made.
    pub open: Vec<Open>,
    /// The figures.
    pub summary: Summary,
    /// The differential pairs that have tracks.
    pub pairs: Vec<PairFigures>,
    /// What rules and settings ask of whole nets, met or not.
    pub targets: Vec<Target>,
    /// The narrowest neck of each poured net, the narrowest first.
    pub necks: Vec<Neck>,
    /// The work that it took.
    pub stats: Stats,
}

impl Routing {
    /// Whether every net that was asked for is joined.
    pub fn is_complete(&self) -> bool {
        self.open.is_empty()
    }
}

/// The figures of a board's whole wiring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The connections asked for: for each net, one less than its pads, placed or not.
    pub connections: u64,
    /// Those that are not made.
    pub open: u64,
    /// The length of all tracks, in millimetres.
    pub length: f64,
    /// The part of it that is narrower than its class.
    pub narrow_length: f64,
    /// The vias.
    pub vias: u64,
}

/// A connection that is not made. Its text says why, and what would help.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Open {
    /// The net.
    pub net: String,
    /// The part whose pad is cut off.
    pub part: String,
    /// That pad's pin.
    pub pin: String,
    /// That pad's centre.
    pub at: Point,
    /// The nearest pad that it should be joined to, as in `U1-3`.
    pub to_pad: String,
    /// That pad's centre.
    pub to: Point,
    /// Why.
    pub cause: Cause,
}

/// Why a connection is open.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The pad is off the board.
    OffBoard,
    /// The net names the pin, and no placed part has it. Both points are those of the pad to be reached.
    Unplaced,
    /// No track of the least width allowed can leave the pad.
    #[non_exhaustive]
    NoExit {
        /// The least width allowed.
        width: f64,
        /// A least width at which the pad can be reached, if one has been found.
        fits: Option<f64>,
        /// Whether the pad can be reached where vias may lie in pads.
        takes_via: bool,
        /// What is too near.
        items: Vec<String>,
    },
    /// Things that the router may not move surround the pad.
    #[non_exhaustive]
    WalledIn {
        /// Those things, nearest first.
        items: Vec<String>,
        /// A least width at which the pad can be reached, if one has been found.
        fits: Option<f64>,
        /// Whether the pad can be reached where vias may lie in pads.
        takes_via: bool,
    },
    /// There is a way, but other nets need it too.
    #[non_exhaustive]
    Contested {
        /// Those nets.
        nets: Vec<String>,
        /// The gap that they compete for.
        at: Point,
        /// Its layer.
        layer: String,
    },
    /// The run was stopped first.
    Stopped,
    /// The connection was only found missing by a check.
    Missing,
}

impl fmt::Display for Open {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { net, part, pin, at, to_pad, cause, .. } = self;
        let pad = pin_name(part, pin);
        if *cause == Cause::Unplaced {
            return write!(f, "net {net:?}, pin {pad:?}: {cause}");
        }
        write!(f, "net {net:?}, pad {pad:?} at ({:.3}, {:.3}) to {to_pad:?}: {cause}", at.x, at.y)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let help = |items: &[String], fits: &Option<f64>, takes_via: bool| match (fits, items) {
            (None, _) if takes_via => "a via in the pad would do, which --vias-in-pads allows".into(),
            (Some(width), _) => format!("a least width of {width:.3} mm would fit"),
            (None, [only]) if only == EDGE => "move the part, or lower the edge clearance".into(),
            (None, [_]) => "move that or the part, or lower the clearance".into(),
            (None, _) => "move one of them, or lower the clearance".into(),
        };
        match self {
            Self::OffBoard => write!(f, "the pad is off the board; move its part"),
            Self::Unplaced => {
                write!(f, "no placed part has this pin; place its part, or take it out of the net")
            }
            Self::NoExit { width, fits, takes_via, items } => {
                let (help, items) = (help(items, fits, *takes_via), items.join(", "));
                write!(f, "no track of {width:.3} mm can leave the pad past {items}; {help}")
            }
            Self::WalledIn { items, .. } if items.is_empty() => {
                write!(f, "no way leads there; allow the class a via or another layer")
            }
            Self::WalledIn { items, fits: None, takes_via: false } if *items == [EDGE] => {
                write!(
                    f,
                    "walled in by {EDGE} or a cut-out; move the part, or widen the board between the pads"
                )
            }
            Self::WalledIn { items, fits, takes_via } => {
                write!(f, "walled in by {}; {}", items.join(", "), help(items, fits, *takes_via))
            }
            Self::Contested { nets, at, layer } => {
                let nets: Vec<String> = nets.iter().map(|net| format!("{net:?}")).collect();
                write!(
                    f,
                    "it competes with {} for the gap at ({:.3}, {:.3}) on {layer:?}; make room there, or try more effort",
                    nets.join(", "),
                    at.x,
                    at.y
                )
            }
            Self::Stopped => write!(f, "the run was stopped first; allow more time"),
            Self::Missing => write!(f, "not joined"),
        }
    }
}
