//! The wires that a new line may run along from one of its ends.

use blockroute_core::Crossings;

use super::role::{Role, Stakes};
use crate::geometry::polyline::{axis_of, common_length, distance, extend, from_end, legs, length};
use crate::geometry::rect::{Rect, clamped};
use crate::model::connection::Point;
use crate::model::diagram::Sharing;
use crate::model::shape::Outline;
use crate::scene::link::{Dock, Joint, Line};
use crate::scene::state::Scene;

/// A line, as its link and its place among the link's lines.
pub type LineKey = (usize, usize);

pub struct Trunk {
    /// From the joint on.
    pub points: Vec<Point>,
    /// A line must leave it before this length.
    pub usable: f64,
    pub dock: Dock,
    /// The dock at the last point, if a line that ends there too may share all of it.
    pub far_dock: Option<Dock>,
}

/// The lines with a joint that lies in an area, each with its end that has it.
fn lines_at<'a>(scene: &'a Scene, joint: Joint, area: &Rect) -> Vec<(LineKey, &'a Line, usize)> {
    let mut found = Vec::new();
    for link in scene.link_atlas.find(&area.grown(scene.rules.straighten + scene.gauge.noise)) {
        for (number, line) in scene.links[link].lines.iter().enumerate() {
            let ends = (0..2).filter(|&end| line.docks[end].joint == Some(joint));
            found.extend(ends.map(|end| ((link, number), line, end)));
        }
    }
    found
}

/// The trunks from a joint in an area. The lines that form them are added to `kin`.
pub fn trunks(
    scene: &Scene,
    stakes: &Stakes,
    joint: Joint,
    area: Rect,
    kin: &mut Vec<LineKey>,
) -> Vec<Trunk> {
    let shares_signals = scene.rules.sharing == Sharing::Signal;
    let (mut trunks, mut seen) = (Vec::<Trunk>::new(), vec![joint]);
    // Joints to go on from, each with the trunk that leads there.
    let mut pending: Vec<(Joint, Rect, Option<usize>)> = vec![(joint, area, None)];
    while let Some((here, area, lead)) = pending.pop() {
        for (key, line, end) in lines_at(scene, here, &area) {
            kin.push(key);
            let far_dock = line.docks[1 - end];
            let is_new = far_dock.joint.is_none_or(|far| !seen.contains(&far));
            let slants = line.points.windows(2).any(|leg| axis_of(leg[0], leg[1]).is_none());
            if slants || !is_new && lead.is_some() {
                continue;
            }
            let mut points = lead.map_or(Vec::new(), |lead| trunks[lead].points.clone());
            extend(&mut points, &from_end(&line.points, end));
            let whole = length(&points);
            let is_odd = scene.links[key.0].is_locked() || runs_on_itself(&line.points);
            let clash = is_odd.then(|| clash_at(scene, line, end)).flatten();
            let clash = clash.map(|at| at + whole - length(&line.points));
            let barred_at = barred_at(scene, stakes, &points).into_iter().chain(clash).reduce(f64::min);
            let mut usable = barred_at.unwrap_or(whole);
            match far_dock.joint {
                Some(far) if far == here && lead.is_none() => {
                    usable = usable.min(common_length(&points, &from_end(&points, 1)))
                }
                Some(far) if !shares_signals => {
                    usable = usable.min(whole - foreign_tail(scene, line, 1 - end, far))
                }
                Some(far) if is_new && clash.is_none() => {
                    seen.push(far);
                    pending.push((far, Rect::at(line.tip(1 - end)), Some(trunks.len())));
                }
                _ => {}
            }
            let link = &scene.links[key.0];
            let is_plain = barred_at.is_none() && link.connection.waypoints.is_empty() && points.len() > 1;
            let dock = lead.map_or(line.docks[end], |lead| trunks[lead].dock);
            trunks.push(Trunk { points, usable, dock, far_dock: is_plain.then_some(far_dock) });
        }
    }
    trunks
}

