//! Finds new copper that is too near to something.

use std::borrow::Cow;

use super::report::{Finding, Violation};
use super::survey::{Survey, TOLERANCE};
use crate::geometry::{Region, Segment, Shape};
use crate::items::{Item, Source, layers_in};
use crate::model::Rule;
use crate::resolver::{Part, Query, Relation, Spacing, Subject};

/// A via whose drill is not known is all hole. Of such a pad's hole, only the centre is.
fn shape_of<'i>(survey: &Survey<'i>, item: &'i Item, part: Part) -> Cow<'i, Shape> {
    if let (Source::Pad(pad), Part::Hole) = (item.source, part)
        && let Some(hole) = &survey.rules.board.pads[pad].hole
    {
        return Cow::Borrowed(hole);
    }
    let drill = item.drill.or(item.is_pad().then_some(0.0)).filter(|_| part == Part::Hole);
    let hole = |drill| Cow::Owned(Shape::circle(item.anchors(survey.rules.board, survey.wiring)[0], drill));
    drill.map_or(Cow::Borrowed(&item.shape), hole)
}

/// What is wrong between a new item and another, which may be new as well.
fn breach(survey: &Survey<'_>, pair: [&Item; 2], are_new: [bool; 2], spacing: Spacing) -> Option<Finding> {
    let shapes = [0, 1].map(|side| shape_of(survey, pair[side], spacing.parts[side]));
    let required = spacing.length;
    if !shapes[0].bounds().grown(required).meets(if spacing.parts[1] == Part::Body {
        pair[1].bounds
    } else {
        shapes[1].bounds()
    }) {
        return None;
    }
    let gap = shapes[1].gap(&shapes[0]);
    let rule = if spacing.rule == Rule::Clearance && gap <= 0.0 { Rule::Short } else { spacing.rule };
    let limit = (required - TOLERANCE).max(if rule == Rule::Short { 1e-9 } else { -TOLERANCE });
    let offends = |&side: &usize| {
        let is_near = |point| shapes[1 - side].distance(Segment(point, point)) < limit.max(1e-9);
        let layers = pair[0].layers & pair[1].layers;
        are_new[side]
            && (spacing.parts[side] == Part::Hole || survey.is_new_where(pair[side], layers, is_near))
    };
    let culprit = (0..2).filter(|_| gap < limit).find(offends)?;
    let violation = Violation::new(rule, survey.rules.board, &pair, shapes[0].bridge(&shapes[1]).at(0.5));
    let is_boxed = matches!(pair[1].source, Source::Pad(pad) if survey.rules.board.pads[pad].is_boxed);
    let finding =
        Finding::new(Violation { found: gap, required, ..violation }, pair[culprit], spacing.is_stated);
    Some(Finding {
        is_sure: !is_boxed || gap + shapes[0].radius <= 0.0,
        ..finding.against(pair[1 - culprit])
    })
}

/// The spacings that one new item breaks. Of two new items, the later is asked.
pub(super) fn too_near(survey: &Survey<'_>, index: usize, is_new: &[bool]) -> Vec<Finding> {
    let (item, mut found) = (&survey.now.items[index], Vec::new());
    for place in survey.now.meeting(item.bounds.grown(survey.rules.reach), item.layers) {
        let other = &survey.now.items[place];
        if other.source != item.source && (place < index || !is_new[place]) {
            let pair = [item, other].map(Subject::of);
            let relation = Relation::between(survey.rules.board, &pair[0], other);
            let shared = survey
                .rules
                .layer_groups
                .iter()
                .filter_map(|group| layers_in(group & item.layers & other.layers).next());
            let spacings = shared
                .flat_map(|layer| survey.rules.spacings(Query::between(&pair[0], &pair[1], layer, relation)));
            found.extend(
                spacings.filter_map(|spacing| breach(survey, [item, other], [true, is_new[place]], spacing)),
            );
        }
    }
    found
}

/// A new item that lies beyond the outline, where it may be far from any edge.
pub(super) fn off_board(survey: &Survey<'_>, item: &Item, outline: &Region) -> Option<Finding> {
    let at = item.shape.points[0];
    if outline.encloses(at) || !survey.is_new_where(item, item.layers, |point| !outline.encloses(point)) {
        return None;
    }
    let (found, required) =
        (-item.shape.radius, survey.rules.edge_clearance(Query::about(&Subject::of(item))));
    Some(Finding::new(
        Violation { found, required, ..Violation::new(Rule::Outline, survey.rules.board, &[item], at) },
        item,
        true,
    ))
}
