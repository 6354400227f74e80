//! One run of the router: its state, and the stages that improve it window by window.

mod candidate;
mod draft;
#[cfg(feature = "exact")]
mod exact;
mod finish;
mod improve;
mod plan;
mod polish;
mod repair;
mod tidy;

use std::sync::Mutex;

use blockroute_search::Searcher;
use rayon::prelude::*;

use crate::board::Board;
use crate::geometry::Rect;
use crate::monitor::Monitor;
use crate::options::{Options, Stage};
use crate::schedule::{Cutter, Job, Plot};
use crate::track::Track;
use crate::window::{Changes, Context, Node, Window, Work};
use plan::Plan;

pub(crate) use finish::Obstruction;

/// See the fields of [`Cutter`].
const SMALL_WINDOW: u64 = 100_000;
const DEFERRAL: f64 = 0.3;
/// A glance at fewer signals than this is not worth a thread.
const SIGNALS_A_TASK: usize = 4096;
/// The shares of a time limit by which these stages end, so that the later ones get a turn.
const REPAIR_PERCENT: u32 = 88;
/// Without missing nets to explain, and with.
const POLISH_PERCENT: [u32; 2] = [97, 93];

/// Given the missing nets, each with whether it is shelved, and some steps of work, tells whether
/// no routing has more nets.
type Judge<'a> = &'a dyn Fn(&[(u32, bool)], usize) -> bool;

struct Snapshot {
    /// For each rank, the links without a wire. The least is the best.
    missing: Vec<usize>,
    tracks: Vec<Track>,
}

pub(crate) struct Run<'a> {
    pub board: &'a Board,
    /// By signal. Together they are always legal.
    pub tracks: Vec<Track>,
    pub work: Work,
    /// The expansions of each round's busiest window, added up.
    pub serial_expansions: u64,
    /// Sets of nets that cannot all be routed.
    pub conflicts: Vec<Vec<u32>>,
    plan: Plan,
    monitor: &'a Monitor<'a>,
    /// What each track covers.
    extents: Vec<Rect>,
    /// The number of links without a wire.
    missing: usize,
    /// No legal routing has more nets.
    is_proved_best: bool,
    /// No legal routing has all nets.
    #[cfg(feature = "exact")]
    is_proved_short: bool,
    /// See [`Context`].
    reserved_rank: u32,
    /// Each signal's place in the order of routing.
    turns: Vec<u32>,
    searchers: Mutex<Vec<Searcher<Node>>>,
}

impl<'a> Run<'a> {
    pub fn new(board: &'a Board, tracks: Vec<Track>, options: &Options, monitor: &'a Monitor<'a>) -> Self {
        let signals = || board.signals.iter().zip(&tracks);
        let plan = Plan::new(board, options);
        Self {
            board,
            work: Work::default(),
            serial_expansions: 0,
            turns: plan.turns(board),
            plan,
            conflicts: Vec::new(),
            monitor,
            extents: signals().map(|(signal, track)| track.extent(signal)).collect(),
            missing: signals().map(|(signal, track)| track.unrouted(signal).len()).sum(),
            is_proved_best: false,
            #[cfg(feature = "exact")]
            is_proved_short: false,
            reserved_rank: u32::MAX,
            searchers: Mutex::default(),
            tracks,
        }
    }

    /// Runs every stage. Leaves each wiring by link, and says what is in each unrouted net's way.
    pub fn complete(&mut self, is_fewest: Judge<'_>) -> Vec<Obstruction> {
        self.monitor.set_routed(self.board.nets - self.missing);
        self.monitor.enter(Stage::Draft);
        let fallback = self.draft();
        if self.missing > 0 && self.plan.rip_up > 0 {
            self.monitor.enter(Stage::Repair);
            self.monitor.allow(REPAIR_PERCENT);
            self.repair(is_fewest);
            if let Some(fallback) = fallback.filter(|it| it.missing < self.missing_by_rank()) {
                self.restore(fallback);
                self.repair(is_fewest);
            }
        }
        if self.plan.polish {
            self.monitor.enter(Stage::Polish);
            self.monitor.allow(POLISH_PERCENT[usize::from(self.missing > 0)]);
            self.polish();
            self.improve();
        }
        self.monitor.allow(100);
        self.tidy();
        let obstructions = self.finish();
        #[cfg(feature = "exact")]
        self.find_conflicts();
        obstructions
    }