/// How far from its end with the joint `far` a line lies on others that come another way.
fn foreign_tail(scene: &Scene, line: &Line, end: usize, far: Joint) -> f64 {
    let tail = from_end(&line.points, end);
    let others = lines_at(scene, far, &Rect::at(tail[0]))
        .into_iter()
        .map(|(_, other, end)| from_end(&other.points, end));
    others.filter(|other| *other != tail).map(|other| common_length(&tail, &other)).fold(0.0, f64::max)
}

fn runs_on_itself(path: &[Point]) -> bool {
    let overlap = |a: &Rect, b: Rect| a.meets(&b) && a.overlap(&b, 0) + a.overlap(&b, 1) > 0.0;
    legs(path).enumerate().any(|(index, leg)| legs(path).skip(index + 4).any(|other| overlap(&leg, other)))
}

/// How far from one of its ends a line meets another in a way that one which follows it may not.
/// Only a locked line can, or one that comes back to a stretch that it shares.
fn clash_at(scene: &Scene, line: &Line, end: usize) -> Option<f64> {
    let (noise, joint, mut done) = (scene.gauge.noise, line.docks[end].joint, 0.0);
    let seen_from = |line: &Line, end: usize| {
        let mut points = Vec::new();
        extend(&mut points, &from_end(&line.points, end));
        points
    };
    let points = seen_from(line, end);
    for pair in points.windows(2) {
        let (leg, mut first) = (Rect::between(pair[0], pair[1]).grown(noise), None::<f64>);
        for other in scene.links_through(&leg).into_iter().flat_map(|link| &scene.links[link].lines) {
            let ends = (0..2).filter(|&end| other.docks[end].joint == joint);
            let together = ends.map(|end| common_length(&points, &seen_from(other, end))).reduce(f64::max);
            for theirs in other.points.windows(2).filter(|it| axis_of(it[0], it[1]).is_some()) {
                let rect = Rect::between(theirs[0], theirs[1]);
                let at = done + rect.distance(&Rect::at(pair[0]));
                let is_crossing = axis_of(theirs[0], theirs[1]) != axis_of(pair[0], pair[1])
                    && !theirs.iter().any(|&point| leg.has(point))
                    && !pair.iter().any(|&point| rect.grown(noise).has(point));
                let is_fine = together.is_some_and(|length| at <= length + noise)
                    || is_crossing && scene.rules.crossings != Crossings::None;
                if rect.meets(&leg) && !is_fine {
                    first = Some(first.map_or(at, |first| first.min(at)));
                }
            }
        }
        if first.is_some() {
            return first.map(|at| at - 2.0 * noise);
        }
        done += distance(pair[0], pair[1]);
    }
    None
}

/// How far along a path it enters a shape that is solid to the new line.
fn barred_at(scene: &Scene, stakes: &Stakes, points: &[Point]) -> Option<f64> {
    let bodies = scene.body_atlas.find(&Rect::around(points));
    let mut done = 0.0;
    for (index, pair) in points.windows(2).enumerate() {
        let leg = Rect::between(pair[0], pair[1]);
        let entries = bodies.iter().filter_map(|&body| {
            let core = scene.bodies[body].rect.grown(-scene.gauge.noise);
            let entry = [0, 1].map(|axis| clamped(pair[0][axis], core.span(axis)));
            // A locked wire starts on the outline, within the rectangle.
            let is_start = index == 0
                && stakes.is_own(body)
                && scene.bodies[body].shape.outline != Outline::Rectangle
                && scene.bodies[body].rect.has(pair[0]);
            (core.meets(&leg) && !is_start && stakes.role(scene, body) == Role::Solid)
                .then(|| distance(pair[0], entry))
        });
        if let Some(entry) = entries.reduce(f64::min) {
            return Some(done + entry - 2.0 * scene.gauge.noise);
        }
        done += distance(pair[0], pair[1]);
    }
    None
}
