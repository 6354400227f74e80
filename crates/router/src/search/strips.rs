//! A tree's sites and wire as boxes, at whose cells a new branch may start or end.

use blockroute_search::Cost;
use smallvec::SmallVec;

use super::aim::Spot;
use super::turn::Turn;
use crate::geometry::{Layers, Point, Rect};
use crate::rules::{RuleSet, STEP};
use crate::validated::SiteKind;
use crate::wire::Pieces;

/// A leg of wire, a pin, a port or a side of a block.
#[derive(Clone, Copy)]
pub(crate) struct Strip {
    area: Rect,
    layers: Layers,
    /// What its spots have in common.
    like: Spot,
    /// For wire, whether its path leads to higher cells.
    rises: Option<bool>,
}

pub(crate) type Strips = SmallVec<[Strip; 4]>;

/// What lies in `area` of a tree `without` one branch, in three lists by `list_of` each piece.
pub(crate) fn tree_strips(
    turn: &Turn<'_, '_>,
    pieces: &Pieces,
    without: Option<usize>,
    area: Rect,
    list_of: impl Fn(u32) -> usize,
) -> [Strips; 3] {
    let (signal, wiring, near) = (turn.signal(), &turn.wire().wiring, area.grown(1));
    let (mut lists, at): ([Strips; 3], _) = (Default::default(), Point::new(0, 0, 0));
    for (origin, site) in (0..).zip(&signal.sites).filter(|(_, site)| site.area.meets(near)) {
        let anchored = site.kind == SiteKind::Pin;
        for (strip, stub) in site.strips() {
            if strip.meets(area) && (anchored || !pieces.attached[origin as usize]) {
                let like = Spot { at, stub, anchored, origin };
                lists[list_of(pieces.of(origin))].push(Strip {
                    area: strip.clip(area),
                    layers: site.layers,
                    like,
                    rises: None,
                });
            }
        }
    }
    for (number, branch) in wiring.branches.iter().enumerate() {
        if branch.bounds.meets(area) && without != Some(number) {
            let like = Spot { at, stub: None, anchored: true, origin: (signal.sites.len() + number) as u32 };
            let list = &mut lists[list_of(pieces.of(branch.ends[0]))];
            for leg in branch.path.legs().filter(|leg| leg.area().meets(area)) {
                list.push(Strip {
                    area: leg.area().clip(area),
                    layers: leg.layers(),
                    like,
                    rises: Some(leg.rises()),
                });
            }
        }
    }
    lists
}

/// The parts of `ours` from which a path to `theirs` could cost no more than the `ceiling`.
pub(crate) fn within_reach(ours: &[Strip], theirs: &[Strip], rules: &RuleSet, ceiling: Cost) -> Strips {
    let narrowed = |strip: &Strip| {
        let part = |other: &Strip| {
            let spare =
                ceiling.checked_sub(rules.least_between([strip, other].map(|it| (it.area, it.layers))))?;
            // Each step away from the nearest cells is one more to go.
            let (gap, aside) = (strip.area.clip(other.area), (spare / Cost::from(STEP)).min(1 << 20) as i32);
            let [x, y] = [0, 1].map(|axis| aside + (gap.range(axis)[0] - gap.range(axis)[1]).max(0));
            let Rect { x0, y0, x1, y1 } = other.area;
            Some(strip.area.clip(Rect { x0: x0 - x, y0: y0 - y, x1: x1 + x, y1: y1 + y }))
        };
        Some(Strip { area: Rect::hull(theirs.iter().filter_map(part)), ..*strip })
            .filter(|it| !it.area.is_empty())
    };
    ours.iter().filter_map(narrowed).collect()
}

/// The cells of strips that the turn's signal may use. Those of wire come in its order.
pub(crate) fn spots_of(turn: &Turn<'_, '_>, strips: &[Strip]) -> Vec<Spot> {
    let (layers, fences) = (turn.signal().layers(), turn.signal().fences());
    let cells = strips.iter().map(|strip| strip.area.area() as usize * strip.layers.iter().len());
    let mut spots = Vec::with_capacity(cells.sum());
    for strip in strips {
        let start = spots.len();
        strip.area.for_each_point(strip.layers, |at| {
            if strip.rises.is_some() || layers >> at.z & 1 == 1 && turn.window.raster.is_open(at, fences) {
                spots.push(Spot { at, ..strip.like });
            }
        });
        if strip.rises == Some(false) {
            spots[start..].reverse();
        }
    }
    spots
}
