//! One branch to be found: where it may start and end, and what it may share.

use blockroute_core::Side;

use super::lead::Lead;
use super::role::Roles;
use super::trunk::{BranchKey, Trunk, trunks};
use crate::geometry::order::sorted;
use crate::geometry::polyline::{distance, extend, from_end, heading};
use crate::geometry::rect::{Rect, clamped, middle, normal, oriented, outward, widened, within};
use crate::model::connection::Point;
use crate::model::validate::MAX_COORDINATE;
use crate::tuning::{BY_CORNER, OFF_IDEAL, PIN_OVERLAP, SHARED, TAKEN_PORT, TRUNK_SAVING};
use crate::validated::access::{AccessPoint, hull};
use crate::validated::link::{Attachment, Branch, Joint};
use crate::validated::metrics::Metrics;
use crate::validated::scene::Scene;

pub struct Request {
    pub link: usize,
    /// The link's end to which the branch leads from its first.
    pub end: usize,
    pub accesses: [Vec<AccessPoint>; 2],
    pub trunks: [Vec<Trunk>; 2],
    /// What stays of an old branch at each end.
    pub leads: [Option<Lead>; 2],
    /// The price of sharing a trunk at each end: where there are ports to pick from, a free one is better.
    pub sharing_tolls: [f64; 2],
    /// The branches that it may touch, ascending.
    kin: Vec<BranchKey>,
    pub roles: Roles,
    /// Around each end.
    pub hulls: [Rect; 2],
}

impl Request {
    /// The branch to one end of a link, whose branches so far stay.
    pub fn new(scene: &Scene, link: usize, end: usize) -> Self {
        let (this, mut accesses) = (&scene.links[link], scene.accesses(link, end));
        let (roles, mut kin) = (Roles::new(scene, link, end, &accesses), Vec::new());
        let hulls = [hull(&accesses[0]), hull(&accesses[1])];
        let trunks = [0, 1].map(|side| {
            let mut joints: Vec<Joint> =
                accesses[side].iter().filter_map(|access| access.attachment.joint).collect();
            joints.dedup();
            if let (0, Some(first)) = (side, this.branches.first()) {
                joints = first.attachments[0].joint.into_iter().collect();
                accesses[0].clear();
            }
            let mut all = Vec::new();
            for joint in joints {
                all.append(&mut trunks(scene, &roles, joint, hulls[side], &mut kin));
            }
            // The first branch from a floating port has placed it.
            let is_placed = |joint: Option<Joint>| {
                matches!(joint, Some(Joint::Floating(..)))
                    && all.iter().any(|trunk| trunk.attachment.joint == joint)
            };
            accesses[side].retain(|access| !is_placed(access.attachment.joint));
            all
        });
        let has_choice =
            |end: usize| this.connection.ends[end].ports.len() > 1 && (end > 0 || this.branches.is_empty());
        let sharing_tolls =
            [0, end].map(|end| if has_choice(end) { TAKEN_PORT * scene.metrics.crossing } else { 0.0 });
        let kin = sorted(&kin, |&(link, branch)| [link as f64, branch as f64]);
        let mut request =
            Self { link, end, accesses, trunks, leads: [None, None], sharing_tolls, kin, roles, hulls };
        request.offer_straight_wire(scene.rules.straighten);
        request
    }

    pub fn is_kin(&self, branch: BranchKey) -> bool {
        self.kin.binary_search(&branch).is_ok()
    }

