//! Moves vias and forks to where their lines are shorter and straighter, and forks into the pads and vias beside them.

use smallvec::SmallVec;

use super::critic::Critic;
use super::lands::Land;
use super::lines::led_from;
use super::sketch::{Line, Points, Sketch};
use crate::geometry::{Point, Segment};
use crate::grid::Piece;
use crate::search::Root;
use crate::tuning;

/// The lines at a joint, each starting from it.
type Arms = SmallVec<[Line; 4]>;

/// A place to which a joint may move.
#[derive(Default)]
struct Berth {
    at: Point,
    /// The arm that ends there, and is then no longer needed.
    spared: Option<usize>,
    land: Option<Land>,
    /// The directions in which other lines leave it on that arm's layer.
    others: SmallVec<[u8; 4]>,
}

/// Places at which an arm would lose a corner, or meet another squarely.
fn places(arms: &[Line]) -> SmallVec<[Point; 16]> {
    let mut places = SmallVec::new();
    for (index, arm) in arms.iter().enumerate() {
        let (at, next) = (arm.points[0], arm.points[1]);
        if let Some(&after) = arm.points.get(2) {
            let way = (next - after).unit();
            places.extend([next, next + way * way.dot(at - next)]);
        }
        for (_, other) in arms.iter().enumerate().filter(|(other, _)| *other != index) {
            let foot = Segment(at, next).nearest(other.points[1]);
            places.extend([foot, Segment(at, foot).at(0.5)]);
            // Where the other arm's last segment but one would arrive, if it went straight on.
            if let Some(&after) = other.points.get(2) {
                let (own, way) = (next - at, other.points[1] - after);
                let share = (after - at).cross(way) / own.cross(way);
                places.extend((share.abs() <= 1.0).then(|| at + own * share));
            }
        }
    }
    places
}

struct Joint<'a> {
    sketch: &'a Sketch,
    critic: &'a Critic<'a>,
    arms: Arms,
    /// For each arm, the directions in which other lines leave its far end.
    far: SmallVec<[SmallVec<[u8; 4]>; 4]>,
    via: Option<usize>,
}

