//! A via in each island of a plane that nothing joins, and that the CAD tool would leave empty.

use super::sites::Sites;
use crate::fill::Fill;
use crate::geometry::{Point, Shape};
use crate::grid::{Copper, Piece};
use crate::tuning;

/// The vias for one net's fills. `is_live` tells for each island of each whether it is joined to a pad.
pub(crate) fn stitch(
    sites: &Sites<'_>,
    copper: &mut Copper<'_>,
    fills: &[Fill<'_>],
    mut is_live: Vec<Vec<bool>>,
) -> Vec<Piece> {
    let (design, mut vias) = (sites.design, Vec::new());
    // An island may be reached only from one that the first pass joins.
    for (index, fill) in fills.iter().enumerate().chain(fills.iter().enumerate()) {
        let Some(&radius) = design.rules.rule_set_of(fill.net).vias.first() else { break };
        let mut places: Vec<Vec<Point>> = vec![Vec::new(); fill.island_count];
        let (spacing, samples) = fill.samples(tuning::STITCH_STEP);
        samples
            .filter(|it| !is_live[index][it.1 as usize])
            .for_each(|(at, island)| places[island as usize].push(at));
        for (island, mut places) in places.into_iter().enumerate() {
            if is_live[index][island]
                || (places.len() as f64) * spacing * spacing < tuning::LEAST_ISLAND
                || design.deadline.is_due()
            {
                continue;
            }
            let middle =
                places.iter().fold(Point::default(), |sum, &at| sum + at) * (1.0 / places.len() as f64);
            places.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
            let under = |at: Point| {
                let islands = move |(index, fill): (usize, &Fill<'_>)| {
                    Some((index, *fill.islands_of_wiring(&Shape::circle(at, radius)).first()? as usize))
                };
                fills.iter().enumerate().filter(|(_, other)| other.layer != fill.layer).filter_map(islands)
            };
            let is_of_use = |via: &Piece| {
                under(via.segment.0).any(|(fill, island)| is_live[fill][island])
                    && !fill.pour.is_hatched
                    && sites.fits(copper, via)
                    && !sites.reserves.is_pierced(via.net, via.segment.0)
            };
            if let Some(via) = places.into_iter().map(|at| Piece::via(fill.net, at, radius)).find(is_of_use) {
                under(via.segment.0)
                    .chain([(index, island)])
                    .for_each(|(fill, island)| is_live[fill][island] = true);
                copper.insert(&via);
                vias.push(via);
            }
        }
    }
    vias
}
