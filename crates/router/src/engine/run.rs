//! The state of one run, and the one way in which it takes in changed wires.

use std::sync::{Mutex, OnceLock};

use blockroute_core::{HashMap, HashSet, Monitor, Order, Shortfall};
use rayon::prelude::*;
use tiny_sort::stable::sort_by_key;

use super::terms::Terms;
use crate::geometry::Rect;
use crate::global::{Shelves, Stretch, splice};
use crate::search::{Memory, Work};
use crate::tuning::windows::{FEW_SITES, MOST_AREA};
use crate::validated::{Board, Signal};
use crate::wire::{Form, Gap, Wire, Wiring, find_gaps};

/// A glance at fewer signals than this is not worth a thread.
pub(super) const SIGNALS_A_TASK: usize = 4096;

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
    pub(super) shelves: HashMap<u32, OnceLock<Shelves>>,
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
    /// The wires that have been replaced since [`remember`](Self::remember), oldest first.
    pub(super) replaced: Option<Vec<(u32, Wire)>>,
    pub(super) memories: Mutex<Vec<Memory>>,
}

impl<'a> Run<'a> {
    pub fn new(board: &'a Board, wires: Vec<Wire>, terms: &'a Terms, monitor: &'a Monitor<'a>) -> Self {
        let signals = || board.signals.par_iter().zip(&wires).with_min_len(SIGNALS_A_TASK);
        let long = signals()
            .enumerate()
            .filter(|(_, (signal, wire))| wire.is_long || signal.sites.len() > FEW_SITES);
        let long: Vec<_> =
            long.map(|(id, (signal, wire))| (id as u32, signal, gaps_of(signal, wire))).collect();
        let large = long.iter().filter(|(_, signal, _)| signal.sites.len() > FEW_SITES);
        Self {
            board,
            steering: board,
            work: Work::default(),
            serial_expansions: 0,
            turns: turns(board, terms),
            terms,
            conflicts: Vec::new(),
            unreachable: Vec::new(),
            shelves: large.map(|&(id, ..)| (id, OnceLock::new())).collect(),
            gaps: long.into_iter().filter_map(|(id, _, gaps)| Some((id, gaps?))).collect(),
            monitor,
            extents: signals().map(|(signal, wire)| wire.extent(signal)).collect(),
            missing: signals().map(|(signal, wire)| wire.unrouted(signal).len()).sum(),
            replaced: None,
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

    /// Starts to keep the wires that are replaced, which costs less than a snapshot of them all.
    pub(super) fn remember(&mut self) -> Shortfall {
        self.replaced = Some(Vec::new());
        self.shortfall()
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
        let (mut is_changed, mut changed, mut repeated) =
            (vec![false; self.wires.len()], Vec::new(), HashSet::default());
        let mut is_first = |id: u32| {
            let is_repeat = std::mem::replace(&mut is_changed[id as usize], true);
            changed.extend((!is_repeat).then_some(id));
            repeated.extend(is_repeat.then_some(id));
            !is_repeat
        };
        batches.iter_mut().for_each(|batch| batch.retain(|&(id, _)| is_first(id)));
        for (id, wire) in batches.iter_mut().flatten().filter(|(id, _)| repeated.contains(id)) {
            // Two windows have ripped up parts of it, and each has kept the other's.
            let signal = &self.board.signals[*id as usize];
            wire.wiring.remove(signal, &wire.wiring.unlocked(signal));
        }
        let survey = |(id, wire): &(u32, Wire)| {
            let signal = &self.board.signals[*id as usize];
            let [before, after] =
                [&self.wires[*id as usize], wire].map(|wire| wire.unrouted(signal).len() as u32);
            (wire.extent(signal), gaps_of(signal, wire), [before, after], signal.sites.len() > FEW_SITES)
        };
        let surveys = |batch: &Vec<(u32, Wire)>| batch.par_iter().with_min_len(256).map(survey).collect();
        let surveys: Vec<Vec<_>> = batches.par_iter().map(surveys).collect();
        for ((id, wire), (extent, gaps, [before, after], is_large)) in
            batches.iter_mut().flatten().zip(surveys.into_iter().flatten())
        {
            let at = *id as usize;
            self.missing = self.missing + after as usize - before as usize;
            match gaps {
                Some(gaps) => _ = self.gaps.insert(*id, gaps),
                None if wire.is_long => _ = self.gaps.remove(id),
                None => {}
            }
            if is_large {
                self.shelves.insert(*id, OnceLock::new());
            }
            self.extents[at] = extent;
            std::mem::swap(&mut self.wires[at], wire);
        }
        match &mut self.replaced {
            Some(replaced) => replaced.extend(batches.into_iter().flatten()),
            None => batches.into_par_iter().with_min_len(8).for_each(drop),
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
    let key = |(id, signal): (usize, &Signal)| {
        let first_net = || signal.nets.iter().map(|net| net.index).min().unwrap_or(0);
        (signal.rank(), if terms.order == Order::Listed { first_net() } else { signal.length() }, id as u32)
    };
    let mut keys: Vec<_> =
        board.signals.par_iter().enumerate().with_min_len(SIGNALS_A_TASK).map(key).collect();
    if terms.order == Order::Random {
        keys.iter_mut().for_each(|key| key.1 = random.u32(..));
    }
    keys.par_sort_unstable();
    let mut turns = vec![0; keys.len()];
    keys.into_iter().zip(0..).for_each(|((_, _, id), turn)| turns[id as usize] = turn);
    turns
}
