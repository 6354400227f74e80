//! A* for the centre line. Its states are few of very many and dear to test, so each is tested only when it
//! leaves the queue.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use blockroute_core::{HashMap, HashSet};

use super::course::{Both, Course};
use super::fans::{Fan, Port, fans};
use super::runs::{Frame, Pose, Run, mitre};
use super::transitions::{Crossing, Transition, ViaRoom};
use crate::geometry::{Point, Segment};
use crate::grid::Piece;
use crate::items::layers_in;
use crate::model::Kind;
use crate::tuning;

/// The copper from one port to another, with the layer on which it leaves each.
pub(super) type Link = (Both, [usize; 2]);

#[derive(Clone, Copy)]
enum By {
    Start(u32),
    Step,
    Vias(Transition),
    End(u32),
}

#[derive(Clone, Copy)]
struct Visit {
    pose: Pose,
    by: By,
    parent: u32,
    price: f64,
}

struct Search<'a> {
    course: &'a Course<'a>,
    frame: Frame,
    room: Option<ViaRoom>,
    earlier: &'a Both,
    fans: [Vec<Fan>; 2],
    aim: Point,
    /// The layers on which the far port can be entered.
    aim_layers: u32,
    visits: Vec<Visit>,
    queue: BinaryHeap<Reverse<(i64, u32)>>,
    closed: HashSet<Pose>,
}

impl Search<'_> {
    fn estimate(&self, pose: Pose) -> f64 {
        let way = self.aim - self.frame.point(pose);
        let (x, y) = (way.x.abs(), way.y.abs());
        let vias = if self.aim_layers >> pose.layer & 1 == 0 { tuning::PAIR_VIAS } else { 0.0 };
        self.course.terms.weight * (x.max(y) + (std::f64::consts::SQRT_2 - 1.0) * x.min(y)) + vias
    }

    fn push(&mut self, visit: Visit, rest: f64) {
        self.queue.push(Reverse(((1e4 * (visit.price + rest)) as i64, self.visits.len() as u32)));
        self.visits.push(visit);
    }

    /// One net's track from a pose to the next, with what it adds on the outside of a corner.
    fn step(&self, from: Pose, to: Pose, member: usize) -> [Piece; 2] {
        let (pair, layer) = (self.course.pair, usize::from(to.layer));
        let beside = |pose: Pose, before: u8, after: u8| {
            self.frame.point(pose) + mitre(before, after) * (pair.offsets[layer] * to.side(member))
        };
        let corner = beside(from, from.heading, to.heading);
        [beside(to, to.heading, to.heading), beside(from, from.heading, from.heading)]
            .map(|end| Piece::track(pair.nets[member], layer, Segment(corner, end), pair.radii[layer]))
    }

    fn crossing(&self, from: Pose, kind: Transition, layer: u8) -> Option<(Crossing, ViaRoom)> {
        self.room.map(|room| (Crossing::new(self.course, self.frame, room, from, (kind, layer)), room))
    }

    fn is_possible(&self, Visit { pose, by, parent, .. }: Visit) -> bool {
        let (course, from) = (self.course, self.visits[parent as usize].pose);
        let is_clear =
            |pieces: &[Piece]| self.earlier.iter().all(|earlier| course.are_apart(pieces, earlier));
        match by {
            By::Step => (0..2).all(|member| {
                let pieces = &self.step(from, pose, member)[..1 + usize::from(from.heading != pose.heading)];
                pieces.iter().all(|piece| course.fits(piece)) && is_clear(pieces)
            }),
            By::Vias(kind) => self.crossing(from, kind, pose.layer).is_some_and(|(crossing, room)| {
                crossing.vias(course, room).iter().all(|via| course.fits(via)) && {
                    let both = crossing.pieces(course, room, from);
                    course.both_fit(&both) && both.iter().all(|pieces| is_clear(pieces))
                }
            }),
            By::Start(_) | By::End(_) => true,
        }
    }

    fn expand(&mut self, parent: u32) {
        let (course, Visit { pose: from, price, by, .. }) = (self.course, self.visits[parent as usize]);
        for turn in [0, 1, 7] {
            let heading = (from.heading + turn) & 7;
            let stride = self.frame.stride(heading);
            let steps = if turn == 0 {
                1.0
            } else {
                (2.0 * course.pair.offsets[usize::from(from.layer)] / stride).ceil()
            };
            let pose = Pose { heading, ..from }.ahead(steps as i16);
            if !self.closed.contains(&pose)
                && course
                    .grid
                    .design
                    .bounds
                    .meets(Segment(self.frame.point(pose), self.frame.point(pose)).bounds())
            {
                let tolls: f64 = (0..2).map(|member| course.toll(&self.step(from, pose, member)[0])).sum();
                let price = price + steps * stride + tolls + if turn == 0 { 0.0 } else { tuning::PAIR_BEND };
                self.push(Visit { pose, by: By::Step, parent, price }, self.estimate(pose));
            }
        }
        // Every other place is enough for vias.
        let along = if from.heading & 3 == 2 { from.y } else { from.x };
        if matches!(by, By::Vias(_)) || matches!(by, By::Step) && along & 1 != 0 {
            return;
        }
        for layer in layers_in(course.layers() & !(1 << from.layer)) {
            for kind in Transition::ALL {
                let Some((crossing, room)) = self.crossing(from, kind, layer as u8) else { return };
                let pose = crossing.to;
                if !self.closed.contains(&pose) {
                    let tolls: f64 = crossing.vias(course, room).iter().map(|via| course.toll(via)).sum();
                    let length = self.frame.point(from).distance(self.frame.point(pose));
                    let extra = if kind == Transition::Onward { 0.0 } else { 2.0 * tuning::PAIR_BEND };
                    let price = price + tuning::PAIR_VIAS + tuning::UNCOUPLED_FACTOR * length + tolls + extra;
                    self.push(Visit { pose, by: By::Vias(kind), parent, price }, self.estimate(pose));
                }
            }
        }
    }

    /// The copper of the way that ends in a visit, unless it runs into itself.
    fn link(&self, last: u32) -> Option<Link> {
        let back = |&index: &u32| {
            Some(self.visits[index as usize]).filter(|it| !matches!(it.by, By::Start(_))).map(|it| it.parent)
        };
        let path: Vec<u32> = std::iter::successors(Some(last), back).collect();
        let (course, mut both, mut layers, mut runs) =
            (self.course, Both::default(), [0; 2], Vec::<Run>::new());
        let add = |both: &mut Both, more: &Both| (0..2).for_each(|member| both[member].extend(&more[member]));
        let lead = |pose: Pose, sign: f64| {
            self.frame.point(pose)
                + Point::heading(pose.heading) * (sign * course.pair.offsets[usize::from(pose.layer)] / 2.0)
        };
        for &index in path.iter().rev() {
            let Visit { pose, by, parent, .. } = self.visits[index as usize];
            let from = self.visits[parent as usize].pose;
            match by {
                By::Step => runs.last_mut()?.push(self.frame.point(pose)),
                By::Start(fan) | By::End(fan) => {
                    let end = usize::from(matches!(by, By::End(_)));
                    add(&mut both, &self.fans[end][fan as usize].pieces);
                    layers[end] = self.fans[end][fan as usize].layer;
                }
                By::Vias(kind) => {
                    let (crossing, room) = self.crossing(from, kind, pose.layer)?;
                    add(&mut both, &crossing.pieces(course, room, from));
                }
            }
            if matches!(by, By::Vias(_) | By::End(_)) {
                runs.last_mut()?.push(lead(from, 1.0));
            }
            if matches!(by, By::Vias(_) | By::Start(_)) {
                runs.push(Run { start: pose, points: vec![lead(pose, -1.0), self.frame.point(pose)] });
            }
        }
        let whole = |runs: &[Run]| {
            let mut whole = both.clone();
            runs.iter().for_each(|run| add(&mut whole, &run.tracks(course)));
            let vias: Vec<Piece> = whole
                .iter()
                .chain(self.earlier)
                .flatten()
                .filter(|it| it.kind == Kind::Via)
                .copied()
                .collect();
            let is_clear = (0..2).all(|member| course.are_apart(&whole[member], &self.earlier[1 - member]));
            (is_clear && course.are_apart(&vias, &vias) && course.both_fit(&whole)).then_some((whole, layers))
        };
        let plain = whole(&runs)?;
        runs.iter_mut().for_each(|run| run.tighten(course));
        whole(&runs).or(Some(plain))
    }
}

