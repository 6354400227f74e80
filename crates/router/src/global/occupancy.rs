//! Where a planned wire may lie, and what it pays there. It errs on the safe side, and leaves the rest to the windows.

use blockroute_core::Side;
use blockroute_search::Cost;

use super::bitmap::{BOTH, Bitmap, bits_between, words_between};
use crate::geometry::{Cell, Layers, Point, Rect, RectIndex, oriented};
use crate::rules::{Footprint, RuleSet, STEP};
use crate::validated::{Board, Shape, ShapeKind, Site, SiteKind, beside, normal};
use crate::wire::{Leg, Path, Wire};

/// A straight line of cells.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub layer: u8,
    pub axis: usize,
    /// Its place on the other axis.
    pub lane: i32,
    /// Its ends, in either order.
    pub ends: [i32; 2],
}

/// A region, with its price for a cell.
#[derive(Clone, Copy)]
pub(super) struct Toll {
    area: Rect,
    layers: Layers,
    price: Cost,
}

impl Line {
    fn at(cell: Point, axis: usize) -> Self {
        let place = cell.cell();
        Self { layer: cell.z, axis, lane: place[1 - axis], ends: [place[axis]; 2] }
    }

    /// On the first cell's layer.
    fn between(from: Cell, to: Cell) -> Self {
        let axis = usize::from(from[0] == to[0]);
        Self { layer: from[2] as u8, axis, lane: from[1 - axis], ends: [from[axis], to[axis]] }
    }

    pub fn area(self) -> Rect {
        let [from, to] =
            self.ends.map(|end| oriented(self.axis, end, self.lane)).map(|[x, y]| Rect::sized(x, y, 1, 1));
        from.union(to)
    }

    /// Each word's number, and the line's bits in it.
    fn words(self) -> impl DoubleEndedIterator<Item = (i32, u64)> {
        let (from, to) = (self.ends[0].min(self.ends[1]), self.ends[0].max(self.ends[1]));
        words_between(from, to).map(move |word| (word, bits_between(word, from, to)))
    }

    pub fn toll(self, tolls: &[Toll]) -> Cost {
        let on_layer = tolls.iter().filter(|toll| toll.layers.holds(self.layer));
        on_layer.map(|toll| toll.area.clip(self.area()).area() * toll.price).sum()
    }
}

fn lines(corners: &[Cell]) -> impl Iterator<Item = Line> {
    corners.windows(2).map(|ends| Line::between(ends[0], ends[1]))
}

pub(super) fn path_toll(tolls: &[Toll], corners: &[Cell]) -> Cost {
    lines(corners).map(|line| line.toll(tolls)).sum()
}

/// A leg within a layer as a line.
pub(super) fn flat_line(leg: Leg) -> Option<Line> {
    leg.is_flat().then(|| Line::between(leg.from.cell(), leg.to.cell()))
}

pub(super) struct Occupancy {
    footprint: Footprint,
    /// The blocks' margins close one axis only.
    solids: Bitmap,
    fences: Bitmap,
    /// What wires and pins claim. Where wires may cross, a straight one claims its own axis only.
    claims: Bitmap,
    /// There, the straight wires once more, for the axis that would cross them.
    crossers: Bitmap,
    /// What ports and waypoints would claim. They may overlap anything, so they are taken down apart from the rest.
    ports: Bitmap,
    tolls: Vec<Toll>,
    toll_index: RectIndex,
    /// By their places among the problem's obstacles.
    fence_shapes: Vec<Shape>,
}

