//! Finds new tracks that are too thin, or on a layer that is not their class's.

use super::report::{Finding, Rule, Violation};
use super::rulebook::TOLERANCE;
use super::survey::Survey;
use crate::geometry::{Point, Segment};
use crate::items::Item;

/// The points of a track that are tried, for each length of its reach from a pad.
const SAMPLES: f64 = 8.0;

pub(super) fn too_thin(survey: &Survey<'_>, track: &Item) -> Option<Finding> {
    let (least, found) = (survey.rules.least_width, 2.0 * track.shape.radius);
    let line = Segment(track.shape.points[0], track.shape.points[1]);
    let holds = |old: &&Item| old.is_pad() && old.shape.depth(line) >= track.shape.radius - TOLERANCE;
    if found >= least.length - TOLERANCE || survey.earlier(track, 0.0).iter().any(holds) {
        return None;
    }
    let violation = Violation::new(Rule::TooThin, survey.rules.board, &[track], line.0);
    Some(Finding::new(Violation { found, required: least.length, ..violation }, track, least.is_stated))
}

pub(super) fn off_layer(survey: &Survey<'_>, track: &Item) -> Option<Finding> {
    let reach = survey.rules.exit_reach(track)? + TOLERANCE;
    let (line, own) = (Segment(track.shape.points[0], track.shape.points[1]), survey.earlier(track, reach));
    let count = (SAMPLES * line.length() / reach).ceil().max(1.0);
    let is_far = |at: &Point| own.iter().all(|old| old.shape.distance(Segment(*at, *at)) > reach);
    let at = (0..=count as u32).map(|step| line.at(f64::from(step) / count)).find(is_far)?;
    Some(Finding::new(Violation::new(Rule::Layer, survey.rules.board, &[track], at), track, true))
}
