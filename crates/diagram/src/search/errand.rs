//! One line to be found: where it may start and end, and what it may share.

use blockroute_core::Side;

use super::role::Stakes;
use super::trunk::{LineKey, Trunk, trunks};
use crate::geometry::order::sorted;
use crate::geometry::polyline::{distance, extend, from_end, heading};
use crate::geometry::rect::{Rect, clamped, normal, oriented, outward};
use crate::model::connection::Point;
use crate::model::validate::MAX_COORDINATE;
use crate::scene::gate::{Gate, hull};
use crate::scene::link::{Dock, Joint, Line};
use crate::scene::state::Scene;

/// What a shared stretch costs, as a share of its length. At 0 a wire would follow any detour.
pub const SHARED: f64 = 0.15;
/// The price of ending off the ideal place, as a share of the distance.
const OFF_IDEAL: f64 = 0.25;

pub struct Errand {
    pub link: usize,
    /// The link's end to which the line leads from its first.
    pub end: usize,
    pub gates: [Vec<Gate>; 2],
    pub trunks: [Vec<Trunk>; 2],
    /// The price of sharing a trunk at each end: where there are ports to pick from, a free one is better.
    pub sharing_fees: [f64; 2],
    /// The lines that it may touch, ascending.
    kin: Vec<LineKey>,
    pub stakes: Stakes,
    /// Around each end.
    pub hulls: [Rect; 2],
}

impl Errand {
    /// The line to one end of a link, whose lines so far stay.
    pub fn new(scene: &Scene, link: usize, end: usize) -> Self {
        let (this, mut gates) = (&scene.links[link], scene.gates(link, end));
        let (stakes, mut kin) = (Stakes::new(scene, link, end, &gates), Vec::new());
        let hulls = [hull(&gates[0]), hull(&gates[1])];
        let trunks = [0, 1].map(|side| {
            let mut joints: Vec<Joint> = gates[side].iter().filter_map(|gate| gate.dock.joint).collect();
            joints.dedup();
            if let (0, Some(first)) = (side, this.lines.first()) {
                joints = first.docks[0].joint.into_iter().collect();
                gates[0].clear();
            }
            let mut all = Vec::new();
            for joint in joints {
                all.append(&mut trunks(scene, &stakes, joint, hulls[side], &mut kin));
            }
            // The first line from a floating port has placed it.
            let is_placed = |joint: Option<Joint>| {
                matches!(joint, Some(Joint::Floating(..)))
                    && all.iter().any(|trunk| trunk.dock.joint == joint)
            };
            gates[side].retain(|gate| !is_placed(gate.dock.joint));
            all
        });
        let has_choice =
            |end: usize| this.connection.ends[end].ports.len() > 1 && (end > 0 || this.lines.is_empty());
        let sharing_fees = [0, end].map(|end| if has_choice(end) { 4.0 * scene.gauge.crossing } else { 0.0 });
        let kin = sorted(&kin, |&(link, line)| [link as f64, line as f64]);
        let mut errand = Self { link, end, gates, trunks, sharing_fees, kin, stakes, hulls };
        errand.offer_straight_line(scene.rules.straighten);
        errand
    }

    pub fn is_kin(&self, line: LineKey) -> bool {
        self.kin.binary_search(&line).is_ok()
    }

