//! The differential pairs, with their width and gap.

use crate::model::Constraint;
use crate::resolver::{Query, Relation, Resolver, Subject};
use crate::tuning;

pub(crate) struct Pair {
    pub nets: [u32; 2],
    /// Half the width of its tracks, on each layer.
    pub radii: Vec<f64>,
    /// From the centre line to that of either track, on each layer.
    pub offsets: Vec<f64>,
    /// What the rules ask between its tracks on each layer, outside all areas.
    pub(super) least_gaps: Vec<f64>,
}

/// The least distance between tracks of a pair's two nets.
pub(super) fn least_gap(resolver: &Resolver<'_>, tracks: [&Subject<'_>; 2], layer: usize) -> f64 {
    // To the rules, nets that only a setting pairs are strangers.
    let is_known = resolver.board.nets[tracks[0].net as usize].partner == Some(tracks[1].net as usize);
    let relation = if is_known { Relation::Partners } else { Relation::Strangers };
    resolver.distance(Query::between(tracks[0], tracks[1], layer, relation)).unwrap_or(0.0)
}

impl Pair {
    pub fn new(resolver: &Resolver<'_>, nets: [u32; 2]) -> Self {
        let (mut radii, mut offsets, mut least_gaps) = (Vec::new(), Vec::new(), Vec::new());
        for layer in 0..resolver.board.layers.len() {
            let [a, b] = nets.map(|net| Subject::track(net, layer));
            let width = resolver.pair_width(&a).max(resolver.pair_width(&b));
            let rule = resolver.range_of(Constraint::PairGap, Query::about(&a));
            let gap = rule.best.or(resolver.class(nets[0]).pair.map(|pair| pair.1)).unwrap_or(0.0);
            let gap = gap.min(rule.most.unwrap_or(f64::MAX)).max(rule.least.unwrap_or(0.0));
            // Tracks that are further apart than their pads may be are no pair.
            let gap = gap.min(tuning::WIDEST_PORT);
            let least = least_gap(resolver, [&a, &b], layer).max(2.0 * tuning::ROUNDING);
            least_gaps.push(least);
            radii.push(width / 2.0);
            offsets.push((width + gap.max(least)) / 2.0);
        }
        Self { nets, radii, offsets, least_gaps }
    }
}
