//! Where in a maze a branch may leave one of its ends or their trunks, and so where a search starts or stops.

use blockroute_core::HashMap;
use blockroute_search::{Cost, Goal, Space};

use super::cost_map::Leeway;
use super::maze::{Maze, Node, Way};
use super::request::{Request, attachment_price};

use crate::geometry::polyline::{axis_of, distance, heading, length};
use crate::geometry::rect::{Rect, normal, oriented};
use crate::model::connection::Point;
use crate::tuning::{BEND_AT_CORNER, MOST_BOXES, SHARED};
use crate::validated::link::Attachment;
use crate::validated::scene::Scene;

#[derive(Clone, Copy)]
pub struct Exit<'a> {
    /// Its `way` leads away from the end, and its waypoints count from there.
    pub node: Node,
    pub cost: Cost,
    pub attachment: Attachment,
    /// The corners between the end and the node.
    pub lead: &'a [Point],
}

pub struct Exits<'a> {
    pub all: Vec<Exit<'a>>,
    /// The cheapest for each crossing and way.
    cheapest: HashMap<usize, usize>,
    /// Together they hold every exit; each as its least and its greatest marks.
    boxes: Vec<[[u32; 2]; 2]>,
}

impl<'a> Exits<'a> {
    pub fn new(scene: &Scene, request: &'a Request, side: usize, maze: &Maze, leeway: Leeway) -> Self {
        let mut exits = Self { all: Vec::new(), cheapest: HashMap::default(), boxes: Vec::new() };
        let mut waypoints = request.waypoints(scene).to_vec();
        if side == 1 {
            waypoints.reverse();
        }
        let passing = |point: Point, passed: u8| {
            passed + waypoints[usize::from(passed)..].iter().take_while(|&&next| next == point).count() as u8
        };
        for access in request.accesses[side].iter().filter(|it| !it.is_last_resort || leeway > Leeway::Strict)
        {
            let (axis, attachment) = (normal(access.heading), access.attachment);
            let depth = maze.track(axis, access.depth);
            if maze.places[axis].get(depth as usize) != Some(&access.depth) {
                continue;
            }
            for track in
                maze.track(1 - axis, attachment.span[0])..maze.track(1 - axis, attachment.span[1].next_up())
            {
                let at = oriented(axis, depth, track);
                let node = Node { at, way: Way::of(access.heading), passed: passing(maze.point(at), 0) };
                let cost = maze.cost(attachment_price(&scene.metrics, &attachment, maze.point(at)[1 - axis]));
                exits.add(maze, Exit { node, cost, attachment, lead: &[] });
            }
        }
        if let Some(lead) = &request.leads[side]
            && let Some(at) = maze.crossing(lead.stop())
        {
            let (node, cost) =
                (Node { at, way: Way::of(lead.heading), passed: 0 }, maze.cost(length(&lead.points)));
            exits.add(maze, Exit { node, cost, attachment: lead.attachment, lead: &lead.points });
        }
        exits.close_box(maze, 0);
        let window = Rect::between(
            maze.point([0, 0]),
            maze.point(maze.places.each_ref().map(|it| it.len() as u32 - 1)),
        );
        for trunk in &request.trunks[side] {
            let (mut done, mut passed) = (0.0, 0);
            for (index, leg) in trunk.points.windows(2).enumerate() {
                let (Some(axis), Some(heading)) = (axis_of(leg[0], leg[1]), heading(leg[0], leg[1])) else {
                    break;
                };
                let (way, first) = (Way::of(heading), exits.all.len());
                let tracks = [leg[0][axis], leg[1][axis]].map(|place| maze.track(axis, place));
                let is_in_window = window.meets(&Rect::between(leg[0], leg[1]));
                for count in (0..=tracks[0].abs_diff(tracks[1])).take_while(|_| is_in_window) {
                    let track = if way.is_up() { tracks[0] + count } else { tracks[0] - count };
                    let Some(&place) = maze.places[axis].get(track as usize) else { continue };
                    let point = oriented(axis, place, leg[0][1 - axis]);
                    let (from_start, to_end) = (distance(leg[0], point), distance(point, leg[1]));
                    let is_on_leg =
                        from_start > 0.0 && (place - leg[0][axis]) * (leg[1][axis] - place) >= 0.0;
                    let is_usable = is_on_leg && done + from_start < trunk.usable - 2.0 * scene.metrics.noise;
                    let Some(at) = maze.crossing(point).filter(|_| is_usable) else { continue };
                    passed = passing(point, passed);
                    let cost = maze.cost(SHARED * (done + from_start) + request.sharing_tolls[side]);
                    let bend =
                        if to_end == 0.0 { (maze.bend as f64 * BEND_AT_CORNER) as Cost } else { maze.bend };
                    let ways = way
                        .turns()
                        .map(|way| (way, bend))
                        .into_iter()
                        .chain((to_end == 0.0).then_some((way, 0)));
                    for (way, toll) in ways {
                        let (node, lead) = (Node { at, way, passed }, &trunk.points[..=index]);
                        exits.add(maze, Exit { node, cost: cost + toll, attachment: trunk.attachment, lead });
                    }
                }
                exits.close_box(maze, first);
                done += distance(leg[0], leg[1]);
            }
        }
        if exits.boxes.len() > MOST_BOXES {
            exits.boxes.clear();
            exits.close_box(maze, 0);
        }
        exits
    }

