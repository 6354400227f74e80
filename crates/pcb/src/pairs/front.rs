//! A* for the centre line, from one port. Its states are few of very many and dear to test, so each is tested
//! only when it leaves the queue.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use blockroute_core::{HashMap, HashSet};

use super::course::{Both, Course};
use super::fans::{Fan, Source};
use super::ports::Port;
use super::runs::{Frame, Pose, Run, mitre};
use super::transitions::{Crossing, Transition, ViaRoom};
use crate::geometry::{Point, Segment};
use crate::grid::Piece;
use crate::items::layers_in;
use crate::tuning;

#[derive(Clone, Copy)]
enum By {
    /// A fan from a source, that has yet to be drawn.
    Source(u32),
    Fan(u32),
    /// A step whose price lacks the toll for spared copper.
    Stride,
    Step,
    /// Every change of layer from the parent, none of which has been priced yet.
    AnyVias,
    Vias(Transition),
}

#[derive(Clone, Copy)]
struct Visit {
    pose: Pose,
    by: By,
    parent: u32,
    price: f64,
}

/// The way from a port to a pose. Its last run ends there.
pub(super) struct Half {
    /// The fan and the changes of layer.
    pub pieces: Both,
    /// The layer on which it starts at the pads' centres, if it does.
    pub layer: Option<usize>,
    pub runs: Vec<Run>,
}

pub(super) struct Front<'a> {
    course: &'a Course<'a>,
    frame: Frame,
    room: Option<ViaRoom>,
    earlier: &'a Both,
    sources: Vec<Source<'a>>,
    fans: Vec<Fan>,
    start: Point,
    aim: Point,
    /// The layers of the far port's pads.
    aim_layers: u32,
    visits: Vec<Visit>,
    queue: BinaryHeap<Reverse<(i64, u32)>>,
    /// The visit by which each pose was reached.
    closed: HashMap<Pose, u32>,
    weight: f64,
    /// The side on which the first net is to be as soon as it can, if any.
    wanted_left: Option<bool>,
    /// Away from the ports, one pose stands for a square of this many steps a side.
    grain: i16,
    /// The squares that have theirs.
    taken: HashSet<Pose>,
}

impl<'a> Front<'a> {
    /// It keeps clear of the pair's `earlier` copper.
    pub fn new(
        course: &'a Course<'a>,
        frame: Frame,
        [from, to]: [&Port; 2],
        all: Vec<Source<'a>>,
        earlier: &'a Both,
    ) -> Self {
        let (room, aim, aim_layers) = (ViaRoom::new(course), to.middle(), to.layers(course.grid.design));
        let (sources, fans, visits, queue, closed) = Default::default();
        let mut front = Self {
            course,
            frame,
            room,
            earlier,
            sources,
            fans,
            aim,
            aim_layers,
            visits,
            queue,
            closed,
            start: from.middle(),
            weight: course.terms.weight,
            wanted_left: None,
            grain: 1,
            taken: HashSet::default(),
        };
        for (index, source) in (0..).zip(&all) {
            for (pose, price) in source.poses(course, frame) {
                front.push(Visit { pose, by: By::Source(index), parent: 0, price });
            }
        }
        Self { sources: all, ..front }
    }

    fn entry(&self, index: u32) -> Reverse<(i64, u32)> {
        let Visit { pose, by, price, .. } = self.visits[index as usize];
        let is_on_layer = self.aim_layers >> pose.layer & 1 != 0 || matches!(by, By::AnyVias);
        let is_crossed = self.wanted_left == Some(!pose.is_left) && !matches!(by, By::AnyVias);
        let rest = self.weight * (self.aim - self.frame.point(pose)).octile()
            + if is_crossed { tuning::PAIR_TWIST_URGE } else { 0.0 };
        Reverse(((1e4 * (price + rest + if is_on_layer { 0.0 } else { tuning::PAIR_VIAS })) as i64, index))
    }

    fn push(&mut self, visit: Visit) {
        self.visits.push(visit);
        self.queue.push(self.entry(self.visits.len() as u32 - 1));
    }

