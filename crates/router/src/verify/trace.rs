//! Checks what can be seen from one net alone, and cuts its paths into legs.

use std::array::from_fn;

use blockroute_core::{HashMap, Side};
use tiny_sort::stable::sort;

use super::geometry::{Bars, Cuboid, Entry, Leg, Zone, ways};
use super::netlist::{End, Netlist, rectangle};
use super::report::{Faults, Rule};
use crate::geometry::Cell;
use crate::model::{Block, Net, Pin, Route};

/// What a batch of nets puts on the board, in the order of the nets and of their paths.
#[derive(Default)]
pub(super) struct Trace {
    pub pins: Vec<Leg>,
    pub legs: Vec<Leg>,
    pub lead_outs: Vec<Zone>,
    /// Where ports that leave the layer open are met, as ((block, port), net, cell).
    pub ports_met: Vec<((u32, u32), u32, Cell)>,
    pub faults: Faults,
    /// The current net's ends beside blocks, as (block, cell, what tells its terminals apart).
    block_ends: Vec<(u32, Cell, Result<u32, usize>)>,
}

impl Trace {
    /// The nets in `starts` have their legs from that corner on.
    pub fn new(
        netlist: &Netlist,
        first_net: usize,
        routes: &[Option<&Route>],
        starts: &HashMap<u32, usize>,
    ) -> Self {
        let corners = routes.iter().flatten().flat_map(|route| &route.paths).map(Vec::len).sum();
        let legs = Vec::with_capacity(if starts.is_empty() { corners } else { 0 });
        let mut trace = Self { legs, ..Self::default() };
        for (index, route) in (first_net as u32..).zip(routes) {
            let net = &netlist.problem.nets[index as usize];
            trace.add_pins(netlist, index);
            if !net.locked.is_empty() && !route.is_some_and(|route| same_cells(&route.paths, &net.locked)) {
                trace.faults.add(index, Rule::Locked, None, None);
            }
            let Some(route) = route else { continue };
            let start = starts.get(&index).copied().unwrap_or(0);
            match if start > 0 { Ok(()) } else { check_shape(netlist, index, &route.paths) } {
                Ok(()) => {
                    trace.check_controls(index, net, &route.paths);
                    trace.add_paths(netlist, index, &route.paths, start);
                }
                Err((rule, cell)) => trace.faults.add(index, rule, cell, None),
            }
        }
        trace
    }

    fn add_pins(&mut self, netlist: &Netlist, net: u32) {
        for end in &netlist.ends[net as usize] {
            let End::Pin(Pin { x, y, layer }) = *end else { continue };
            let cells = Cuboid::clipped(netlist.problem.board, [x.into(), y.into(), 1, 1], layer);
            let extra = [ways::END | if layer.is_none() { ways::THROUGH_PIN } else { 0 }; 2];
            let entry = Entry::Terminal;
            self.pins.extend(cells.map(|cells| Leg {
                cells,
                net,
                path: Leg::PIN,
                extra,
                reversed: false,
                entry,
            }));
        }
    }

    fn check_controls(&mut self, index: u32, net: &Net, paths: &[Vec<Cell>]) {
        if let Some(Pin { x, y, layer }) = missed_waypoint(&paths[0], &net.waypoints) {
            self.faults.add(index, Rule::Waypoint, Some([x, y, layer.unwrap_or(0) as i32]), None);
        }
        if net.layers.is_empty() {
            return;
        }
        for (a, b) in paths.iter().flat_map(|path| legs(path)) {
            if let Some(z) = (a[2].min(b[2])..=a[2].max(b[2])).find(|&z| !net.layers.contains(&(z as u32))) {
                self.faults.add(index, Rule::Layer, Some([a[0], a[1], z]), None);
            }
        }
    }

