//! Routes a bus as one ribbon, so that no wire of it takes the room that the others need.
//!
//! A square as wide as the bus finds its way from one row of ports to the other, and each wire
//! follows at its own distance from the ribbon's left edge.

use blockroute_core::Side;
use blockroute_search::{Cost, Goal, Limits, Searcher, Space};

use super::occupancy::{Line, Occupancy};
use crate::board::{Board, Site, SiteKind, normal};
use crate::geometry::{Cell, Rect, oriented};
use crate::rules::{RuleSet, STEP};

/// The most solids along whose edges the square may travel, and the lines besides those on each axis.
const MOST_SOLIDS: usize = 48;
const SPARE_LINES: i32 = 24;
const WORK: u64 = 20_000;

/// An axis, and 1 or -1 along it.
type Heading = (usize, i32);

fn outwards(side: Side) -> Heading {
    (normal(side) as usize, if matches!(side, Side::East | Side::South) { 1 } else { -1 })
}

/// 1 where the other axis runs from the left hand to the right, and otherwise -1.
fn rightwards((axis, sign): Heading) -> i32 {
    if axis == 0 { sign } else { -sign }
}

/// Where a bus leaves a row of ports, and is drawn together to the pitch.
struct Mouth {
    heading: Heading,
    /// The top left cell of the square in front of it.
    square: [i32; 2],
    /// Each wire's corners, from its port on.
    leads: Vec<[[i32; 2]; 3]>,
    is_packed: bool,
}

impl Mouth {
    /// `ports` must run from left to right, as seen with the heading times `sense`, or there is none.
    fn new(ports: &[[i32; 2]], side: Side, sense: i32, pitch: i32) -> Option<Self> {
        let heading @ (axis, sign) = outwards(side);
        let (step, middle) = (sense * rightwards(heading), ports.len() / 2);
        let place = |wire: usize| ports[wire][1 - axis];
        if (1..ports.len()).any(|wire| (place(wire) - place(wire - 1)) * step < pitch) {
            return None;
        }
        let lane = |wire: usize| place(middle) + (wire as i32 - middle as i32) * step * pitch;
        // A wire moves inwards only beyond those that it would otherwise cross.
        let depth =
            |wire: usize| if lane(wire) == place(wire) { 0 } else { wire.abs_diff(middle) as i32 * pitch };
        let (start, last) = (ports[0][axis], ports.len() - 1);
        let leads = (0..ports.len()).map(|wire| {
            let out = start + sign * depth(wire);
            [ports[wire], oriented(axis, out, place(wire)), oriented(axis, out, lane(wire))]
        });
        let deepest = depth(0).max(depth(last));
        let near = start + sign * (deepest + pitch * deepest.signum());
        let square = oriented(axis, near.min(near + sign * last as i32 * pitch), lane(0).min(lane(last)));
        Some(Self { heading, square, leads: leads.collect(), is_packed: deepest == 0 })
    }
}

/// The places of the square, as numbers of lines, with its heading.
struct Travel<'a> {
    occupancy: &'a Occupancy,
    layer: u8,
    /// The square's side, less one.
    span: i32,
    lines: [Vec<i32>; 2],
    bend: Cost,
    goal: [i32; 2],
    last_heading: Heading,
}

type Stop = ([usize; 2], Heading);

impl Travel<'_> {
    fn place(&self, lines: [usize; 2]) -> [i32; 2] {
        [0, 1].map(|axis| self.lines[axis][lines[axis]])
    }
}

impl Space for Travel<'_> {
    type Node = Stop;

    fn size(&self) -> usize {
        4 * self.lines[0].len() * self.lines[1].len()
    }

    fn index(&self, ([column, row], (axis, sign)): Stop) -> usize {
        4 * (row * self.lines[0].len() + column) + 2 * axis + usize::from(sign > 0)
    }

    fn successors(&self, (lines, heading): Stop, mut visit: impl FnMut(Stop, Cost)) {
        let here = self.place(lines);
        for turned @ (axis, sign) in [(1 - heading.0, -1), (1 - heading.0, 1), heading] {
            let mut next = lines;
            next[axis] = lines[axis].wrapping_add_signed(sign as isize);
            let Some(&to) = self.lines[axis].get(next[axis]) else { continue };
            let ends = [here[axis], to].map(|at| at + self.span * sign.max(0));
            let is_free = |lane: i32| self.occupancy.is_free(Line { layer: self.layer, axis, lane, ends });
            if (here[1 - axis]..=here[1 - axis] + self.span).all(is_free) {
                let steps = Cost::from(to.abs_diff(here[axis]));
                visit((next, turned), steps + if turned == heading { 0 } else { self.bend });
            }
        }
    }
}

