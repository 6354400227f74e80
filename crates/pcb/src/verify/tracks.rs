//! Finds new tracks and vias of a size or at a place that is not allowed.

use super::report::{Finding, Violation};
use super::survey::{Survey, TOLERANCE};
use crate::geometry::{Point, Segment};
use crate::items::Item;
use crate::model::{Kind, Rule};
use crate::resolver::{Resolver, Subject};

/// The points of a track that are tried, for each length of its reach from a pad.
const SAMPLES: f64 = 8.0;
/// A track may leave its net's own copper by this many track pitches on a layer that is not its class's.
const EXIT_PITCHES: f64 = 5.0;

pub(super) fn not_allowed(survey: &Survey<'_>, item: &Item) -> Option<Finding> {
    let (rule, found, required) = survey.rules.breach(&Subject::of(item))?;
    let violation = Violation::new(rule, survey.rules.board, &[item], item.bounds.centre());
    Some(Finding::new(Violation { found, required, ..violation }, item, true))
}

/// How far a track may lie from its net's pads and earlier wiring, if its layer is not one of its class's.
fn exit_reach(rules: &Resolver<'_>, track: &Item) -> Option<f64> {
    let (class, layer) = (rules.class(track.net), track.layers.trailing_zeros() as usize);
    let is_allowed = match rules.settings.class_layers.iter().rfind(|(name, _)| class.is_named(name)) {
        Some((_, names)) => names.is_empty() || names.contains(&rules.board.layers[layer].name),
        None => class.layers.is_empty() || class.layers.contains(&layer),
    };
    let pitch =
        || rules.best_width(&Subject::track(track.net, 0)) + rules.asked(track.net, Kind::Track, Kind::Track);
    (!is_allowed).then(|| EXIT_PITCHES * pitch())
}

pub(super) fn too_thin(survey: &Survey<'_>, track: &Item) -> Option<Finding> {
    let ((least, is_stated), found) =
        (survey.rules.least_width(&Subject::of(track)), 2.0 * track.shape.radius);
    let line = Segment(track.shape.points[0], track.shape.points[1]);
    let holds = |old: &&Item| {
        !survey.rules.board.judges_all_copper
            && old.is_pad()
            && old.shape.depth(line) >= track.shape.radius - TOLERANCE
    };
    if found >= least - TOLERANCE || survey.earlier(track, 0.0).iter().any(holds) {
        return None;
    }
    let violation = Violation::new(Rule::TooThin, survey.rules.board, &[track], line.0);
    Some(Finding::new(Violation { found, required: least, ..violation }, track, is_stated))
}

pub(super) fn off_layer(survey: &Survey<'_>, track: &Item) -> Option<Finding> {
    let reach = exit_reach(survey.rules, track)? + TOLERANCE;
    let (line, own) = (Segment(track.shape.points[0], track.shape.points[1]), survey.earlier(track, reach));
    let count = (SAMPLES * line.length() / reach).ceil().max(1.0);
    let is_far = |at: &Point| own.iter().all(|old| old.shape.distance(Segment(*at, *at)) > reach);
    let at = (0..=count as u32).map(|step| line.at(f64::from(step) / count)).find(is_far)?;
    Some(Finding::new(Violation::new(Rule::Layer, survey.rules.board, &[track], at), track, true))
}
