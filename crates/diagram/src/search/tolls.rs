//! What a branch pays for running through a place. The search and the pricing of a path both read these.

use crate::geometry::rect::{Span, greater, lesser};
use crate::tuning::{CRAMMING, DEAREST, KEPT_MARGIN, NARROWING, PUSHING};

/// A charge on the branches that run along one axis through a rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Toll {
    /// Closed.
    pub across: Span,
    /// Open. A toll for passing stands at its lower end.
    pub along: Span,
    pub charge: Charge,
}

#[derive(Clone, Copy, Debug)]
pub enum Charge {
    Barred,
    /// A wire of the branch's own kin lies here.
    Taken,
    /// For each unit of length.
    Rate(f64),
    /// For passing; half of it for starting or stopping there.
    Passing(f64),
    /// For running too close to a segment, which can give way by some distance at the full gap, and by
    /// more at the least. Well within the gap, `hugging` is added to the rate.
    Crowd {
        at: f64,
        gap: f64,
        give: [f32; 2],
        hugging: f32,
    },
}

impl Toll {
    /// The price of each unit of length on the track `across`.
    pub fn rate(&self, across: f64, squeeze: f64) -> f64 {
        match self.charge {
            Charge::Barred | Charge::Taken => f64::INFINITY,
            Charge::Rate(rate) => rate,
            Charge::Passing(_) => 0.0,
            Charge::Crowd { at, gap, give, hugging } => {
                let distance = (across - at).abs();
                let [full, least] = give.map(|give| (distance + f64::from(give)) / gap);
                let cramming = if least < 0.99 * squeeze { squeeze / greater(least, 1e-3) } else { 0.0 };
                let narrowing = greater(1.0 - full, 0.0);
                let hugging = if full < KEPT_MARGIN { f64::from(hugging) } else { 0.0 };
                lesser(
                    PUSHING * (1.0 - distance / gap) + hugging + NARROWING * narrowing + CRAMMING * cramming,
                    DEAREST,
                )
            }
        }
    }

    /// What a stretch pays, given the rate of its track.
    pub fn price(&self, [from, to]: Span, rate: f64) -> f64 {
        match self.charge {
            Charge::Passing(toll) if from < self.along[0] && self.along[0] < to => toll,
            Charge::Passing(toll) if from == self.along[0] || self.along[0] == to => toll / 2.0,
            Charge::Passing(_) => 0.0,
            _ if from >= self.along[1] || to <= self.along[0] => 0.0,
            Charge::Barred | Charge::Taken => f64::INFINITY,
            _ => rate * greater(lesser(to, self.along[1]) - greater(from, self.along[0]), 0.0),
        }
    }
}