    pub fn waypoints<'a>(&self, scene: &'a Scene) -> &'a [Point] {
        &scene.links[self.link].connection.waypoints
    }

    /// Around both ends and the waypoints.
    pub fn hull(&self, scene: &Scene) -> Rect {
        Rect::around(self.waypoints(scene)).joined(&self.hulls[0]).joined(&self.hulls[1])
    }

    /// The same, or only around one end and the best place to join a trunk from the other, if that is much nearer.
    pub fn core(&self, scene: &Scene) -> Rect {
        let apart = self.hulls[0].distance(&self.hulls[1]);
        let most = (apart / 2.0).min(apart - TRUNK_SAVING * scene.metrics.spacing);
        let mut best = (most, self.hull(scene));
        for side in (0..2).filter(|_| self.waypoints(scene).is_empty()) {
            let other = &self.hulls[1 - side];
            for trunk in &self.trunks[side] {
                let mut done = 0.0;
                for leg in trunk.points.windows(2) {
                    let run = Rect::between(leg[0], leg[1]);
                    let point = [0, 1].map(|axis| clamped(middle(other.span(axis)), run.span(axis)));
                    let shared = done + distance(leg[0], point);
                    let price = SHARED * shared + run.distance(other) + self.sharing_tolls[side];
                    if price < best.0 && shared < trunk.usable {
                        let core = other.joined(&Rect::at(point));
                        best = (price, core.grown(core.longer_side() / 2.0));
                    }
                    done += distance(leg[0], leg[1]);
                }
            }
        }
        best.1
    }

    /// Keeps an old branch as far as a window, from each end that lies outside and has not moved.
    pub fn keep_outside(&mut self, scene: &Scene, old: &Branch, window: &Rect) {
        for side in 0..2 {
            let mut points = old.points.clone();
            let attachment = self.attachment(scene, side, &mut points);
            self.leads[side] = attachment.and_then(|it| Lead::new(&from_end(&points, side), it, window));
        }
    }

    /// No branch costs less.
    pub fn least_price(&self) -> f64 {
        let may_share = self.trunks.iter().any(|trunks| !trunks.is_empty());
        self.hulls[0].distance(&self.hulls[1]) * if may_share { SHARED } else { 1.0 }
    }

    /// About what the branch would cost with nothing in its way and nothing to share.
    pub fn plain_price(&self, scene: &Scene) -> f64 {
        let price = |a: &AccessPoint, b: &AccessPoint| {
            let (axis, [from, to]) = (normal(a.heading), [a.rect(), b.rect()]);
            let is_ahead = |access: &AccessPoint, other: &Rect| {
                (other.edge(access.heading) - access.depth) * outward(access.heading) > 0.0
            };
            let behind = u8::from(!is_ahead(a, &to)) + u8::from(!is_ahead(b, &from));
            let bends = match a.gap_to(b) {
                Some(_) if behind == 0 && from.overlap(&to, 1 - axis) >= 0.0 => 0,
                _ if axis != normal(b.heading) => 1 + 2 * behind.min(1),
                Some(_) => 2 + behind,
                None => 2,
            };
            from.distance(&to) + f64::from(bends) * scene.metrics.bend + a.attachment.toll + b.attachment.toll
        };
        let prices = self.accesses[0]
            .iter()
            .flat_map(|a| self.accesses[1].iter().map(move |b| (a, b)))
            .map(|(a, b)| price(a, b));
        prices.reduce(f64::min).unwrap_or_else(|| self.least_price())
    }

    /// Adds an access point level with the other end's, beside a port that is nearly so and has no wire yet.
    fn offer_straight_wire(&mut self, tolerance: f64) {
        let Some(side) = [1, 0].into_iter().find(|&side| self.trunks[side].is_empty()) else { return };
        let mut offers = Vec::new();
        for access in self.accesses[side].iter().filter(|access| access.is_point() && tolerance > 0.0) {
            for other in self.accesses[1 - side].iter().filter(|other| other.is_point()) {
                let (own, level) = (access.attachment.span[0], other.attachment.span[0]);
                if access.gap_to(other).is_some_and(|gap| gap > 0.0)
                    && own != level
                    && (own - level).abs() <= tolerance
                {
                    offers.push(AccessPoint {
                        attachment: Attachment { span: [level; 2], ideal: Some(own), ..access.attachment },
                        ..*access
                    });
                }
            }
        }
        self.accesses[side].append(&mut offers);
    }

    /// A branch that needs no search: one that another wire has laid whole, or one between ends that touch.
    pub fn given_branch(&self, scene: &Scene) -> Option<Branch> {
        if !self.waypoints(scene).is_empty() {
            return None;
        }
        let is_ours = |attachment: &Attachment| {
            let attachments = self.accesses[1]
                .iter()
                .map(|access| access.attachment)
                .chain(self.trunks[1].iter().map(|trunk| trunk.attachment));
            attachment.joint.is_some()
                && self.sharing_tolls == [0.0; 2]
                && attachments.into_iter().any(|ours| ours.joint == attachment.joint)
        };
        let whole = self.trunks[0].iter().find_map(|trunk| {
            let attachments = [trunk.attachment, trunk.far_attachment.filter(is_ours)?];
            Some(Branch { end: self.end, points: trunk.points.clone(), attachments })
        });
        whole.or_else(|| self.touching_branch(scene))
    }

    /// Ports that meet, or pins that reach past each other, need no way round.
    fn touching_branch(&self, scene: &Scene) -> Option<Branch> {
        let (link, metrics) = (&scene.links[self.link], &scene.metrics);
        if link.bodies.len() > 2 || link.bodies[0].is_some() && link.bodies[0] == link.bodies[1] {
            return None;
        }
        let pairs = self.accesses[0].iter().flat_map(|a| self.accesses[1].iter().map(move |b| [a, b]));
        pairs.filter(|[a, b]| a.is_point() || b.is_point()).find_map(|[a, b]| {
            let (gap, along) =
                (a.gap_to(b)?, if a.is_point() { a.attachment.span[0] } else { b.attachment.span[0] });
            let is_level = [a, b]
                .iter()
                .all(|access| (clamped(along, access.attachment.span) - along).abs() <= metrics.noise);
            let overlap =
                if a.is_point() && b.is_point() { PIN_OVERLAP * metrics.influence() } else { metrics.noise };
            let attachment = Attachment::at(along, None);
            let branch = || Branch {
                end: self.end,
                points: vec![a.point(along), b.point(along)],
                attachments: [attachment; 2],
            };
            (is_level && -overlap <= gap && gap <= metrics.noise).then(branch)
        })
    }

    /// A path from elsewhere as a branch, if it starts and ends where it may and passes the waypoints.
    pub fn adopt(&self, scene: &Scene, path: &[Point]) -> Option<Branch> {
        let noise = scene.metrics.noise;
        let is_same = |branch: &Branch| {
            branch.points.len() == path.len()
                && branch.points.iter().zip(path).all(|(&a, &b)| distance(a, b) <= noise)
        };
        if let Some(branch) = self.given_branch(scene).filter(is_same) {
            return Some(branch);
        }
        if !path.iter().flatten().all(|number| number.abs() <= 1e3 * MAX_COORDINATE) {
            return None;
        }
        let mut points = Vec::new();
        extend(&mut points, path);
        let mut waypoints = self.waypoints(scene).iter().peekable();
        for leg in points.windows(2) {
            heading(leg[0], leg[1])?;
            while waypoints.next_if(|&&point| Rect::between(leg[0], leg[1]).grown(noise).has(point)).is_some()
            {
            }
        }
        if points.len() < 2 || waypoints.next().is_some() {
            return None;
        }
        let attachments = [self.attachment(scene, 0, &mut points)?, self.attachment(scene, 1, &mut points)?];
        let is_sound = points.windows(2).all(|leg| heading(leg[0], leg[1]).is_some());
        is_sound.then_some(Branch { end: self.end, points, attachments })
    }

    /// The attachment of one end of a path. The end is moved exactly onto it, and off a shape's outline.
    pub fn attachment(&self, scene: &Scene, side: usize, points: &mut [Point]) -> Option<Attachment> {
        let seen = from_end(points, side);
        let way = heading(seen[0], seen[1])?;
        let (axis, body) = (normal(way), scene.links[self.link].bodies[side * self.end]);
        let trunk_accesses = self.trunks[side].iter().filter_map(|trunk| {
            let heading =
                heading(trunk.points[0], *trunk.points.get(1)?).filter(|&heading| heading == way)?;
            Some((
                AccessPoint {
                    attachment: trunk.attachment,
                    ..AccessPoint::at(trunk.points[0], heading, None)
                },
                trunk.points[0][1 - axis],
            ))
        });
        let accesses = self.accesses[side].iter().filter(|access| access.heading == way);
        let mut places = trunk_accesses
            .chain(accesses.map(|access| (*access, clamped(seen[0][1 - axis], access.attachment.span))));
        let (access, along) = places.find(|(access, along)| {
            let point = access.point(*along);
            let drawn = body.map_or(point, |body| drawn_tip(scene, body, &access.attachment, point, way));
            distance(point, seen[0]).min(distance(drawn, seen[0])) <= scene.metrics.noise
        })?;
        let [tip, next] = if side == 0 { [0, 1] } else { [points.len() - 1, points.len() - 2] };
        points[tip] = access.point(along);
        points[next] = oriented(axis, points[next][axis], along);
        Some(access.attachment)
    }
}

