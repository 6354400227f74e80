//! Rules that hold under a condition, beyond those of the classes.

use super::pour::Joint;
use crate::geometry::Shape;

/// Something that a rule can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Thing {
    /// Any track of a net, or of none.
    Track(Option<usize>),
    /// Any via of a net, or of none.
    Via(Option<usize>),
    /// A pad.
    Pad(usize),
    /// A keepout.
    Keepout(usize),
    /// A plane.
    Plane(usize),
    /// The outline and the cut-outs.
    Edge,
}

/// A number for each thing on a board, by which a condition tells them apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels([Vec<u32>; 6]);

impl Labels {
    /// Labels the things of a board that has so many nets, pads, keepouts and planes. Any other gets 0.
    pub(super) fn new(
        [nets, pads, keepouts, planes]: [usize; 4],
        mut label: impl FnMut(Thing) -> u32,
    ) -> Self {
        let mut list = |count: usize, thing: fn(usize) -> Thing| {
            let mut labels: Vec<u32> = (0..count).map(|index| label(thing(index))).collect();
            while labels.pop_if(|label| *label == 0).is_some() {}
            labels.shrink_to_fit();
            labels
        };
        Self([
            list(nets + 1, |index| Thing::Track(index.checked_sub(1))),
            list(nets + 1, |index| Thing::Via(index.checked_sub(1))),
            list(pads, Thing::Pad),
            list(keepouts, Thing::Keepout),
            list(planes, Thing::Plane),
            list(1, |_| Thing::Edge),
        ])
    }

    /// A thing's label.
    pub fn of(&self, thing: Thing) -> u32 {
        let place = |net: Option<usize>| net.map_or(0, |net| net + 1);
        let (list, index) = match thing {
            Thing::Track(net) => (0, place(net)),
            Thing::Via(net) => (1, place(net)),
            Thing::Pad(pad) => (2, pad),
            Thing::Keepout(keepout) => (3, keepout),
            Thing::Plane(plane) => (4, plane),
            Thing::Edge => (5, 0),
        };
        self.0[list].get(index).copied().unwrap_or(0)
    }
}

/// One of the two things that a condition is asked about. They are tried in both orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first.
    A,
    /// The second. A rule about one thing has none, and no test of it holds.
    B,
}

/// A size of a track or via.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// A track's width, or a via's diameter.
    Width,
    /// A via's hole.
    Drill,
}

/// When a rule holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// All of these hold. With none, it always does.
    All(Vec<Condition>),
    /// One of these holds.
    Any(Vec<Condition>),
    /// This does not hold.
    Not(Box<Condition>),
    /// The thing's label is not 0.
    Is(Side, Labels),
    /// A's label in the first is B's in the second, and is not 0.
    Alike(Box<[Labels; 2]>),
    /// Both are of one net.
    SameNet,
    /// They are of the two nets of a differential pair.
    Partners,
    /// The thing lies on one of these layers, one bit each.
    On(Side, u32),
    /// Part of the thing lies in one of these [areas](crate::Board::areas).
    Touches(Side, Vec<usize>),
    /// All of it does.
    Inside(Side, Vec<usize>),
    /// The thing is a track or via with a size from the first figure to the second.
    Sized(Side, Size, f64, f64),
}

impl Condition {
    /// The condition that always holds.
    pub const ALWAYS: Self = Self::All(Vec::new());

    /// Visits it and all that it is made of.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.visit(visit)),
            Self::Not(part) => part.visit(visit),
            _ => {}
        }
    }
}

/// A place that conditions ask about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// Its outline.
    pub shape: Shape,
    /// Its layers, one bit each.
    pub layers: u32,
}

impl Area {
    /// An area on some layers.
    pub fn new(shape: Shape, layers: u32) -> Self {
        Self { shape, layers }
    }
}

/// What a rule limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constraint {
    /// From copper to another net's, in place of what classes and planes ask.
    Clearance,
    /// The same along the board's surface. It is kept as a straight distance, which is never longer.
    Creepage,
    /// From copper to the outline and cut-outs, in place of what classes ask.
    EdgeClearance,
    /// From a hole to another net's copper.
    HoleClearance,
    /// From hole to hole.
    HoleSpacing,
    /// From copper to anything, whatever its net.
    PhysicalClearance,
    /// From a hole to anything, whatever its net.
    PhysicalHoleClearance,
    /// A track's width.
    Width,
    /// A via's diameter.
    ViaDiameter,
    /// A via's hole.
    Drill,
    /// The copper round a via's hole.
    Ring,
    /// No track may be where the condition holds, unless the rule's most is above 0.
    Tracks,
    /// The same for vias.
    Vias,
    /// How a plane joins a pad: the rule's [`joint`](CustomRule::joint).
    Joint,
    /// The gap of a thermal relief.
    ReliefGap,
    /// The width of its spokes.
    SpokeWidth,
    /// The spokes that a pad needs, if it has any.
    Spokes,
    /// The length of a net's tracks. This and the next five are [targets](crate::Target), which a legal result may miss.
    Length,
    /// The difference in length between the nets that the rule holds for.
    Skew,
    /// The same within each differential pair.
    PairSkew,
    /// The gap between a pair's tracks.
    PairGap,
    /// The length for which a pair runs apart.
    Uncoupled,
    /// The vias of a net.
    ViaCount,
}

impl Constraint {
    pub(crate) const COUNT: usize = Self::ViaCount as usize + 1;
}

/// The figures of a rule, any of which may be absent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range {
    /// The least that is allowed.
    pub least: Option<f64>,
    /// What is preferred.
    pub best: Option<f64>,
    /// The most that is allowed.
    pub most: Option<f64>,
}

impl Range {
    /// At least so much.
    pub fn at_least(least: f64) -> Self {
        Self { least: Some(least), ..Self::default() }
    }
}

/// A rule that holds under a condition. For each figure of a constraint, the last rule that gives it wins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CustomRule {
    /// Its name.
    pub name: String,
    /// What it limits.
    pub constraint: Constraint,
    /// To what.
    pub range: Range,
    /// What a rule on [`Constraint::Joint`] asks for.
    pub joint: Option<Joint>,
    /// When it holds.
    pub condition: Condition,
    /// Where it holds, one bit a layer.
    pub layers: u32,
}

impl CustomRule {
    /// A rule on all layers.
    pub fn new(name: impl Into<String>, constraint: Constraint, range: Range, condition: Condition) -> Self {
        Self { name: name.into(), constraint, range, joint: None, condition, layers: u32::MAX }
    }
}