impl Occupancy {
    pub fn new(board: &Board, rules: &RuleSet, wires: &[Wire]) -> Self {
        let [mut solids, mut fences, claims, crossers, ports] = [(); 5].map(|()| Bitmap::new(board));
        let (mut tolls, mut fence_shapes) = (Vec::new(), Vec::new());
        for &shape @ Shape { kind, area, layers, .. } in board.shapes.meeting(board.area) {
            match kind {
                ShapeKind::Region(cost) => tolls.push(Toll { area, layers, price: Cost::from(cost * STEP) }),
                ShapeKind::Fence => fence_shapes.push(shape),
                _ => solids.fill(area, layers, BOTH, true),
            }
            for side in Side::ALL.into_iter().filter(|_| kind == ShapeKind::Block && rules.margin > 0) {
                let along = 1 - normal(side) as usize;
                let (outer, inner) = (area.grown(rules.margin), beside(area, side, rules.margin));
                let strip = if along == 0 {
                    Rect { x0: outer.x0, x1: outer.x1, ..inner }
                } else {
                    Rect { y0: outer.y0, y1: outer.y1, ..inner }
                };
                solids.fill(strip, layers, [along == 0, along == 1], true);
            }
        }
        fence_shapes.sort_unstable_by_key(|shape| shape.index);
        fence_shapes.iter().for_each(|shape| fences.fill(shape.area, shape.layers, BOTH, true));
        let (footprint, toll_index) = (rules.footprint, RectIndex::new(tolls.iter().map(|toll| toll.area)));
        let mut occupancy =
            Self { footprint, solids, fences, claims, crossers, ports, tolls, toll_index, fence_shapes };
        for (signal, wire) in board.signals.iter().zip(wires) {
            signal.sites.iter().for_each(|site| occupancy.set_site(rules, site, true));
            signal
                .nets
                .iter()
                .flat_map(|net| net.waypoints())
                .for_each(|it| occupancy.set_waypoint(it, true));
            wire.wiring.branches.iter().for_each(|branch| occupancy.set_wire(&branch.path, true));
        }
        occupancy
    }

    /// Puts a pin or port up, or takes it down for its own signal's sake.
    pub fn set_site(&mut self, rules: &RuleSet, site: &Site, is_up: bool) {
        let (bitmap, area) = match site.kind {
            SiteKind::Pin => (&mut self.claims, site.area),
            SiteKind::Port(side) => (
                &mut self.ports,
                site.area.union(rules.lead(site).map_or(site.area, |it| beside(it.0, side, 1))),
            ),
            SiteKind::Beside(_) => return,
        };
        bitmap.fill(self.footprint.squares(area), site.layers, BOTH, is_up);
    }

    pub fn set_waypoint(&mut self, waypoint: &Site, is_up: bool) {
        self.ports.fill(self.footprint.squares(waypoint.area), waypoint.layers, BOTH, is_up);
    }

    pub fn set_fences(&mut self, board: &Board, fences: &[u32], is_up: bool) {
        let find = |index: &u32| self.fence_shapes.binary_search_by_key(index, |shape| shape.index).ok();
        for shape in fences.iter().filter_map(find).map(|at| self.fence_shapes[at]) {
            self.fences.fill(shape.area, shape.layers, BOTH, is_up);
            let others = board
                .shapes
                .meeting(shape.area)
                .filter(|it| it.kind == ShapeKind::Fence && !fences.contains(&it.index));
            others.for_each(|other| self.fences.fill(other.area.clip(shape.area), other.layers, BOTH, true));
        }
    }

    pub fn set_wire(&mut self, path: &Path, is_up: bool) {
        for leg in path.legs() {
            let (squares, layers) = (self.footprint.squares(leg.area()), leg.layers());
            let Some(line) = flat_line(leg).filter(|_| self.footprint.is_crossable) else {
                self.claims.fill(squares, layers, BOTH, is_up);
                continue;
            };
            self.claims.fill(squares, layers, [line.axis == 0, line.axis == 1], is_up);
            self.crossers.fill(line.area(), layers, [line.axis == 1, line.axis == 0], is_up);
            for end in [leg.from, leg.to] {
                self.claims.fill(self.footprint.squares(Rect::at(end)), layers, BOTH, is_up);
            }
        }
    }

    /// The numbers of a path's cells at which a wire cannot be.
    pub fn closed_cells(&self, path: &Path) -> Vec<usize> {
        let mut closed = Vec::new();
        for leg in path.legs() {
            let Some(line) = flat_line(leg) else {
                closed.extend((leg.first..=leg.last).filter(|&at| !self.can_end(leg.cell(at))));
                continue;
            };
            for (word, own) in line.words() {
                let mut bits = self.closed(line, word) & own;
                while bits != 0 {
                    closed.push(
                        leg.first
                            + (64 * word + bits.trailing_zeros() as i32).abs_diff(line.ends[0]) as usize,
                    );
                    bits &= bits - 1;
                }
            }
            closed.extend([leg.first, leg.last].into_iter().filter(|&at| !self.can_end(leg.cell(at))));
        }
        closed
    }

    /// The cells of one word of a line that are claimed, or too near a claim.
    #[inline(always)]
    fn claimed(&self, Line { layer, axis, lane, .. }: Line, word: i32) -> u64 {
        let reach = self.footprint.reach as i32;
        if reach == 0 {
            return self.claims.word(layer, axis, lane, word) | self.ports.word(layer, axis, lane, word);
        }
        let taken = |word: i32| {
            let read = |lane: i32| {
                self.claims.word(layer, axis, lane, word) | self.ports.word(layer, axis, lane, word)
            };
            (lane..lane + reach + 1).fold(0, |bits, lane| bits | read(lane))
        };
        let near = u128::from(taken(word)) | if reach > 0 { u128::from(taken(word + 1)) << 64 } else { 0 };
        (0..reach + 1).fold(0, |bits, by| bits | (near >> by) as u64)
    }