/// What it costs that a branch ends at `along` on its attachment.
pub fn attachment_price(metrics: &Metrics, attachment: &Attachment, along: f64) -> f64 {
    let offset = attachment.ideal.map_or(0.0, |ideal| (along - ideal).abs());
    let is_astray = !within(along, widened(attachment.clear, metrics.noise));
    let miss = if offset > metrics.noise { attachment.miss + OFF_IDEAL * offset } else { 0.0 };
    attachment.toll + miss + f64::from(is_astray) * BY_CORNER * metrics.bend
}

/// Where a drawing shows the end of a branch that leaves a body from `point`: on the outline, unless
/// it has a fixed port.
pub fn drawn_tip(scene: &Scene, body: usize, attachment: &Attachment, point: Point, heading: Side) -> Point {
    let body = &scene.bodies[body];
    let is_on_side = point[normal(heading)] == body.rect.edge(heading);
    if is_on_side && attachment.span[0] < attachment.span[1] {
        body.on_outline(point, heading)
    } else {
        point
    }
}

pub fn locked_branches(scene: &Scene, link: usize) -> Vec<Branch> {
    let branch = |(path, end): (&Vec<Point>, usize)| Branch {
        end,
        points: path.clone(),
        attachments: locked_attachments(scene, link, end, path),
    };
    scene.links[link].connection.locked.iter().zip(1..).map(branch).collect()
}