/// A coupled way between two ports. It adds its work to `expansions`.
pub(super) fn link(
    course: &Course<'_>,
    ports: [&Port; 2],
    earlier: &Both,
    expansions: &mut u64,
) -> Option<Link> {
    let frame =
        Frame { origin: ports[0].middle(), step: course.grid.lattice.step.max(tuning::LEAST_PAIR_STEP) };
    let ways_out = |end: usize| fans(course, frame, ports[end], earlier);
    let fans = <[Vec<Fan>; 2]>::from(rayon::join(|| ways_out(0), || ways_out(1)));
    let mut ends: HashMap<Pose, u32> = HashMap::default();
    for (index, fan) in (0..).zip(&fans[1]) {
        let best = ends.entry(fan.pose.reversed()).or_insert(index);
        *best = if fan.price < fans[1][*best as usize].price { index } else { *best };
    }
    let aim_layers = fans[1].iter().fold(0, |layers, fan| layers | 1 << fan.pose.layer);
    let (room, aim, (visits, queue, closed)) = (ViaRoom::new(course), ports[1].middle(), Default::default());
    let mut search = Search { course, frame, room, earlier, fans, aim, aim_layers, visits, queue, closed };
    // What every way in costs beyond the estimate. Left in, it would make the search flood.
    let rebate = search.fans[1].iter().map(|fan| fan.price - search.estimate(fan.pose)).reduce(f64::min)?;
    for index in 0..search.fans[0].len() {
        let Fan { pose, price, .. } = search.fans[0][index];
        search.push(Visit { pose, by: By::Start(index as u32), parent: 0, price }, search.estimate(pose));
    }
    let mut failures = 0;
    for count in 0..course.terms.expansions {
        let Reverse((_, index)) = search.queue.pop()?;
        let visit = search.visits[index as usize];
        *expansions += 1;
        if count % 1024 == 0 && course.grid.design.deadline.monitor.poll() || failures > tuning::MOST_TANGLES
        {
            break;
        }
        if let By::End(_) = visit.by {
            match search.link(index) {
                Some(link) => return Some(link),
                None => failures += 1,
            }
        } else if !search.closed.contains(&visit.pose) && search.is_possible(visit) {
            search.closed.insert(visit.pose);
            if let Some(&fan) = ends.get(&visit.pose) {
                let price = visit.price + search.fans[1][fan as usize].price;
                search.push(Visit { by: By::End(fan), parent: index, price, ..visit }, -rebate);
            }
            search.expand(index);
        }
    }
    None
}
