//! The planned wires so far, and the one way in which a path is added to them.

use blockroute_core::HashMap;

use super::assembly::Assembly;
use super::lanes::{Fit, Fitter, Landing};
use super::occupancy::Occupancy;

use crate::geometry::{Cell, Point, Rect};
use crate::rules::RuleSet;
use crate::tuning::plan::{GAP_SLACK, LEAST_PIECE};
use crate::validated::{Board, Signal, Site, SiteKind};
use crate::wire::{Path, Wire, Wiring};

/// Two of a signal's stops, which are its sites and then a chain's waypoints.
#[derive(Clone, Copy)]
pub(super) struct Connection {
    pub signal: u32,
    pub stops: [u32; 2],
    /// Otherwise a window soon finds its way, and it is planned only where that is quicker still.
    pub is_long: bool,
}

pub(super) struct Planner<'a> {
    pub board: &'a Board,
    pub rules: &'a RuleSet,
    pub occupancy: Occupancy,
    pub work: u64,
    assemblies: HashMap<u32, Assembly>,
}

fn stop(signal: &Signal, number: u32) -> &Site {
    let waypoint = || &signal.nets[0].waypoints()[number as usize - signal.sites.len()];
    signal.sites.get(number as usize).unwrap_or_else(waypoint)
}

impl<'a> Planner<'a> {
    pub fn new(board: &'a Board, rules: &'a RuleSet, wires: &[Wire]) -> Self {
        Self {
            board,
            rules,
            occupancy: Occupancy::new(board, rules, wires),
            work: 0,
            assemblies: HashMap::default(),
        }
    }

