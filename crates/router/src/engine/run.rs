//! The state of one run, and the rounds of windows by which its stages change it.

use std::borrow::Cow;
use std::sync::{Mutex, OnceLock};

use blockroute_core::{HashMap, Monitor, Order, Record, Shortfall};

use rayon::prelude::*;
use tiny_sort::stable::sort_by_key;

use super::terms::Terms;
use crate::geometry::Rect;
use crate::global::{Clippings, Cutter, Job, Plot, Shelves, Stretch, splice};
use crate::rules::RuleSet;
use crate::search::{Memory, Work, Worker};
use crate::tuning::windows::{FEW_SITES, MOST_AREA, MOST_WIPED_SLOTS};
use crate::validated::{Board, Signal};
use crate::window::{Guard, Member, Window};
use crate::wire::{Form, Gap, Wire, Wiring, find_gaps};

/// A glance at fewer signals than this is not worth a thread.
const SIGNALS_A_TASK: usize = 4096;

pub(super) struct Snapshot {
    pub shortfall: Shortfall,
    pub wires: Vec<Wire>,
}

/// The wires that a window changed, by signal, and the work that it did.
#[derive(Default)]
pub(super) struct Update {
    pub wires: Vec<(u32, Wire)>,
    pub stretches: Vec<Stretch>,
    pub work: Work,
}

pub(crate) struct Run<'a> {
    pub board: &'a Board,
    /// The same with the soft costs that the plan heeds.
    pub(super) steering: &'a Board,
    pub terms: &'a Terms,
    pub monitor: &'a Monitor<'a>,
    /// By signal. Together they are always legal.
    pub wires: Vec<Wire>,
    pub work: Work,
    /// The expansions of each round's busiest window, added up.
    pub serial_expansions: u64,
    /// Sets of nets that cannot all be routed.
    pub conflicts: Vec<Vec<u32>>,
    /// The nets that are known to have no path. They are shelved.
    pub(super) unreachable: Vec<u32>,
    /// What each unfinished long wire lacks.
    pub(super) gaps: HashMap<u32, Vec<Gap>>,
    /// For each signal with many sites, once a window has asked.
    shelves: HashMap<u32, OnceLock<Shelves>>,
    /// What each wire covers.
    pub(super) extents: Vec<Rect>,
    /// The number of nets without a wire.
    pub(super) missing: usize,
    /// No legal routing has more nets, by priority.
    pub(super) is_proved_best: bool,
    /// No legal routing has all nets.
    #[cfg(feature = "exact")]
    pub(super) is_proved_short: bool,
    /// Each signal's place in the order of routing.
    pub(super) turns: Vec<u32>,
    memories: Mutex<Vec<Memory>>,
}

impl<'a> Run<'a> {
    pub fn new(board: &'a Board, wires: Vec<Wire>, terms: &'a Terms, monitor: &'a Monitor<'a>) -> Self {
        let signals = || board.signals.iter().zip(&wires);
        Self {
            board,
            steering: board,
            work: Work::default(),
            serial_expansions: 0,
            turns: turns(board, terms),
            terms,
            conflicts: Vec::new(),
            unreachable: Vec::new(),
            gaps: (0..)
                .zip(signals())
                .filter_map(|(id, (signal, wire))| Some((id, gaps_of(signal, wire)?)))
                .collect(),
            shelves: (0..)
                .zip(&board.signals)
                .filter(|(_, it)| it.sites.len() > FEW_SITES)
                .map(|(id, _)| (id, OnceLock::new()))
                .collect(),
            monitor,
            extents: signals().map(|(signal, wire)| wire.extent(signal)).collect(),
            missing: signals().map(|(signal, wire)| wire.unrouted(signal).len()).sum(),
            is_proved_best: false,
            #[cfg(feature = "exact")]
            is_proved_short: false,
            memories: Mutex::default(),
            wires,
        }
    }

    /// Each signal's wire, and the sets of nets that cannot all be routed.
    pub fn into_results(self) -> (Vec<Wire>, Vec<Vec<u32>>) {
        (self.wires, self.conflicts)
    }

    /// The signals that lack a wire for some net.
    pub(super) fn unfinished(&self) -> Vec<u32> {
        let lacks =
            |&id: &u32| !self.wires[id as usize].unrouted(&self.board.signals[id as usize]).is_empty();
        (0..self.wires.len() as u32).into_par_iter().with_min_len(SIGNALS_A_TASK).filter(lacks).collect()
    }

    pub(super) fn is_pending(&self, id: u32) -> bool {
        self.wires[id as usize].is_pending(&self.board.signals[id as usize])
    }

