//! The state of one run, and the rounds of windows by which its stages change it.

use std::borrow::Cow;
use std::sync::Mutex;

use blockroute_search::Searcher;
use rayon::prelude::*;
use tiny_sort::stable::sort_by_key;

use super::tuning::Tuning;
use crate::base::{Monitor, Order, Record, Rect, Shortfall};
use crate::board::Board;
use crate::connect::{Node, Work, Worker};
use crate::global::{Cutter, Job, Plot};
use crate::window::{Guard, Member, Window};
use crate::wire::Wire;

/// A glance at fewer signals than this is not worth a thread.
const SIGNALS_A_TASK: usize = 4096;

pub(super) struct Snapshot {
    pub shortfall: Shortfall,
    wires: Vec<Wire>,
}

/// The wires that a window changed, by signal, and the work that it did.
#[derive(Default)]
pub(super) struct Harvest {
    pub wires: Vec<(u32, Wire)>,
    pub work: Work,
}

pub(crate) struct Run<'a> {
    pub board: &'a Board,
    pub tuning: &'a Tuning,
    pub monitor: &'a Monitor<'a>,
    /// By signal. Together they are always legal.
    pub wires: Vec<Wire>,
    pub work: Work,
    /// The expansions of each round's busiest window, added up.
    pub serial_expansions: u64,
    /// Sets of nets that cannot all be routed.
    pub conflicts: Vec<Vec<u32>>,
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
    searchers: Mutex<Vec<Searcher<Node>>>,
}

impl<'a> Run<'a> {
    pub fn new(board: &'a Board, wires: Vec<Wire>, tuning: &'a Tuning, monitor: &'a Monitor<'a>) -> Self {
        let signals = || board.signals.iter().zip(&wires);
        Self {
            board,
            work: Work::default(),
            serial_expansions: 0,
            turns: turns(board, tuning),
            tuning,
            conflicts: Vec::new(),
            monitor,
            extents: signals().map(|(signal, wire)| wire.extent(signal)).collect(),
            missing: signals().map(|(signal, wire)| wire.unrouted(signal).len()).sum(),
            is_proved_best: false,
            #[cfg(feature = "exact")]
            is_proved_short: false,
            searchers: Mutex::default(),
            wires,
        }
    }

    /// The signals that lack a wire for some net.
    pub(super) fn unfinished(&self) -> Vec<u32> {
        let lacks =
            |&id: &u32| !self.wires[id as usize].unrouted(&self.board.signals[id as usize]).is_empty();
        (0..self.wires.len() as u32).into_par_iter().with_min_len(SIGNALS_A_TASK).filter(lacks).collect()
    }

    pub(super) fn is_pending(&self, id: u32) -> bool {
        !self.wires[id as usize].pending(&self.board.signals[id as usize]).is_empty()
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
        self.merge(vec![Harvest { wires: (0..).zip(snapshot.wires).collect(), ..Harvest::default() }]);
    }

    /// A job with room for the signal's wire and for `margin` around its sites.
    pub(super) fn job(&self, id: u32, margin: u32) -> Job {
        let (signal, extent) = (&self.board.signals[id as usize], self.extents[id as usize]);
        let around = if signal.sites.len() > 2 { extent } else { signal.bounds };
        Job { signal: id, area: around.grown(margin).union(extent).clip(self.board.area) }
    }

    /// Plots for the jobs, with room for `padding` wires around them. Only where it `defers` may some be in none.
    pub(super) fn plots(&self, jobs: Vec<Job>, padding: u32, defers: bool) -> Vec<Plot> {
        let cutter = self.tuning.cutter(&self.extents, padding);
        if defers { cutter } else { Cutter { deferral: 0.0, ..cutter } }.plots(self.board.area, jobs)
    }

