//! Gives each step of a course from one row to the next its column, which completes the wire.
//!
//! The rows fix which wire is to the left of which. Pushing all to the left, and all to the right, bounds
//! each step. Within those bounds the wires are pulled taut, and given as few bends as they leave each other.

use std::ops::Range;

use blockroute_core::HashMap;

use super::rows::{Course, taut};
use super::scene::{NOBODY, Scene, Wall};
use super::sketch::Jam;
use crate::geometry::Rect;

/// A step from a row to the one below, or back.
#[derive(Clone, Copy)]
struct Step {
    /// The upper of its rows.
    row: i32,
    /// The columns that it may have.
    range: [i32; 2],
}

/// Steps of one course that all go down, or all up.
struct Piece {
    course: usize,
    steps: Range<usize>,
}

/// Something to pass in a sweep from left to right.
enum Event {
    Wall(Wall),
    /// Some steps of a piece, which lie in one gap between columns.
    Steps(usize, Range<usize>),
}

/// For each row, how far what has been swept reaches: the furthest with its owner, and the furthest of any other.
struct Frontier {
    rows: Vec<(i32, u32, i32)>,
    /// 0 for a sweep from the left, and 1 from the right, in which columns are negated.
    side: usize,
}

impl Frontier {
    fn new(area: Rect, side: usize) -> Self {
        let edge = [area.x0, -area.x1][side];
        Self { rows: vec![(edge, NOBODY, edge); area.height() as usize], side }
    }

    fn signed(&self, x: i32) -> i32 {
        if self.side == 0 { x } else { -x }
    }

    /// Narrows a step's range to the columns that are free.
    #[inline]
    fn bound(&self, step: &mut Step, owner: u32) {
        let free = |&(most, holder, other): &(i32, u32, i32)| if holder == owner { other } else { most };
        let rows = self.rows[step.row as usize..][..2].iter();
        step.range[self.side] =
            self.signed(rows.map(free).fold(self.signed(step.range[self.side]), i32::max));
    }

    #[inline]
    fn pass(&mut self, Wall { area, standoff, owner }: Wall) {
        let reach = self.signed(area.range(0)[1 - self.side]) + standoff;
        let rows =
            (area.y0 - standoff + 1).max(0) as usize..((area.y1 + standoff) as usize).min(self.rows.len());
        for (most, holder, other) in &mut self.rows[rows] {
            if reach > *most {
                (*most, *holder, *other) = (reach, owner, if *holder == owner { *other } else { *most });
            } else if *holder != owner {
                *other = reach.max(*other);
            }
        }
    }
}

struct Layout<'a> {
    scene: &'a Scene,
    courses: &'a [Course],
    steps: Vec<Step>,
    /// Course by course.
    pieces: Vec<Piece>,
    /// Where each course has no room, if it is dropped for that.
    jammed: Vec<Option<[i32; 2]>>,
}

