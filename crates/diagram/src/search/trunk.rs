//! The wires that a new branch may run along from one of its ends.

use blockroute_core::Crossings;

use super::role::{Role, Roles};
use crate::geometry::polyline::{axis_of, common_length, distance, extend, from_end, legs, length};
use crate::geometry::rect::{Rect, clamped};
use crate::model::connection::Point;
use crate::model::diagram::Sharing;
use crate::model::shape::Outline;
use crate::validated::link::{Attachment, Branch, Joint};
use crate::validated::scene::Scene;

/// A branch, as its link and its place among the link's branches.
pub type BranchKey = (usize, usize);

pub struct Trunk {
    /// From the joint on.
    pub points: Vec<Point>,
    /// A branch must leave it before this length.
    pub usable: f64,
    pub attachment: Attachment,
    /// The attachment at the last point, if a branch that ends there too may share all of it.
    pub far_attachment: Option<Attachment>,
}

/// The branches with a joint that lies in an area, each with its end that has it.
fn branches_at<'a>(scene: &'a Scene, joint: Joint, area: &Rect) -> Vec<(BranchKey, &'a Branch, usize)> {
    let mut found = Vec::new();
    for link in scene.link_index.find(&area.grown(scene.rules.straighten + scene.metrics.noise)) {
        for (number, branch) in scene.links[link].branches.iter().enumerate() {
            let ends = (0..2).filter(|&end| branch.attachments[end].joint == Some(joint));
            found.extend(ends.map(|end| ((link, number), branch, end)));
        }
    }
    found
}

/// The trunks from a joint in an area. The branches that form them are added to `kin`.
pub fn trunks(
    scene: &Scene,
    roles: &Roles,
    joint: Joint,
    area: Rect,
    kin: &mut Vec<BranchKey>,
) -> Vec<Trunk> {
    let shares_signals = scene.rules.sharing == Sharing::Signal;
    let (mut trunks, mut seen) = (Vec::<Trunk>::new(), vec![joint]);
    // Joints to go on from, each with the trunk that leads there.
    let mut pending: Vec<(Joint, Rect, Option<usize>)> = vec![(joint, area, None)];
    while let Some((here, area, lead)) = pending.pop() {
        for (key, branch, end) in branches_at(scene, here, &area) {
            kin.push(key);
            let far_attachment = branch.attachments[1 - end];
            let is_new = far_attachment.joint.is_none_or(|far| !seen.contains(&far));
            let slants = branch.points.windows(2).any(|leg| axis_of(leg[0], leg[1]).is_none());
            if slants || !is_new && lead.is_some() {
                continue;
            }
            let mut points = lead.map_or(Vec::new(), |lead| trunks[lead].points.clone());
            extend(&mut points, &from_end(&branch.points, end));
            let whole = length(&points);
            let is_odd = scene.links[key.0].is_locked() || runs_on_itself(&branch.points);
            let clash = is_odd.then(|| clash_at(scene, branch, end)).flatten();
            let clash = clash.map(|at| at + whole - length(&branch.points));
            let barred_at = barred_at(scene, roles, &points).into_iter().chain(clash).reduce(f64::min);
            let mut usable = barred_at.unwrap_or(whole);
            match far_attachment.joint {
                Some(far) if far == here && lead.is_none() => {
                    usable = usable.min(common_length(&points, &from_end(&points, 1)))
                }
                Some(far) if !shares_signals => {
                    usable = usable.min(whole - foreign_tail(scene, branch, 1 - end, far))
                }
                Some(far) if is_new && clash.is_none() => {
                    seen.push(far);
                    pending.push((far, Rect::at(branch.tip(1 - end)), Some(trunks.len())));
                }
                _ => {}
            }
            let link = &scene.links[key.0];
            let is_plain = barred_at.is_none() && link.connection.waypoints.is_empty() && points.len() > 1;
            let attachment = lead.map_or(branch.attachments[end], |lead| trunks[lead].attachment);
            trunks.push(Trunk {
                points,
                usable,
                attachment,
                far_attachment: is_plain.then_some(far_attachment),
            });
        }
    }
    trunks
}

/// How far from its end with the joint `far` a branch lies on others that come another way.
fn foreign_tail(scene: &Scene, branch: &Branch, end: usize, far: Joint) -> f64 {
    let tail = from_end(&branch.points, end);
    let others = branches_at(scene, far, &Rect::at(tail[0]))
        .into_iter()
        .map(|(_, other, end)| from_end(&other.points, end));
    others.filter(|other| *other != tail).map(|other| common_length(&tail, &other)).fold(0.0, f64::max)
}

fn runs_on_itself(path: &[Point]) -> bool {
    let overlap = |a: &Rect, b: Rect| a.meets(&b) && a.overlap(&b, 0) + a.overlap(&b, 1) > 0.0;
    legs(path).enumerate().any(|(index, leg)| legs(path).skip(index + 4).any(|other| overlap(&leg, other)))
}

/// How far from one of its ends a branch meets another in a way that one which follows it may not.
/// Only a locked branch can, or one that comes back to a stretch that it shares.
fn clash_at(scene: &Scene, branch: &Branch, end: usize) -> Option<f64> {
    let (noise, joint, mut done) = (scene.metrics.noise, branch.attachments[end].joint, 0.0);
    let seen_from = |branch: &Branch, end: usize| {
        let mut points = Vec::new();
        extend(&mut points, &from_end(&branch.points, end));
        points
    };
    let points = seen_from(branch, end);
    for pair in points.windows(2) {
        let (leg, mut first) = (Rect::between(pair[0], pair[1]).grown(noise), None::<f64>);
        for other in scene.links_through(&leg).into_iter().flat_map(|link| &scene.links[link].branches) {
            let ends = (0..2).filter(|&end| other.attachments[end].joint == joint);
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

/// How far along a path it enters a shape that is solid to the new branch.
fn barred_at(scene: &Scene, roles: &Roles, points: &[Point]) -> Option<f64> {
    let mut done = 0.0;
    for (index, pair) in points.windows(2).enumerate() {
        let leg = Rect::between(pair[0], pair[1]);
        let entries = scene.body_index.find(&leg).into_iter().filter_map(|body| {
            let core = scene.bodies[body].rect.grown(-scene.metrics.noise);
            let entry = [0, 1].map(|axis| clamped(pair[0][axis], core.span(axis)));
            // A locked wire starts on the outline, within the rectangle.
            let is_start = index == 0
                && roles.is_own(body)
                && scene.bodies[body].shape.outline != Outline::Rectangle
                && scene.bodies[body].rect.has(pair[0]);
            (core.meets(&leg) && !is_start && roles.role(scene, body) == Role::Solid)
                .then(|| distance(pair[0], entry))
        });
        if let Some(entry) = entries.reduce(f64::min) {
            return Some(done + entry - 2.0 * scene.metrics.noise);
        }
        done += distance(pair[0], pair[1]);
    }
    None
}
