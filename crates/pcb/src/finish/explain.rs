//! Says why each open connection is open.

use blockroute_search::{Algorithm, Cost, Event, Goal, Limits, Outcome, Query, Searcher, Space};

use crate::check::open_between;
use crate::design::{Design, Item, Source, layers_in};
use crate::geometry::{Point, Segment};
use crate::grid::{EXIT_LEVELS, Grid, STEPS, Spot, owner_of, widest_exit};
use crate::model::{Cause, Kind, Open};
use crate::stages::Solution;

const MOST_NAMED: usize = 6;
/// Walls are looked for among this many of the nearest items.
const MOST_WALLS: usize = 64;
/// The first and the last limit on the nodes of a walled-in area.
const AREAS: [u64; 2] = [4_000, 400_000];

/// An open connection, with the nets whose wiring stands in its way.
pub(crate) struct Blame {
    pub open: Open,
    pub nets: Vec<u32>,
}

/// Every step that fixed things allow a net.
struct Roaming<'a> {
    grid: &'a Grid<'a>,
    net: u32,
}

impl Space for Roaming<'_> {
    type Node = Spot;

    fn size(&self) -> usize {
        self.grid.lattice.size()
    }

    fn index(&self, spot: Spot) -> usize {
        self.grid.lattice.index(spot)
    }

    fn successors(&self, spot: Spot, mut visit: impl FnMut(Spot, Cost)) {
        let (lattice, maps, owner) = (&self.grid.lattice, self.grid.maps(self.net), owner_of(self.net));
        let (map, layers) =
            (maps.thin.as_ref().unwrap_or(&maps.full), self.grid.design.rules.nets[self.net as usize].layers);
        for (way, (across, up)) in (0..).zip(STEPS).filter(|_| layers >> spot.layer & 1 != 0) {
            let next = lattice.spot(i32::from(spot.x) + across, i32::from(spot.y) + up, spot.layer.into());
            next.into_iter()
                .filter(|_| map.is_open(lattice, spot, way, owner))
                .for_each(|next| visit(next, 1));
        }
        if maps.vias.as_ref().is_some_and(|vias| vias.is_open(lattice, spot, owner)) {
            layers_in(layers).for_each(|layer| visit(Spot { layer: layer as u8, ..spot }, 1));
        }
    }
}

impl Goal<Spot> for Roaming<'_> {
    fn estimate(&self, _: Spot) -> Cost {
        0
    }

    fn arrival(&self, _: Spot) -> Option<Cost> {
        None
    }
}

pub(crate) struct Explainer<'a> {
    grid: &'a Grid<'a>,
    design: &'a Design<'a>,
    solution: &'a Solution,
    is_stopped: bool,
    searcher: Searcher<Spot>,
}

impl<'a> Explainer<'a> {
    pub fn new(grid: &'a Grid<'a>, solution: &'a Solution, is_stopped: bool) -> Self {
        Self { grid, design: grid.design, solution, is_stopped, searcher: Searcher::new() }
    }

    /// The connections between a net's groups of terminals.
    pub fn explain(&mut self, net: usize, groups: &[Vec<usize>]) -> Vec<Blame> {
        let (design, board) = (self.design, self.design.rules.board);
        let pads = |terminal: usize| {
            design.terminals[terminal].items.iter().filter_map(|&id| match design.items[id as usize].source {
                Source::Pad(pad) => Some(pad),
                _ => None,
            })
        };
        let terminal_of =
            |pad: usize| design.nets[net].clone().find(|&terminal| pads(terminal).any(|other| other == pad));
        let lists =
            groups.iter().map(|group| group.iter().flat_map(|&terminal| pads(terminal)).collect()).collect();
        let blame = |(mut open, from, to): (Open, usize, usize)| {
            let ends = [terminal_of(from)?, terminal_of(to)?];
            let (end, cause, nets) = self.cause(net as u32, ends, &open);
            if end == 1 {
                let (pad, other) = (&board.pads[to], &board.pads[from]);
                open = Open {
                    part: pad.part.clone(),
                    pin: pad.pin.clone(),
                    at: pad.at,
                    to_pad: other.name(),
                    to: other.at,
                    ..open
                };
            }
            Some(Blame { open: Open { cause, ..open }, nets })
        };
        open_between(board, lists).into_iter().filter_map(blame).collect()
    }

    /// Which of two terminals is at fault, why, and the nets in the way.
    fn cause(&mut self, net: u32, ends: [usize; 2], open: &Open) -> (usize, Cause, Vec<u32>) {
        let (design, board) = (self.design, self.design.rules.board);
        let island = |terminal: usize| {
            self.solution.memories[net as usize].terminals[terminal - design.nets[net as usize].start].island
        };
        let mut contests: Vec<_> =
            self.solution.contests.iter().filter(|contest| contest.net == net).collect();
        if self.is_stopped {
            return (0, Cause::Stopped, Vec::new());
        }
        if let Some(end) = (0..2).find(|&end| self.exits(ends[end]).next().is_none()) {
            let (cause, nets) = self.no_exit(&design.items[design.terminals[ends[end]].items[0] as usize]);
            return (end, cause, nets);
        }
        if island(ends[0]) != island(ends[1]) || contests.is_empty() {
            let tries = AREAS.into_iter().flat_map(|most| [(0, most), (1, most)]);
            let found =
                tries.into_iter().find_map(|(end, most)| Some((end, self.area(net, ends[end], most)?)));
            let (end, area) = found.unwrap_or_default();
            let (cause, nets) = self.walled_in(net, &area, [open.at, open.to][end]);
            return (end, cause, nets);
        }
        let line = Segment(open.at, open.to);
        contests
            .sort_by(|a, b| line.nearest(a.at).distance(a.at).total_cmp(&line.nearest(b.at).distance(b.at)));
        let (at, layer) = (contests[0].at, board.layers[contests[0].layer].name.clone());
        let mut nets: Vec<u32> = contests
            .iter()
            .filter(|other| other.at.distance(at) < 10.0 * design.pitch)
            .map(|c| c.rival)
            .collect();
        nets.sort_unstable();
        nets.dedup();
        let names =
            nets.iter().take(MOST_NAMED).map(|&rival| board.nets[rival as usize].name.clone()).collect();
        let near = design.near(Segment(at, at), 4.0 * design.pitch, u32::MAX);
        (
            0,
            Cause::Contested { nets: names, at, layer },
            wired_nets(near.iter().map(|&id| &design.items[id as usize])),
        )
    }

