//! The lines on which a search may run: few, but one in every gap between two segments.

use super::cost_map::CostMap;
use super::request::Request;
use crate::channel::sight::Pair;
use crate::geometry::order::sorted;
use crate::geometry::rect::{Rect, Span, clamped, greater, lesser, middle, normal, widened, within};
use crate::tuning::{
    FLAT_SHARE, FLAT_WINDOW, FOCUSED_TRACKS, MANY_CROSSINGS, MOST_STATES, NEAR, SPARSE_TRACKS, TRACK_INSET,
    TRACK_PLAY, TRACK_TOLERANCE,
};
use crate::validated::scene::Scene;

/// A stretch that needs a track, and the best place in it.
#[derive(Clone, Copy)]
struct Wish {
    span: Span,
    best: f64,
}

pub struct Tracks {
    /// The x of each column and the y of each row, ascending.
    pub places: [Vec<f64>; 2],
    /// Whether no gap is without one.
    pub is_complete: bool,
}

impl Tracks {
    /// Where there are too many, those that pass through the `focus` are the last to be left out.
    pub fn new(scene: &Scene, request: &Request, costs: &CostMap, window: &Rect, focus: &[Rect]) -> Self {
        let most = (MOST_STATES / 4.0 / (request.waypoints(scene).len() + 1) as f64).sqrt() as usize;
        let mut is_complete = true;
        let places = [0, 1].map(|axis| {
            let bounds = window.span(axis);
            let mut places = needed(scene, request, axis);
            places.extend(bounds);
            places.retain(|&place| within(place, bounds));
            places = ascending(&places);
            let mut wishes = wishes(scene, costs, 1 - axis);
            wishes.retain(|wish| {
                let next = places.get(places.partition_point(|&place| place < wish.span[0]));
                within(wish.best, bounds) && next.is_none_or(|&next| next > wish.span[1])
            });
            let granted = grant(&wishes);
            is_complete &= granted.len() <= most;
            let (near, far): (Vec<f64>, Vec<f64>) =
                granted.iter().partition(|&&place| focus.iter().any(|area| within(place, area.span(axis))));
            for (part, most) in [(near, FOCUSED_TRACKS * most), (far, most)] {
                places.extend(part.iter().step_by(part.len().div_ceil(most).max(1)));
            }
            ascending(&places)
        });
        Self { places, is_complete }
    }

    /// Fewer tracks, if these are many.
    pub fn sparse(&self, scene: &Scene, request: &Request) -> Option<Self> {
        if self.places[0].len() * self.places[1].len() <= MANY_CROSSINGS {
            return None;
        }
        let sizes = self.places.each_ref().map(|places| places[places.len() - 1] - places[0]);
        let ends = request.hulls.map(|hull| hull.grown(NEAR * scene.metrics.influence()));
        let places = [0, 1].map(|axis| {
            let flat =
                if sizes[axis] > FLAT_WINDOW * sizes[1 - axis] { FLAT_SHARE * sizes[1 - axis] } else { 0.0 };
            let (apart, needed) = (
                greater(SPARSE_TRACKS * scene.metrics.spacing, flat),
                ascending(&needed(scene, request, axis)),
            );
            let (mut places, mut last) = (self.places[axis].clone(), f64::NEG_INFINITY);
            places.retain(|&place| {
                let stays = place - last >= apart
                    || ends.iter().any(|end| within(place, end.span(axis)))
                    || needed.get(needed.partition_point(|&other| other < place)) == Some(&place)
                    || self.places[axis].last() == Some(&place);
                last = if stays { place } else { last };
                stays
            });
            places
        });
        Some(Self { places, is_complete: false })
    }
}

fn ascending(places: &[f64]) -> Vec<f64> {
    let mut places = sorted(places, |&place| [place, 0.0]);
    places.dedup();
    places
}

