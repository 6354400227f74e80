//! Places the labels of connections beside their wires.

use blockroute_core::HashMap;

use super::clock::Clock;
use crate::channel::gaps::Claim;
use crate::geometry::index::RectIndex;
use crate::geometry::polyline::{axis_of, distance, legs, length};
use crate::geometry::rect::{Rect, greater, middle, oriented};
use crate::model::connection::{LabelSize, Point};
use crate::tuning::{
    COVERING, LABEL_AWAY, LABEL_OVERHANG, LABEL_RIVAL, LABEL_SHARER, MOST_STEPS_AWAY, OWNER_LEAD, STATIONS,
};
use crate::validated::scene::Scene;

/// The placed labels of all links.
#[derive(Clone, Debug)]
pub struct Labels {
    placed: HashMap<usize, Vec<Rect>>,
    /// The links by the bounds of their labels.
    pub index: RectIndex,
}

impl Labels {
    pub fn new(scene: &Scene) -> Self {
        Self { placed: HashMap::default(), index: scene.empty_index() }
    }

    pub fn of(&self, link: usize) -> &[Rect] {
        self.placed.get(&link).map_or(&[], Vec::as_slice)
    }

    pub fn set(&mut self, link: usize, rects: Vec<Rect>) {
        self.index.set(link, rects.iter().fold(Rect::NOWHERE, |hull, rect| hull.joined(rect)));
        match rects.is_empty() {
            true => self.placed.remove(&link),
            false => self.placed.insert(link, rects),
        };
    }

    /// Places the labels of some links anew. Gives the room that those lack which have no clear place.
    pub fn place(&mut self, scene: &Scene, links: &[usize], clock: &Clock) -> Vec<Claim> {
        let mut claims = Vec::new();
        links.iter().for_each(|&link| self.set(link, Vec::new()));
        for &link in links {
            let Some(this) = scene.links.get(link).filter(|link| link.is_routed()) else { continue };
            for size in &this.labels(scene.metrics.spacing) {
                let (rect, mut lacking) = self.best_place(scene, link, size, clock);
                claims.append(&mut lacking);
                self.index.set(link, self.index.rect(link).joined(&rect));
                self.placed.entry(link).or_default().push(rect);
            }
        }
        claims
    }

    /// Whether a link's labels are placed in their present sizes.
    pub fn are_current(&self, scene: &Scene, link: usize) -> bool {
        let sizes = scene.links.get(link).map_or(Vec::new(), |link| link.labels(scene.metrics.spacing));
        let fits = |(rect, size): (&Rect, &LabelSize)| *rect == placed(rect.lo, [size.width, size.height]);
        sizes.len() == self.of(link).len() && self.of(link).iter().zip(&sizes).all(fits)
    }

    /// Whether a link's labels cover nothing.
    pub fn are_clear(&self, scene: &Scene, link: usize) -> bool {
        let sizes = scene.links.get(link).map_or(Vec::new(), |link| link.labels(scene.metrics.spacing));
        let is_clear =
            |(rect, size): (&Rect, &LabelSize)| self.covered(scene, rect, size.inline.then_some(link)) == 0.0;
        self.of(link).iter().zip(&sizes).all(is_clear)
    }