    /// The signals that lack a net which is not walled in, in the order of routing.
    pub(super) fn stubborn(&self) -> Vec<u32> {
        let mut signals = self.unfinished();
        signals.retain(|&id| self.is_pending(id));
        sort_by_key(&mut signals, |&id| self.turns[id as usize]);
        signals
    }

    /// Lets every signal start afresh, with the wire that it has.
    pub(super) fn revive(&mut self) {
        self.wires.par_iter_mut().with_min_len(SIGNALS_A_TASK).for_each(Wire::revive);
    }

    pub(super) fn shortfall(&self) -> Shortfall {
        let ranks = |id: u32| {
            let signal = &self.board.signals[id as usize];
            self.wires[id as usize].unrouted(signal).into_iter().map(|net| signal.nets[net].rank)
        };
        self.unfinished().into_iter().flat_map(ranks).collect()
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot { shortfall: self.shortfall(), wires: self.wires.clone() }
    }

    pub(super) fn restore(&mut self, snapshot: Snapshot) {
        self.merge(vec![Update { wires: (0..).zip(snapshot.wires).collect(), ..Update::default() }]);
    }

    /// Whether no wire is there from an earlier routing.
    pub(super) fn is_fresh(&self) -> bool {
        !self.wires.iter().any(|wire| wire.kept)
    }

    /// Takes up every wire that is not locked.
    pub(super) fn start_afresh(&mut self) {
        let (board, terms) = (self.board, self.terms);
        self.amend(0..self.wires.len() as u32, |id, wire| {
            let signal = &board.signals[id as usize];
            wire.wiring.remove(signal, &wire.wiring.unlocked(signal));
            wire.revive();
            wire.is_long = terms.first_wire(signal).is_long;
        });
    }

    /// Takes on the work of another run on the same signals, and its wires unless they lack more nets.
    pub(super) fn adopt_if_better(&mut self, other: Run<'_>) {
        let shortfall = other.shortfall();
        (self.serial_expansions, self.conflicts) =
            (self.serial_expansions + other.serial_expansions, other.conflicts);
        self.work += other.work;
        if shortfall <= self.shortfall() {
            self.is_proved_best = other.is_proved_best;
            self.unreachable = other.unreachable;
            self.restore(Snapshot { shortfall, wires: other.wires });
        }
    }

    /// A job with room for the signal's wire and for `margin` around its sites.
    pub(super) fn job(&self, id: u32, margin: u32) -> Job {
        let (signal, extent) = (&self.board.signals[id as usize], self.extents[id as usize]);
        let around = if signal.sites.len() > 2 { extent } else { signal.bounds };
        Job { signal: id, area: around.grown(margin).union(extent).clip(self.board.area) }
    }