    fn add_paths(&mut self, netlist: &Netlist, net: u32, paths: &[Vec<Cell>], start: usize) {
        let ends = &netlist.ends[net as usize];
        // A pin on one layer is on an earlier path anyway.
        let mut through_pins = HashMap::default();
        self.block_ends.clear();
        for (k, path) in paths.iter().enumerate() {
            if let End::Pin(Pin { x, y, layer: None }) = ends[k]
                && paths.len() > 1
            {
                through_pins.insert([x, y], ());
            }
            let at_terminal = k == 0 || through_pins.contains_key(&path[0][..2]);
            let mut entry = if at_terminal { Entry::Terminal } else { Entry::Branch };
            let mut head = if k == 0 { self.meet(netlist, net, 0, path[0]) } else { ways::END };
            let tail = self.meet(netlist, net, k + 1, path[path.len() - 1]);
            if start > 0 {
                let (cells, extra) = (Cuboid::between(path[0], path[0]), [std::mem::take(&mut head); 2]);
                self.legs.push(Leg { cells, net, path: 0, extra, reversed: false, entry });
            }
            let mut legs = legs(&path[start..]).peekable();
            while let Some((a, mut b)) = legs.next() {
                // A corner that does not turn is no end of a leg.
                while let Some((_, onward)) =
                    legs.next_if(|&(_, c)| (0..3).all(|i| a[i].cmp(&b[i]) == b[i].cmp(&c[i])))
                {
                    b = onward;
                }
                let tail = if legs.peek().is_none() { tail } else { 0 };
                let reversed = b < a;
                let extra = if reversed { [tail, head] } else { [head, tail] };
                self.legs.push(Leg {
                    cells: Cuboid::between(a, b),
                    net,
                    path: k as u32,
                    extra,
                    reversed,
                    entry,
                });
                (head, entry) = (0, Entry::Corner);
            }
        }
        sort(&mut self.block_ends);
        for pair in self.block_ends.windows(2) {
            if (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1) && pair[0].2 != pair[1].2 {
                self.faults.add(net, Rule::SharedEnd, Some(pair[0].1), None);
            }
        }
    }

    /// Checks that `cell` meets a terminal, and gives the ways that this adds to the cell.
    fn meet(&mut self, netlist: &Netlist, net: u32, terminal: usize, cell: Cell) -> u16 {
        let problem = netlist.problem;
        let on_layer = |layer: Option<u32>| layer.is_none_or(|only| only == cell[2] as u32);
        let side = match netlist.ends[net as usize][terminal] {
            End::Pin(pin) if passes(cell, cell, pin).is_some() => return ways::END,
            End::Pin(_) => None,
            End::Block { block, side, layer } => {
                self.block_ends.push((block, cell, Err(terminal)));
                let found = beside(&problem.blocks[block as usize], cell).map(|(side, _)| side);
                found.filter(|&found| side.is_none_or(|only| only == found) && on_layer(layer))
            }
            End::Port { block, port } => {
                self.block_ends.push((block, cell, Ok(port)));
                let owner = &problem.blocks[block as usize];
                let spot = &owner.ports[port as usize];
                let met =
                    beside(owner, cell) == Some((spot.side, spot.offset.into())) && on_layer(spot.layer);
                if met && spot.layer.is_none() && problem.board.layers > 1 {
                    self.ports_met.push(((block, port), net, cell));
                }
                if met && problem.rules.lead_out > 0 && problem.nets[net as usize].locked.is_empty() {
                    self.add_lead_out(netlist, net, cell, spot.side);
                }
                met.then_some(spot.side)
            }
        };
        let stub = match side {
            Some(Side::North) => ways::SOUTH,
            Some(Side::East) => ways::WEST,
            Some(Side::South) => ways::NORTH,
            Some(Side::West) => ways::EAST,
            None => {
                self.faults.add(net, Rule::Terminal, Some(cell), None);
                0
            }
        };
        ways::END | stub << ways::STUB
    }