    #[inline(always)]
    fn solid(&self, Line { layer, axis, lane, .. }: Line, word: i32) -> u64 {
        self.solids.word(layer, axis, lane, word) | self.fences.word(layer, axis, lane, word)
    }

    #[inline(always)]
    fn closed(&self, line: Line, word: i32) -> u64 {
        self.solid(line, word) | self.claimed(line, word)
    }

    /// Whether a wire can end, turn or change layer in a cell.
    pub fn can_end(&self, cell: Point) -> bool {
        let has = |axis: usize, read: fn(&Self, Line, i32) -> u64| {
            let line = Line::at(cell, axis);
            read(self, line, line.ends[0] >> 6) >> (line.ends[0] & 63) & 1 == 1
        };
        !(has(0, Self::claimed)
            || self.footprint.is_crossable && has(1, Self::claimed)
            || has(0, Self::solid) && has(1, Self::solid))
    }

    /// The same on two layers and those between.
    pub fn is_stack_free(&self, [x, y]: [i32; 2], [a, b]: [u8; 2]) -> bool {
        (a.min(b)..=a.max(b)).all(|layer| self.can_end(Point::new(x, y, layer)))
    }

    /// How many things are in a line's way, and how many of its cells they take.
    pub fn hits(&self, line: Line) -> [u32; 2] {
        line.words().fold([0; 2], |[things, cells], (word, own)| {
            let bits = self.closed(line, word) & own;
            [things + (bits & !(bits << 1)).count_ones(), cells + bits.count_ones()]
        })
    }

    pub fn is_free(&self, line: Line) -> bool {
        line.words().all(|(word, own)| self.closed(line, word) & own == 0)
    }

    /// How far a line is free from its first end, if it is at all.
    pub fn last_free(&self, line: Line) -> Option<i32> {
        let [from, to] = line.ends;
        let mut hits =
            line.words().map(|(word, own)| (64 * word, self.closed(line, word) & own)).filter(|it| it.1 != 0);
        let last = match from <= to {
            true => hits.next().map(|(first, bits)| first + bits.trailing_zeros() as i32 - 1),
            false => hits.next_back().map(|(first, bits)| first + 64 - bits.leading_zeros() as i32),
        };
        Some(last.unwrap_or(to)).filter(|last| (from.min(to)..=from.max(to)).contains(last))
    }

    pub fn crossings(&self, line: Line) -> u32 {
        let count = |(word, own): (i32, u64)| {
            (self.crossers.word(line.layer, line.axis, line.lane, word) & own).count_ones()
        };
        if self.footprint.is_crossable && line.ends[0] != line.ends[1] {
            line.words().map(count).sum()
        } else {
            0
        }
    }

    /// The regions that meet an area.
    pub fn tolls(&self, area: Rect) -> Vec<Toll> {
        let near = if self.tolls.is_empty() { Vec::new() } else { self.toll_index.meeting(area) };
        near.into_iter().map(|at| self.tolls[at]).collect()
    }

    /// Whether a path pays more for a region than the way round it would take, though it does not end there.
    pub fn pays_needlessly(&self, corners: &[Cell]) -> bool {
        let ends = [corners[0], corners[corners.len() - 1]].map(|[x, y, _]| Rect::sized(x, y, 1, 1));
        self.tolls(Rect::hull(lines(corners).map(Line::area))).into_iter().any(|toll| {
            !ends.iter().any(|&end| toll.area.meets(end))
                && path_toll(&[toll], corners) > Cost::from(toll.area.span() * STEP)
        })
    }

    /// What a line pays for regions.
    pub fn toll(&self, line: Line) -> Cost {
        line.toll(&self.tolls(line.area()))
    }

    pub fn has_solids(&self) -> bool {
        !self.solids.is_blank || !self.fences.is_blank
    }

    pub fn meets_solid(&self, line: Line) -> bool {
        line.words().any(|(word, own)| self.solid(line, word) & own != 0)
    }

    pub fn path_meets_solid(&self, corners: &[Cell]) -> bool {
        lines(corners).any(|line| line.ends[0] != line.ends[1] && self.meets_solid(line))
    }
}
