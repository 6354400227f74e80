//! Keeps the wires that an edit has put in doubt, wherever they are still legal.

use super::history::Paths;
use crate::engine::audit::illegal;
use crate::engine::export::paths;
use crate::engine::router::Router;
use crate::geometry::order::distinct;
use crate::geometry::polyline::legs;
use crate::geometry::rect::Rect;
use crate::model::connection::Point;
use crate::search::cost_map::Leeway;
use crate::search::request::locked_branches;
use crate::validated::link::Joint;
use crate::validated::scene::Scene;

/// A link whose wire an edit has put in doubt.
pub struct Candidate {
    pub link: usize,
    /// Its wire so far, and the one that it had before it made way.
    pub paths: Paths,
    pub home: Option<Paths>,
    /// Whether the first has been stretched to follow a shape. There are many such, so the check alone judges them.
    pub is_stretched: bool,
}

/// Lifts the candidates' wires, and lays again those that may stay. Gives the paths laid for each.
pub fn keep<'a>(router: &mut Router, candidates: &'a [Candidate]) -> Vec<Option<&'a Paths>> {
    for Candidate { link, .. } in candidates {
        router.scene.set_branches(*link, Vec::new());
    }
    let mut kept = vec![None; candidates.len()];
    for (candidate, kept) in candidates.iter().zip(&mut kept) {
        if router.scene.links[candidate.link].is_locked() {
            router.lay_locked(candidate.link);
            *kept = Some(&candidate.paths);
        }
    }
    for (candidate, kept) in candidates.iter().zip(&mut kept).filter(|(_, kept)| kept.is_none()) {
        *kept = restore(router, candidate);
    }
    // Whether a search could have shared wire in some way depends on which came first, and whether
    // that is legal does not. So the check judges the wires that only other wires speak against.
    let mut doubtful = Vec::new();
    for (Candidate { link, paths, is_stretched, .. }, kept) in candidates.iter().zip(&mut kept) {
        if kept.is_none() && router.adopt(*link, paths, (!is_stretched).then_some(Leeway::Wires)).is_some() {
            doubtful.push(*link);
            *kept = Some(paths);
        }
    }
    for link in illegal(router.scene, &distinct(&doubtful), &|link| paths(router.scene, link)) {
        router.scene.set_branches(link, Vec::new());
    }
    let is_routed = |candidate: &Candidate| router.scene.links[candidate.link].is_routed();
    candidates.iter().zip(kept).map(|(candidate, kept)| kept.filter(|_| is_routed(candidate))).collect()
}

/// Lays a link that has been locked as it is drawn. The branches that share its ports go on to the
/// outline as it does, which in the drawing they did already.
pub fn lock_in_place(scene: &mut Scene, link: usize) {
    let branches = locked_branches(scene, link);
    for (branch, side) in branches.iter().flat_map(|branch| [(branch, 0), (branch, 1)]) {
        let (attachment, body) = (branch.attachments[side], scene.links[link].bodies[side * branch.end]);
        let Some(body) = body.filter(|_| matches!(attachment.joint, Some(Joint::Floating(..)))) else {
            continue;
        };
        for other in distinct(&scene.links_to_outlines(&[body])) {
            let is_locked = scene.links[other].is_locked();
            scene.redraw(other, |branches| {
                for theirs in branches.iter_mut().filter(|_| !is_locked) {
                    for (end, place) in [0, theirs.points.len() - 1].into_iter().enumerate() {
                        if theirs.attachments[end].joint == attachment.joint
                            && (0..2).any(|axis| theirs.points[place][axis] == branch.tip(side)[axis])
                        {
                            (theirs.points[place], theirs.attachments[end]) = (branch.tip(side), attachment);
                        }
                    }
                }
            });
        }
    }
    scene.set_branches(link, branches);
}

/// Lays a candidate's home if that is legal and about as good as its wire so far, or else that wire.
fn restore<'a>(router: &mut Router, candidate: &'a Candidate) -> Option<&'a Paths> {
    let Candidate { link, paths, home, is_stretched } = candidate;
    let price = if *is_stretched { None } else { router.adopt(*link, paths, Some(Leeway::Neighbours)) };
    // Of a long wire, only what is in focus would be priced.
    let is_new = |leg: &Rect| !paths.iter().flat_map(|path| legs(path)).any(|it| it.holds(leg));
    let is_priced = |home: &&Paths| {
        let strays = |leg: Rect| is_new(&leg) && !router.scene.focus().meets(&leg);
        !home.iter().any(|path| router.scene.is_out_of_focus(&Rect::around(path)) && legs(path).any(strays))
    };
    if let Some(home) = home.as_ref().filter(is_priced) {
        let branches = router.scene.set_branches(*link, Vec::new());
        // The wires that are still lifted may cross either.
        let ceiling = price.map_or(f64::INFINITY, |price| {
            price.total + router.scene.metrics.crossing + router.scene.metrics.bend
        });
        if router.adopt(*link, home, Some(Leeway::Neighbours)).is_some_and(|price| price.total <= ceiling) {
            return Some(home);
        }
        router.scene.set_branches(*link, branches);
    }
    price.map(|_| paths)
}

/// Whether, within an area, paths run through a label or within the margin of a shape's edge, where
/// that is not to end on the shape or to cross its border.
pub fn is_pressed(scene: &Scene, link: usize, paths: &[Vec<Point>], area: &Rect) -> bool {
    let (metrics, own) = (&scene.metrics, &scene.links[link].bodies);
    let margin = metrics.margin - metrics.noise;
    let all = paths.iter().flat_map(|path| {
        legs(path).enumerate().map(|(index, leg)| (leg, index == 0 || index + 2 == path.len()))
    });
    all.filter(|(leg, _)| leg.meets(area)).any(|(leg, is_outermost)| {
        scene
            .body_index
            .find(&leg.grown(margin))
            .into_iter()
            .filter(|&body| scene.body_index.rect(body).meets(area))
            .any(|index| {
                let (body, across) = (&scene.bodies[index], usize::from(leg.size(0) > 0.0));
                let is_along_border =
                    body.rect.span(across).iter().any(|edge| (edge - leg.lo[across]).abs() < margin);
                let is_close = body.rect.grown(margin).meets(&leg) && (!body.is_open || is_along_border);
                is_close && !(is_outermost && own.contains(&Some(index)))
                    || body.labels().any(|label| label.meets(&leg))
            })
    })
}
