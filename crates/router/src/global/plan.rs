//! Lays bundles and long wires ahead of all others, wherever they run into nothing. The windows close the gaps.

use blockroute_core::{HashMap, HashSet, Monitor};
use rayon::prelude::*;
use smallvec::smallvec;

use super::lanes::{Course, Fitter, Landing};
use super::occupancy::Occupancy;
use super::ribbon::ribbon;
use super::stretch::runs_within;
use super::tiles::Tiles;
use crate::board::{Board, Site, SiteKind};
use crate::geometry::Cell;
use crate::rules::RuleSet;
use crate::wire::{Wire, Wiring, cells_of, find_gaps, without_loops};

/// The fewest wires that make a bus, and a fan.
const BUS: usize = 6;
const FAN: usize = 16;
/// How many pitches a long run may lie from its course, and a fan's wire from its pin.
const SPREADS: [i32; 2] = [8, 3];
/// The pitches left free on each side of a gap, and the fewest that a piece between gaps is worth keeping for.
const SLACK: usize = 3;
const LEAST_PIECE: usize = 8;

pub(crate) struct Planning {
    /// The least length of a pair that is planned. A larger signal loses shared wire by it, so it needs the second.
    pub lengths: [u32; 2],
    /// Whether a wire may be laid in part. Otherwise it is laid whole or not at all.
    pub leaves_gaps: bool,
    /// As in [`RuleSet::lean`].
    pub lean: u32,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub wirings: HashMap<u32, Wiring>,
    /// The long signals that found no course.
    pub stranded: Vec<u32>,
    pub work: u64,
}

/// A connection between two of a signal's sites.
type Connection = (u32, [u32; 2]);

struct Planner<'a> {
    board: &'a Board,
    rules: &'a RuleSet,
    occupancy: Occupancy,
    plan: Plan,
}

/// Plans those of `signals`, which have no wire yet and come in order, that gain by it.
pub(crate) fn plan_ahead(
    board: &Board,
    wires: &[Wire],
    signals: &[u32],
    terms: &Planning,
    monitor: &Monitor<'_>,
) -> Plan {
    let mut rules = RuleSet::new(board);
    rules.lean(terms.lean);
    let signal = |id: u32| &board.signals[id as usize];
    let signals = || signals.iter().copied().filter(|&id| rules.is_plain(signal(id)));
    let bundles = if rules.footprint.is_crossable { Vec::new() } else { bundles(board, signals()) };
    let mut long = Vec::new();
    for id in signals().filter(|&id| signal(id).length() >= terms.lengths[0]) {
        let least = terms.lengths[usize::from(signal(id).sites.len() > 2)];
        let gaps = find_gaps(signal(id), &Wiring::default()).into_iter();
        long.extend(
            gaps.filter(|gap| gap.places[0].distance(gap.places[1]) >= least)
                .map(|gap| (id, [gap.ends[0].min(gap.ends[1]), gap.ends[0].max(gap.ends[1])])),
        );
    }
    if bundles.is_empty() && long.is_empty() {
        return Plan::default();
    }
    let mut planner = Planner {
        board,
        rules: &rules,
        occupancy: Occupancy::new(board, &rules, wires),
        plan: Plan::default(),
    };
    for bundle in bundles.iter().take_while(|_| !monitor.poll()) {
        if planner.sites(bundle[0])[0].kind == SiteKind::Pin {
            planner.lay_fan(bundle)
        } else {
            planner.lay_bus(bundle)
        }
    }
    long.retain(|(id, _)| !planner.plan.wirings.contains_key(id));
    planner.lay_long(&long, terms.leaves_gaps, monitor);
    planner.plan
}