    pub(super) fn cutter(&self, padding: u32) -> Cutter<'_> {
        self.terms.cutter(&self.extents, padding)
    }

    /// Plots for the jobs, with room for `padding` wires around them. Only where it `defers` may some be in none.
    pub(super) fn plots(&self, jobs: Vec<Job>, padding: u32, defers: bool) -> Vec<Plot> {
        let cutter = self.cutter(padding);
        if defers { cutter } else { Cutter { deferral: 0.0, ..cutter } }.plots(self.board.area, jobs)
    }

    /// The jobs that finish a signal: one for each gap of a long wire, and otherwise one for all.
    pub(super) fn jobs(&self, id: u32, room: Option<u32>) -> Vec<Job> {
        let wire = &self.wires[id as usize];
        let Some(gaps) = self.gaps(id) else { return vec![self.job(id, room.unwrap_or(wire.margin))] };
        let room = room.unwrap_or(self.terms.stretch_margin() + wire.extra_margin());
        gaps.iter()
            .map(|gap| Job { signal: id, area: gap.area().grown(room).clip(self.board.area) })
            .collect()
    }

    pub(super) fn gaps(&self, id: u32) -> Option<&[Gap]> {
        let wire = &self.wires[id as usize];
        (wire.is_long && wire.wants_all()).then(|| self.gaps.get(&id))?.map(Vec::as_slice)
    }

    /// Opens a window on a plot, and hands it to `action` with the members that are the plot's jobs.
    /// Where there is no memory for that, nothing is done and the run is stopped.
    pub(super) fn in_window<T>(
        &self,
        plot: &Plot,
        guard: Guard,
        record: Option<&Record>,
        action: impl for<'w> FnOnce(&mut Window<'w>, &mut Worker<'w>, Vec<usize>) -> T,
    ) -> Option<(T, Update)> {
        let present = plot.present.iter().map(|&id| &self.wires[id as usize]);
        let mut clippings = Clippings::new(self.board, plot.area, present);
        let mut members = Vec::with_capacity(plot.present.len());
        for &id in &plot.present {
            let (wire, inside) = (&self.wires[id as usize], plot.area.covers(self.extents[id as usize]));
            let signal = &self.board.signals[id as usize];
            // Only stretches keep a chain's tree on its waypoints.
            if (!inside || signal.is_chain) && guard != Guard::Nothing && is_clipped(wire) {
                let all_gaps = || self.gaps.get(&id).map_or(&[][..], Vec::as_slice);
                let shelves = self
                    .shelves
                    .get(&id)
                    .map(|it| it.get_or_init(|| Shelves::new(signal, &wire.wiring, all_gaps())));
                clippings.add(
                    id,
                    wire,
                    self.gaps(id).unwrap_or_default(),
                    shelves,
                    self.terms.stretch_margin(),
                );
            } else {
                members.push(Member { id, signal, wire: Cow::Borrowed(wire), inside, is_stretch: false });
            }
        }
        let stretches = clippings.stretches.iter();
        members.extend(stretches.map(|it| Member {
            id: it.id,
            signal: &it.signal,
            wire: Cow::Borrowed(&it.wire),
            inside: true,
            is_stretch: true,
        }));
        members.sort_by_key(|member| member.id);
        let kinds: Vec<(u32, bool)> = members.iter().map(|member| (member.id, member.is_stretch)).collect();

        let cells = plot.area.area() * self.board.layer_count() as u64;
        let mut memory: Memory =
            self.memories.lock().ok().and_then(|mut idle| idle.pop()).unwrap_or_default();
        let window = Window::new(
            self.board,
            plot.area,
            members,
            &clippings.backdrop,
            guard,
            std::mem::take(&mut memory.slots),
        );
        let states = |window: &Window<'_>| {
            window.raster.slots.len() >> window.raster.lattice.slot_bits << window.rules.way_bits()
        };
        let Some(mut window) = window.filter(|window| memory.searcher.try_reserve(states(window))) else {
            self.monitor.lack(cells * (8 + (8 << RuleSet::new(self.board).way_bits())));
            return None;
        };
        let mut worker = Worker::new(memory, self.monitor, record);
        let mut is_new = vec![true; kinds.len()];
        let jobs = plot.jobs.iter().flat_map(|job| window.members_of(job.signal));
        let jobs = jobs.filter(|&member| std::mem::take(&mut is_new[member])).collect();
        let result = action(&mut window, &mut worker, jobs);

        let mut update = Update { work: worker.work, ..Update::default() };
        if let Ok(mut idle) = self.memories.lock() {
            let slots =
                Some(std::mem::take(&mut window.raster.slots)).filter(|it| it.len() <= MOST_WIPED_SLOTS);
            idle.push(Memory {
                searcher: worker.searcher,
                field: worker.field,
                slots: slots.unwrap_or_default(),
            });
        }
        let mut changed = Vec::new();
        for (wire, (id, is_stretch)) in window.into_changes().zip(kinds) {
            if is_stretch { changed.push(wire) } else { update.wires.extend(wire.map(|wire| (id, wire))) }
        }
        update.stretches.extend(
            clippings.stretches.into_iter().zip(changed).filter_map(|(it, wire)| Some(it.with(wire?))),
        );
        Some((result, update))
    }

    /// Runs `action` on a window for each plot, side by side, and takes in what they changed.
    /// Returns the signals that changed.
    pub(super) fn round(
        &mut self,
        plots: &[Plot],
        guard: Guard,
        action: impl for<'w> Fn(&mut Window<'w>, &mut Worker<'w>, Vec<usize>) + Sync,
    ) -> Vec<u32> {
        let updates = plots
            .par_iter()
            .with_max_len(1)
            .filter(|_| !self.monitor.poll())
            .filter_map(|plot| Some(self.in_window(plot, guard, None, &action)?.1));
        self.merge(updates.collect())
    }

    /// Takes in what windows did side by side, and returns the signals that changed.
    pub(super) fn merge(&mut self, updates: Vec<Update>) -> Vec<u32> {
        self.serial_expansions += updates.iter().map(|it| it.work.expansions).max().unwrap_or(0);
        let (mut batches, mut stretches) = (Vec::new(), Vec::new());
        for mut update in updates {
            self.work += update.work;
            batches.push(update.wires);
            stretches.append(&mut update.stretches);
        }
        stretches.sort_by_key(|stretch| stretch.id);
        batches.push(
            stretches.par_chunk_by(|a, b| a.id == b.id).map(|stretches| self.spliced(stretches)).collect(),
        );
        let (mut is_changed, mut changed) = (vec![false; self.wires.len()], Vec::new());
        for (id, wire) in batches.iter_mut().flatten() {
            if std::mem::replace(&mut is_changed[*id as usize], true) {
                // Two windows have ripped up parts of it, and each has kept the other's.
                let signal = &self.board.signals[*id as usize];
                wire.wiring.remove(signal, &wire.wiring.unlocked(signal));
            }
            changed.push(*id);
        }
        let survey = |(id, wire): &(u32, Wire)| {
            let signal = &self.board.signals[*id as usize];
            (wire.extent(signal), gaps_of(signal, wire))
        };
        let surveys = |batch: &Vec<(u32, Wire)>| batch.par_iter().with_min_len(256).map(survey).collect();
        let surveys: Vec<Vec<_>> = batches.par_iter().map(surveys).collect();
        for ((id, wire), (extent, gaps)) in batches.into_iter().flatten().zip(surveys.into_iter().flatten()) {
            let (signal, at) = (&self.board.signals[id as usize], id as usize);
            self.missing = self.missing + wire.unrouted(signal).len() - self.wires[at].unrouted(signal).len();
            match gaps {
                Some(gaps) => _ = self.gaps.insert(id, gaps),
                None if wire.is_long => _ = self.gaps.remove(&id),
                None => {}
            }
            if signal.sites.len() > FEW_SITES {
                self.shelves.insert(id, OnceLock::new());
            }
            (self.extents[at], self.wires[at]) = (extent, wire);
        }
        self.monitor.set_routed(self.board.nets - self.missing);
        changed
    }

    /// The wire that these are the changed stretches of.
    fn spliced(&self, stretches: &[Stretch]) -> (u32, Wire) {
        let at = stretches[0].id as usize;
        let (signal, mut wire) = (&self.board.signals[at], self.wires[at].clone());
        wire.wiring = splice(signal, &wire.wiring, stretches);
        wire.absorb(signal, stretches.iter().map(|it| &it.wire), self.extents[at].area() <= MOST_AREA);
        if !wire.wiring.finish(signal, &self.terms.rules) || signal.is_chain && !wire.is_long {
            (wire.wiring, wire.is_long) = (Wiring::empty(signal), false);
        }
        (stretches[0].id, wire)
    }

    /// Counts work that was done side by side, outside any window.
    pub(super) fn charge(&mut self, shares: impl IntoIterator<Item = u64>) {
        let (all, most) =
            shares.into_iter().fold((0, 0), |(all, most), share| (all + share, share.max(most)));
        (self.work.expansions, self.serial_expansions) =
            (self.work.expansions + all, self.serial_expansions + most);
    }

    /// Changes some wires outside any window.
    pub(super) fn amend(
        &mut self,
        ids: impl IntoIterator<Item = u32>,
        mut change: impl FnMut(u32, &mut Wire),
    ) {
        let amended = |id: u32| {
            let mut wire = self.wires[id as usize].clone();
            change(id, &mut wire);
            (id, wire)
        };
        let wires = ids.into_iter().map(amended).collect();
        self.merge(vec![Update { wires, ..Update::default() }]);
    }
}