    /// Without time to look, a label stands beside the middle of its wire's middle leg.
    fn best_place(&self, scene: &Scene, link: usize, label: &LabelSize, clock: &Clock) -> (Rect, Vec<Claim>) {
        let (metrics, size) = (&scene.metrics, [label.width, label.height]);
        let branches = &scene.links[link].branches;
        let leg = &branches[0].points[(branches[0].points.len() - 1) / 2..];
        let beside = [0, 1].map(|axis| middle([leg[0][axis], leg[1][axis]]) + metrics.label_margin);
        let mut best = (f64::INFINITY, placed(beside, size));
        // The best place right beside the wire, and whether the best of all is in doubt.
        let (mut claim, mut is_in_doubt) = (None, false);
        for away in (0..=if label.inline { 0 } else { MOST_STEPS_AWAY })
            .map(|steps| f64::from(steps) * metrics.spacing / 2.0)
        {
            for (number, branch) in branches.iter().enumerate() {
                let mut from_home = -length(&branch.points) * label.along.unwrap_or(0.5);
                for (start, leg) in branch.points.windows(2).enumerate() {
                    if clock.is_overdue() {
                        return (best.1, Vec::new());
                    }
                    let axis = axis_of(leg[0], leg[1]).unwrap_or(0);
                    let (run, gap) = (Rect::between(leg[0], leg[1]), metrics.label_margin + away);

                    let sharers =
                        |at: Point| scene.links_through(&Rect::at(at)).len().saturating_sub(1) as f64;
                    for station in STATIONS {
                        let room = (run.size(axis) - size[axis] - 2.0 * metrics.label_margin).abs();
                        let centre = run.lo[axis] + run.size(axis) / 2.0 + (station - 0.5) * room;
                        let foot = oriented(axis, centre, leg[0][1 - axis]);
                        let overhang = greater(size[axis] - run.size(axis), 0.0);
                        let cost = (from_home + distance(leg[0], foot)).abs()
                            + LABEL_AWAY * away
                            + LABEL_OVERHANG * overhang;
                        let beside = [foot[1 - axis] - gap - size[1 - axis], foot[1 - axis] + gap];
                        let on = [foot[1 - axis] - size[1 - axis] / 2.0];
                        for (side, &edge) in if label.inline { &on[..] } else { &beside }.iter().enumerate() {
                            if cost >= best.0 {
                                continue;
                            }
                            let rect = placed(oriented(axis, centre - size[axis] / 2.0, edge), size);
                            let doubt = LABEL_RIVAL * rivalry(scene, link, &rect, rect.distance(&run))
                                + COVERING * self.covered(scene, &rect, label.inline.then_some(link));
                            let cost = cost + doubt + LABEL_SHARER * metrics.spacing * sharers(foot);
                            if cost < best.0 {
                                (best, is_in_doubt) = ((cost, rect), doubt > metrics.spacing || away > 0.0);
                                let gap = rect.distance(&run)
                                    + OWNER_LEAD * metrics.spacing
                                    + (rect.span(1 - axis)[1] - foot[1 - axis]).max(foot[1 - axis] - edge);
                                claim = if away > 0.0 {
                                    claim
                                } else {
                                    Some(Claim { leg: [link, number, start], side, gap })
                                };
                            }
                        }
                    }
                    from_home += distance(leg[0], leg[1]);
                }
            }
        }
        let claims = claim.filter(|_| is_in_doubt).into_iter();
        let other_side = claims.clone().filter(|_| label.inline).map(|claim| Claim { side: 1, ..claim });
        (best.1, claims.chain(other_side).collect())
    }

    /// How much of shapes, borders, wires and other labels a rectangle covers, as a length. The wire
    /// that it is meant to lie on does not count.
    fn covered(&self, scene: &Scene, label: &Rect, on_link: Option<usize>) -> f64 {
        let rect = label.grown(scene.metrics.label_margin / 2.0);
        let overlap = |other: &Rect| {
            if rect.meets(other) { rect.overlap(other, 0) + rect.overlap(other, 1) } else { 0.0 }
        };
        let mut sum = 0.0;
        for body in scene.body_index.find(&rect).into_iter().map(|body| &scene.bodies[body]) {
            let is_within = (body.is_open || body.is_container) && body.rect.holds(&rect);
            sum += if is_within { 0.0 } else { overlap(&body.rect) };
            sum += body
                .labels()
                .chain(body.tips.iter().map(|tip| body.stem(tip)))
                .map(|it| overlap(&it))
                .sum::<f64>();
        }
        for link in scene.link_index.find(&rect).into_iter().filter(|&link| Some(link) != on_link) {
            sum += scene.links[link]
                .branches
                .iter()
                .flat_map(|branch| legs(&branch.points))
                .map(|it| overlap(&it))
                .sum::<f64>();
        }
        let others = self.index.find(&rect).into_iter().flat_map(|link| self.of(link));
        sum + others.filter(|&other| !std::ptr::eq(other, label)).map(overlap).sum::<f64>()
    }
}

/// By how much a link's wire, at some distance from its label, lacks a clear lead over the nearest other.
fn rivalry(scene: &Scene, link: usize, label: &Rect, distance: f64) -> f64 {
    let clear = distance + OWNER_LEAD * scene.metrics.spacing;
    let others = scene.link_index.find(&label.grown(clear)).into_iter().filter(|&other| other != link);
    let legs = others.flat_map(|other| &scene.links[other].branches).flat_map(|branch| legs(&branch.points));
    legs.map(|leg| clear - greater(-leg.overlap(label, 0), -leg.overlap(label, 1)).max(0.0))
        .fold(0.0, greater)
}

fn placed([x, y]: Point, [width, height]: [f64; 2]) -> Rect {
    Rect::sized(x, y, width, height)
}
