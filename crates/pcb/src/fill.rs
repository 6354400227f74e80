//! A plane as a CAD tool will fill it: the nodes that a neck of the least width can reach.

use petgraph::unionfind::UnionFind;

use crate::geometry::{
    Lattice, Point, Rect, Region, Segment, Shape, Spot, Stop, block_nodes, block_steps, inside_rows,
};
use crate::items::Item;
use crate::model::{Board, Plane, Settings};
use crate::tuning;

/// The low four bits of a node tell which of its steps are cut.
const INSIDE: u8 = 1 << 4;
const NEAR_OTHERS: u8 = 1 << 5;
const NEAR_OWN_PAD: u8 = 1 << 6;
const NONE: u32 = u32::MAX;

/// How a CAD tool is taken to fill planes.
#[derive(Clone, Copy)]
pub(crate) struct Pour {
    /// From other nets, and from the net's own pads but for their spokes.
    clearance: f64,
    neck: f64,
    /// The spokes that a pad needs.
    spokes: usize,
}

impl Pour {
    /// A fill that can be relied on.
    pub fn cautious(settings: &Settings) -> Self {
        let clearance = settings.plane_clearance.unwrap_or(tuning::PLANE_CLEARANCE);
        Self {
            clearance,
            neck: settings.plane_neck.unwrap_or(tuning::PLANE_NECK),
            spokes: tuning::PLANE_SPOKES,
        }
    }

    /// The most that a fill can reach, where tracks may be as narrow as `least_width`.
    pub fn fullest(settings: &Settings, least_width: f64) -> Self {
        let clearance = settings.plane_clearance.unwrap_or(0.0);
        Self { clearance, neck: settings.plane_neck.unwrap_or(least_width), spokes: 1 }
    }
}

/// A plane's outline, from which whoever knows the rules cuts what the fill must keep off.
pub(crate) struct Sheet<'a> {
    plane: &'a Plane,
    pour: Pour,
    /// What lies beyond this box by more than its clearance is not in the way.
    pub bounds: Rect,
    lattice: Lattice,
    flags: Vec<u8>,
    stop: Stop<'a>,
}

impl<'a> Sheet<'a> {
    /// The part of a plane that lies within `limit`, less the planes that are filled before it.
    pub fn new(board: &Board, plane: &'a Plane, limit: Option<Rect>, pour: Pour, stop: Stop<'a>) -> Self {
        let own = plane.shape.bounds();
        let Rect { low, high } = limit.unwrap_or(own);
        let bounds = Rect::around(
            [own.low, own.high].map(|p| Point::new(p.x.clamp(low.x, high.x), p.y.clamp(low.y, high.y))),
        );
        let pitch = board.classes[0].width + board.classes[0].clearance;
        let lattice = Lattice::new(
            bounds,
            (pitch / 2.0).min(pour.neck).max(tuning::FINEST_FILL_STEP),
            1,
            tuning::MOST_FILL_NODES,
        );
        let mut flags = vec![0u8; lattice.area()];
        inside_rows(&lattice, &plane.shape, |run| flags[run].fill(INSIDE));
        let mut sheet = Self {
            plane,
            pour,
            bounds: bounds.grown(pour.clearance + pour.neck / 2.0),
            lattice,
            flags,
            stop,
        };
        plane
            .shape
            .edges()
            .for_each(|edge| sheet.block(&Shape::path([edge.0, edge.1], 0.0), 0.0, NEAR_OTHERS));
        // Of two planes that overlap, the smaller is filled first.
        let area = plane.shape.area();
        for other in board.planes.iter().filter(|other| other.layer == plane.layer && other.net != plane.net)
        {
            if other.shape.bounds().meets(sheet.bounds) && other.shape.area() <= area {
                sheet.keep_off(&other.shape, 0.0);
            }
        }
        sheet
    }

    fn block(&mut self, shape: &Shape, distance: f64, flag: u8) {
        let (reach, flags) = (distance + self.pour.neck / 2.0, &mut self.flags);
        let mut mark =
            |run: std::ops::Range<usize>, flag: u8| flags[run].iter_mut().for_each(|node| *node |= flag);
        if !(self.stop)() {
            block_nodes(&self.lattice, shape, reach, self.stop, |run| mark(run, flag));
            block_steps(&self.lattice, shape, reach, self.stop, |way, run| mark(run, 1 << way));
        }
    }

    /// Keeps the fill from a shape, by a rule's `clearance` or the fill's own.
    pub fn keep_off(&mut self, shape: &Shape, clearance: f64) {
        self.block(shape, clearance.max(self.pour.clearance), NEAR_OTHERS);
    }

    /// Keeps the fill from a pad of its own net, but for the spokes.
    pub fn relieve(&mut self, pad: &Shape) {
        self.block(pad, self.pour.clearance, NEAR_OWN_PAD);
    }

