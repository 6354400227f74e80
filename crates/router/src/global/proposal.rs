//! One signal's planned wire before it is on the board, and the one way in which a path is added to it.

use smallvec::SmallVec;

use super::assembly::Assembly;
use super::exceptions::{Effect, Exceptions};
use super::lanes::{Fit, Fitter, Landing};
use super::occupancy::{Map, Mark, Occupancy};
use super::sight::Sight;
use crate::geometry::{Cell, Layers, Rect};
use crate::rules::RuleSet;
use crate::tuning::plan::{GAP_SLACK, LEAST_PIECE};
use crate::validated::{Board, ShapeKind, Signal, Site, SiteKind};
use crate::wire::{Path, Wiring};

/// Two of a signal's stops, which are its sites and then a chain's waypoints.
#[derive(Clone, Copy)]
pub(super) struct Connection {
    pub signal: u32,
    pub stops: [u32; 2],
    /// Otherwise a window soon finds its way, and it is planned only where that is quicker still.
    pub is_long: bool,
}

/// Paths, each with the sites at which it ends.
type Pieces = SmallVec<[(Path, [Option<u32>; 2]); 1]>;

pub(super) struct Proposal<'a> {
    board: &'a Board,
    rules: &'a RuleSet,
    pub signal: &'a Signal,
    /// Its fences are out of its way, and so are its own stops and wire.
    exceptions: Exceptions,
    /// All that it has, new or not.
    pub assembly: Option<Box<Assembly>>,
    pub work: u64,
}

fn stop(signal: &Signal, number: u32) -> &Site {
    let waypoint = || &signal.nets[0].waypoints()[number as usize - signal.sites.len()];
    signal.sites.get(number as usize).unwrap_or_else(waypoint)
}

impl Connection {
    /// Where it starts and ends: on wire that has reached a stop, or else at the stop.
    pub fn landings(
        self,
        board: &Board,
        rules: &RuleSet,
        assembly: Option<&Assembly>,
    ) -> Option<[Landing; 2]> {
        let (signal, stops) = (&board.signals[self.signal as usize], self.stops);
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
            // Wire must be nearer than the site, unless that is taken.
            let mut reach = match assembly.met_cell(stops[end]) {
                Some(_) => u32::MAX,
                None => sites[end].bounds().distance(far).checked_sub(1)?,
            };
            let mut nearest = None::<Landing>;
            for branch in &assembly.wiring.branches {
                if branch.bounds.distance(far) > reach || !assembly.are_joined(branch.ends[0], stops[end]) {
                    continue;
                }
                for leg in branch.path.legs().filter(|leg| leg.from.z == leg.to.z) {
                    let (area, distance) = (leg.area(), leg.area().distance(far));
                    if distance < reach
                        || distance == reach && nearest.is_none_or(|it| area.span() > it.area.span())
                    {
                        (reach, nearest) = (distance, Some(Landing::on(area, leg.from.z)));
                    }
                }
            }
            nearest
        };
        let at_site =
            |end: usize| Landing::at(sites[end], sites[1 - end].bounds(), board.area, rules, signal.layers());
        Some([on_wire(0).or_else(|| at_site(0))?, on_wire(1).or_else(|| at_site(1))?])
    }
}

impl<'a> Proposal<'a> {
    /// `assembly` is what the signal has on the board already.
    pub fn new(
        board: &'a Board,
        rules: &'a RuleSet,
        occupancy: &Occupancy,
        signal: &'a Signal,
        assembly: Option<Box<Assembly>>,
    ) -> Self {
        let mut new = Self { board, rules, signal, exceptions: Exceptions::default(), assembly, work: 0 };
        new.exceptions = Exceptions::new(|except| {
            new.open_fences(occupancy, except);
            Mark::of_stops(rules, signal, |mark| except(Effect::Spare, mark));
            new.paths()
                .for_each(|path| Mark::of_wire(rules.footprint, path, |mark| except(Effect::Spare, mark)));
        });
        new
    }

    fn open_fences(&self, occupancy: &Occupancy, except: &mut dyn FnMut(Effect, Mark)) {
        let fences = self.signal.fences();
        for fence in fences.iter().filter_map(|&index| occupancy.fence(index)) {
            except(Effect::Spare, Mark::new(Map::Fences, fence.area, fence.layers));
            let others = self.board.shapes.meeting(fence.area);
            for other in others.filter(|it| it.kind == ShapeKind::Fence && !fences.contains(&it.index)) {
                except(Effect::Keep, Mark::new(Map::Fences, other.area, other.layers));
            }
        }
    }

    /// A chain's leg keeps off the other legs and stops.
    fn leg_exceptions(&self, occupancy: &Occupancy, stops: [u32; 2], ends: [Landing; 2]) -> Exceptions {
        let (rules, signal) = (self.rules, self.signal);
        Exceptions::new(|except| {
            self.open_fences(occupancy, except);
            self.paths()
                .for_each(|path| Mark::of_wire(rules.footprint, path, |mark| except(Effect::Add, mark)));
            for (number, end) in stops.into_iter().zip(ends) {
                let mark = match signal.sites.get(number as usize) {
                    Some(site) => Mark::of_site(rules, site),
                    None => Some(Mark::of_waypoint(rules, stop(signal, number))),
                };
                let on_wire =
                    Mark::new(Map::Claims, rules.footprint.squares(end.area), Layers::only(end.layers.low));
                mark.into_iter()
                    .chain(end.is_wire.then_some(on_wire))
                    .for_each(|mark| except(Effect::Spare, mark));
            }
        })
    }