/// How a locked path to one end of a link is attached: to the port that it starts on, if any.
fn locked_attachments(scene: &Scene, link: usize, end: usize, path: &[Point]) -> [Attachment; 2] {
    let (accesses, noise) = (scene.accesses(link, end), scene.metrics.noise);
    [0, 1].map(|side| {
        let seen = from_end(path, side);
        let way = seen.iter().find(|&&point| point != seen[0]).and_then(|&next| heading(seen[0], next));
        let along = way.map_or(0.0, |way| seen[0][1 - normal(way)]);
        let offset = |access: &AccessPoint| {
            let point = access.point(clamped(along, access.attachment.span));
            let body = scene.links[link].bodies[side * end];
            let drawn =
                body.map_or(point, |body| drawn_tip(scene, body, &access.attachment, point, access.heading));
            let offset = distance(point, seen[0]).min(distance(drawn, seen[0]));
            let is_straightened = access.is_point() && distance(access.point(along), seen[0]) <= noise;
            let tolerance = if is_straightened { scene.rules.straighten } else { 0.0 };
            (Some(access.heading) == way && offset <= noise + tolerance)
                .then_some((offset, access.attachment.joint))
        };
        let nearest = accesses[side].iter().filter_map(offset).min_by(|a, b| a.0.total_cmp(&b.0));
        Attachment::at(along, nearest.and_then(|it| it.1))
    })
}