    fn signal(&self, id: u32) -> &'a Signal {
        &self.board.signals[id as usize]
    }

    pub fn fitter(&self, id: u32) -> Fitter<'a> {
        Fitter::new(self.board.area, self.rules, self.signal(id).layers())
    }

    /// What has been laid of a signal, if anything has.
    pub fn wiring(&self, id: u32) -> Option<&Wiring> {
        self.assemblies.get(&id).map(|assembly| &assembly.wiring)
    }

    /// Whether nothing has been laid for a connection yet.
    pub fn lacks(&self, &Connection { signal, stops: [a, b], .. }: &Connection) -> bool {
        let is_tree = self.signal(signal).sites.len() > 2;
        self.assemblies.get(&signal).is_none_or(|assembly| is_tree && !assembly.are_joined(a, b))
    }

    /// Keeps polish off a pair's wire that it could not improve.
    pub fn declare_taut(&mut self, id: u32) {
        let is_pair = self.signal(id).sites.len() == 2;
        if let Some(assembly) = self.assemblies.get_mut(&id).filter(|_| is_pair) {
            assembly.is_taut = true;
        }
    }

    /// A chain that lacks wire at a waypoint is left out, since its gaps could not tell where they lead.
    pub fn into_wirings(self, trusts_taut: bool) -> HashMap<u32, Wiring> {
        let finished = |(id, Assembly { mut wiring, is_taut, .. }): (u32, Assembly)| {
            let signal = &self.board.signals[id as usize];
            let has_wire = |waypoint: &Site| wiring.cell_at(waypoint).is_some();
            if !signal.nets[0].waypoints().iter().all(has_wire) {
                return None;
            }
            let is_usable = wiring.finish(signal, self.rules);
            if !signal.can_be_tree() || signal.is_chain && signal.sites.len() > 2 {
                // Its gaps could not tell its first path from the others, or keep its ends apart, so it is whole and by net, or not at all.
                return (is_usable && wiring.is_whole_tree(signal) && wiring.keeps_ends_apart(signal))
                    .then(|| (id, wiring.to_nets(signal)));
            }
            if is_taut && trusts_taut && wiring.is_whole_tree(signal) {
                wiring.branches.iter_mut().for_each(|branch| branch.kept = true);
            }
            is_usable.then_some((id, wiring))
        };
        self.assemblies.into_iter().filter_map(finished).collect()
    }

    /// Runs `action` with the signal's fences out of the way, and its own sites and wire too unless it is a chain.
    pub fn for_signal(&mut self, id: u32, action: impl FnOnce(&mut Self)) {
        self.put_up(id, false);
        action(self);
        self.put_up(id, true);
    }

    fn put_up(&mut self, id: u32, is_up: bool) {
        let signal = self.signal(id);
        self.occupancy.set_fences(self.board, signal.fences(), is_up);
        signal.sites.iter().for_each(|site| self.occupancy.set_site(self.rules, site, is_up));
        signal.nets[0].waypoints().iter().for_each(|waypoint| self.occupancy.set_waypoint(waypoint, is_up));
        for branch in self.assemblies.get(&id).iter().flat_map(|it| &it.wiring.branches) {
            self.occupancy.set_wire(&branch.path, is_up);
        }
    }

    /// Where a connection starts and ends: on wire that has reached a stop, or else at the stop.
    pub fn landings(&self, &Connection { signal: id, stops, .. }: &Connection) -> Option<[Landing; 2]> {
        let (signal, assembly) = (self.signal(id), self.assemblies.get(&id));
        let sites = stops.map(|number| stop(signal, number));
        let on_wire = |end: usize| {
            let (assembly, far) = (assembly?, sites[1 - end].bounds());
            if signal.is_chain {
                let is_waypoint = stops[end] as usize >= signal.sites.len();
                return assembly
                    .wiring
                    .cell_at(sites[end])
                    .filter(|_| is_waypoint)
                    .map(|cell| Landing::on(Rect::at(cell), cell.z));
            }
            let own =
                assembly.wiring.branches.iter().filter(|it| assembly.are_joined(it.ends[0], stops[end]));
            let flat = own.flat_map(|branch| branch.path.legs()).filter(|leg| leg.from.z == leg.to.z);
            let nearest = flat
                .map(|leg| Landing::on(leg.area(), leg.from.z))
                .min_by_key(|run| (run.area.distance(far), u32::MAX - run.area.span()));
            let is_met = assembly.met_cell(stops[end]).is_some();
            nearest.filter(|run| is_met || run.area.distance(far) < sites[end].bounds().distance(far))
        };
        let at_site = |end: usize| {
            Landing::at(sites[end], sites[1 - end].bounds(), self.board.area, self.rules, signal.layers())
        };
        Some([on_wire(0).or_else(|| at_site(0))?, on_wire(1).or_else(|| at_site(1))?])
    }

    /// Within [`for_signal`](Self::for_signal), lays the path that `find` gives. Tells whether there was one.
    pub fn connect(
        &mut self,
        connection: &Connection,
        leaves_gaps: bool,
        find: impl FnOnce(&Occupancy, [Landing; 2]) -> Option<Fit>,
    ) -> bool {
        let (id, signal) = (connection.signal, self.signal(connection.signal));
        let Some(ends) = self.landings(connection) else { return false };
        if signal.is_chain {
            // A leg keeps off the other legs and stops.
            self.put_up(id, true);
            self.occupancy.set_fences(self.board, signal.fences(), false);
            for (number, end) in connection.stops.into_iter().zip(ends) {
                match signal.sites.get(number as usize) {
                    Some(site) => self.occupancy.set_site(self.rules, site, false),
                    None => self.occupancy.set_waypoint(stop(signal, number), false),
                }
                if end.is_wire {
                    self.occupancy.set_wire(
                        &Path::through([Point::new(end.area.x0, end.area.y0, end.layers.low)]),
                        false,
                    );
                }
            }
        }
        let Some(Fit { mut corners, .. }) = find(&self.occupancy, ends) else { return false };
        let stem = |end: usize, tip: Cell| ends[end].root.map(|[x, y]| [x, y, tip[2]]);
        corners.extend(stem(1, corners[corners.len() - 1]));
        corners.splice(..0, stem(0, corners[0]));
        let is_site =
            |end: usize| !ends[end].is_wire && (connection.stops[end] as usize) < signal.sites.len();
        self.lay(id, &corners, [0, 1].map(|end| is_site(end).then_some(connection.stops[end])), leaves_gaps);
        true
    }

    /// Within [`for_signal`](Self::for_signal), lays the pieces of a path that are free. Without `leaves_gaps` that is all of it or none.
    pub fn lay(&mut self, id: u32, corners: &[Cell], sites: [Option<u32>; 2], leaves_gaps: bool) {
        let signal = self.signal(id);
        if !corners.iter().all(|&[x, y, _]| self.board.area.covers(Rect::sized(x, y, 1, 1))) {
            return;
        }
        let path = Path::from_listed(corners).without_loops();
        let mut hits = self.occupancy.closed_cells(&path);
        hits.extend(self.rules.breaches_of_leads(&signal.sites, &path));
        // A pair's pin is met only at the path's end.
        let pins = signal
            .sites
            .iter()
            .take_while(|_| signal.sites.len() == 2)
            .filter(|site| site.kind == SiteKind::Pin);
        for Site { area, layers, .. } in pins {
            let passes =
                path.legs().filter_map(|leg| leg.within(*area, *layers)).flat_map(|[from, to]| from..=to);
            hits.extend(passes.filter(|&at| at > 0 && at + 1 < path.len()));
        }
        hits.sort_unstable();
        self.work += 1 + (path.len() / 64 + corners.len()) as u64;
        if !hits.is_empty() && !leaves_gaps {
            return;
        }
        let pitch = self.rules.footprint.pitch() as usize;
        let starts = [0].into_iter().chain(hits.iter().map(|hit| hit + 1 + GAP_SLACK * pitch));
        let stops = hits.iter().map(|hit| hit.saturating_sub(GAP_SLACK * pitch)).chain([path.len()]);
        for (start, stop) in starts.zip(stops) {
            let can_end = |&at: &usize| self.occupancy.can_end(path.cell(at));
            let Some((start, last)) = (start..stop).find(can_end).zip((start..stop).rfind(can_end)) else {
                continue;
            };
            let ends = [start == 0, last + 1 == path.len()];
            let is_at_waypoint =
                signal.has_waypoints() && (0..2).any(|end| ends[end] && sites[end].is_none());
            if hits.is_empty() || last - start >= if is_at_waypoint { 1 } else { LEAST_PIECE * pitch } {
                let assembly = self.assemblies.entry(id).or_insert_with(|| Assembly::new(signal));
                assembly.add(
                    signal,
                    &path.part(start, last),
                    [0, 1].map(|end| sites[end].filter(|_| ends[end])),
                );
            }
        }
    }
}