    fn add(&mut self, maze: &Maze, exit: Exit<'a>) {
        let known =
            *self.cheapest.entry(maze.index(Node { passed: 0, ..exit.node })).or_insert(self.all.len());
        match self.all.get_mut(known) {
            Some(known) if exit.cost < known.cost => *known = exit,
            Some(_) => {}
            None => self.all.push(exit),
        }
    }

    /// Adds the box around the exits from `first` on.
    fn close_box(&mut self, maze: &Maze, first: usize) {
        let boxes = self.all[first..].iter().map(|exit| [maze.mark(exit.node.at); 2]);
        let join = |[lo, hi]: [[u32; 2]; 2], [at, _]: [[u32; 2]; 2]| {
            [[lo[0].min(at[0]), lo[1].min(at[1])], [hi[0].max(at[0]), hi[1].max(at[1])]]
        };
        self.boxes.extend(boxes.reduce(join));
    }

    pub fn at(&self, maze: &Maze, at: [u32; 2], way: Way) -> Option<&Exit<'a>> {
        self.cheapest.get(&maze.index(Node { at, way, passed: 0 })).map(|&index| &self.all[index])
    }

    /// The nodes one step out of each exit.
    pub fn first_steps(&self, maze: &Maze) -> Vec<(Node, Cost)> {
        let step =
            |exit: &Exit| maze.step(exit.node, exit.node.way).map(|(node, cost)| (node, cost + exit.cost));
        self.all.iter().filter_map(step).collect()
    }
}

/// The exits of an end, as the goal of a search from the other.
pub struct Target<'a> {
    maze: &'a Maze<'a>,
    exits: &'a Exits<'a>,
    /// The least cost from each waypoint on.
    onward: Vec<Cost>,
}

impl<'a> Target<'a> {
    pub fn new(maze: &'a Maze<'a>, exits: &'a Exits<'a>) -> Self {
        let mut target = Self { maze, exits, onward: vec![0; maze.waypoints.len()] };
        for (index, &at) in maze.waypoints.iter().enumerate().rev() {
            let ahead = |way| target.estimate(Node { at, way: Way(way), passed: index as u8 + 1 });
            target.onward[index] = (0..4).map(ahead).min().unwrap_or(0);
        }
        target
    }

    /// The least cost from a mark to a box, with the bends that the way there needs.
    #[inline(always)]
    fn reach(&self, mark: [u32; 2], way: Way, [lo, hi]: &[[u32; 2]; 2]) -> Cost {
        let (axis, across) = (way.axis(), 1 - way.axis());
        let (up, down) = (lo[axis].saturating_sub(mark[axis]), mark[axis].saturating_sub(hi[axis]));
        let aside = lo[across].saturating_sub(mark[across]) + mark[across].saturating_sub(hi[across]);
        let is_behind = if way.is_up() { down > 0 } else { up > 0 };
        Cost::from(up + down + aside) + self.maze.bend * if is_behind { 2 } else { Cost::from(aside > 0) }
    }
}

impl Goal<Node> for Target<'_> {
    #[inline(always)]
    fn estimate(&self, node: Node) -> Cost {
        let (mark, passed) = (self.maze.mark(node.at), usize::from(node.passed));
        match self.maze.waypoints.get(passed) {
            Some(&next) => self.reach(mark, node.way, &[self.maze.mark(next); 2]) + self.onward[passed],
            None => self.exits.boxes.iter().map(|it| self.reach(mark, node.way, it)).min().unwrap_or(0),
        }
    }

    #[inline(always)]
    fn arrival(&self, node: Node) -> Option<Cost> {
        let mark = self.maze.mark(node.at);
        let holds =
            |[lo, hi]: &[[u32; 2]; 2]| (0..2).all(|axis| lo[axis] <= mark[axis] && mark[axis] <= hi[axis]);
        self.exits.boxes.iter().find(|it| holds(it))?;
        let exit = self.exits.at(self.maze, node.at, node.way.back())?;
        (usize::from(node.passed + exit.node.passed) >= self.maze.waypoints.len()).then_some(exit.cost)
    }
}
