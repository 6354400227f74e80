//! What a line pays for running through a place. The search and the pricing of a path both read these.

use crate::geometry::rect::{Span, greater, lesser};

/// The price of each unit of length beside a wire or an edge, as the gap to it shrinks: by pushing
/// the wire aside, down to the least gap, and below that.
const PUSHING: f64 = 0.02;
const NARROWING: f64 = 0.3;
const CRAMMING: f64 = 8.0;
const DEAREST: f64 = 40.0;

/// A charge on the lines that run along one axis through a rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Toll {
    /// Closed.
    pub across: Span,
    /// Open. A fee stands at its lower end.
    pub along: Span,
    pub charge: Charge,
}

#[derive(Clone, Copy, Debug)]
pub enum Charge {
    Barred,
    /// A wire of the line's own kin lies here.
    Taken,
    /// For each unit of length.
    Rate(f64),
    /// For passing; half of it for starting or stopping there.
    Fee(f64),
    /// For running too close to a bar, which can give way by some distance at the full gap, and by
    /// more at the least.
    Crowd {
        at: f64,
        gap: f64,
        give: [f32; 2],
    },
}

impl Toll {
    /// The price of each unit of length on the line `across`.
    pub fn rate(&self, across: f64, squeeze: f64) -> f64 {
        match self.charge {
            Charge::Barred | Charge::Taken => f64::INFINITY,
            Charge::Rate(rate) => rate,
            Charge::Fee(_) => 0.0,
            Charge::Crowd { at, gap, give } => {
                let distance = (across - at).abs();
                let [full, least] = give.map(|give| (distance + f64::from(give)) / gap);
                let cramming = if least < 0.99 * squeeze { squeeze / greater(least, 1e-3) } else { 0.0 };
                let narrowing = greater(1.0 - full, 0.0);
                lesser(
                    PUSHING * (1.0 - distance / gap) + NARROWING * narrowing + CRAMMING * cramming,
                    DEAREST,
                )
            }
        }
    }

    /// What a stretch pays, given the rate of its line.
    pub fn price(&self, [from, to]: Span, rate: f64) -> f64 {
        match self.charge {
            Charge::Fee(fee) if from < self.along[0] && self.along[0] < to => fee,
            Charge::Fee(fee) if from == self.along[0] || self.along[0] == to => fee / 2.0,
            Charge::Fee(_) => 0.0,
            _ if from >= self.along[1] || to <= self.along[0] => 0.0,
            Charge::Barred | Charge::Taken => f64::INFINITY,
            _ => rate * greater(lesser(to, self.along[1]) - greater(from, self.along[0]), 0.0),
        }
    }
}