    fn add_lead_out(&mut self, netlist: &Netlist, net: u32, cell: Cell, side: Side) {
        let ([x, y, _], length) = (cell.map(i64::from), i64::from(netlist.problem.rules.lead_out));
        let (strip, axis) = match side {
            Side::North => ([x, y + 1 - length, 1, length], 1),
            Side::East => ([x, y, length, 1], 0),
            Side::South => ([x, y, 1, length], 1),
            Side::West => ([x + 1 - length, y, length, 1], 0),
        };
        let cells = Cuboid::clipped(netlist.problem.board, strip, Some(cell[2] as u32));
        self.lead_outs.extend(cells.map(|cells| Zone { cells, bars: Bars::Turns { net, axis } }));
    }
}

/// A path's straight pieces. A path of one cell has one, of no length.
fn legs(path: &[Cell]) -> impl Iterator<Item = (Cell, Cell)> {
    (0..path.len().max(2) - 1).map(|i| (path[i], path[(i + 1).min(path.len() - 1)]))
}

/// Nothing else is checked of paths that fail here, so the rest can trust their coordinates.
pub(super) fn check_shape(
    netlist: &Netlist,
    net: u32,
    paths: &[impl AsRef<[Cell]>],
) -> Result<(), (Rule, Option<Cell>)> {
    if paths.is_empty()
        || paths.len() + 1 != netlist.ends[net as usize].len()
        || paths.iter().any(|path| path.as_ref().is_empty())
    {
        return Err((Rule::PathCount, None));
    }
    let board = netlist.problem.board;
    for path in paths.iter().map(AsRef::as_ref) {
        let is_off = |[x, y, z]: [u32; 3]| x >= board.width || y >= board.height || z >= board.layers;
        if let Some(corner) = path.iter().find(|corner| is_off(corner.map(i32::cast_unsigned))) {
            return Err((Rule::OffBoard, Some(*corner)));
        }
        if let Some(leg) = path.windows(2).find(|leg| (0..3).filter(|&i| leg[0][i] != leg[1][i]).count() != 1)
        {
            return Err((Rule::NotStraight, Some(leg[1])));
        }
    }
    Ok(())
}

/// The side of a block that a cell shares an edge with, and how far along it.
fn beside(block: &Block, cell: Cell) -> Option<(Side, i64)> {
    let [left, top, width, height] = rectangle(block);
    let (x, y) = (i64::from(cell[0]) - left, i64::from(cell[1]) - top);
    match ((0..width).contains(&x), (0..height).contains(&y)) {
        (true, _) if y == -1 => Some((Side::North, x)),
        (true, _) if y == height => Some((Side::South, x)),
        (_, true) if x == -1 => Some((Side::West, y)),
        (_, true) if x == width => Some((Side::East, y)),
        _ => None,
    }
}

/// The first cell from `a` to `b` that is at `pin`.
fn passes(a: Cell, b: Cell, pin: Pin) -> Option<Cell> {
    let cell = [pin.x, pin.y, pin.layer.map_or(a[2], u32::cast_signed)];
    (0..3).all(|i| (a[i].min(b[i])..=a[i].max(b[i])).contains(&cell[i])).then_some(cell)
}

fn missed_waypoint(path: &[Cell], mut waypoints: &[Pin]) -> Option<Pin> {
    for (mut at, end) in legs(path) {
        while let Some(cell) = passes(at, end, *waypoints.first()?) {
            (at, waypoints) = (cell, &waypoints[1..]);
        }
    }
    waypoints.first().copied()
}

/// Whether two lists of paths differ at most in corners that do not turn.
fn same_cells(ours: &[Vec<Cell>], theirs: &[Vec<Cell>]) -> bool {
    fn turns(path: &[Cell]) -> impl Iterator<Item = Cell> {
        let heading = |i: usize| -> [_; 3] { from_fn(|axis| path[i][axis].cmp(&path[i + 1][axis])) };
        (0..path.len())
            .filter(move |&i| i == 0 || i + 1 == path.len() || heading(i - 1) != heading(i))
            .map(|i| path[i])
    }
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| turns(a).eq(turns(b)))
}
