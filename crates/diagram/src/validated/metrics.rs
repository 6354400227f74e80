//! The distances and prices that follow from the rules. A price is a length of wire.

use crate::model::diagram::Rules;
use crate::tuning::{LABEL_MARGIN, LEAST_BEND, LEAST_GAP, LEAST_SQUEEZE, NOISE, SQUEEZE};

#[derive(Clone, Copy, Debug)]
pub struct Metrics {
    pub spacing: f64,
    pub margin: f64,
    /// The share of the spacing and the margin that a narrow channel leaves.
    pub squeeze: f64,
    /// The distance from a wire to a label.
    pub label_margin: f64,
    /// Things this close touch.
    pub noise: f64,
    pub bend: f64,
    pub crossing: f64,
    pub border: f64,
}

impl Metrics {
    pub fn new(rules: &Rules) -> Self {
        let spacing = rules.spacing;

        let margin = rules.margin.unwrap_or(spacing).max(spacing * LEAST_GAP);
        Self {
            spacing,
            margin,
            squeeze: rules.min_spacing.map_or(SQUEEZE, |least| (least / spacing).max(LEAST_SQUEEZE)),
            label_margin: margin.min(LABEL_MARGIN * spacing),
            noise: spacing * NOISE,

            bend: f64::from(rules.bend_cost).max(LEAST_BEND) * spacing,
            crossing: f64::from(rules.crossing_cost) * spacing,
            border: f64::from(rules.container_cost) * spacing,
        }
    }

    /// How far one thing can crowd another.
    pub fn influence(&self) -> f64 {
        self.margin.max(self.spacing)
    }
}