/// Pairs that run between the same places: from one side's ports to another's, or from pins to one block.
fn bundles(board: &Board, signals: impl Iterator<Item = u32>) -> Vec<Vec<Connection>> {
    let mut pairs = Vec::from_iter(signals.filter_map(|id| {
        let [a, b] = &board.signals[id as usize].sites[..] else { return None };
        let place =
            |site: &Site| (site.block, if let SiteKind::Port(side) = site.kind { Some(side) } else { None });
        let (a, b, ends) = if place(a) <= place(b) { (a, b, [0, 1]) } else { (b, a, [1, 0]) };
        let least = match (a.kind, b.kind) {
            (SiteKind::Port(_), SiteKind::Port(_)) if place(a) != place(b) => BUS,
            (SiteKind::Pin, SiteKind::Beside(_)) => FAN,
            _ => return None,
        };
        Some(((least, place(a), place(b)), (id, ends)))
    }));
    pairs.par_sort_by_key(|pair| pair.0);
    let groups = pairs.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() >= group[0].0.0);
    groups.map(|group| group.iter().map(|pair| pair.1).collect()).collect()
}

impl<'a> Planner<'a> {
    fn sites(&self, (id, ends): Connection) -> [&'a Site; 2] {
        ends.map(|site| &self.board.signals[id as usize].sites[site as usize])
    }

    /// Runs `action` with the connections' own sites out of the way.
    fn without_sites<T>(&mut self, connections: &[Connection], action: impl FnOnce(&mut Self) -> T) -> T {
        let sites: Vec<&Site> = connections.iter().flat_map(|&it| self.sites(it)).collect();
        sites.iter().for_each(|site| self.occupancy.set_site(site, false));
        let result = action(self);
        sites.iter().for_each(|site| self.occupancy.set_site(site, true));
        result
    }

    fn lay_bus(&mut self, bus: &[Connection]) {
        let ports: Vec<[&Site; 2]> = bus.iter().map(|&it| self.sites(it)).collect();
        let mut layers =
            self.board.layers.iter().filter(|&z| ports.iter().flatten().all(|port| port.layers.holds(z)));
        self.without_sites(bus, |planner| {
            let wires = layers
                .find_map(|layer| ribbon(planner.board, planner.rules, &planner.occupancy, &ports, layer));
            bus.iter()
                .zip(wires.unwrap_or_default())
                .for_each(|(&connection, corners)| planner.lay(connection, &corners, false));
        });
    }

    /// The nearest pins come first, and each wire steps aside only as far as the first free line.
    fn lay_fan(&mut self, fan: &[Connection]) {
        let layers = [(); 2].map(|()| self.board.layers.iter().collect());
        let fitter = Fitter { board: self.board.area, rules: self.rules, layers, spread: SPREADS[1] };
        for &connection in fan {
            let Some(ends @ [pin, block]) = Landing::pair(self.sites(connection), self.board.area) else {
                continue;
            };
            let faces =
                |&axis: &usize| block.clamp(1 - axis, pin.clamp(1 - axis, 0)) == pin.clamp(1 - axis, 0);
            let Some(axis) = (0..2).find(faces) else { continue };
            self.without_sites(&[connection], |planner| {
                if let Some(fit) = fitter.fit(&planner.occupancy, &[(axis, pin.clamp(1 - axis, 0))], ends) {
                    planner.lay(connection, &fit.corners, false);
                }
            });
        }
    }