    pub fn waypoints<'a>(&self, scene: &'a Scene) -> &'a [Point] {
        &scene.links[self.link].connection.waypoints
    }

    /// Around both ends and the waypoints.
    pub fn hull(&self, scene: &Scene) -> Rect {
        Rect::around(self.waypoints(scene)).joined(&self.hulls[0]).joined(&self.hulls[1])
    }

    /// No line costs less.
    pub fn least_price(&self) -> f64 {
        let may_share = self.trunks.iter().any(|trunks| !trunks.is_empty());
        self.hulls[0].distance(&self.hulls[1]) * if may_share { SHARED } else { 1.0 }
    }

    /// About what the line would cost with nothing in its way and nothing to share.
    pub fn plain_price(&self, scene: &Scene) -> f64 {
        let price = |a: &Gate, b: &Gate| {
            let (axis, [from, to]) = (normal(a.heading), [a.rect(), b.rect()]);
            let is_ahead = |gate: &Gate, other: &Rect| {
                (other.edge(gate.heading) - gate.depth) * outward(gate.heading) > 0.0
            };
            let behind = u8::from(!is_ahead(a, &to)) + u8::from(!is_ahead(b, &from));
            let bends = match a.gap_to(b) {
                Some(_) if behind == 0 && from.overlap(&to, 1 - axis) >= 0.0 => 0,
                _ if axis != normal(b.heading) => 1 + 2 * behind.min(1),
                Some(_) => 2 + behind,
                None => 2,
            };
            from.distance(&to) + f64::from(bends) * scene.gauge.bend
        };
        let prices = self.gates[0]
            .iter()
            .flat_map(|a| self.gates[1].iter().map(move |b| (a, b)))
            .map(|(a, b)| price(a, b));
        prices.reduce(f64::min).unwrap_or_else(|| self.least_price())
    }

    /// Adds a gate level with the other end's, beside a port that is nearly so and has no wire yet.
    fn offer_straight_line(&mut self, tolerance: f64) {
        let Some(side) = [1, 0].into_iter().find(|&side| self.trunks[side].is_empty()) else { return };
        let mut offers = Vec::new();
        for gate in self.gates[side].iter().filter(|gate| gate.is_point() && tolerance > 0.0) {
            for other in self.gates[1 - side].iter().filter(|other| other.is_point()) {
                let (own, level) = (gate.dock.span[0], other.dock.span[0]);
                if gate.gap_to(other).is_some_and(|gap| gap > 0.0)
                    && own != level
                    && (own - level).abs() <= tolerance
                {
                    offers.push(Gate {
                        dock: Dock { span: [level; 2], ideal: Some(own), ..gate.dock },
                        ..*gate
                    });
                }
            }
        }
        self.gates[side].append(&mut offers);
    }

    /// A line that needs no search: one that another wire has laid whole, or one between ends that touch.
    pub fn given_line(&self, scene: &Scene) -> Option<Line> {
        if !self.waypoints(scene).is_empty() {
            return None;
        }
        let is_ours = |dock: &Dock| {
            let docks = self.gates[1]
                .iter()
                .map(|gate| gate.dock)
                .chain(self.trunks[1].iter().map(|trunk| trunk.dock));
            dock.joint.is_some()
                && self.sharing_fees == [0.0; 2]
                && docks.into_iter().any(|ours| ours.joint == dock.joint)
        };
        let whole = self.trunks[0].iter().find_map(|trunk| {
            let docks = [trunk.dock, trunk.far_dock.filter(is_ours)?];
            Some(Line { end: self.end, points: trunk.points.clone(), docks })
        });
        whole.or_else(|| self.touching_line(scene))
    }

    /// Ports that meet, or pins that reach past each other, need no way round.
    fn touching_line(&self, scene: &Scene) -> Option<Line> {
        let (link, gauge) = (&scene.links[self.link], &scene.gauge);
        if link.bodies.len() > 2 || link.bodies[0].is_some() && link.bodies[0] == link.bodies[1] {
            return None;
        }
        let pairs = self.gates[0].iter().flat_map(|a| self.gates[1].iter().map(move |b| [a, b]));
        pairs.filter(|[a, b]| a.is_point() || b.is_point()).find_map(|[a, b]| {
            let (gap, along) = (a.gap_to(b)?, if a.is_point() { a.dock.span[0] } else { b.dock.span[0] });
            let is_level =
                [a, b].iter().all(|gate| (clamped(along, gate.dock.span) - along).abs() <= gauge.noise);
            let overlap = if a.is_point() && b.is_point() { 2.0 * gauge.influence() } else { gauge.noise };
            let dock = Dock { joint: None, span: [along; 2], ideal: None };
            let line =
                || Line { end: self.end, points: vec![a.point(along), b.point(along)], docks: [dock; 2] };
            (is_level && -overlap <= gap && gap <= gauge.noise).then(line)
        })
    }

    /// A path from elsewhere as a line, if it starts and ends where it may and passes the waypoints.
    pub fn adopt(&self, scene: &Scene, path: &[Point]) -> Option<Line> {
        let noise = scene.gauge.noise;
        let is_same = |line: &Line| {
            line.points.len() == path.len()
                && line.points.iter().zip(path).all(|(&a, &b)| distance(a, b) <= noise)
        };
        if let Some(line) = self.given_line(scene).filter(is_same) {
            return Some(line);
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
        let docks = [self.dock(scene, 0, &mut points)?, self.dock(scene, 1, &mut points)?];
        let is_sound = points.windows(2).all(|leg| heading(leg[0], leg[1]).is_some());
        is_sound.then_some(Line { end: self.end, points, docks })
    }

    /// The dock of one end of a path. The end is moved exactly onto it, and off a shape's outline.
    pub fn dock(&self, scene: &Scene, side: usize, points: &mut [Point]) -> Option<Dock> {
        let seen = from_end(points, side);
        let way = heading(seen[0], seen[1])?;
        let (axis, body) = (normal(way), scene.links[self.link].bodies[side * self.end]);
        let trunk_gates = self.trunks[side].iter().filter_map(|trunk| {
            let heading =
                heading(trunk.points[0], *trunk.points.get(1)?).filter(|&heading| heading == way)?;
            Some((
                Gate { heading, depth: trunk.points[0][axis], dock: trunk.dock },
                trunk.points[0][1 - axis],
            ))
        });
        let gates = self.gates[side].iter().filter(|gate| gate.heading == way);
        let mut places =
            trunk_gates.chain(gates.map(|gate| (*gate, clamped(seen[0][1 - axis], gate.dock.span))));
        let (gate, along) = places.find(|(gate, along)| {
            let point = gate.point(*along);
            let drawn = body.map_or(point, |body| drawn_tip(scene, body, &gate.dock, point, way));
            distance(point, seen[0]).min(distance(drawn, seen[0])) <= scene.gauge.noise
        })?;
        let [tip, next] = if side == 0 { [0, 1] } else { [points.len() - 1, points.len() - 2] };
        points[tip] = gate.point(along);
        points[next] = oriented(axis, points[next][axis], along);
        Some(gate.dock)
    }
}

