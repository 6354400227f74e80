//! Joins two ports by a search from each. A search towards a port that lies in a pocket floods all round it,
//! where one from there is soon out or soon over.

use super::course::{Both, Course};
use super::fans::Source;
use super::front::{Front, Half};
use super::ports::Port;
use super::runs::{Frame, Pose, Run};
use crate::grid::Piece;
use crate::model::{Constraint, Kind};
use crate::tuning;

/// The copper from one port to another, with the layer on which it starts at the centres of each one's pads, if it does.
pub(super) type Link = (Both, [Option<usize>; 2]);

/// The copper of two halves that meet, unless it runs into itself.
fn joined(course: &Course<'_>, [mut first, mut second]: [Half; 2], earlier: &Both) -> Option<Link> {
    let (middle, rest) = (first.runs.last_mut()?, second.runs.pop()?);
    rest.points.into_iter().rev().for_each(|point| middle.push(point));
    let mut runs: Vec<Run> = first.runs.into_iter().chain(second.runs).collect();
    let whole = |runs: &[Run]| {
        let mut whole = Both::default();
        for more in
            runs.iter().map(|run| run.tracks(course)).chain([first.pieces.clone(), second.pieces.clone()])
        {
            whole.iter_mut().zip(more).for_each(|(own, more)| own.extend(more));
        }
        let vias: Vec<Piece> =
            whole.iter().chain(earlier).flatten().filter(|it| it.kind == Kind::Via).copied().collect();
        let is_clear = (0..2).all(|member| course.are_apart(&whole[member], &earlier[1 - member]));
        (is_clear && course.are_apart(&vias, &vias) && course.both_fit(&whole))
            .then_some((whole, [first.layer, second.layer]))
    };
    let plain = whole(&runs)?;
    runs.iter_mut().for_each(|run| run.tighten(course));
    whole(&runs).or(Some(plain))
}

/// Whether no track lies further than a rule allows from the nearest of the other net's that runs beside it.
fn keeps_gap(course: &Course<'_>, both: &Both) -> bool {
    let resolver = course.grid.design.rules.resolver;
    let keeps = |own: &Piece, others: &[Piece]| {
        let most = resolver.range(Constraint::PairGap, own.net as usize, Some(own.layer())).most;
        let beside = others
            .iter()
            .filter(|other| other.layers == own.layers && own.segment.beside(other.segment).0 > 0.0);
        let gaps = beside.map(|other| own.segment.beside(other.segment).1 - own.radius - other.radius);
        most.is_none_or(|most| gaps.reduce(f64::min).is_none_or(|gap| gap <= most + tuning::SLACK))
    };
    !course.has_widest_gap()
        || (0..2).all(|member| {
            both[member].iter().filter(|it| it.kind == Kind::Track).all(|own| keeps(own, &both[1 - member]))
        })
}

/// A coupled way between two ports. It adds its work to `expansions`.
pub(super) fn link(
    course: &Course<'_>,
    [a, b]: [&Port; 2],
    [first, second]: [Vec<Source<'_>>; 2],
    earlier: &Both,
    expansions: &mut u64,
) -> Option<Link> {
    let frame = Frame { origin: a.middle(), step: course.grid.lattice.step.max(tuning::LEAST_PAIR_STEP) };
    let fronts = || {
        [([a, b], &first), ([b, a], &second)]
            .map(|(ports, all)| Front::new(course, frame, ports, all.clone(), earlier))
    };
    let way = b.middle() - a.middle();
    // Pads that face each other crosswise may be reached from behind. Else the tracks have to change sides, which a
    // search would put off until no room is left for it.
    if a.is_left(way) != b.is_left(way) {
        let brief = tuning::PAIR_HURRY_EVERY;
        let found = meet(course, fronts(), earlier, brief, expansions).or_else(|| {
            let mut urged = fronts();
            urged[0].urge(b.is_left(way));
            meet(course, urged, earlier, brief, expansions)
        });
        if found.is_some() {
            return found;
        }
    }
    meet(course, fronts(), earlier, course.terms.expansions, expansions)
}

/// Advances two fronts in turn, by `most` expansions in all.
fn meet(
    course: &Course<'_>,
    mut fronts: [Front<'_>; 2],
    earlier: &Both,
    most: u32,
    expansions: &mut u64,
) -> Option<Link> {
    // Each with its price, and as the first front sees it.
    let (mut meetings, mut due, mut tangles) = (Vec::<(f64, Pose)>::new(), u32::MAX, 0);
    let mut fallback = None;
    for count in 1..=most {
        let side = count as usize & 1;
        let reached = fronts[side].advance();
        *expansions += 1;
        if let Some(pose) = reached.flatten()
            && let Some((own, other)) = fronts[side].price(pose).zip(fronts[1 - side].price(pose.reversed()))
        {
            meetings.push((own + other, if side == 0 { pose } else { pose.reversed() }));
            due = due.min(count + tuning::pair_patience(count));
        }
        if count % tuning::PAIR_HURRY_EVERY == 0 {
            fronts.iter_mut().for_each(Front::hurry);
        }
        let is_over = reached.is_none()
            || count == most
            || count % 1024 == 0 && course.grid.design.deadline.monitor.poll();
        if count >= due || is_over {
            meetings.sort_by(|a, b| a.0.total_cmp(&b.0));
            // Where the fronts run along each other, they meet many times on one way.
            meetings.dedup_by(|a, b| (a.0 - b.0).abs() < tuning::LEAST_GAIN);
            for (_, pose) in meetings.drain(..).take(tuning::MOST_TANGLES - tangles) {
                let halves = [fronts[0].way_to(pose)?, fronts[1].way_to(pose.reversed())?];
                match joined(course, halves, earlier) {
                    Some(link) if keeps_gap(course, &link.0) => return Some(link),
                    other => fallback = fallback.or(other),
                }
                tangles += 1;
            }
            due = u32::MAX;
        }
        if is_over || tangles == tuning::MOST_TANGLES {
            break;
        }
    }
    fallback
}
