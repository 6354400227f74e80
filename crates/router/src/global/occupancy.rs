//! What takes room on the board, as bitmaps. It errs on the safe side, and leaves the rest to the windows.

use blockroute_core::Side;
use blockroute_search::Cost;

use super::bitmap::{BOTH, Bitmap, Layout};
use super::line::{Toll, flat_line};
use crate::geometry::{Layers, Rect, RectIndex};
use crate::rules::{Footprint, RuleSet, STEP};
use crate::validated::{Board, Shape, ShapeKind, Signal, Site, SiteKind, beside, normal};
use crate::wire::{Path, Wire};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Map {
    /// The blocks' margins close one axis only.
    Solids,
    Fences,
    /// What wires and pins claim. Where wires may cross, a straight one claims its own axis only.
    Claims,
    /// What ports and waypoints would claim. They may overlap anything, so they are kept apart from the rest.
    Ports,
    /// Where wires may cross, the straight ones once more, for the axis that would cross them.
    Crossers,
}

/// Some bits of a map.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub map: Map,
    pub area: Rect,
    pub layers: Layers,
    pub axes: [bool; 2],
}

pub(super) struct Occupancy {
    pub footprint: Footprint,
    maps: [Bitmap; 5],
    tolls: Vec<Toll>,
    toll_index: RectIndex,
    /// By their places among the problem's obstacles.
    fences: Vec<Shape>,
}

impl Mark {
    pub fn new(map: Map, area: Rect, layers: Layers) -> Self {
        Self { map, area, layers, axes: BOTH }
    }

    /// That of a pin or port.
    pub fn of_site(rules: &RuleSet, site: &Site) -> Option<Self> {
        let (map, area) = match site.kind {
            SiteKind::Pin => (Map::Claims, site.area),
            SiteKind::Port(side) => {
                (Map::Ports, site.area.union(rules.lead(site).map_or(site.area, |it| beside(it.0, side, 1))))
            }
            SiteKind::Beside(_) => return None,
        };
        Some(Self::new(map, rules.footprint.squares(area), site.layers))
    }

    pub fn of_waypoint(rules: &RuleSet, waypoint: &Site) -> Self {
        Self::new(Map::Ports, rules.footprint.squares(waypoint.area), waypoint.layers)
    }

    /// Visits those of a signal's pins, ports and waypoints.
    pub fn of_stops(rules: &RuleSet, signal: &Signal, mut visit: impl FnMut(Self)) {
        signal.sites.iter().filter_map(|site| Self::of_site(rules, site)).for_each(&mut visit);
        signal.nets.iter().flat_map(|net| net.waypoints()).for_each(|it| visit(Self::of_waypoint(rules, it)));
    }

    /// Visits those of a wire.
    pub fn of_wire(footprint: Footprint, path: &Path, mut visit: impl FnMut(Self)) {
        for leg in path.legs() {
            let claim = |area: Rect| Self::new(Map::Claims, footprint.squares(area), leg.layers());
            let Some(line) = flat_line(leg).filter(|_| footprint.is_crossable) else {
                visit(claim(leg.area()));
                continue;
            };
            let [along, across] = [0, 1].map(|axis| line.axis == axis);
            visit(Self { axes: [along, across], ..claim(leg.area()) });
            visit(Self { map: Map::Crossers, area: leg.area(), layers: leg.layers(), axes: [across, along] });
            [leg.from, leg.to].into_iter().for_each(|end| visit(claim(Rect::at(end))));
        }
    }
}

impl Occupancy {
    pub fn new(board: &Board, rules: &RuleSet, wires: &[Wire]) -> Self {
        let footprint = rules.footprint;
        // A run claims a cell of each lane that it passes, which is dear to note where hardly any run follows those.
        let by_direction = |layer: u8| match rules.steps[usize::from(layer)] {
            _ if footprint.is_crossable => Layout::Strips,
            [x, y] if x == y => Layout::Squares,
            [x, y] => Layout::Along(usize::from(y < x)),
        };
        let [solids, fences] = [(); 2].map(|()| Bitmap::new(board, |_| Layout::Strips));
        let [claims, ports] = [(); 2].map(|()| Bitmap::new(board, by_direction));
        let mut maps = [solids, fences, claims, ports, Bitmap::new(board, |_| Layout::Squares)];
        let mut add = |mark: Mark| maps[mark.map as usize].fill(mark.area, mark.layers, mark.axes);
        let (mut tolls, mut fences) = (Vec::new(), Vec::new());
        for &shape @ Shape { kind, area, layers, .. } in board.shapes.meeting(board.area) {
            match kind {
                ShapeKind::Region(cost) => tolls.push(Toll { area, layers, price: Cost::from(cost * STEP) }),
                ShapeKind::Fence => fences.push(shape),
                _ => add(Mark::new(Map::Solids, area, layers)),
            }
            for side in Side::ALL.into_iter().filter(|_| kind == ShapeKind::Block && rules.margin > 0) {
                let along = 1 - normal(side) as usize;
                let (outer, inner) = (area.grown(rules.margin), beside(area, side, rules.margin));
                let area = if along == 0 {
                    Rect { x0: outer.x0, x1: outer.x1, ..inner }
                } else {
                    Rect { y0: outer.y0, y1: outer.y1, ..inner }
                };
                add(Mark { map: Map::Solids, area, layers, axes: [along == 0, along == 1] });
            }
        }
        fences.sort_unstable_by_key(|shape| shape.index);
        fences.iter().for_each(|shape| add(Mark::new(Map::Fences, shape.area, shape.layers)));
        for (signal, wire) in board.signals.iter().zip(wires) {
            Mark::of_stops(rules, signal, &mut add);
            wire.wiring.branches.iter().for_each(|branch| Mark::of_wire(footprint, &branch.path, &mut add));
        }
        Self {
            footprint,
            maps,
            toll_index: RectIndex::new(tolls.iter().map(|toll| toll.area)),
            tolls,
            fences,
        }
    }

    pub fn add_wire(&mut self, path: &Path) {
        Mark::of_wire(self.footprint, path, |mark| {
            self.maps[mark.map as usize].fill(mark.area, mark.layers, mark.axes)
        });
    }

    #[inline(always)]
    pub fn map(&self, map: Map) -> &Bitmap {
        &self.maps[map as usize]
    }

    /// The fence that has this place among the problem's obstacles, if it is on the board.
    pub fn fence(&self, index: u32) -> Option<&Shape> {
        self.fences.binary_search_by_key(&index, |shape| shape.index).ok().map(|at| &self.fences[at])
    }

    /// The regions that meet an area.
    pub fn tolls(&self, area: Rect) -> Vec<Toll> {
        let near = if self.tolls.is_empty() { Vec::new() } else { self.toll_index.meeting(area) };
        near.into_iter().map(|at| self.tolls[at]).collect()
    }
}