    fn lay_long(&mut self, connections: &[Connection], leaves_gaps: bool, monitor: &Monitor<'_>) {
        let (board, layers) = (self.board, [0, 1].map(|axis| self.rules.layers_along(axis)));
        let fitter = Fitter { board: board.area, rules: self.rules, layers, spread: SPREADS[0] };
        let landings = |&it: &Connection| Some((it, Landing::pair(self.sites(it), board.area)?));
        let connections: Vec<(Connection, [Landing; 2])> = connections.iter().filter_map(landings).collect();
        if connections.is_empty() {
            return;
        }
        let plain: Vec<Vec<Course>> = connections
            .par_iter()
            .with_min_len(64)
            .map(|it| plain_courses(&self.occupancy, &fitter, it.1))
            .collect();
        let planned: HashSet<u32> = connections.iter().map(|it| it.0.0).collect();
        let others = (0..)
            .zip(&board.signals)
            .filter(|(id, _)| !planned.contains(id))
            .map(|(_, signal)| signal.bounds);
        let (trips, work) = Tiles::new(&self.occupancy, &fitter, others)
            .negotiate(connections.iter().map(|it| it.1).zip(plain), monitor);
        self.plan.work += work;
        for (&(connection, _), trip) in connections.iter().zip(trips).take_while(|_| !monitor.poll()) {
            let Some(course) = trip.course else {
                self.plan.stranded.push(connection.0);
                continue;
            };
            self.without_sites(&[connection], |planner| {
                if let Some(fit) = fitter.fit(&planner.occupancy, &course, trip.ends) {
                    planner.lay(connection, &fit.corners, leaves_gaps);
                }
            });
        }
    }

    /// Lays the pieces of a path that are free. Without `leaves_gaps` that is all of it or none.
    fn lay(&mut self, connection @ (id, ends): Connection, corners: &[Cell], leaves_gaps: bool) {
        let (signal, sites) = (&self.board.signals[id as usize], self.sites(connection));
        let cells = without_loops(cells_of(corners), true);
        let mut hits = self.occupancy.closed_cells(&cells);
        // Only its end may be on a pin, and a site on a block is met once.
        let last = cells.len() - 1;
        for (end, site) in sites.iter().enumerate() {
            let is_met =
                |wiring: &Wiring| wiring.branches.iter().any(|branch| branch.ends.contains(&ends[end]));
            if site.kind == SiteKind::Pin {
                let passes = runs_within(&cells, site.area).flat_map(|[from, to]| from..=to);
                hits.extend(passes.filter(|&at| at != end * last && site.layers.holds(cells[at].z)));
            } else if self.plan.wirings.get(&id).is_some_and(is_met) {
                hits.push(end * last);
            }
        }
        hits.sort_unstable();
        self.plan.work += 1 + (cells.len() / 64 + corners.len()) as u64;
        if !hits.is_empty() && !leaves_gaps {
            return;
        }
        let pitch = self.rules.footprint.pitch() as usize;
        let starts = [0].into_iter().chain(hits.iter().map(|hit| hit + 1 + SLACK * pitch));
        let stops = hits.iter().map(|hit| hit.saturating_sub(SLACK * pitch)).chain([cells.len()]);
        for (start, stop) in
            starts.zip(stops).filter(|(start, stop)| hits.is_empty() || start + LEAST_PIECE * pitch <= *stop)
        {
            let nodes = [(start == 0).then_some(ends[0]), (stop == cells.len()).then_some(ends[1])];
            self.plan.wirings.entry(id).or_default().add_piece(signal, &cells[start..stop], nodes);
            self.occupancy.claim(&cells[start..stop]);
        }
    }
}

/// The courses with at most one turn, the most promising first.
fn plain_courses(occupancy: &Occupancy, fitter: &Fitter<'_>, ends @ [from, to]: [Landing; 2]) -> Vec<Course> {
    let start = [0, 1].map(|axis| from.clamp(axis, to.area.range(axis)[0]));
    let end = [0, 1].map(|axis| to.clamp(axis, start[axis]));
    let mut courses: Vec<Course> = Vec::new();
    for axis in 0..2 {
        if (start[1 - axis] - end[1 - axis]).abs() <= fitter.spread {
            courses.push(smallvec![(axis, start[1 - axis])]);
        }
        if start[0] != end[0] && start[1] != end[1] {
            courses.push(smallvec![(axis, start[1 - axis]), (1 - axis, end[axis])]);
        }
    }
    courses
        .sort_by_cached_key(|course| fitter.fit(occupancy, course, ends).map_or(u64::MAX, |fit| fit.price));
    courses
}
