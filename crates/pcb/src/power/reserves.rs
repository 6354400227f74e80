//! Local pours and shelters in exact geometry, for what is drawn off the lattice.

use smallvec::SmallVec;

use crate::geometry::{Buckets, Point, Rect, Segment, Shape};
use crate::grid::{Piece, owner_of};
use crate::items::NO_NET;
use crate::model::{Kind, Plane};
use crate::search::LayerUse;
use crate::tuning;
use crate::validated::Design;

struct Reserve<'a> {
    shape: &'a Shape,
    bounds: Rect,
    layers: u32,
    /// The net that is welcome in it.
    net: u32,
    /// What its fill keeps from other nets.
    clearance: f64,
}

impl Reserve<'_> {
    fn length_within(&self, line: Segment) -> f64 {
        let way = line.1 - line.0;
        let crossing = |edge: Segment| {
            let [a, b] = [edge.0, edge.1].map(|end| way.cross(end - line.0));
            ((a > 0.0) != (b > 0.0)).then(|| way.dot(edge.at(a / (a - b)) - line.0) / way.dot(way))
        };
        let mut shares: SmallVec<[f64; 8]> =
            self.shape.edges().filter_map(crossing).map(|share| share.clamp(0.0, 1.0)).collect();
        shares.sort_by(f64::total_cmp);
        way.length() * shares.chunks_exact(2).map(|pair| pair[1] - pair[0]).sum::<f64>()
    }
}

pub(crate) struct Reserves<'a> {
    list: Vec<Reserve<'a>>,
    index: Buckets<u32>,
}

impl<'a> Reserves<'a> {
    pub fn new(design: &'a Design<'a>, layer_use: &LayerUse) -> Self {
        let planes = design.rules.board.planes.iter();
        let pours = planes.filter(|plane| layer_use.is_local(plane.layer, owner_of(plane.net as u32)));
        let clearance = |plane: &Plane| {
            let own = design.rules.resolver.asked(plane.net as u32, Kind::Via, Kind::Track);
            plane.pour.map_or(own, |pour| pour.clearance.max(own))
        };
        let list: Vec<Reserve<'_>> = pours
            .map(|plane| (&plane.shape, 1 << plane.layer, plane.net as u32, clearance(plane)))
            .chain(design.shelters.iter().map(|shelter| (&shelter.shape, shelter.layers, NO_NET, 0.0)))
            .map(|(shape, layers, net, clearance)| Reserve {
                shape,
                bounds: shape.bounds().grown(clearance),
                layers,
                net,
                clearance,
            })
            .collect();
        let mut index = Buckets::new(design.bounds, tuning::RESERVE_BUCKET);
        for (id, reserve) in (0..).zip(&list).take_while(|_| !design.deadline.is_due()) {
            index.insert_shape(reserve.shape, reserve.clearance, id);
        }
        Self { list, index }
    }

    /// Those that may lie within `reach` of a net's line, and in which it is not welcome.
    fn near(&self, net: u32, layers: u32, line: Segment, reach: f64) -> impl Iterator<Item = &Reserve<'a>> {
        let mut found: SmallVec<[u32; 8]> = SmallVec::new();
        self.index.for_each(line, reach, |&id| {
            let it = &self.list[id as usize];
            if it.layers & layers != 0
                && it.net != net
                && it.bounds.meets(line.bounds().grown(reach))
                && !found.contains(&id)
            {
                found.push(id);
            }
        });
        found.into_iter().map(|id| &self.list[id as usize])
    }

    /// The length of a net's track that lies where it is not welcome.
    pub fn trespass(&self, net: u32, layer: usize, points: &[Point]) -> f64 {
        let within =
            |line: Segment| self.near(net, 1 << layer, line, 0.0).map(move |it| it.length_within(line));
        points.windows(2).flat_map(|ends| within(Segment(ends[0], ends[1]))).sum()
    }

    /// How far a via would have to move to take nothing from any, up to a limit.
    pub fn bite(&self, via: &Piece) -> f64 {
        let depth = |it: &Reserve<'_>| {
            via.radius + it.clearance + it.shape.depth(via.segment).max(0.0) - it.shape.distance(via.segment)
        };
        self.near(via.net, via.layers, via.segment, via.radius)
            .map(depth)
            .fold(0.0, f64::max)
            .min(tuning::DEEPEST_BITE)
    }

    /// Whether a net's via would pierce any.
    pub fn is_pierced(&self, net: u32, at: Point) -> bool {
        self.near(net, u32::MAX, Segment(at, at), 0.0).any(|it| it.shape.encloses(at))
    }
}