    fn exits(&self, terminal: usize) -> impl Iterator<Item = Spot> + use<'a> {
        let grid = self.grid;
        (0..EXIT_LEVELS).flat_map(move |level| grid.exits(terminal as u32, level)).map(|exit| exit.spot)
    }

    /// All nodes that a terminal can reach, unless they are more than `most`.
    fn area(&mut self, net: u32, terminal: usize, most: u64) -> Option<Vec<Spot>> {
        let (space, mut area) = (Roaming { grid: self.grid, net }, Vec::new());
        let note = |event: Event, spot: &Spot| area.extend((event == Event::Expanded).then_some(*spot));
        let query =
            Query::new(Algorithm::BreadthFirst).limits(Limits::default().expansions(most)).observer(note);
        let starts = self.exits(terminal).map(|spot| (spot, 0));
        (self.searcher.search(&space, starts, &space, query).outcome == Outcome::Unreachable).then_some(area)
    }

    /// Those of some items that a net's tracks must keep off, nearest first, each with that distance.
    fn obstacles(&self, net: u32, mut ids: Vec<u32>, at: Point) -> Vec<(&'a Item, f64)> {
        let (design, rules) = (self.design, self.design.rules);
        ids.sort_unstable();
        ids.dedup();
        let items = ids.into_iter().map(|id| &design.items[id as usize]);
        let mut found: Vec<_> = items
            .filter_map(|item| Some((item, rules.distance_to(net, rules.profile(net), Kind::Track, item)?)))
            .collect();
        found.sort_by_cached_key(|(item, _)| (1e4 * item.shape.distance(Segment(at, at))) as i64);
        found.truncate(MOST_WALLS);
        found
    }

    fn names(&self, walls: &[(&Item, f64)]) -> Vec<String> {
        let mut names = Vec::new();
        for name in walls.iter().map(|(item, _)| item.describe(self.design.rules.board)) {
            names.extend((names.len() < MOST_NAMED && !names.contains(&name)).then_some(name));
        }
        names
    }

    fn least_width(&self, net: u32) -> f64 {
        let rules = self.design.rules;
        2.0 * rules.least_radius.min(rules.profiles[rules.profile(net)].radius)
    }

    fn no_exit(&self, pad: &Item) -> (Cause, Vec<u32>) {
        let (design, at) = (self.design, pad.bounds.centre());
        if !design.is_on_board(at) {
            return (Cause::OffBoard, Vec::new());
        }
        let reach = pad.bounds.size().length() / 2.0 + 2.0 * design.pitch;
        let walls = self.obstacles(pad.net, design.near(Segment(at, at), reach, pad.layers), at);
        let (width, items) = (self.least_width(pad.net), self.names(&walls));
        let widest = widest_exit(design, pad);
        let cause = if widest < width {
            Cause::NoExit { width, fits: usable(widest), items }
        } else {
            Cause::WalledIn { items, fits: None }
        };
        (cause, wired_nets(walls.iter().map(|wall| wall.0)))
    }

    fn walled_in(&self, net: u32, area: &[Spot], at: Point) -> (Cause, Vec<u32>) {
        let (lattice, maps) = (&self.grid.lattice, self.grid.maps(net));
        let is_at_wall =
            |spot: &&Spot| (0..8).any(|way| !maps.full.is_open(lattice, **spot, way, owner_of(net)));
        let reach = maps.full.radius + self.design.rules.reach + lattice.step;
        let near = |spot: &Spot| {
            self.design.near(Segment(lattice.point(*spot), lattice.point(*spot)), reach, 1 << spot.layer)
        };
        let walls = self.obstacles(net, area.iter().filter(is_at_wall).flat_map(near).collect(), at);
        let pairs =
            walls.iter().enumerate().flat_map(|(index, a)| walls[..index].iter().map(move |b| (a, b)));
        let gaps = pairs
            .filter(|(a, b)| a.0.layers & b.0.layers != 0)
            .map(|(a, b)| a.0.shape.gap(&b.0.shape) - a.1 - b.1);
        let widest = gaps.filter(|&gap| gap < self.least_width(net)).fold(0.0, f64::max);
        (
            Cause::WalledIn { items: self.names(&walls), fits: usable(widest) },
            wired_nets(walls.iter().map(|wall| wall.0)),
        )
    }
}

/// A width rounded down to whole micrometres, if anyone could etch it.
fn usable(width: f64) -> Option<f64> {
    Some((width * 1000.0).floor() / 1000.0).filter(|&width| width >= 0.02)
}

fn wired_nets<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<u32> {
    items.filter(|item| item.is_wiring()).map(|item| item.net).collect()
}
