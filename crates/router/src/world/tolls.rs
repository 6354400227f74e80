//! Cost regions that keep wires out of the cells where they could not be spaced well.

use tiny_sort::stable::sort;

use super::geometry::{Rect, normal, oriented};
use super::plan::{Plan, band_of};
use super::scene::{Link, Scene};
use crate::{HashMap, Region, Side};

/// Along a band that is there only to tell close things apart.
const SPARE: u32 = 1;
/// Within the margin of a shape.
const CLOSE: u32 = 1;
/// On a frame, which wires should cross once and never follow.
const FRAME: u32 = 4;
/// At a corner that a shape barely reaches into.
const CORNER: u32 = 2;

pub fn region(cells: Rect<i32>, cost: u32) -> Region {
    let [width, height] = cells.size();
    Region::new(cells.lo[0], cells.lo[1], width, height, cost)
}

/// The tolls that follow from the shapes and the grid alone.
pub fn standing(scene: &Scene, plan: &Plan) -> Vec<Region> {
    let mut regions = spare_bands(scene, plan);
    for (index, body) in scene.visible() {
        let cover = plan.covers[index];
        if body.is_frame() {
            // Outside a frame around every link there is nothing to reach.
            let board = Rect { lo: [0; 2], hi: plan.grid.size().map(|size| size as i32 - 1) };
            let encloses = |link: &Link| link.ends.iter().all(|end| scene.encloses(index, end.body));
            let outer = if scene.links.iter().all(encloses) { board } else { cover };
            regions.extend(ring(outer, cover.grown(-1)).map(|cells| region(cells, FRAME)));
        }
        // The cells whose centres are within the margin, less what nudging can make up.
        let reach = body.rect.grown((scene.margin - scene.spacing / 4.0).max(scene.margin / 2.0));
        let mut close = plan.grid.cover(&reach);
        for (axis, bands) in plan.grid.axes.iter().enumerate() {
            close.lo[axis] += i32::from(bands.centre(close.lo[axis]) < reach.lo[axis]);
            close.hi[axis] -= i32::from(bands.centre(close.hi[axis]) > reach.hi[axis]);
        }
        regions.extend(ring(close.joined(&cover), cover).map(|cells| region(cells, CLOSE)));

        let inner = plan.grid.cover(&body.rect.grown(-scene.spacing / 2.0));
        for side in Side::ALL.into_iter().filter(|&side| inner.edge(side) != cover.edge(side)) {
            let beside = cover.grown(1).span(1 - normal(side));
            let cells = beside.map(|band| Rect::at(oriented(normal(side), cover.edge(side), band)));
            regions.extend(cells.map(|cell| region(cell, CORNER)));
        }
    }
    regions
}

/// The cells of `outer` that are not in `inner`.
fn ring(outer: Rect<i32>, inner: Rect<i32>) -> impl Iterator<Item = Rect<i32>> {
    [
        Rect { lo: outer.lo, hi: [outer.hi[0], inner.lo[1] - 1] },
        Rect { lo: [outer.lo[0], inner.hi[1] + 1], hi: outer.hi },
        Rect { lo: [outer.lo[0], inner.lo[1]], hi: [inner.lo[0] - 1, inner.hi[1]] },
        Rect { lo: [inner.hi[0] + 1, inner.lo[1]], hi: [outer.hi[0], inner.hi[1]] },
    ]
    .into_iter()
    .filter(|cells| cells.lo[0] <= cells.hi[0] && cells.lo[1] <= cells.hi[1])
}

/// Prices the spare bands, except where a wire may want to run straight on from a port.
fn spare_bands(scene: &Scene, plan: &Plan) -> Vec<Region> {
    let mut exempt = HashMap::<(usize, i32), Vec<[i32; 2]>>::default();
    for link in &scene.links {
        let covers = link.ends.iter().map(|end| plan.covers[end.body]);
        let Some(bounds) = covers.reduce(|all, cover| all.joined(&cover)) else { continue };
        for end in &link.ends {
            let Some(tip) = end.tip.map(|tip| &scene.bodies[end.body].tips[tip]) else { continue };
            let band = band_of(&plan.grid, &plan.covers[end.body], tip);
            exempt.entry((1 - normal(tip.side), band)).or_default().push(bounds.span(normal(tip.side)));
        }
    }
    let mut regions = Vec::new();
    for (axis, bands) in plan.grid.axes.iter().enumerate() {
        let length = plan.grid.size()[1 - axis] as i32;
        for band in bands.spare_bands(scene.spacing) {
            let mut spans = exempt.remove(&(axis, band)).unwrap_or_default();
            spans.push([length, length]);
            sort(&mut spans);
            let mut from = 0;
            for [start, end] in spans {
                if from < start {
                    let cells = Rect { lo: oriented(axis, band, from), hi: oriented(axis, band, start - 1) };
                    regions.push(region(cells, SPARE));
                }
                from = from.max(end + 1);
            }
        }
    }
    regions
}
