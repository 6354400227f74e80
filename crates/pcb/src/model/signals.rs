//! How the pairs and lengths of a routed board came out.

use std::fmt;

use serde::Serialize;

/// A differential pair. Lengths are in millimetres, along the tracks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PairFigures {
    /// Its nets.
    pub nets: [String; 2],
    /// The length of each.
    pub lengths: [f64; 2],
    /// The length for which they run side by side at their gap.
    pub coupled: f64,
}

impl PairFigures {
    /// The length for which the longer net runs alone.
    pub fn uncoupled(&self) -> f64 {
        (self.lengths[0].max(self.lengths[1]) - self.coupled).max(0.0)
    }
}

impl fmt::Display for PairFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { nets: [a, b], lengths: [first, second], coupled } = self;
        write!(f, "{a:?} and {b:?}: {first:.2} and {second:.2} mm long, coupled for {coupled:.2} mm")
    }
}

/// What a [`Target`] limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// The length of a net's tracks.
    Length,
    /// How much longer the longest of some nets is than the shortest.
    Skew,
    /// The length for which a pair runs apart.
    Uncoupled,
    /// The number of a net's vias.
    Vias,
}

/// What a rule or setting asks of whole nets, and what was reached.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Target {
    /// What is limited.
    pub measure: Measure,
    /// The nets.
    pub nets: Vec<String>,
    /// The least that is allowed.
    pub least: Option<f64>,
    /// The most that is allowed.
    pub most: Option<f64>,
    /// What the wiring has.
    pub reached: f64,
    /// Whether that is allowed.
    pub is_met: bool,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nets, reached): (Vec<String>, _) =
            (self.nets.iter().map(|net| format!("{net:?}")).collect(), self.reached);
        write!(f, "{}: ", nets.join(", "))?;
        match self.measure {
            Measure::Length => write!(f, "{reached:.3} mm long"),
            Measure::Skew => write!(f, "a skew of {reached:.3} mm"),
            Measure::Uncoupled => write!(f, "{reached:.3} mm uncoupled"),
            Measure::Vias => write!(f, "a via count of {reached}"),
        }?;
        match (self.least, self.most) {
            (Some(least), Some(most)) => write!(f, ", where {least} to {most} is allowed"),
            (Some(least), None) => write!(f, ", where {least} is the least"),
            (None, Some(most)) => write!(f, ", where {most} is the most"),
            (None, None) => Ok(()),
        }
    }
}