impl Joint<'_> {
    /// The price of an arm along some points, beside the `earlier` arms at a berth.
    fn price(&self, (index, arm): (usize, &Line), points: &[Point], earlier: &[Line], berth: &Berth) -> f64 {
        let ([a, b, ..], [.., y, z]) = (points, points) else { return f64::MAX };
        let beside = earlier.iter().filter(|other| other.layer == arm.layer && other.points.len() > 1);
        let mut others: SmallVec<[u8; 8]> = beside.map(|other| other.leaving(false).octant()).collect();
        if berth.spared.is_some_and(|spared| self.arms[spared].layer == arm.layer) {
            others.extend_from_slice(&berth.others);
        }
        self.critic.price(arm, points)
            + self.critic.price_of_meeting(*b - *a, &others)
            + self.critic.price_of_meeting(*y - *z, &self.far[index])
    }

    /// The arms from a berth, with their price, if that is below `most`. Unless `is_exact`, nothing is in the way.
    fn led_to(&self, berth: &Berth, most: f64, is_exact: bool) -> Option<(Arms, f64)> {
        let (mut led, mut sum) = (Arms::new(), 0.0);
        for (index, old) in self.arms.iter().enumerate() {
            let mut arm = old.clone();
            if berth.spared == Some(index) {
                arm.points = Points::from_slice(&[berth.at]);
            } else {
                arm.lands[0] =
                    berth.land.filter(|_| berth.spared.is_some_and(|it| self.arms[it].layer == arm.layer));
                let price = |points: &[Point]| self.price((index, &arm), points, &led, berth);
                let fits =
                    |part: &[Point], whole: &[Point]| !is_exact || self.critic.allows(&arm, part, whole);
                let (points, price) = led_from(&arm, (berth.at, most - sum), price, fits)?;
                (arm.points, sum) = (points, sum + price);
            }
            led.push(arm);
        }
        Some((led, sum))
    }

    /// How far the joint's via, if it has one, would bite into a reserve from a place.
    fn bite(&self, at: Point) -> f64 {
        self.via.map_or(0.0, |via| {
            self.critic.reserves.bite(&Piece { segment: Segment(at, at), ..self.sketch.vias[via] })
        })
    }

    fn via_fits(&self, at: Point) -> bool {
        let (vias, rules) = (&self.sketch.vias, self.critic.evaluator.design.rules);
        self.via.is_none_or(|via| {
            let moved = Piece { segment: Segment(at, at), ..vias[via] };
            let mut others = vias.iter().enumerate().filter(|(other, _)| *other != via);
            self.critic.allows_via(&vias[via], &moved)
                && others.all(|(_, other)| *other != moved && !moved.conflicts(other, rules))
        })
    }

    /// The far end of an arm, if that is near and a fork would be saved there, or the arm within a pad.
    fn berth_of(&self, index: usize) -> Option<Berth> {
        let (arm, pitch) = (&self.arms[index], self.critic.evaluator.design.pitch);
        let (at, land, others) = (arm.end(true), arm.lands[1], self.far[index].clone());
        let is_welcome = || match (self.via, self.sketch.via_at(at)) {
            (None, via) => via.is_some() || land.is_some(),
            (Some(_), None) => land.map_or(others.len() > 1, |land| land.holds(arm.end(false))),
            (Some(_), Some(_)) => false,
        };
        (at.distance(arm.end(false)) < tuning::NEEDLESS_ARM * pitch && is_welcome()).then_some(Berth {
            at,
            spared: Some(index),
            land,
            others,
        })
    }

    /// A better place, with the arms from there.
    fn better(&self) -> Option<(Point, Arms)> {
        let (here, design) = (Berth::default(), self.critic.evaluator.design);
        let price =
            |(index, arm): (usize, &Line)| self.price((index, arm), &arm.points, &self.arms[..index], &here);
        let (at, bite) = (self.arms[0].end(false), self.bite(self.arms[0].end(false)));
        let mut least = self.arms.iter().enumerate().map(price).sum::<f64>() - tuning::LEAST_GAIN;
        // Back along an arm, which may leave the reserve squarely or at a slant.
        let retreats =
            self.arms.iter().filter(|_| 0.0 < bite && bite < tuning::DEEPEST_BITE).flat_map(|arm| {
                [1.0, std::f64::consts::SQRT_2].map(|slant| at + arm.leaving(false).unit() * (bite * slant))
            });
        let (mut tried, mut best) = (SmallVec::<[_; 16]>::from_slice(&[at.key()]), None);
        let ends = (0..self.arms.len()).filter_map(|index| self.berth_of(index));
        for berth in ends
            .chain(places(&self.arms).into_iter().chain(retreats).map(|at| Berth { at, ..Berth::default() }))
        {
            if tried.contains(&berth.at.key()) {
                continue;
            }
            tried.push(berth.at.key());
            let saves_fork = berth.spared.is_some() && (self.via.is_some() || self.arms.len() > 2);
            let bonus = if saves_fork { tuning::DRAWN_FORK * design.pitch } else { 0.0 }
                + tuning::DRAWN_BITE_FACTOR * (bite - self.bite(berth.at));
            if self.led_to(&berth, least + bonus, false).is_some()
                && self.via_fits(berth.at)
                && let Some((led, price)) = self.led_to(&berth, least + bonus, true)
            {
                (least, best) = (price - bonus - tuning::LEAST_GAIN, Some((berth.at, led)));
            }
        }
        best
    }
}

/// Tries the joints of the lines that `is_due`. Gives for each line whether it changed.
pub(super) fn move_joints(
    sketch: &mut Sketch,
    roots: &[Root],
    critic: &Critic<'_>,
    is_due: &[bool],
) -> Vec<bool> {
    let mut is_changed = vec![false; is_due.len()];
    let all = (0..is_due.len()).flat_map(|index| [(index, false), (index, true)]);
    for own in all.take_while(|_| !critic.evaluator.design.deadline.is_due()) {
        let line = &sketch.lines[own.0];
        let at = line.end(own.1);
        if !is_due[own.0] || line.lands[usize::from(own.1)].is_some() {
            continue;
        }
        let via = sketch.via_at(at);
        let ends = sketch.ends_at(at, via.is_none().then_some(line.layer));
        if ends.len() < 2
            || ends.iter().filter(|end| is_due[end.0]).min() != Some(&own)
            || ends.iter().any(|end| ends.contains(&(end.0, !end.1)))
            || roots.iter().any(|root| root.at.key() == at.key())
        {
            continue;
        }
        let arms = ends.iter().map(|&(index, is_last)| sketch.lines[index].starting_from(is_last)).collect();
        let far = ends.iter().map(|&(index, is_last)| sketch.neighbours((index, !is_last))).collect();
        let Some((place, led)) = (Joint { sketch, critic, arms, far, via }).better() else { continue };
        for (&(index, is_last), arm) in ends.iter().zip(led) {
            sketch.replace(index, arm.starting_from(is_last));
            is_changed[index] = true;
        }
        via.into_iter().for_each(|via| sketch.vias[via].segment = Segment(place, place));
    }
    is_changed
}