/// Whether a window that does not hold all of a wire works on stretches of it.
pub(super) fn is_clipped(wire: &Wire) -> bool {
    wire.is_long && wire.wiring.form() == Form::Tree
}

/// None where the wire is finished, or is best routed whole since nothing of it is there to go by.
fn gaps_of(signal: &Signal, wire: &Wire) -> Option<Vec<Gap>> {
    let is_begun = !wire.wiring.branches.is_empty() || signal.sites.len() > FEW_SITES;
    (is_clipped(wire) && is_begun && !wire.wiring.is_complete(signal))
        .then(|| find_gaps(signal, &wire.wiring))
}

fn turns(board: &Board, terms: &Terms) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(terms.seed);
    let mut keys: Vec<(u32, u32, u32)> = (board.signals.iter().zip(0..))
        .map(|(signal, id)| {
            let key = match terms.order {
                Order::Listed => signal.nets.iter().map(|net| net.index).min().unwrap_or(0),
                Order::Random => random.u32(..),
                _ => signal.length(),
            };
            (signal.rank(), key, id)
        })
        .collect();
    keys.sort_unstable();
    let mut turns = vec![0; keys.len()];
    keys.into_iter().zip(0..).for_each(|((_, _, id), turn)| turns[id as usize] = turn);
    turns
}
