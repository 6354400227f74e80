//! One plane's fill, and the copper that it joins.

use blockroute_core::HashMap;

use super::islands::{NONE, islands};
use super::obstacles::{Obstacle, Role, obstacles_of, room};
use super::seams::Rim;
use crate::geometry::{Boxes, Lattice, Point, Rect, Region, Segment, Shape, Spot, Stop, block_nodes};
use crate::items::{Item, Source};
use crate::model::{Board, Pour};
use crate::resolver::{Relief, Resolver, Subject};
use crate::tuning;

/// How much a fill claims.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grade {
    /// What can be relied on, with a margin. It is quick to find.
    Cautious,
    /// The most that is known to be filled or, where the pour is not known, that can be.
    Fullest,
}

pub(crate) struct Fill<'a> {
    pub(super) board: &'a Board,
    /// Its place among the board's.
    pub plane: usize,
    pub net: u32,
    pub layer: usize,
    /// Nothing beyond this box is joined.
    pub bounds: Rect,
    pub pour: Pour,
    pub island_count: usize,
    /// The spokes without which a pad does not count as joined, where no rule asks for more.
    pub(super) least_spokes: usize,
    pub(super) outline: Region,
    pub(super) lattice: Lattice,
    pub(super) obstacles: Vec<Obstacle<'a>>,
    pub(super) index: Boxes,
    /// The shapes of each pad of its net, and how it joins them.
    pub(super) pads: HashMap<usize, (Vec<&'a Item>, Relief)>,
    /// The island of each node.
    pub(super) islands: Vec<u32>,
}

/// The pour that a plane is taken to have, and the spokes that a pad then needs.
fn pour_of(rules: &Resolver<'_>, plane: usize, grade: Grade) -> (Pour, usize) {
    let (clearance, neck) = (rules.settings.plane_clearance, rules.settings.plane_neck);
    match (rules.board.planes[plane].pour, grade) {
        (Some(pour), _) => (pour, 1),
        (None, Grade::Cautious) => {
            let pour =
                Pour::new(clearance.unwrap_or(tuning::PLANE_CLEARANCE), neck.unwrap_or(tuning::PLANE_NECK));
            (pour, tuning::PLANE_SPOKES)
        }
        (None, Grade::Fullest) => {
            let (least, _) = rules.least_width(&Subject::plane(rules.board, plane));
            (Pour::new(clearance.unwrap_or(0.0), neck.unwrap_or(least)), 1)
        }
    }
}

impl<'a> Fill<'a> {
    /// Fills a plane among some items. Gives nothing if the work was stopped.
    pub fn new(
        rules: &Resolver<'a>,
        index: usize,
        items: impl Iterator<Item = &'a Item>,
        grade: Grade,
        stop: Stop<'_>,
    ) -> Option<Self> {
        if stop() {
            return None;
        }
        let (board, plane, (pour, least_spokes)) =
            (rules.board, &rules.board.planes[index], pour_of(rules, index, grade));
        let own = plane.shape.bounds();
        let Rect { low, high } = if board.outline.is_empty() {
            own
        } else {
            Rect::around(board.outline.iter().flatten().copied())
        };
        let within = Rect::around(
            [own.low, own.high].map(|p| Point::new(p.x.clamp(low.x, high.x), p.y.clamp(low.y, high.y))),
        );
        let pitch = board.classes[0].width + board.classes[0].clearance;
        let step = (pitch / 2.0).min(pour.neck).max(tuning::FINEST_FILL_STEP);
        let step = if grade == Grade::Fullest && plane.pour.is_some() {
            step / tuning::FINE_FILL_DIVISOR
        } else {
            step
        };
        let lattice = Lattice::new(within.grown(step), step, 1, tuning::MOST_FILL_NODES);
        let bounds = within.grown(pour.clearance.max(pour.gap) + pour.neck / 2.0);

        let rim = Rim::new(board, plane, lattice.step.min(2.0 * step));
        let (obstacles, shapes) = obstacles_of(rules, (index, &pour), (bounds, &rim.edges), items);
        let (islands, island_count) = islands(
            &lattice,
            [&plane.shape].into_iter().chain(&rim.seams),
            &obstacles,
            pour.neck / 2.0 + pour.tolerance,
            stop,
        )?;
        let mut pads = HashMap::default();
        for (item, relief) in shapes {
            if let Source::Pad(pad) = item.source {
                pads.entry(pad).or_insert((Vec::new(), relief)).0.push(item);
            }
        }
        Some(Self {
            board,
            plane: index,
            net: plane.net as u32,
            layer: plane.layer,
            bounds,
            pour,
            island_count,
            least_spokes,
            outline: Region::new(plane.shape.clone()),
            lattice,
            index: Boxes::new(obstacles.iter().map(|obstacle| obstacle.bounds)),
            obstacles,
            pads,
            islands,
        })
    }