/// Each course that fits, with its corners from one landing's cell to the other's.
pub(super) fn assign_columns<'a>(
    scene: &'a Scene,
    courses: &'a [Course],
    jams: &mut Vec<Jam>,
) -> impl Iterator<Item = (&'a Course, Vec<[i32; 2]>)> + use<'a> {
    let mut layout =
        Layout { scene, courses, steps: Vec::new(), pieces: Vec::new(), jammed: vec![None; courses.len()] };
    let events = layout.events();
    layout.bound_by_walls(&events);
    let order = layout.order(&events);
    // The first push finds what does not fit, and the second has the room that those leave.
    let by_walls = layout.steps.clone();
    layout.push(order.iter().copied(), 0, |_, _| {});
    if layout.jammed.iter().any(Option::is_some) {
        layout.steps = by_walls;
        layout.push(order.iter().copied(), 0, |_, _| {});
    }
    layout.push(order.iter().rev().copied(), 1, |_, _| {});
    let spans = layout.pull_taut();
    let anchors = Vec::from_iter((0..layout.pieces.len()).map(|piece| layout.anchors(piece, &spans)));
    layout.push(order.iter().rev().copied(), 1, |piece, steps| straighten(steps, anchors[piece]));
    let Layout { steps, jammed, .. } = layout;
    jams.extend(
        courses
            .iter()
            .zip(&jammed)
            .filter_map(|(course, cell)| Some(Jam { strand: course.strand, cell: (*cell)? })),
    );
    let fitting = courses.iter().zip(spans).zip(jammed).filter(|(_, jam)| jam.is_none());
    fitting.map(move |((course, span), _)| {
        let mut corners = vec![course.landings[0].cell];
        for Step { row, range: [_, x] } in &steps[span] {
            let y = corners[corners.len() - 1][1];
            corners.extend([[*x, y], [*x, 2 * row + 1 - y]]);
        }
        corners.push(course.landings[1].cell);
        (course, corners)
    })
}

impl Layout<'_> {
    /// Makes the steps and pieces. Returns them with the walls, in the order that they have where the gaps are wide enough for all.
    fn events(&mut self) -> Vec<Event> {
        // A tip belongs to the course that ends on it.
        let tips: HashMap<[i32; 2], u32> =
            self.courses.iter().flat_map(|it| it.landings.map(|landing| (landing.cell, it.owner))).collect();
        let owned = |wall: Wall| match self.scene.chains.contains(&wall.owner) && wall.area.area() == 1 {
            true => {
                Wall { owner: tips.get(&[wall.area.x0, wall.area.y0]).copied().unwrap_or(wall.owner), ..wall }
            }
            false => wall,
        };
        let mut events = Vec::from_iter(
            self.scene.walls.iter().map(|&it| ((2 * it.area.x0, 0, 0), Event::Wall(owned(it)))),
        );
        for (number, course) in self.courses.iter().enumerate() {
            for landing in course.landings {
                let area = Rect::sized(landing.cell[0], landing.cell[1], 1, 1);
                let wall = Wall { area, standoff: self.scene.pitch, owner: course.owner };
                events.push(((2 * landing.anchor[0] as i32, 0, 0), Event::Wall(wall)));
            }
            let mut heading = 0;
            for pair in course.stops.windows(2).filter(|pair| pair[0].row != pair[1].row) {
                let ([from, to], first) = ([pair[0], pair[1]], self.steps.len());
                let (rise, range) = (to.row - from.row, self.scene.area.range(0));
                let rows = (0..rise.abs()).map(|at| if rise > 0 { from.row + at } else { from.row - 1 - at });
                self.steps.extend(rows.map(|row| Step { row, range }));
                match self.pieces.last_mut().filter(|_| heading == rise.signum()) {
                    Some(piece) => piece.steps.end = self.steps.len(),
                    None => self.pieces.push(Piece { course: number, steps: first..self.steps.len() }),
                }
                heading = rise.signum();
                let [left, right] = if from.goes_right { [from, to] } else { [to, from] };
                let (column, falls) = (i32::from(from.column), right.row > left.row);
                let place = match (from.column == to.column, from.goes_right) {
                    (true, true) => (2 * column + 1, 0, rise.abs()),
                    (true, false) => (2 * column - 1, 2, -rise.abs()),
                    (false, _) => {
                        (2 * i32::from(left.column) + 1, 1, if falls { -left.row } else { left.row })
                    }
                };
                events.push((place, Event::Steps(self.pieces.len() - 1, first..self.steps.len())));
            }
        }
        events.sort_by_key(|event| event.0);
        events.into_iter().map(|event| event.1).collect()
    }

    fn owner(&self, piece: usize) -> u32 {
        self.courses[self.pieces[piece].course].owner
    }

    fn bound_by_walls(&mut self, events: &[Event]) {
        for side in 0..2 {
            let mut frontier = Frontier::new(self.scene.area, side);
            for at in 0..events.len() {
                match &events[if side == 0 { at } else { events.len() - 1 - at }] {
                    Event::Wall(wall) => frontier.pass(*wall),
                    Event::Steps(piece, steps) => {
                        let owner = self.owner(*piece);
                        self.steps[steps.clone()].iter_mut().for_each(|step| frontier.bound(step, owner));
                    }
                }
            }
        }
    }

    /// The pieces, each after all that are to its left.
    fn order(&self, events: &[Event]) -> Vec<usize> {
        let mut latest = vec![usize::MAX; (self.scene.area.height() + self.scene.pitch) as usize];
        let mut graph = petgraph::graph::DiGraph::<(), ()>::new();
        let nodes = Vec::from_iter(self.pieces.iter().map(|_| graph.add_node(())));
        for event in events {
            let Event::Steps(piece, steps) = event else { continue };
            let [a, b] = [steps.start, steps.end - 1].map(|at| self.steps[at].row as usize);
            let mut known = *piece;
            for latest in &mut latest[a.min(b)..=a.max(b) + self.scene.pitch as usize] {
                let left = std::mem::replace(latest, *piece);
                if left != usize::MAX && left != known && left != *piece {
                    graph.add_edge(nodes[*piece], nodes[left], ());
                    known = left;
                }
            }
        }
        // Wires of one signal may cross, so this must bear with circles.
        let (mut order, mut walk) = (Vec::new(), petgraph::visit::DfsPostOrder::empty(&graph));
        for node in nodes {
            walk.move_to(node);
            order.extend(std::iter::from_fn(|| walk.next(&graph)).map(|node| node.index()));
        }
        order
    }

    /// Packs the pieces against one side, in this order. `choose` may move one back from there. A course with no room is dropped.
    fn push(&mut self, order: impl Iterator<Item = usize>, side: usize, choose: impl Fn(usize, &mut [Step])) {
        let mut frontier = Frontier::new(self.scene.area, side);
        for piece in order {
            let (owner, course) = (self.owner(piece), self.pieces[piece].course);
            let steps = &mut self.steps[self.pieces[piece].steps.clone()];
            steps.iter_mut().for_each(|step| frontier.bound(step, owner));
            let jam = || {
                steps
                    .iter()
                    .find(|step| side == 0 && step.range[0] > step.range[1])
                    .map(|step| [step.range[1], step.row])
            };
            self.jammed[course] = self.jammed[course].or_else(jam);
            if self.jammed[course].is_some() {
                continue;
            }
            choose(piece, steps);
            for run in steps.chunk_by(|a, b| a.range[side] == b.range[side]) {
                let (x, [a, b]) = (run[0].range[side], [run[0].row, run[run.len() - 1].row]);
                let area = Rect { x0: x, y0: a.min(b), x1: x, y1: a.max(b) + 1 };
                frontier.pass(Wall { area, standoff: self.scene.pitch, owner });
            }
        }
    }

    /// Narrows the ranges to those of the shortest wires. Returns each course's steps.
    fn pull_taut(&mut self) -> Vec<Range<usize>> {
        let mut spans = vec![0..0; self.courses.len()];
        for pieces in self.pieces.chunk_by(|a, b| a.course == b.course) {
            let (course, span) =
                (pieces[0].course, pieces[0].steps.start..pieces[pieces.len() - 1].steps.end);
            tighten(&mut self.steps[span.clone()], self.courses[course].landings.map(|it| it.cell[0]));
            spans[course] = span;
        }
        spans
    }

    /// The columns that a piece comes from and goes on to.
    fn anchors(&self, piece: usize, spans: &[Range<usize>]) -> [i32; 2] {
        let Piece { course, steps } = &self.pieces[piece];
        let beside = [steps.start.wrapping_sub(1), steps.end];
        [0, 1].map(|end| match spans[*course].contains(&beside[end]) {
            true => self.steps[beside[end]].range[0],
            false => self.courses[*course].landings[end].cell[0],
        })
    }
}

