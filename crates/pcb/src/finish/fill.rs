//! A plane as a CAD tool will fill it: the nodes that a neck of the least width can reach.

use petgraph::unionfind::UnionFind;

use crate::design::{Design, Item, Source};
use crate::geometry::{Point, Rect, Segment, Shape};
use crate::grid::{Halo, Lattice, Spot, block_nodes, block_steps, inside_rows};
use crate::maze::Route;
use crate::model::{Kind, Plane};

const MOST_NODES: usize = 8_000_000;
/// The low four bits of a node tell which of its steps are cut.
const INSIDE: u8 = 1 << 4;
const NEAR_OTHERS: u8 = 1 << 5;
const NEAR_OWN_PAD: u8 = 1 << 6;
const NONE: u32 = u32::MAX;

/// How a CAD tool is taken to fill planes.
#[derive(Clone, Copy)]
pub(super) struct Pour {
    /// From other nets, and from the net's own pads but for their spokes.
    pub clearance: f64,
    pub neck: f64,
    /// The spokes that a pad needs.
    pub spokes: usize,
}

pub(super) struct Fill<'a> {
    pub plane: &'a Plane,
    pour: Pour,
    lattice: Lattice,
    flags: Vec<u8>,
    /// The island of each node.
    islands: Vec<u32>,
    pub island_count: usize,
}

impl<'a> Fill<'a> {
    pub fn new(design: &Design<'a>, plane: &'a Plane, routes: &[Route], pour: Pour) -> Self {
        let (rules, net, own) = (design.rules, plane.net as u32, plane.shape.bounds());
        let clamp = |p: Point| {
            Point::new(
                p.x.clamp(design.bounds.low.x, design.bounds.high.x),
                p.y.clamp(design.bounds.low.y, design.bounds.high.y),
            )
        };
        let bounds = Rect::around([clamp(own.low), clamp(own.high)]);
        let lattice = Lattice::new(bounds, (design.pitch / 2.0).min(pour.neck).max(0.05), 1, MOST_NODES);
        let mut flags = vec![0u8; lattice.area()];
        inside_rows(&lattice, &plane.shape, |run| flags[run].fill(INSIDE));

        let (profile, half) = (rules.profile(net), pour.neck / 2.0);
        let near = bounds.grown(pour.clearance.max(rules.reach) + half);
        let mut mark =
            |run: std::ops::Range<usize>, flag: u8| flags[run].iter_mut().for_each(|node| *node |= flag);
        let mut block = |shape: &Shape, distance: f64, flag: u8| {
            block_nodes(&lattice, shape, distance + half, |run| mark(run, flag));
            block_steps(&lattice, shape, distance + half, |way, run| mark(run, 1 << way));
        };
        plane.shape.edges().for_each(|edge| block(&Shape::path([edge.0, edge.1], 0.0), 0.0, NEAR_OTHERS));
        for item in
            design.items.iter().filter(|item| item.layers >> plane.layer & 1 != 0 && item.bounds.meets(near))
        {
            match rules.distance_to(net, profile, Kind::Track, item) {
                Some(distance) => block(&item.shape, distance.max(pour.clearance), NEAR_OTHERS),
                None if matches!(item.source, Source::Pad(_)) => {
                    block(&item.shape, pour.clearance, NEAR_OWN_PAD)
                }
                None => {}
            }
        }
        // Of two planes that overlap, the smaller is filled first.
        for other in
            rules.board.planes.iter().filter(|other| other.layer == plane.layer && other.net != plane.net)
        {
            if other.shape.area() <= plane.shape.area() && other.shape.bounds().meets(near) {
                block(&other.shape, pour.clearance, NEAR_OTHERS);
            }
        }
        let pieces = routes
            .iter()
            .flat_map(|route| &route.pieces)
            .filter(|piece| piece.net != net && piece.layers >> plane.layer & 1 != 0);
        for piece in pieces.filter(|piece| piece.segment.bounds().grown(piece.radius).meets(near)) {
            let reach =
                piece.radius + piece.distance_for(rules, profile, Kind::Track).max(pour.clearance) + half;
            let halo = Halo::new(&lattice, &[piece.segment.0, piece.segment.1], reach);
            halo.nodes(|run| mark(run, NEAR_OTHERS));
            halo.steps(|way, run| mark(run, 1 << way));
        }
        let (islands, island_count) = label_islands(&lattice, &flags);
        Self { plane, pour, lattice, flags, islands, island_count }
    }

    fn island(&self, spot: Spot) -> Option<u32> {
        Some(self.islands[self.lattice.flat_index(spot)]).filter(|&island| island != NONE)
    }

    /// The island that covers a via or the corner of a track.
    pub fn island_at(&self, at: Point, radius: f64) -> Option<u32> {
        let is_near =
            |spot: &Spot| self.lattice.point(*spot).distance(at) < (radius + self.pour.neck / 2.0) * 0.8;
        let island = self.lattice.around(at, 0).filter(is_near).find_map(|spot| self.island(spot));
        island.filter(|_| self.plane.shape.covers(at))
    }

    /// The islands that a pad's spokes reach, if it has enough of them.
    pub fn islands_at_pad(&self, pad: &Item, centre: Point) -> Vec<u32> {
        let first = if pad.shape.points.len() == 1 { Point::heading(1) } else { pad.shape.axis() };
        let spoke = |way: Point| {
            let (rim, step) = (pad.shape.extent(centre, way), self.lattice.step);
            let line = Segment(
                centre + way * rim,
                centre + way * (rim + self.pour.clearance + self.pour.neck / 2.0 + 0.75 * step),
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
        if islands.len() >= self.pour.spokes && self.plane.shape.covers(centre) {
            islands
        } else {
            Vec::new()
        }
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