    pub(super) fn island(&self, spot: Spot) -> Option<u32> {
        Some(self.islands[self.lattice.flat_index(spot)]).filter(|&island| island != NONE)
    }

    /// Filled places at about some distance from each other, each with its island, and that distance.
    pub fn samples(&self, spacing: f64) -> (f64, impl Iterator<Item = (Point, u32)>) {
        let (Lattice { width, height, step, .. }, every) =
            (self.lattice, (spacing / self.lattice.step).ceil());
        let along = move |count: usize| (0..count as u16).step_by(every as usize);
        let spots = along(height).flat_map(move |y| along(width).map(move |x| Spot { x, y, layer: 0 }));
        (every * step, spots.filter_map(|spot| Some((self.lattice.point(spot), self.island(spot)?))))
    }

    /// The islands that overlap a shape well.
    fn islands_under(&self, shape: &Shape, radius: f64) -> Vec<u32> {
        let (reach, mut found) =
            ((radius + self.pour.neck / 2.0) * tuning::SURE_OVERLAP - radius, Vec::new());
        block_nodes(&self.lattice, shape, reach, &|| false, |run| {
            for &island in self.islands[run].iter().filter(|&&island| island != NONE) {
                found.extend((found.last() != Some(&island)).then_some(island));
            }
        });
        found
    }

    /// The islands that a track or via joins, if it has an end within the plane's outline.
    pub fn islands_of_wiring(&self, shape: &Shape) -> Vec<u32> {
        let is_inside = !self.pour.is_hatched && shape.points.iter().any(|&end| self.outline.encloses(end));
        if is_inside { self.islands_under(shape, shape.radius) } else { Vec::new() }
    }

    /// Whether the clearance of something is sure to keep it further than a distance from a point.
    pub fn keeps_from(&self, at: Point, distance: f64) -> bool {
        let line = Segment(at, at);
        let barriers =
            self.obstacles_near(line.bounds()).into_iter().filter(|obstacle| obstacle.role == Role::Barrier);
        self.board.planes[self.plane].pour.is_some() && room(barriers, line, 0.0) < -distance
    }

    /// The island whose copper covers a point, or comes within a distance of it.
    pub fn island_near(&self, at: Point, distance: f64) -> Option<u32> {
        self.islands_under(&Shape::circle(at, 2.0 * distance), distance).first().copied()
    }

    /// The islands that an item of the plane's net joins. With `heeds_rules`, a pad that has fewer spokes than
    /// a rule asks for joins none.
    pub fn islands_of(&self, item: &Item, heeds_rules: bool) -> Vec<u32> {
        let Source::Pad(pad) = item.source else { return self.islands_of_wiring(&item.shape) };
        match self.pads.get(&pad) {
            Some((_, Relief::Solid)) if !self.pour.is_hatched => self.islands_under(&item.shape, 0.0),
            Some(&(ref shapes, Relief::Thermal { needed, .. })) if std::ptr::eq(shapes[0], item) => {
                let islands: Vec<u32> =
                    self.sure_spokes(pad).iter().filter_map(|spoke| spoke.island).collect();
                let needed = self.least_spokes.max(if heeds_rules { needed } else { 0 });
                if islands.len() >= needed { islands } else { Vec::new() }
            }
            _ => Vec::new(),
        }
    }

    /// Whether another fill is of its net and layer, and may lie on it.
    pub fn may_overlap(&self, other: &Self) -> bool {
        (other.net, other.layer) == (self.net, self.layer) && other.bounds.meets(self.bounds)
    }

    /// Each island with one of another fill that lies on it.
    pub fn overlaps(&self, other: &Self) -> Vec<(u32, u32)> {
        let [low, high] = [other.bounds.low, other.bounds.high].map(|corner| self.lattice.nearest(corner, 0));
        let spots = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Spot { x, y, layer: 0 }));
        let (mut pairs, is_solid) = (Vec::new(), !self.pour.is_hatched && !other.pour.is_hatched);
        for (spot, own) in spots.take_while(|_| is_solid).filter_map(|spot| Some((spot, self.island(spot)?)))
        {
            let (at, nearest) =
                (self.lattice.point(spot), other.lattice.nearest(self.lattice.point(spot), 0));
            let is_near =
                other.lattice.point(nearest).distance(at) < (self.pour.neck + other.pour.neck) / 2.0;
            let pair = other.island(nearest).filter(|_| is_near).map(|theirs| (own, theirs));
            pairs.extend(pair.filter(|pair| pairs.last() != Some(pair)));
        }
        pairs
    }
}