/// What it costs that a line ends at `along` on its dock.
pub fn dock_price(dock: &Dock, along: f64) -> f64 {
    dock.ideal.map_or(0.0, |ideal| OFF_IDEAL * (along - ideal).abs())
}

/// Where a drawing shows the end of a line that leaves a body from `point`: on the outline, unless
/// it has a fixed port.
pub fn drawn_tip(scene: &Scene, body: usize, dock: &Dock, point: Point, heading: Side) -> Point {
    let body = &scene.bodies[body];
    let is_on_side = point[normal(heading)] == body.rect.edge(heading);
    if is_on_side && dock.span[0] < dock.span[1] { body.on_outline(point, heading) } else { point }
}

pub fn locked_lines(scene: &Scene, link: usize) -> Vec<Line> {
    let line = |(path, end): (&Vec<Point>, usize)| Line {
        end,
        points: path.clone(),
        docks: locked_docks(scene, link, end, path),
    };
    scene.links[link].connection.locked.iter().zip(1..).map(line).collect()
}

/// How a locked path to one end of a link is attached: to the port that it starts on, if any.
fn locked_docks(scene: &Scene, link: usize, end: usize, path: &[Point]) -> [Dock; 2] {
    let (gates, noise) = (scene.gates(link, end), scene.gauge.noise);
    [0, 1].map(|side| {
        let seen = from_end(path, side);
        let way = seen.iter().find(|&&point| point != seen[0]).and_then(|&next| heading(seen[0], next));
        let along = way.map_or(0.0, |way| seen[0][1 - normal(way)]);
        let offset = |gate: &Gate| {
            let point = gate.point(clamped(along, gate.dock.span));
            let body = scene.links[link].bodies[side * end];
            let drawn = body.map_or(point, |body| drawn_tip(scene, body, &gate.dock, point, gate.heading));
            let offset = distance(point, seen[0]).min(distance(drawn, seen[0]));
            let is_straightened = gate.is_point() && distance(gate.point(along), seen[0]) <= noise;
            let tolerance = if is_straightened { scene.rules.straighten } else { 0.0 };
            (Some(gate.heading) == way && offset <= noise + tolerance).then_some((offset, gate.dock.joint))
        };
        let nearest = gates[side].iter().filter_map(offset).min_by(|a, b| a.0.total_cmp(&b.0));
        Dock { joint: nearest.and_then(|it| it.1), span: [along; 2], ideal: None }
    })
}