fn tighten(steps: &mut [Step], [first, last]: [i32; 2]) {
    // Where the two pushes disagree, the one from the right holds.
    let inner = steps.iter().map(|&Step { range: [low, high], .. }| [low.min(high), high]);
    let ranges = taut(&Vec::from_iter([[first; 2]].into_iter().chain(inner).chain([[last; 2]])));
    steps.iter_mut().zip(&ranges[1..]).for_each(|(step, &range)| step.range = range);
}

/// Chooses a piece's columns: as few different ones as will do, and those as far right as can be, which leaves room for the next.
fn straighten(steps: &mut [Step], anchors: [i32; 2]) {
    tighten(steps, anchors);
    let ranges = Vec::from_iter(
        [[anchors[0]; 2]].into_iter().chain(steps.iter().map(|it| it.range)).chain([[anchors[1]; 2]]),
    );
    let (forwards, mut backwards) = (fewest_columns(ranges.iter()), fewest_columns(ranges.iter().rev()));
    backwards.reverse();
    let room = |columns: &Vec<i32>| columns.iter().map(|&x| i64::from(x)).sum::<i64>();
    let chosen = std::cmp::max_by_key(forwards, backwards, room);
    steps.iter_mut().zip(&chosen[1..]).for_each(|(step, &x)| step.range = [x; 2]);
}

/// A value in each range, kept for as long as one will do.
fn fewest_columns<'r>(ranges: impl Iterator<Item = &'r [i32; 2]>) -> Vec<i32> {
    let (mut columns, mut common, mut count) = (Vec::new(), [i32::MIN, i32::MAX], 0);
    for &[low, high] in ranges {
        if low > common[1] || high < common[0] {
            columns.resize(count, common[1]);
            common = [low, high];
        }
        (common, count) = ([common[0].max(low), common[1].min(high)], count + 1);
    }
    columns.resize(count, common[1]);
    columns
}
