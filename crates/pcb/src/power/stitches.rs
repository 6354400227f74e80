//! Vias between islands of a net's planes that lie above each other, and that at most a track joins.

use petgraph::unionfind::UnionFind;

use super::sites::Sites;
use crate::fill::Fill;
use crate::geometry::{Point, Shape};
use crate::grid::{Copper, Piece};
use crate::tuning;

struct Island {
    layer: usize,
    group: u32,
    area: f64,
    places: Vec<Point>,
}

/// Those that are worth a via, the smallest first.
fn islands_of(fills: &[Fill<'_>], groups: &[Vec<u32>]) -> Vec<Island> {
    let mut found = Vec::new();
    for (fill, groups) in fills.iter().zip(groups).filter(|(fill, _)| !fill.pour.is_hatched) {
        let (mut places, (spacing, samples)) =
            (vec![Vec::new(); groups.len()], fill.samples(tuning::STITCH_STEP));
        samples.for_each(|(at, island)| places[island as usize].push(at));
        let island = |(places, &group): (Vec<Point>, _)| Island {
            layer: fill.layer,
            group,
            area: places.len() as f64 * spacing * spacing,
            places,
        };
        found.extend(places.into_iter().zip(groups).map(island).filter(|it| it.area >= tuning::LEAST_ISLAND));
    }
    found.sort_by(|a, b| a.area.total_cmp(&b.area));
    found
}

/// The vias for one net's fills. Islands that are joined have the same label in `groups`. A supply gets several
/// for a large island, since all its current may pass them.
pub(crate) fn stitch(
    sites: &Sites<'_>,
    copper: &mut Copper<'_>,
    fills: &[Fill<'_>],
    groups: &[Vec<u32>],
    is_supply: bool,
) -> Vec<Piece> {
    let (mut islands, mut vias) = (islands_of(fills, groups), Vec::new());
    let Some(Island { group: largest, .. }) = islands.pop() else { return vias };
    let net = fills[0].net;
    let Some(&radius) = sites.design.rules.rule_set_of(net).vias.first() else { return vias };
    let mut sets = UnionFind::<u32>::new(groups.iter().flatten().max().map_or(0, |&last| last as usize + 1));
    for Island { layer, group, area, mut places } in islands {
        if sets.equiv(group, largest) || sites.design.deadline.is_due() {
            continue;
        }
        let middle = places.iter().fold(Point::default(), |sum, &at| sum + at) * (1.0 / places.len() as f64);
        places.sort_by_cached_key(|&at| (sites.reserves.is_pierced(net, at), at.distance(middle).to_bits()));
        let (mut wanted, mut reached) = (if is_supply { tuning::vias_for_area(area) } else { 1 }, Vec::new());
        for via in places.into_iter().map(|at| Piece::via(net, at, radius)) {
            // Only a supply's first via is worth a hole in another.
            if !(is_supply && reached.is_empty()) && sites.reserves.is_pierced(net, via.segment.0) {
                break;
            }
            let disc = Shape::circle(via.segment.0, radius);
            let under = fills
                .iter()
                .zip(groups)
                .filter(|(fill, _)| fill.layer != layer && fill.bounds.meets(via.segment.bounds()));
            let apart: Vec<u32> = under
                .filter_map(|(fill, groups)| Some(groups[*fill.islands_of_wiring(&disc).first()? as usize]))
                .filter(|&other| !sets.equiv(group, other))
                .collect();
            if !apart.is_empty() && sites.fits(copper, &via) {
                copper.insert(&via);
                vias.push(via);
                reached.extend(apart);
                wanted -= 1;
            }
            if wanted == 0 {
                break;
            }
        }
        reached.into_iter().for_each(|other| _ = sets.union(group, other));
    }
    vias
}