    pub fn fitter(&self) -> Fitter<'a> {
        Fitter::new(self.board.area, self.rules, self.signal.layers())
    }

    pub fn wiring(&self) -> Option<&Wiring> {
        self.assembly.as_ref().map(|assembly| &assembly.wiring)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.wiring().into_iter().flat_map(|wiring| &wiring.branches).map(|branch| &branch.path)
    }

    /// Whether no wire that has been laid since it was made is in its way.
    pub fn still_fits(&self, occupancy: &Occupancy) -> bool {
        let sight = Sight { occupancy, exceptions: &self.exceptions };
        self.paths().all(|path| sight.closed_cells(path).is_empty())
    }

    /// Keeps polish off a pair's wire that it could not improve.
    pub fn declare_taut(&mut self) {
        self.assembly.iter_mut().for_each(|assembly| assembly.is_taut = self.signal.sites.len() == 2);
    }

    /// Adds the path that `find` gives. Tells whether there was one.
    pub fn connect(
        &mut self,
        occupancy: &Occupancy,
        connection: &Connection,
        leaves_gaps: bool,
        find: impl FnOnce(&Sight<'_>, [Landing; 2]) -> Option<Fit>,
    ) -> bool {
        let signal = self.signal;
        let Some(ends) = connection.landings(self.board, self.rules, self.assembly.as_deref()) else {
            return false;
        };
        let of_leg = signal.is_chain.then(|| self.leg_exceptions(occupancy, connection.stops, ends));
        let sight = Sight { occupancy, exceptions: of_leg.as_ref().unwrap_or(&self.exceptions) };
        let Some(Fit { mut corners, .. }) = find(&sight, ends) else { return false };
        let stem = |end: usize, tip: Cell| ends[end].root.map(|[x, y]| [x, y, tip[2]]);
        corners.extend(stem(1, corners[corners.len() - 1]));
        corners.splice(..0, stem(0, corners[0]));
        let is_site =
            |end: usize| !ends[end].is_wire && (connection.stops[end] as usize) < signal.sites.len();
        let sites = [0, 1].map(|end| is_site(end).then_some(connection.stops[end]));
        let pieces = self.free_pieces(&sight, &corners, sites, leaves_gaps);
        self.add(pieces);
        true
    }

    /// Adds the pieces of a path that are free.
    pub fn lay(&mut self, occupancy: &Occupancy, corners: &[Cell], sites: [Option<u32>; 2]) {
        let pieces =
            self.free_pieces(&Sight { occupancy, exceptions: &self.exceptions }, corners, sites, true);
        self.add(pieces);
    }

    fn add(&mut self, pieces: Pieces) {
        for (path, sites) in pieces {
            self.work += 1 + (path.len() / 64 + path.corners().len()) as u64;
            self.assembly.get_or_insert_with(|| Box::new(Assembly::new(self.signal))).add(
                self.signal,
                &path,
                sites,
            );
        }
    }

    /// Without `leaves_gaps` they are all of the path or none.
    fn free_pieces(
        &self,
        sight: &Sight<'_>,
        corners: &[Cell],
        sites: [Option<u32>; 2],
        leaves_gaps: bool,
    ) -> Pieces {
        let (signal, mut pieces) = (self.signal, Pieces::new());
        if !corners.iter().all(|&[x, y, _]| self.board.area.covers(Rect::sized(x, y, 1, 1))) {
            return pieces;
        }
        let path = Path::from_listed(corners).without_loops();
        let mut hits = sight.closed_cells(&path);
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

        if !hits.is_empty() && !leaves_gaps {
            return pieces;
        }
        let pitch = self.rules.footprint.pitch() as usize;
        let starts = [0].into_iter().chain(hits.iter().map(|hit| hit + 1 + GAP_SLACK * pitch));
        let stops = hits.iter().map(|hit| hit.saturating_sub(GAP_SLACK * pitch)).chain([path.len()]);
        for (start, stop) in starts.zip(stops) {
            let can_end = |&at: &usize| sight.can_end(path.cell(at));
            let Some((start, last)) = (start..stop).find(can_end).zip((start..stop).rfind(can_end)) else {
                continue;
            };
            let ends = [start == 0, last + 1 == path.len()];
            let is_at_waypoint =
                signal.has_waypoints() && (0..2).any(|end| ends[end] && sites[end].is_none());
            if hits.is_empty() || last - start >= if is_at_waypoint { 1 } else { LEAST_PIECE * pitch } {
                pieces.push((path.part(start, last), [0, 1].map(|end| sites[end].filter(|_| ends[end]))));
            }
        }
        pieces
    }
}