    /// Gives nothing if the work was stopped.
    pub fn filled(self) -> Option<Fill> {
        let Self { plane, pour, bounds, lattice, flags, stop } = self;
        let (islands, island_count) = (!stop()).then(|| label_islands(&lattice, &flags))?;
        let outline = Region::new(plane.shape.clone());
        Some(Fill { layer: plane.layer, bounds, outline, pour, lattice, flags, islands, island_count })
    }
}

pub(crate) struct Fill {
    pub layer: usize,
    pub bounds: Rect,
    outline: Region,
    pour: Pour,
    lattice: Lattice,
    flags: Vec<u8>,
    /// The island of each node.
    islands: Vec<u32>,
    pub island_count: usize,
}

impl Fill {
    fn island(&self, spot: Spot) -> Option<u32> {
        Some(self.islands[self.lattice.flat_index(spot)]).filter(|&island| island != NONE)
    }

    /// The island that covers a via or the corner of a track.
    pub fn island_at(&self, at: Point, radius: f64) -> Option<u32> {
        let is_near = |spot: &Spot| {
            self.lattice.point(*spot).distance(at) < (radius + self.pour.neck / 2.0) * tuning::SURE_OVERLAP
        };
        let island = self.lattice.around(at, 0).filter(is_near).find_map(|spot| self.island(spot));
        island.filter(|_| self.outline.encloses(at))
    }

    /// The islands that a track runs over, if it has an end within the plane's outline.
    pub fn islands_along(&self, track: Segment, radius: f64) -> Vec<u32> {
        let has_end_inside = self.outline.encloses(track.0) || self.outline.encloses(track.1);
        let count = (track.length() / self.lattice.step).ceil().max(1.0);
        let points =
            (0..=count as u32).take_while(|_| has_end_inside).map(|index| track.at(f64::from(index) / count));
        let mut islands: Vec<u32> = points.filter_map(|at| self.island_at(at, radius)).collect();
        islands.dedup();
        islands
    }

    /// Each island with one of another fill that lies on it.
    pub fn overlaps(&self, other: &Self) -> Vec<(u32, u32)> {
        let [low, high] = [other.bounds.low, other.bounds.high].map(|corner| self.lattice.nearest(corner, 0));
        let spots = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Spot { x, y, layer: 0 }));
        let mut pairs = Vec::new();
        for (spot, own) in spots.filter_map(|spot| Some((spot, self.island(spot)?))) {
            let pair =
                other.island(other.lattice.nearest(self.lattice.point(spot), 0)).map(|theirs| (own, theirs));
            pairs.extend(pair.filter(|pair| pairs.last() != Some(pair)));
        }
        pairs
    }

    /// The islands that a pad's spokes reach, if it has enough of them.
    pub fn islands_at_pad(&self, pad: &Item, centre: Point) -> Vec<u32> {
        let first = if pad.shape.points.len() == 1 { Point::heading(1) } else { pad.shape.axis() };
        let spoke = |way: Point| {
            let (rim, step) = (pad.shape.extent(centre, way), self.lattice.step);
            let line = Segment(
                centre + way * rim,
                centre
                    + way
                        * (rim + self.pour.clearance + self.pour.neck / 2.0 + tuning::SPOKE_OVERSHOOT * step),
            );
            let count = (line.length() / step) as u32 + 1;
            let spots = (0..=count)
                .map(|index| self.lattice.nearest(line.at(f64::from(index) / f64::from(count)), 0));
            let is_clear = spots
                .clone()
                .all(|spot| self.flags[self.lattice.flat_index(spot)] & (INSIDE | NEAR_OTHERS) == INSIDE);
            spots.rev().find_map(|spot| self.island(spot)).filter(|_| is_clear)
        };
        let islands: Vec<u32> =
            [first, first.left(), first * -1.0, first.left() * -1.0].into_iter().filter_map(spoke).collect();
        if islands.len() >= self.pour.spokes && self.outline.encloses(centre) { islands } else { Vec::new() }
    }
}

fn label_islands(lattice: &Lattice, flags: &[u8]) -> (Vec<u32>, usize) {
    let (mut labels, mut joins, mut count) = (vec![NONE; flags.len()], Vec::new(), 0);
    let offsets = lattice.offsets();
    for index in (lattice.width + 1..flags.len()).filter(|&index| flags[index] & !15 == INSIDE) {
        let mut label = NONE;
        for (way, offset) in offsets[..4].iter().enumerate() {
            let earlier = index - *offset as usize;
            let other = labels[earlier];
            if other != label && other != NONE && flags[earlier] >> way & 1 == 0 {
                if label == NONE {
                    label = other;
                } else if joins.last() != Some(&(label, other)) {
                    joins.push((label, other));
                }
            }
        }
        labels[index] = if label == NONE { count } else { label };
        count += u32::from(label == NONE);
    }
    let mut sets = UnionFind::<u32>::new(count as usize);
    for (a, b) in joins {
        sets.union(a, b);
    }
    let sets = sets.into_labeling();
    labels.iter_mut().filter(|label| **label != NONE).for_each(|label| *label = sets[*label as usize]);
    (labels, count as usize)
}
