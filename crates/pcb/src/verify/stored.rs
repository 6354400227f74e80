//! Joins what a CAD tool's own fill joins. That knows close calls which [`Fill`](crate::fill::Fill) cannot claim.

use petgraph::unionfind::UnionFind;

use super::survey::{Survey, TOUCH};
use crate::geometry::{Boxes, Rect, Region, Segment, Shape, Stop};
use crate::items::{Item, Source};
use crate::resolver::{Query, Relation, Subject};

/// One piece of a stored fill.
struct Patch {
    plane: usize,
    bounds: Rect,
    region: Region,
    edges: Vec<Segment>,
    index: Boxes,
}

impl Patch {
    fn new(plane: usize, shape: &Shape) -> Self {
        let edges: Vec<Segment> = shape.edges().collect();
        let index = Boxes::new(edges.iter().map(|edge| edge.bounds()));
        Self { plane, bounds: shape.bounds(), region: Region::new(shape.clone()), edges, index }
    }

    fn comes_within(&self, shape: &Shape, distance: f64) -> bool {
        let mut is_near = self.region.encloses(shape.points[0]);
        self.index.meeting(shape.bounds().grown(distance), |edge| {
            is_near = is_near || shape.distance(self.edges[edge]) <= distance;
        });
        is_near
    }

    fn touches(&self, other: &Self) -> bool {
        let mut near = other.edges.iter().filter(|edge| edge.bounds().grown(TOUCH).meets(self.bounds));
        near.any(|edge| self.comes_within(&Shape::path([edge.0, edge.1], 0.0), TOUCH))
    }

    /// The items of its net that it touches, unless another net has come so near that a new fill would differ.
    fn contacts(&self, survey: &Survey<'_>, stop: Stop<'_>) -> Option<Vec<usize>> {
        let (rules, items) = (survey.rules, &survey.now.items);
        let (plane, own) = (&rules.board.planes[self.plane], Subject::plane(rules.board, self.plane));
        let is_too_near = |item: &Item| {
            let is_boxed = matches!(item.source, Source::Pad(pad) if rules.board.pads[pad].is_boxed);
            let other = Subject::of(item);
            let query = Query::between(&own, &other, plane.layer, Relation::between(rules.board, &own, item));
            let spare = 2.0 * plane.pour.map_or(0.0, |pour| pour.tolerance);
            (item.is_wiring() || item.is_pad() && !is_boxed)
                && rules
                    .distance(query)
                    .is_some_and(|least| self.comes_within(&item.shape, (least - spare).max(0.0)))
        };
        let near = survey.now.meeting(self.bounds.grown(rules.reach), own.layers);
        let (mut mine, others): (Vec<usize>, Vec<usize>) =
            near.iter().partition(|&&it| items[it].net == own.net);
        if others.iter().any(|&other| stop() || is_too_near(&items[other])) {
            return None;
        }
        mine.retain(|&item| !stop() && self.comes_within(&items[item].shape, 0.0));
        Some(mine)
    }
}

/// Joins the items that lie on the same piece of some planes' stored fills, or on pieces that touch.
pub(super) fn join_by_stored(
    survey: &Survey<'_>,
    planes: &[usize],
    groups: &mut UnionFind<usize>,
    stop: Stop<'_>,
) {
    let (all, mut sound) = (&survey.rules.board.planes, Vec::<(Patch, usize)>::new());
    let patches =
        planes.iter().flat_map(|&plane| all[plane].stored.iter().map(move |it| Patch::new(plane, it)));
    for patch in patches.take_while(|_| !stop()) {
        let Some(contacts) = patch.contacts(survey, stop) else { continue };
        let (group, own) = (groups.new_set(), &all[patch.plane]);
        contacts.into_iter().for_each(|item| _ = groups.union(item, group));
        for (other, theirs) in sound.iter().filter(|(other, _)| other.plane != patch.plane) {
            let is_beside = (all[other.plane].net, all[other.plane].layer) == (own.net, own.layer)
                && other.bounds.grown(TOUCH).meets(patch.bounds);
            if is_beside && !groups.equiv(group, *theirs) && (patch.touches(other) || other.touches(&patch)) {
                groups.union(group, *theirs);
            }
        }
        sound.push((patch, group));
    }
}
