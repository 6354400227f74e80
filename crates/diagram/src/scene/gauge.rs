//! The distances and prices that follow from the rules. A price is a length of wire.

use crate::model::diagram::Rules;

#[derive(Clone, Copy, Debug)]
pub struct Gauge {
    pub spacing: f64,
    pub margin: f64,
    /// The share of the spacing and the margin that a narrow channel leaves.
    pub squeeze: f64,
    /// The distance from a wire to a label.
    pub label_margin: f64,
    /// Things this close touch. It is well above the rounding errors of any valid diagram.
    pub noise: f64,
    pub bend: f64,
    pub crossing: f64,
    pub border: f64,
}

impl Gauge {
    pub fn new(rules: &Rules) -> Self {
        let spacing = rules.spacing;
        // A wire that touched a shape would read as attached to it.
        let margin = rules.margin.unwrap_or(spacing).max(spacing / 16.0);
        Self {
            spacing,
            margin,
            squeeze: rules.min_spacing.map_or(0.4, |least| (least / spacing).max(1.0 / 64.0)),
            label_margin: margin.min(0.3 * spacing),
            noise: spacing * 1e-5,
            // Even a free bend is not worth making for nothing.
            bend: f64::from(rules.bend_cost).max(0.1) * spacing,
            crossing: f64::from(rules.crossing_cost) * spacing,
            border: f64::from(rules.container_cost) * spacing,
        }
    }

    /// How far one thing can crowd another.
    pub fn influence(&self) -> f64 {
        self.margin.max(self.spacing)
    }
}