    /// Whether it is proved that no legal routing has more nets, by priority.
    fn is_proved_best(&self) -> bool {
        self.is_proved_best
    }

    #[cfg(not(feature = "exact"))]
    fn exact(&mut self, _level: u32) {}

    /// The signals that lack a wire for some link.
    fn unfinished(&self) -> Vec<u32> {
        let lacks =
            |&id: &u32| !self.tracks[id as usize].unrouted(&self.board.signals[id as usize]).is_empty();
        (0..self.tracks.len() as u32).into_par_iter().with_min_len(SIGNALS_A_TASK).filter(lacks).collect()
    }

    /// Lets every signal start afresh, with the wire that it has.
    fn revive(&mut self) {
        let signals = self.tracks.par_iter_mut().zip(&self.board.signals).with_min_len(SIGNALS_A_TASK);
        signals.for_each(|(track, signal)| track.revive(signal));
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { missing: self.missing_by_rank(), tracks: self.tracks.clone() }
    }

    fn missing_by_rank(&self) -> Vec<usize> {
        if self.board.ranks == 1 {
            return vec![self.missing];
        }
        let mut missing = vec![0; self.board.ranks];
        for (signal, track) in self.board.signals.iter().zip(&self.tracks) {
            track
                .unrouted(signal)
                .into_iter()
                .for_each(|link| missing[signal.links[link].rank as usize] += 1);
        }
        missing
    }

    fn restore(&mut self, snapshot: Snapshot) {
        self.merge(vec![Changes { tracks: (0..).zip(snapshot.tracks).collect(), ..Changes::default() }]);
    }

    /// A job with room for the signal's wire and for `margin` around its pads.
    fn job(&self, signal: u32, margin: u32) -> Job {
        let (pads, extent) = (&self.board.signals[signal as usize], self.extents[signal as usize]);
        let around = if pads.pads.len() > 2 { extent } else { pads.bounds };
        Job { signal, area: around.grown(margin).union(extent).clip(self.board.area) }
    }

    fn cutter(&self, padding: u32) -> Cutter<'_> {
        Cutter {
            extents: &self.extents,
            clearance: self.board.rules.clearance,
            padding,
            small: SMALL_WINDOW,
            deferral: DEFERRAL,
        }
    }

    /// Opens a window on a plot for `action`.
    fn in_window<T>(&self, plot: &Plot, protective: bool, action: impl FnOnce(Window<'_>) -> T) -> T {
        let mut searcher = self.searchers.lock().ok().and_then(|mut idle| idle.pop()).unwrap_or_default();
        let context = Context {
            board: self.board,
            tracks: &self.tracks,
            monitor: self.monitor,
            reserved_rank: self.reserved_rank,
        };
        let result = action(Window::new(context, &mut searcher, plot.area, &plot.present, protective));
        if let Ok(mut idle) = self.searchers.lock() {
            idle.push(searcher);
        }
        result
    }

    /// Runs `action` on a window for each plot, side by side, and takes in what they changed.
    /// Returns the signals that changed.
    fn round(&mut self, plots: &[Plot], action: impl Fn(&mut Window<'_>, &Plot) + Sync) -> Vec<u32> {
        let work_on = |plot: &Plot| {
            self.in_window(plot, true, |mut window| {
                action(&mut window, plot);
                window.finish()
            })
        };
        let changes = plots.par_iter().with_max_len(1).map(work_on).collect();
        self.merge(changes)
    }

    fn merge(&mut self, changes: Vec<Changes>) -> Vec<u32> {
        self.serial_expansions += changes.iter().map(|changes| changes.work.expansions).max().unwrap_or(0);
        let (mut changed, mut is_changed) = (Vec::new(), vec![false; self.tracks.len()]);
        for Changes { tracks, work } in changes {
            self.work += work;
            for (id, mut track) in tracks {
                let (signal, at) = (&self.board.signals[id as usize], id as usize);
                if std::mem::replace(&mut is_changed[at], true) {
                    // Two windows have ripped up parts of it, and each has kept the other's.
                    let unlocked = track.unlocked(signal);
                    track.wiring.remove(signal, &unlocked);
                } else {
                    changed.push(id);
                }
                self.missing =
                    self.missing + track.unrouted(signal).len() - self.tracks[at].unrouted(signal).len();
                self.extents[at] = track.extent(signal);
                self.tracks[at] = track;
            }
        }
        self.monitor.set_routed(self.board.nets - self.missing);
        changed
    }
}
