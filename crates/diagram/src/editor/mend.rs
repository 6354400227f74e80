//! Brings the wires up to date with the edits.

use blockroute_core::{Changes, Monitor, Reason};

use super::handle::{DiagramEditor, Pending};
use super::history::Paths;
use crate::channel::nudge::{arrange, make_room};
use crate::engine::improve::{Scope, improve};
use crate::engine::router::Router;
use crate::engine::run::{Zeal, complete};
use crate::geometry::order::distinct;
use crate::geometry::polyline::legs;
use crate::geometry::rect::Rect;
use crate::model::connection::Point;
use crate::model::drawing::Drawing;
use crate::model::shape::Label;
use crate::scene::body::label_rect;
use crate::scene::state::Scene;

/// How far past an edit wires may be pushed aside, and how far from it a connection without a wire
/// gets another try; in spacings or margins.
const LOOSE_REACH: f64 = 2.0;
const WAKING_REACH: f64 = 30.0;

/// A link whose wire an edit has put in doubt.
struct Candidate {
    link: usize,
    /// Its wire so far, and the one that it had before it made way.
    paths: Paths,
    home: Option<Paths>,
}

impl DiagramEditor {
    /// Brings the wires up to date with the edits since the last call, and tells which changed.
    ///
    /// A wire that is still legal stays, unless an edited shape or wire presses on it, and one that has
    /// made way goes back when the way is free. Connections that a time limit or a cancel left no time
    /// for get their try at the next call.
    pub fn reroute(&mut self) -> Changes {
        self.mend(false);
        self.publish(true)
    }

    /// Reroutes, and then improves and spaces out the wires that edits have disturbed since the last
    /// tidy, and their neighbours. Call it when a drag ends. It also ends the step to undo.
    pub fn tidy(&mut self) -> Changes {
        self.mend(false);
        let mut links = distinct(&[&self.untidy[..], &self.scene.redrawn].concat());
        links.retain(|&link| self.scene.links.get(link).is_some());
        let (zeal, stats) = (Zeal::new(&self.options), self.stats);
        let left_over: Vec<usize> = self
            .setbacks
            .keys()
            .copied()
            .filter(|&link| self.scene.links.get(link).is_some_and(|it| !it.is_routed()))
            .collect();
        let left_over = distinct(&left_over);
        self.with_router(|router| {
            complete(router, &left_over, zeal, Scope::Spreading);
            improve(router, &links, zeal.budget_for(links.len()), Scope::Spreading);
            links = distinct(&[&links[..], &router.scene.redrawn].concat());
            links.retain(|&link| router.scene.links.get(link).is_some());
            arrange(router.scene, &links);
        });
        self.stats.expansions += stats.expansions;
        self.stats.elapsed += stats.elapsed;
        let changes = self.publish(true);
        // A wire that a shape still keeps from its home may go back later; any other is at home now.
        let scene = &self.scene;
        self.homes.retain(|&link, paths| {
            scene.links.get(link).is_some() && is_pressed(scene, link, paths, &Rect::EVERYWHERE)
        });
        self.untidy.clear();
        self.checkpoint();
        changes
    }

    /// Routes the first diagram, and keeps what it can of an earlier drawing.
    pub(super) fn start(&mut self, previous: &Drawing) {
        let wires =
            previous.wires.iter().filter_map(|wire| Some((self.scene.links.find(&wire.connection)?, wire)));
        let wires: Vec<_> = wires.collect();
        self.pending.offers.extend(wires.iter().map(|(link, wire)| (*link, wire.paths.clone())));
        self.mend(true);
        self.publish(false);
        for (link, wire) in wires {
            let Some(Ok(shown)) = &mut self.shown[link] else { continue };
            let sizes = |labels: &[Label]| labels.iter().map(|it| [it.width, it.height]).collect::<Vec<_>>();
            let is_sound = wire.labels.iter().all(|label| {
                label.x.abs().max(label.y.abs()) <= 2.0 * self.largest && !(label.x + label.y).is_nan()
            });
            if shown.paths == wire.paths && sizes(&shown.labels) == sizes(&wire.labels) && is_sound {
                shown.labels.clone_from(&wire.labels);
                self.labels.set(link, wire.labels.iter().map(label_rect).collect());
            }
        }
        self.untidy.clear();
    }

    pub(super) fn with_router<T>(&mut self, work: impl FnOnce(&mut Router) -> T) -> T {
        let Self { scene, finder, options, setbacks, .. } = self;
        let monitor = &Monitor::new(options, scene.links.capacity());
        finder.expansions = 0;
        let mut router = Router { scene, finder, options, monitor, setbacks, evictions: 0 };
        let result = work(&mut router);
        self.stats = router.stats();
        result
    }