    /// Makes the search change sides at the first chance.
    pub fn urge(&mut self, is_left: bool) {
        self.wanted_left = Some(is_left);
        self.sort_anew();
    }

    fn sort_anew(&mut self) {
        self.queue = self.queue.iter().map(|&Reverse((_, index))| self.entry(index)).collect();
    }

    /// Makes the search greedier and coarser, since it floods.
    pub fn hurry(&mut self) {
        (self.weight, self.grain) =
            (self.weight * tuning::PAIR_HURRY, (self.grain + 1).min(tuning::COARSEST_PAIR_GRAIN));
        self.taken.clear();
        self.sort_anew();
    }

    fn grain_at(&self, pose: Pose) -> i16 {
        let is_far = |port: Point| (port - self.frame.point(pose)).octile() > tuning::FINE_PAIR_REACH;
        if self.grain > 1 && is_far(self.start) && is_far(self.aim) { self.grain } else { 1 }
    }

    fn square(&self, pose: Pose) -> Option<Pose> {
        let grain = self.grain_at(pose);
        (grain > 1).then(|| Pose { x: pose.x.div_euclid(grain), y: pose.y.div_euclid(grain), ..pose })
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
            By::Stride | By::Step => (0..2).all(|member| {
                let pieces = &self.step(from, pose, member)[..1 + usize::from(from.heading != pose.heading)];
                pieces.iter().all(|piece| course.fits(piece)) && is_clear(pieces)
            }),
            By::Vias(kind) => self.crossing(from, kind, pose.layer).is_some_and(|(crossing, room)| {
                crossing.vias(course, room).iter().all(|via| course.fits(via)) && {
                    let both = crossing.pieces(course, room, from);
                    course.both_fit(&both) && both.iter().all(|pieces| is_clear(pieces))
                }
            }),
            _ => true,
        }
    }

    /// Puts a step back if it has more to pay.
    fn is_dearer(&mut self, visit: Visit) -> bool {
        let By::Stride = visit.by else { return false };
        let (pair, layer, from) =
            (self.course.pair, usize::from(visit.pose.layer), self.visits[visit.parent as usize].pose);
        let line = Segment(self.frame.point(from), self.frame.point(visit.pose));
        let both = Piece::track(pair.nets[0], layer, line, pair.offsets[layer] + pair.radii[layer]);
        let toll = self.course.toll_of_spared(&both);
        if toll > 0.0 {
            self.push(Visit { by: By::Step, price: visit.price + 2.0 * toll, ..visit });
        }
        toll > 0.0
    }

    fn push_steps(&mut self, parent: u32) {
        let (course, visit) = (self.course, self.visits[parent as usize]);
        let Visit { pose: from, price, by, .. } = visit;
        for turn in [0, 1, 7] {
            let heading = (from.heading + turn) & 7;
            let stride = self.frame.stride(heading);
            let steps = if turn == 0 {
                f64::from(self.grain_at(from))
            } else {
                (2.0 * course.pair.offsets[usize::from(from.layer)] / stride).ceil()
            };
            let pose = Pose { heading, ..from }.ahead(steps as i16);
            let at = self.frame.point(pose);
            if !self.closed.contains_key(&pose) && course.grid.design.bounds.meets(Segment(at, at).bounds()) {
                let tolls: f64 =
                    (0..2).map(|member| course.toll_of_place(&self.step(from, pose, member)[0])).sum();
                let price = price + steps * stride + tolls + if turn == 0 { 0.0 } else { tuning::PAIR_BEND };
                self.push(Visit { pose, by: By::Stride, parent, price });
            }
        }
        // Every other place is enough for vias.
        let along = if from.heading & 3 == 2 { from.y } else { from.x };
        if matches!(by, By::Fan(_))
            || matches!(by, By::Stride | By::Step) && (along & 1 == 0 || self.grain > 1)
        {
            self.push(Visit { by: By::AnyVias, parent, price: price + tuning::PAIR_VIAS, ..visit });
        }
    }

    fn push_vias(&mut self, Visit { pose: from, parent, price, .. }: Visit) {
        let (course, at) = (self.course, self.frame.point(from));
        // Tracks that part for vias beside a fan would lie parallel to it, further off than a rule on the gap allows.
        if course.has_widest_gap()
            && !course.terms.is_cramped
            && [self.start, self.aim].iter().any(|port| port.distance(at) < tuning::VIAS_FROM_FAN)
        {
            return;
        }
        for layer in layers_in(course.layers() & !(1 << from.layer)) {
            // Going back makes a knot, which a greedy search would tie wherever the pair has to change sides.
            for kind in Transition::ALL
                .into_iter()
                .filter(|&kind| kind != Transition::Back || course.terms.is_cramped)
            {
                let Some((crossing, room)) = self.crossing(from, kind, layer as u8) else { return };
                let (pose, vias) = (crossing.to, crossing.vias(course, room));
                if !self.closed.contains_key(&pose) {
                    let tolls: f64 = vias.iter().map(|via| course.toll(via)).sum();
                    let length = self.frame.point(from).distance(self.frame.point(pose));
                    let extra = if kind == Transition::Onward { 0.0 } else { 2.0 * tuning::PAIR_BEND };
                    let price = price + course.terms.uncoupled() * length + tolls + extra;
                    self.push(Visit { pose, by: By::Vias(kind), parent, price });
                }
            }
        }
    }

    /// Takes one visit from the queue, unless that is empty. Gives its pose if that is now reached.
    pub fn advance(&mut self) -> Option<Option<Pose>> {
        let Reverse((_, index)) = self.queue.pop()?;
        let visit = self.visits[index as usize];
        match visit.by {
            By::AnyVias => self.push_vias(visit),
            _ if self.closed.contains_key(&visit.pose) => {}
            By::Source(source) => {
                let fan =
                    self.sources[source as usize].fan(self.course, self.frame, visit.pose, self.earlier);
                if let Some(fan) = fan {
                    self.push(Visit { by: By::Fan(self.fans.len() as u32), price: fan.price, ..visit });
                    self.fans.push(fan);
                }
            }
            _ if self.square(visit.pose).is_some_and(|square| self.taken.contains(&square)) => {}
            _ if self.is_dearer(visit) => {}
            _ if self.is_possible(visit) => {
                self.taken.extend(self.square(visit.pose));
                self.closed.insert(visit.pose, index);
                self.push_steps(index);
                return Some(Some(visit.pose));
            }
            _ => {}
        }
        Some(None)
    }

    /// The price of the way to a pose, if that is reached.
    pub fn price(&self, pose: Pose) -> Option<f64> {
        self.closed.get(&pose).map(|&index| self.visits[index as usize].price)
    }

    pub fn way_to(&self, pose: Pose) -> Option<Half> {
        let back =
            |visit: &Visit| (!matches!(visit.by, By::Fan(_))).then(|| self.visits[visit.parent as usize]);
        let path: Vec<Visit> =
            std::iter::successors(Some(self.visits[*self.closed.get(&pose)? as usize]), back).collect();
        let (course, mut half) =
            (self.course, Half { pieces: Both::default(), layer: None, runs: Vec::new() });
        let lead = |pose: Pose, sign: f64| {
            self.frame.point(pose)
                + Point::heading(pose.heading) * (sign * course.pair.offsets[usize::from(pose.layer)] / 2.0)
        };
        for &Visit { pose, by, parent, .. } in path.iter().rev() {
            let from = self.visits[parent as usize].pose;
            let more = match by {
                By::Fan(fan) => {
                    half.layer = self.fans[fan as usize].layer;
                    self.fans[fan as usize].pieces.clone()
                }
                By::Vias(kind) => {
                    let (crossing, room) = self.crossing(from, kind, pose.layer)?;
                    half.runs.last_mut()?.push(lead(from, 1.0));
                    crossing.pieces(course, room, from)
                }
                _ => {
                    half.runs.last_mut()?.push(self.frame.point(pose));
                    continue;
                }
            };
            half.pieces.iter_mut().zip(more).for_each(|(own, more)| own.extend(more));
            half.runs.push(Run { start: pose, points: vec![lead(pose, -1.0), self.frame.point(pose)] });
        }
        Some(half)
    }
}
