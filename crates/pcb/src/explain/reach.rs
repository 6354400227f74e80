//! Where fixed things let a net go.

use blockroute_search::{Algorithm, Cost, Event, Goal, Limits, Outcome, Query, Searcher, Space};

use crate::geometry::{STEPS, Spot};
use crate::grid::{ACCESS_LEVELS, Grid, owner_of};
use crate::items::layers_in;
use crate::tuning;

/// Every step that fixed things allow a net on some layers, and the nodes that it is to reach.
struct Roaming<'a> {
    grid: &'a Grid<'a>,
    net: u32,
    layers: u32,
    /// Their indexes, in order.
    targets: Vec<usize>,
    aim: Spot,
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
        let map = maps.thin.as_ref().unwrap_or(&maps.full);
        for (way, (across, up)) in (0..).zip(STEPS).filter(|_| self.layers >> spot.layer & 1 != 0) {
            let next = lattice.spot(i32::from(spot.x) + across, i32::from(spot.y) + up, spot.layer.into());
            next.into_iter()
                .filter(|_| map.is_open(&self.grid.ledger, spot, way, owner))
                .for_each(|next| visit(next, 1));
        }
        let full = &maps.full.gauge;
        full.passages_from(spot)
            .iter()
            .filter(|_| self.layers >> spot.layer & 1 != 0)
            .for_each(|&passage| visit(full.passages[passage as usize].to, 1));
        if maps.vias.iter().any(|vias| vias.cell(&self.grid.ledger, spot).allows(owner)) {
            layers_in(u32::MAX >> (32 - lattice.layers))
                .for_each(|layer| visit(Spot { layer: layer as u8, ..spot }, 1));
        }
    }
}

impl Goal<Spot> for Roaming<'_> {
    fn estimate(&self, spot: Spot) -> Cost {
        spot.distance(self.aim).into()
    }

    fn arrival(&self, spot: Spot) -> Option<Cost> {
        self.targets.binary_search(&self.index(spot)).ok().map(|_| 0)
    }
}

pub(super) enum Reach {
    /// A way between the two ends.
    Way(Vec<Spot>),
    /// One end, and all the nodes that it can reach.
    Pocket(usize, Vec<Spot>),
    Unknown,
}

pub(super) struct Scout<'a> {
    pub grid: &'a Grid<'a>,
    searcher: Searcher<Spot>,
    whole_floods: u32,
}

impl<'a> Scout<'a> {
    pub fn new(grid: &'a Grid<'a>) -> Self {
        Self { grid, searcher: Searcher::new(), whole_floods: 0 }
    }

    pub fn access_points(&self, terminal: usize) -> impl Iterator<Item = Spot> + use<'a> {
        let grid = self.grid;
        (0..ACCESS_LEVELS)
            .flat_map(move |level| grid.access_points(terminal as u32, level))
            .map(|access| access.spot)
    }

    fn search(&mut self, layers: u32, ends: [usize; 2], from: usize, most: u64) -> Reach {
        let (grid, mut area) = (self.grid, Vec::new());
        let mut targets: Vec<usize> =
            self.access_points(ends[1 - from]).map(|spot| grid.lattice.index(spot)).collect();
        targets.sort_unstable();
        let aim = self.access_points(ends[1 - from]).next().unwrap_or_default();
        let space = Roaming { grid, net: grid.design.terminals[ends[0]].net, layers, targets, aim };
        let note = |event: Event, spot: &Spot| area.extend((event == Event::Expanded).then_some(*spot));
        let is_due = || grid.design.deadline.is_due();
        let query =
            Query::new(Algorithm::Greedy).limits(Limits::default().expansions(most).interrupt(&is_due));
        let starts = self.access_points(ends[from]).map(|spot| (spot, 0));
        match self.searcher.search(&space, starts, &space, query.observer(note)).outcome {
            Outcome::Found(path) => Reach::Way(path.nodes),
            // Past the deadline, new tiles are closed.
            Outcome::Unreachable if !is_due() => Reach::Pocket(from, area),
            _ => Reach::Unknown,
        }
    }

    /// Whether tracks on some layers can join two terminals.
    pub fn reach(&mut self, layers: u32, ends: [usize; 2]) -> Reach {
        for (most, from) in tuning::POCKET_NODES.into_iter().flat_map(|most| [(most, 0), (most, 1)]) {
            match self.search(layers, ends, from, most) {
                Reach::Unknown => {}
                known => return known,
            }
        }
        self.whole_floods += 1;
        if self.whole_floods > tuning::WHOLE_FLOODS {
            Reach::Unknown
        } else {
            self.search(layers, ends, 0, u64::MAX)
        }
    }

    /// The pocket of the other end instead, if that lies within the box of this one: it is the end that is walled in.
    pub fn inner_pocket(
        &mut self,
        layers: u32,
        ends: [usize; 2],
        from: usize,
        area: Vec<Spot>,
    ) -> (usize, Vec<Spot>) {
        let span = |area: &[Spot]| {
            let range = |pick: fn(&Spot) -> u16| {
                area.iter().map(pick).min().unwrap_or(0)..=area.iter().map(pick).max().unwrap_or(0)
            };
            (range(|spot| spot.x), range(|spot| spot.y))
        };
        let (across, up) = span(&area);
        if self.access_points(ends[1 - from]).all(|spot| across.contains(&spot.x) && up.contains(&spot.y))
            && let Reach::Pocket(other, inner) = self.search(layers, ends, 1 - from, tuning::POCKET_NODES[2])
            && let (inner_across, inner_up) = span(&inner)
            && inner_across.len() + inner_up.len() < across.len() + up.len()
        {
            return (other, inner);
        }
        (from, area)
    }
}