/// The coordinates of the branch's own access points, trunks and waypoints.
fn needed(scene: &Scene, request: &Request, axis: usize) -> Vec<f64> {
    let mut places: Vec<f64> = request.waypoints(scene).iter().map(|point| point[axis]).collect();
    for trunk in request.trunks.iter().flatten() {
        places.extend(trunk.points.iter().map(|point| point[axis]));
    }
    places.extend(request.leads.iter().flatten().map(|lead| lead.stop()[axis]));
    for access in request.accesses.iter().flatten() {
        if normal(access.heading) == axis {
            places.push(access.depth);
        } else {
            places.extend(access.attachment.best_span());
            places.extend(access.attachment.ideal.filter(|&ideal| within(ideal, access.attachment.span)));
        }
    }
    // Ends that nearly face each other need a track between them, and free points room to turn.
    let [a, b] = request.hulls.map(|hull| hull.span(axis));
    places.extend((a[1] < b[0] || b[1] < a[0]).then(|| middle([lesser(a[1], b[1]), greater(a[0], b[0])])));
    for (point, _) in request.roles.points.iter().filter(|(_, body)| body.is_none()) {
        places.extend(widened([point[axis]; 2], scene.metrics.margin));
    }
    places
}

/// A track beside each segment where there is room, and one between two segments where there is less.
fn wishes(scene: &Scene, costs: &CostMap, axis: usize) -> Vec<Wish> {
    let (metrics, segments) = (&scene.metrics, &costs.segments[axis]);
    let tolerance = TRACK_TOLERANCE * metrics.spacing;
    let mut wishes = Vec::with_capacity(2 * segments.len());
    // How far from each segment its track above and its track below may lie.
    let mut leeways = vec![[f64::INFINITY; 2]; segments.len()];
    for &Pair { below, above, .. } in &costs.pairs[axis] {
        let [low, high] = [segments.get(below), segments.get(above)];
        let clearances = [
            low.map_or(0.0, |segment| segment.clearance[1]),
            high.map_or(0.0, |segment| segment.clearance[0]),
        ];
        let gap = [
            low.map_or(f64::NEG_INFINITY, |segment| segment.at),
            high.map_or(f64::INFINITY, |segment| segment.at),
        ];
        let spare = gap[1] - gap[0] - clearances[0] - clearances[1];
        if spare >= 0.0 {
            for (side, index) in
                [below, above].into_iter().enumerate().filter(|&(side, _)| clearances[side] > 0.0)
            {
                leeways[index][side] = lesser(leeways[index][side], lesser(spare, tolerance));
            }
        } else if gap[1] - gap[0] > 8.0 * metrics.noise {
            let gives = &costs.gives[axis];
            wishes.push(between(gap, clearances, [gives[below][1], gives[above][0]].map(f64::from)));
        }
    }
    for (segment, [above, below]) in segments.iter().zip(leeways) {
        let [lower, upper] = [segment.at - segment.clearance[0], segment.at + segment.clearance[1]];
        wishes.extend(above.is_finite().then_some(Wish { span: [upper, upper + above], best: upper }));
        wishes.extend(below.is_finite().then_some(Wish { span: [lower - below, lower], best: lower }));
    }
    wishes
}

/// The track in a narrow gap, nearer to the segment that yields more.
fn between(gap: Span, clearances: [f64; 2], gives: [f64; 2]) -> Wish {
    let width = gap[1] - gap[0];
    let [low, high] = [gap[0] - gives[0], gap[1] + gives[1]];
    let fair = low + (high - low) * clearances[0] / (clearances[0] + clearances[1]);
    let best = clamped(fair, widened(gap, -TRACK_INSET * width));
    let is_easy = gives[0] > 0.0 && gives[1] > 0.0;
    Wish {
        span: if is_easy {
            widened(gap, -TRACK_INSET * width)
        } else {
            widened([best; 2], TRACK_PLAY * width)
        },
        best,
    }
}

/// As few places as give each wish one.
fn grant(wishes: &[Wish]) -> Vec<f64> {
    let mut groups: Vec<Wish> = Vec::new();
    for wish in sorted(wishes, |wish| [wish.span[1], 0.0]) {
        match groups.last_mut() {
            Some(group) if wish.span[0] <= group.span[1] => {
                group.span[0] = greater(group.span[0], wish.span[0])
            }
            _ => groups.push(wish),
        }
    }
    groups.iter().map(|group| clamped(group.best, group.span)).collect()
}
