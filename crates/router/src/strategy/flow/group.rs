//! The wires of one sink, and how one more is added to them.

use blockroute_core::HashMap;
use blockroute_search::{Limits, Searcher};

use super::network::{Network, Node, Trails};
use crate::geometry::{Cell, Point, Rect, oriented};
use crate::search::Worker;
use crate::tuning::flow::{MOST_ASIDE, WEIGHT};
use crate::validated::Site;
use crate::window::{Window, owner};
use crate::wire::{Branch, Path};

pub(super) struct Group {
    sink: Site,
    /// Each member's site at the sink.
    sites: HashMap<usize, usize>,
    before: Trails,
    starts: HashMap<u32, Vec<Point>>,
}

impl Group {
    pub fn new(window: &mut Window<'_>, members: &[(usize, usize)]) -> Self {
        let sink = window.members[members[0].0].signal.sites[members[0].1];
        let before = Trails::new(window.raster.lattice);
        let mut group =
            Self { sink, sites: members.iter().copied().collect(), before, starts: HashMap::default() };
        for &(member, site) in members {
            let source = window.members[member].signal.sites[1 - site];
            let cells = source
                .strips()
                .into_iter()
                .flat_map(|(strip, _)| strip.clip(window.area).points(source.layers));
            group.starts.insert(owner(member), cells.filter(|&at| window.raster.is_open(at, &[])).collect());
            if let Some(path) = group.path_of(window, member) {
                group.before.add(&path);
            }
        }
        group
    }

    /// From the source to the sink, if the member has one whole path.
    fn path_of(&self, window: &Window<'_>, member: usize) -> Option<Vec<Point>> {
        let (signal, wire) = (window.members[member].signal, &window.members[member].wire);
        let [branch] = &wire.wiring.branches[..] else { return None };
        (wire.wiring.is_whole_tree(signal))
            .then(|| branch.path_from(1 - self.sites[&member] as u32).cells().collect())
    }

    pub fn lay(&mut self, window: &mut Window<'_>, member: usize, path: &[Point]) {
        let site = self.sites[&member] as u32;
        self.before.add(path);
        window
            .edit(member)
            .wiring
            .branches
            .push(Branch::new(Path::through(path.iter().copied()), [1 - site, site]));
        window.lay(member);
    }

    /// A way that steps aside as little as it must, and then runs straight to the sink. It needs no search.
    pub fn straight_way(&self, window: &Window<'_>, member: usize) -> Option<Vec<Point>> {
        let is_free = |&[x, y, z]: &Cell| {
            let slot = window
                .area
                .covers(Rect::sized(x, y, 1, 1))
                .then(|| window.raster.at(Point::new(x, y, z as u8)));
            slot.is_some_and(|slot| slot.owner == 0 && slot.flags == 0 && slot.toll == 0)
        };
        let (starts, strips) = (&self.starts[&owner(member)], self.sink.strips());
        let way = |start: Point, aside: i32| {
            let &(strip, stub) = strips.iter().min_by_key(|(strip, _)| strip.distance(Rect::at(start)))?;
            let (axis, from) = (stub? as usize, start.cell());
            let (lane, end) = (from[1 - axis] + aside, strip.range(axis)[0]);
            let cell = |along: i32, lane: i32| {
                [oriented(axis, along, lane)[0], oriented(axis, along, lane)[1], from[2]]
            };
            let jog = (1..=aside.abs()).map(|by| cell(from[axis], from[1 - axis] + by * aside.signum()));
            let run = (1..=(end - from[axis]).abs())
                .map(|by| cell(from[axis] + by * (end - from[axis]).signum(), lane));
            let is_way = (strip.range(1 - axis)[0]..=strip.range(1 - axis)[1]).contains(&lane)
                && self.sink.layers.holds(start.z)
                && !window.raster.at(start).is_foreign(owner(member))
                && jog.clone().chain(run.clone()).all(|cell| is_free(&cell));
            is_way.then(|| {
                [from].into_iter().chain(jog).chain(run).map(|[x, y, z]| Point::new(x, y, z as u8)).collect()
            })
        };
        let nearest = starts.iter().map(|&start| self.sink.bounds().distance(Rect::at(start))).min()?;
        let starts = starts.iter().filter(|&&start| self.sink.bounds().distance(Rect::at(start)) == nearest);
        (0..=MOST_ASIDE)
            .find_map(|by| starts.clone().find_map(|&start| way(start, by).or_else(|| way(start, -by))))
    }

    pub fn augment(
        &mut self,
        window: &mut Window<'_>,
        worker: &mut Worker<'_>,
        searcher: &mut Searcher<Node>,
        member: usize,
    ) {
        let network = Network {
            window,
            sink: self.sink,
            before: &self.before,
            me: owner(member),
            starts: &self.starts,
        };
        let mut starts = Vec::new();
        self.starts[&owner(member)]
            .iter()
            .for_each(|&at| network.enter(at, 6, 0, &mut |node, cost| starts.push((node, cost))));
        let interrupt = || worker.monitor.poll();
        let limits = Limits::default().inflation(WEIGHT).expansions(worker.left()).interrupt(&interrupt);
        let search = searcher.astar(&network, starts, &network, limits);
        worker.charge(search.expanded);
        let Some(found) = search.into_path() else { return };

        // Where each cell now leads, and where each wire that has changed starts.
        let (mut onward, mut firsts) =
            (HashMap::<Point, Option<Point>>::default(), vec![(member, found.nodes[0].at)]);
        let mut moved = vec![member];
        for pair in found.nodes.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            if from.is_leaving && from.at != to.at {
                onward.insert(from.at, Some(to.at));
            } else if !from.is_leaving {
                let other = window.raster.at(from.at).owner as usize - 1;
                moved.push(other);
                firsts.extend((self.before.get(from.at) == Some(from.at)).then_some((other, to.at)));
            }
        }
        onward.insert(found.nodes[found.nodes.len() - 1].at, None);
        moved.sort_unstable();
        moved.dedup();
        for (&other, path) in
            moved.iter().filter_map(|other| Some((other, self.path_of(window, *other)?))).collect::<Vec<_>>()
        {
            for (at, cell) in path.iter().enumerate() {
                onward.entry(*cell).or_insert(path.get(at + 1).copied());
                self.before.remove(*cell);
            }
            firsts.extend(firsts.iter().all(|it| it.0 != other).then_some((other, path[0])));
        }
        moved.iter().for_each(|&other| window.rip(other));
        for (other, first) in firsts {
            let path =
                Vec::from_iter(std::iter::successors(Some(first), |cell| onward[cell]).take(onward.len()));
            self.lay(window, other, &path);
        }
    }
}