    /// With `is_exact`, every wire on offer that is legal is taken as it is.
    pub(super) fn mend(&mut self, is_exact: bool) {
        let pending = std::mem::take(&mut self.pending);
        let (zone, influence) = (self.zone(&pending), self.scene.gauge.influence());
        let candidates = self.candidates(pending.clone(), &zone, is_exact);
        let areas: Vec<Rect> =
            pending.areas.iter().filter(|_| !is_exact).map(|area| area.grown(influence)).collect();
        let zeal = if is_exact { Zeal::new(&self.options) } else { Zeal::new(&self.options).of_frame() };
        self.scene.loose_area = if is_exact { Rect::EVERYWHERE } else { zone };
        self.with_router(|router| {
            for Candidate { link, .. } in &candidates {
                router.scene.set_lines(*link, Vec::new());
            }
            let locked = candidates.iter().filter(|it| router.scene.links[it.link].is_locked());
            locked.map(|it| it.link).collect::<Vec<_>>().into_iter().for_each(|link| router.lay_locked(link));
            let (mut waiting, mut pressed) = (Vec::new(), Vec::new());
            for candidate in &candidates {
                let (link, scene) = (candidate.link, &*router.scene);
                match scene.links[link]
                    .is_locked()
                    .then_some(&candidate.paths)
                    .or_else(|| restore(router, candidate))
                {
                    None => waiting.push(link),
                    Some(paths) if areas.iter().any(|area| is_pressed(router.scene, link, paths, area)) => {
                        pressed.push(link)
                    }
                    Some(_) => {}
                }
            }
            improve(router, &pressed, zeal.budget_for(pressed.len()), Scope::Confined);
            let scope = if waiting.len() == router.scene.links.capacity() {
                Scope::Spreading
            } else {
                Scope::Confined
            };
            complete(router, &waiting, zeal, scope);
            if !pressed.is_empty() {
                make_room(router.scene, &pressed);
            }
        });
        self.scene.loose_area = Rect::EVERYWHERE;
        self.label_areas.extend(pending.areas);
    }

    /// Around the edited shapes and wires.
    fn zone(&self, pending: &Pending) -> Rect {
        let mut zone = pending.areas.iter().fold(Rect::NOWHERE, |hull, area| hull.joined(area));
        for &link in &pending.links {
            zone = self.shown_paths(link).iter().fold(zone, |hull, path| hull.joined(&Rect::around(path)));
            if self.scene.links.get(link).is_some() {
                zone = zone.joined(&self.scene.ends_hull(link));
            }
        }
        zone.grown(LOOSE_REACH * self.scene.gauge.influence())
    }

    /// The links to lift and lay again: first those that were not edited themselves.
    fn candidates(&self, mut pending: Pending, zone: &Rect, is_exact: bool) -> Vec<Candidate> {
        let (scene, influence) = (&self.scene, self.scene.gauge.influence());
        let mut others = Vec::new();
        for area in pending.areas.iter().chain(&pending.doubts) {
            others.extend(scene.links_through(&area.grown(influence)));
        }
        for link in pending.links.iter().filter_map(|&link| scene.links.get(link)) {
            // Others must keep off a locked wire, and off a waypoint or a free end.
            let points = link
                .connection
                .waypoints
                .iter()
                .copied()
                .chain(link.connection.ends.iter().filter_map(|end| end.point));
            for part in link.connection.locked.iter().flat_map(|path| legs(path)).chain(points.map(Rect::at))
            {
                others.extend(scene.links_through(&part.grown(influence)));
            }
        }
        for (&link, home) in self.homes.iter().filter(|_| !is_exact) {
            let is_freed = |area: &Rect| {
                home.iter().flat_map(|path| legs(path)).any(|leg| leg.meets(&area.grown(2.0 * influence)))
            };
            others.extend(
                (scene.link_atlas.rect(link).meets(zone) || pending.areas.iter().any(is_freed))
                    .then_some(link),
            );
        }
        for (&link, (reason, blockers)) in
            self.setbacks.iter().filter(|(link, _)| scene.links.get(**link).is_some())
        {
            let is_near = scene.ends_hull(link).grown(WAKING_REACH * influence).meets(zone);
            let is_freed = blockers.iter().any(|other| pending.links.contains(other));
            let may_be_open = *reason == Reason::Unreachable && !pending.areas.is_empty();
            others.extend((is_near || is_freed || may_be_open || *reason == Reason::Stopped).then_some(link));
        }
        let edited = distinct(&pending.links);
        others.retain(|link| edited.binary_search(link).is_err());
        let links = self.in_order(1, &distinct(&others)).into_iter().chain(self.in_order(1, &edited));
        let candidate = |link: usize| Candidate {
            link,
            paths: pending.offers.remove(&link).unwrap_or_else(|| self.shown_paths(link).to_vec()),
            home: self.homes.get(&link).filter(|_| !is_exact).cloned(),
        };
        links.filter(|&link| scene.links.get(link).is_some()).map(candidate).collect()
    }
}

/// Lays a candidate's home if that is legal and about as good as its wire so far, or else that wire.
fn restore<'a>(router: &mut Router, Candidate { link, paths, home }: &'a Candidate) -> Option<&'a Paths> {
    let price = router.adopt(*link, paths);
    if let Some(home) = home {
        let lines = router.scene.set_lines(*link, Vec::new());
        // The wires that are still lifted may cross either.
        let ceiling = price.map_or(f64::INFINITY, |price| {
            price.total + router.scene.gauge.crossing + router.scene.gauge.bend
        });
        if router.adopt(*link, home).is_some_and(|price| price.total <= ceiling) {
            return Some(home);
        }
        router.scene.set_lines(*link, lines);
    }
    price.map(|_| paths)
}

/// Whether, within an area, paths run through a label or within the margin of a shape's edge, where
/// that is not to end on the shape or to cross its border.
fn is_pressed(scene: &Scene, link: usize, paths: &[Vec<Point>], area: &Rect) -> bool {
    let (gauge, own) = (&scene.gauge, &scene.links[link].bodies);
    let margin = gauge.margin - gauge.noise;
    let all = paths.iter().flat_map(|path| {
        legs(path).enumerate().map(|(index, leg)| (leg, index == 0 || index + 2 == path.len()))
    });
    all.filter(|(leg, _)| leg.meets(area)).any(|(leg, is_outermost)| {
        scene
            .body_atlas
            .find(&leg.grown(margin))
            .into_iter()
            .filter(|&body| scene.body_atlas.rect(body).meets(area))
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