    /// Opens a window on a plot, and hands it to `action` with the members that are the plot's jobs.
    pub(super) fn in_window<'w, T>(
        &'w self,
        plot: &Plot,
        guard: Guard,
        record: Option<&'w Record>,
        action: impl FnOnce(&mut Window<'w>, &mut Worker<'w>, Vec<usize>) -> T,
    ) -> (T, Harvest) {
        let member = |&id: &u32| Member {
            id,
            signal: &self.board.signals[id as usize],
            wire: Cow::Borrowed(&self.wires[id as usize]),
            inside: plot.area.covers(self.extents[id as usize]),
        };
        let mut window = Window::new(self.board, plot.area, plot.present.iter().map(member).collect(), guard);
        let searcher = self.searchers.lock().ok().and_then(|mut idle| idle.pop()).unwrap_or_default();
        let mut worker = Worker::new(searcher, self.monitor, record);
        let jobs = plot.jobs.iter().map(|job| window.member(job.signal)).collect();
        let result = action(&mut window, &mut worker, jobs);
        if let Ok(mut idle) = self.searchers.lock() {
            idle.push(worker.searcher);
        }
        (result, Harvest { wires: window.into_changes(), work: worker.work })
    }

    /// Runs `action` on a window for each plot, side by side, and takes in what they changed.
    /// Returns the signals that changed.
    pub(super) fn round(
        &mut self,
        plots: &[Plot],
        guard: Guard,
        action: impl for<'w> Fn(&mut Window<'w>, &mut Worker<'w>, Vec<usize>) + Sync,
    ) -> Vec<u32> {
        let harvests =
            plots.par_iter().with_max_len(1).map(|plot| self.in_window(plot, guard, None, &action).1);
        self.merge(harvests.collect())
    }

    /// Runs `action` in rounds of windows until each signal that may move has been a job once.
    pub(super) fn for_all_wires(
        &mut self,
        action: impl for<'w> Fn(&mut Window<'w>, &mut Worker<'w>, Vec<usize>) + Sync,
    ) {
        let is_left = |wire: &Wire| wire.wiring.branches.iter().any(|branch| !branch.kept);
        let mut is_left: Vec<bool> = self.wires.iter().map(is_left).collect();
        while !self.monitor.poll() {
            let left = (0..).zip(&is_left).filter(|(_, left)| **left);
            let plots = self.plots(left.map(|(id, _)| self.job(id, self.tuning.room(4))).collect(), 32, true);
            if plots.is_empty() {
                break;
            }
            plots.iter().flat_map(|plot| &plot.jobs).for_each(|job| is_left[job.signal as usize] = false);
            self.round(&plots, Guard::ALL, &action);
        }
    }

    /// Takes in what windows did side by side, and returns the signals that changed.
    pub(super) fn merge(&mut self, harvests: Vec<Harvest>) -> Vec<u32> {
        self.serial_expansions += harvests.iter().map(|it| it.work.expansions).max().unwrap_or(0);
        let (mut changed, mut is_changed) = (Vec::new(), vec![false; self.wires.len()]);
        for Harvest { wires, work } in harvests {
            self.work += work;
            for (id, mut wire) in wires {
                let (signal, at) = (&self.board.signals[id as usize], id as usize);
                if std::mem::replace(&mut is_changed[at], true) {
                    // Two windows have ripped up parts of it, and each has kept the other's.
                    let unlocked = wire.wiring.unlocked(signal);
                    wire.wiring.remove(signal, &unlocked);
                } else {
                    changed.push(id);
                }
                self.missing =
                    self.missing + wire.unrouted(signal).len() - self.wires[at].unrouted(signal).len();
                self.extents[at] = wire.extent(signal);
                self.wires[at] = wire;
            }
        }
        self.monitor.set_routed(self.board.nets - self.missing);
        changed
    }
}

fn turns(board: &Board, tuning: &Tuning) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(tuning.seed);
    let mut keys: Vec<(u32, u32, u32)> = (board.signals.iter().zip(0..))
        .map(|(signal, id)| {
            let key = match tuning.order {
                Order::Listed => signal.nets.iter().map(|net| net.index).min().unwrap_or(0),
                Order::Shortest => signal.length(),
                Order::Random => random.u32(..),
            };
            (signal.rank(), key, id)
        })
        .collect();
    keys.sort_unstable();
    let mut turns = vec![0; keys.len()];
    keys.into_iter().zip(0..).for_each(|((_, _, id), turn)| turns[id as usize] = turn);
    turns
}
