//! What a check finds.

use std::fmt;

use serde::Serialize;

use crate::geometry::Point;
use crate::items::{Item, Source};
use crate::model::{Board, Neck, Open, PairFigures, Rule, Summary, Target};

/// What [`verify`](crate::verify()) finds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The figures.
    pub summary: Summary,
    /// What breaks a rule of the board or of the settings.
    pub violations: Vec<Violation>,
    /// What is legal but not clean, such as a loose end.
    pub flaws: Vec<Violation>,
    /// The connections that are not made.
    pub open: Vec<Open>,
    /// The differential pairs that have tracks.
    pub pairs: Vec<PairFigures>,
    /// What rules and settings ask of whole nets. One that is missed is neither a violation nor a flaw.
    pub targets: Vec<Target>,
    /// The narrowest neck of each poured net, the narrowest first.
    pub necks: Vec<Neck>,
}

impl Report {
    /// Whether there is no violation. An unfinished board may be legal.
    pub fn is_legal(&self) -> bool {
        self.violations.is_empty()
    }

    /// Whether the board is legal and finished, and has no flaw.
    pub fn is_clean(&self) -> bool {
        self.is_legal() && self.flaws.is_empty() && self.open.is_empty()
    }
}

/// A broken rule and its place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The rule.
    pub rule: Rule,
    /// The nets at fault.
    pub nets: Vec<String>,
    /// The layer.
    pub layer: String,
    /// The place.
    pub at: Point,
    /// The distance or width found, where the rule is about one.
    pub found: f64,
    /// The least that is allowed.
    pub required: f64,
}

impl Violation {
    pub(super) fn new(rule: Rule, board: &Board, items: &[&Item], at: Point) -> Self {
        let layer = items.iter().fold(u32::MAX, |shared, item| shared & item.layers).trailing_zeros();
        let nets = items.iter().filter_map(|item| board.nets.get(item.net as usize));
        let nets = nets.map(|net| net.name.clone()).collect();
        Self { rule, nets, layer: board.layers[layer as usize].name.clone(), at, found: 0.0, required: 0.0 }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, nets, layer, at, found, required } = self;
        let nets: Vec<String> = nets.iter().map(|net| format!("{net:?}")).collect();
        let nets = if nets.is_empty() { "no net".into() } else { nets.join(" and ") };
        write!(f, "{nets} on {layer:?} at ({:.3}, {:.3}): ", at.x, at.y)?;
        match rule {
            Rule::Short => write!(f, "a short circuit"),
            Rule::Clearance => write!(f, "a gap of {found:.3} mm, where {required:.3} is required"),
            Rule::Keepout => write!(f, "copper in a keepout"),
            Rule::Outline => {
                write!(f, "{found:.3} mm inside the board's edge, where {required:.3} is required")
            }
            Rule::HoleClearance => {
                write!(f, "{found:.3} mm from a hole to copper, where {required:.3} is required")
            }
            Rule::HoleSpacing => write!(f, "{found:.3} mm between holes, where {required:.3} is the least"),
            Rule::Layer => write!(f, "a track on a layer that its class may not use"),
            Rule::ViaInPad => write!(f, "a via in a surface pad, or where the mask or paste is open"),
            Rule::UnlistedVia => write!(f, "a via that the class does not offer"),
            Rule::TooThin => write!(f, "a track of {found:.3} mm, where {required:.3} is the least"),
            Rule::LooseEnd => write!(f, "a loose end"),
            Rule::Mask => {
                write!(f, "{found:.3} mm between copper, where the solder mask needs {required:.3}")
            }
            Rule::Disallowed => write!(f, "a track or via that a rule does not allow"),
            Rule::Size => write!(f, "a size of {found:.3} mm, where {required:.3} is the limit"),
            Rule::Spokes => write!(f, "a pad with {found} of the {required} thermal spokes that it needs"),
            Rule::Lost => write!(f, "the design's own wiring is gone"),
        }
    }
}

/// A broken rule, with the wiring that is at fault.
pub(super) struct Finding {
    pub violation: Violation,
    pub culprit: Source,
    /// What the culprit is too near to, if that is copper.
    pub other: Option<Source>,
    /// Otherwise it is a flaw.
    pub is_illegal: bool,
    /// Otherwise the copper that it is too near to may not be there.
    pub is_sure: bool,
}

impl Finding {
    pub fn new(violation: Violation, culprit: &Item, is_illegal: bool) -> Self {
        Self { violation, culprit: culprit.source, other: None, is_illegal, is_sure: true }
    }

    pub fn against(self, other: &Item) -> Self {
        Self { other: (other.is_wiring() || other.is_pad()).then_some(other.source), ..self }
    }
}
