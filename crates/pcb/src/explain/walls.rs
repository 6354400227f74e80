//! The fixed things that shut a pad in.

use blockroute_core::HashMap;

use crate::geometry::{Point, Segment, Spot};
use crate::grid::{Gauge, Grid, ways_out};
use crate::items::Item;
use crate::tuning;
use crate::validated::Design;

#[derive(Default)]
pub(super) struct Walls<'a> {
    /// Nearest first.
    pub items: Vec<&'a Item>,
    /// The widest track, below the least width, that would pass them.
    pub gap: f64,
}

fn nearest_first(mut items: Vec<&Item>, at: Point) -> Vec<&Item> {
    items.sort_by_key(|&item| std::ptr::from_ref(item));
    items.dedup_by_key(|item| std::ptr::from_ref(*item));
    items.sort_by_cached_key(|item| (1e4 * item.shape.distance(Segment(at, at))) as i64);
    items.truncate(tuning::MOST_WALLS);
    items
}

/// What stops a track of some width on each straight way out of a pad, if something does on every one.
/// Where one thing stops them all, the others are not to blame.
pub(super) fn round_pad<'a>(
    design: &'a Design<'_>,
    pad: &Item,
    width: f64,
    pitches: f64,
) -> Option<Walls<'a>> {
    let mut ways = ways_out(design, pad, pitches);
    ways.iter_mut().for_each(|way| way.retain(|&(_, room)| room < width));
    let narrowest = |way: &Vec<(&'a Item, f64)>| way.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1));
    let narrowest: Vec<(&Item, f64)> = ways.iter().map(narrowest).collect::<Option<_>>()?;
    let stops_all =
        |item: &&Item| ways.iter().all(|way| way.iter().any(|(other, _)| other.source == item.source));
    let alone: Vec<&Item> = ways.first()?.iter().map(|&(item, _)| item).filter(stops_all).collect();
    let items = if alone.is_empty() { narrowest.iter().map(|&(item, _)| item).collect() } else { alone };
    let gap = narrowest.iter().map(|&(_, room)| room).fold(0.0, f64::max);
    Some(Walls { items: nearest_first(items, pad.bounds.centre()), gap })
}

/// The first and last node of each row and column of an area. What lies within it is no wall.
fn outer_nodes(area: &[Spot]) -> impl Iterator<Item = Spot> {
    let mut lines: HashMap<(u8, bool, u16), [Spot; 2]> = HashMap::default();
    for &spot in area {
        for line in [(spot.layer, false, spot.x), (spot.layer, true, spot.y)] {
            let [first, last] = lines.entry(line).or_insert([spot; 2]);
            *first = std::cmp::min_by_key(*first, spot, |spot| (spot.x, spot.y));
            *last = std::cmp::max_by_key(*last, spot, |spot| (spot.x, spot.y));
        }
    }
    lines.into_values().flatten()
}

/// What surrounds the nodes that a net can reach from a place.
pub(super) fn round_area<'a>(grid: &Grid<'a>, net: u32, area: &[Spot], at: Point, width: f64) -> Walls<'a> {
    let (design, rules) = (grid.design, grid.design.rules);
    let kept = |item: &Item| {
        let layers = area
            .first()
            .map(|spot| item.layers & 1 << spot.layer)
            .filter(|&layers| layers != 0)
            .unwrap_or(item.layers);
        design.distance_to(
            net,
            rules.track_form(rules.rule_set_of(net), layers.trailing_zeros() as usize),
            item,
        )
    };
    let (maps, mut items) = (grid.maps(net), Vec::new());
    let beyond =
        maps.thin.as_ref().unwrap_or(&maps.full).gauge.radius() + tuning::WALL_STEPS * grid.lattice.step;
    for spot in outer_nodes(area).take_while(|_| !design.deadline.is_due()) {
        let point = Segment(grid.lattice.point(spot), grid.lattice.point(spot));
        let near = design.near(point, beyond + rules.reach, 1 << spot.layer).into_iter();
        let is_wall =
            |item: &&Item| kept(item).is_some_and(|kept| item.shape.distance(point) < kept + beyond);
        items.extend(near.map(|id| &design.items[id as usize]).filter(is_wall));
    }
    let items = nearest_first(items, at);
    let pairs = items.iter().enumerate().flat_map(|(index, a)| items[..index].iter().map(move |b| (a, b)));
    let gaps = pairs
        .filter(|(a, b)| a.layers & b.layers != 0)
        .filter_map(|(a, b)| Some(a.shape.gap(&b.shape) - kept(a)? - kept(b)?));
    Walls { gap: gaps.filter(|&gap| gap < width).fold(0.0, f64::max), items }
}