impl Goal<Stop> for Travel<'_> {
    fn estimate(&self, (lines, _): Stop) -> Cost {
        (0..2).map(|axis| Cost::from(self.place(lines)[axis].abs_diff(self.goal[axis]))).sum()
    }

    fn arrival(&self, (lines, heading): Stop) -> Option<Cost> {
        let is_turn = heading.0 != self.last_heading.0;
        (self.place(lines) == self.goal && (is_turn || heading == self.last_heading))
            .then_some(Cost::from(is_turn) * self.bend)
    }
}

/// Each wire's corners, for ports that are on one side of a block at each end and have been taken down.
/// There are none where the wires would cross, or where they have room enough to be routed one by one.
pub(super) fn ribbon(
    board: &Board,
    rules: &RuleSet,
    occupancy: &Occupancy,
    bus: &[[&Site; 2]],
    layer: u8,
) -> Option<Vec<Vec<Cell>>> {
    let [SiteKind::Port(first), SiteKind::Port(last)] = bus[0].map(|site| site.kind) else { return None };
    let (pitch, mut order) = (rules.footprint.pitch() as i32, Vec::from_iter(0..bus.len()));
    let port = |wire: usize, end: usize| [bus[wire][end].area.x0, bus[wire][end].area.y0];
    order.sort_by_key(|&wire| port(wire, 0)[1 - outwards(first).0] * rightwards(outwards(first)));
    let ports = |end: usize| Vec::from_iter(order.iter().map(|&wire| port(wire, end)));
    let mouths = [Mouth::new(&ports(0), first, 1, pitch)?, Mouth::new(&ports(1), last, -1, pitch)?];
    let span = (bus.len() as i32 - 1) * pitch;
    let ([from, to], last_heading) =
        (mouths.each_ref().map(|mouth| mouth.square), (mouths[1].heading.0, -mouths[1].heading.1));
    let lines = lines(board, rules, [from, to], span);
    let start = [lines[0].binary_search(&from[0]).ok()?, lines[1].binary_search(&from[1]).ok()?];
    let travel = Travel {
        occupancy,
        layer,
        span,
        lines,
        bend: 1 + rules.bend / Cost::from(STEP),
        goal: to,
        last_heading,
    };
    let search = Searcher::new().astar(
        &travel,
        [((start, mouths[0].heading), 0)],
        &travel,
        Limits::default().expansions(WORK),
    );
    let mut stops = search.into_path()?.nodes;
    stops.push((stops.last()?.0, last_heading));
    let turns_back = |&(_, (axis, sign)): &Stop| stops.iter().any(|other| other.1 == (axis, -sign));
    if !mouths.iter().all(|mouth| mouth.is_packed) && !stops.iter().any(turns_back) {
        return None;
    }
    let mut wires = vec![Vec::new(); bus.len()];
    for (number, &wire) in order.iter().enumerate() {
        let turns = stops.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| {
            let (mut corner, left) = (travel.place(pair[0].0), number as i32 * pitch);
            for heading in [pair[0].1, pair[1].1] {
                corner[1 - heading.0] += if rightwards(heading) > 0 { left } else { span - left };
            }
            corner
        });
        let corners =
            mouths[0].leads[number].into_iter().chain(turns).chain(mouths[1].leads[number].into_iter().rev());
        wires[wire] = corners.map(|[x, y]| [x, y, layer.into()]).collect();
    }
    wires.iter().flatten().all(|&[x, y, _]| board.area.covers(Rect::sized(x, y, 1, 1))).then_some(wires)
}

/// On each axis, the places of the square at which it is at an end or beside a solid, and some between.
fn lines(board: &Board, rules: &RuleSet, ends: [[i32; 2]; 2], span: i32) -> [Vec<i32>; 2] {
    let hull = Rect::hull(ends.map(|[x, y]| Rect::sized(x, y, span as u32 + 1, span as u32 + 1)));
    let area = hull.grown(hull.span()).clip(board.area);
    let mut solids: Vec<Rect> =
        board.shapes.meeting(area).map(|shape| shape.area.grown(rules.margin)).collect();
    solids.sort_by_key(|solid| (solid.distance(hull) + 1) * 64 / (solid.span() + 1));
    solids.truncate(MOST_SOLIDS);
    [0, 1].map(|axis| {
        let [low, high] = area.range(axis);
        let beside =
            solids.iter().flat_map(|solid| [solid.range(axis)[0] - span - 1, solid.range(axis)[1] + 1]);
        let spare = (0..=SPARE_LINES).map(|line| low + (high - span - low) * line / SPARE_LINES);
        let mut lines: Vec<i32> = beside.chain(spare).chain(ends.map(|end| end[axis])).collect();
        lines.retain(|line| (low..=high - span).contains(line));
        lines.sort_unstable();
        lines.dedup();
        lines
    })
}
