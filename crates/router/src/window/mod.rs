//! A rectangle of the board, drawn cell by cell, in which wires are routed and ripped up.
//!
//! A window is private to one thread. It starts from the run's tracks and hands back the ones
//! that it changed, so windows that do not overlap run side by side, and so do candidates for
//! the same window.

mod aim;
mod connect;
mod evict;
#[cfg(feature = "exact")]
pub(crate) mod exact;
mod find;
mod history;
mod journal;
mod links;
mod maze;
mod negotiate;
mod place;
mod polish;
mod prices;
mod probe;
mod raster;
mod replan;
mod shortfall;
mod tidy;
mod tree;

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use blockroute_search::Searcher;
use smallvec::SmallVec;

use crate::board::{Board, Link, Pad, PadKind, Signal};
use crate::geometry::{Point, Rect};
use crate::monitor::Monitor;
use crate::schedule::Plot;
use crate::track::Track;
use history::History;
use journal::Journal;
use prices::Prices;
use raster::{Raster, flag};

pub(crate) use connect::Failure;
pub(crate) use evict::{Eviction, Patience};
pub(crate) use find::Style;
pub(crate) use maze::{FROZEN, Node};
pub(crate) use negotiate::Negotiation;
pub(crate) use prices::STEP;
pub(crate) use probe::Blockers;
pub(crate) use shortfall::Shortfall;

/// About this share of a wire's steps go against its layer's favoured axis.
const AGAINST_THE_LEAN: f32 = 0.38;

/// A signal that has wire or pads in the window.
pub(crate) struct Member<'a> {
    /// Its place among the board's signals.
    pub id: u32,
    pub signal: &'a Signal,
    pub track: Cow<'a, Track>,
    /// Whether it lies wholly in the window, so that it can be routed here.
    pub inside: bool,
}

/// What a window did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub expansions: u64,
    pub evictions: u64,
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.expansions += other.expansions;
        self.evictions += other.evictions;
    }
}

/// The tracks that a window changed, by signal.
#[derive(Default)]
pub(crate) struct Changes {
    pub tracks: Vec<(u32, Track)>,
    pub work: Work,
}

/// What every window of a run reads.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub board: &'a Board,
    pub tracks: &'a [Track],
    pub monitor: &'a Monitor<'a>,
    /// Signals of a later rank have no ports kept free for them.
    pub reserved_rank: u32,
}

pub(crate) struct Window<'a> {
    pub board: &'a Board,
    pub area: Rect,
    /// In the order of the board's signals.
    pub members: Vec<Member<'a>>,
    pub work: Work,
    /// Searches stop once the window has done this many expansions.
    pub budget: u64,
    /// A second budget, which another candidate lowers when it finishes.
    record: Option<&'a AtomicU64>,
    monitor: &'a Monitor<'a>,
    searcher: &'a mut Searcher<Node>,
    raster: Raster,
    prices: Prices,
    /// The price of ripping up each owner's wire.
    fees: Vec<u32>,
    history: History,
    /// The cells that a wire first loses on each side of a conflict.
    slack: u32,
    /// The members that have lost wire since this was last emptied.
    victims: Vec<usize>,
    journal: Journal,
}

/// The number under which a member owns slots.
fn owner(member: usize) -> u32 {
    member as u32 + 1
}

impl<'a> Window<'a> {
    /// Draws `present`, the signals that reach into `area`, in ascending order.
    ///
    /// Unless it is `protective`, ports are not reserved and locked wires can be ripped up.
    pub fn new(
        context: Context<'a>,
        searcher: &'a mut Searcher<Node>,
        area: Rect,
        present: &[u32],
        protective: bool,
    ) -> Self {
        let Context { board, tracks, monitor, reserved_rank } = context;
        let member = |&id: &u32| {
            let (signal, track) = (&board.signals[id as usize], &tracks[id as usize]);
            Member { id, signal, track: Cow::Borrowed(track), inside: area.covers(track.extent(signal)) }
        };
        let mut window = Self {
            board,
            area,
            members: present.iter().map(member).collect(),
            work: Work::default(),
            budget: u64::MAX,
            record: None,
            monitor,
            searcher,
            raster: Raster::new(board, area),
            prices: Prices::new(board),
            fees: vec![FROZEN; present.len() + 1],
            history: History::default(),
            slack: u32::MAX,
            victims: Vec::new(),
            journal: Journal::new(present.len()),
        };
        let members = 0..present.len();
        if protective {
            // Finding a rank visits every link, so the usual case skips it.
            let is_entitled = |&member: &usize| {
                reserved_rank == u32::MAX || board.signals[present[member] as usize].rank() <= reserved_rank
            };
            let contested: Vec<usize> =
                members.clone().filter(is_entitled).flat_map(|member| window.reserve(member)).collect();
            contested.into_iter().for_each(|member| window.release(member));
        }
        members.for_each(|member| window.draw(member, protective));
        window
    }

    /// The member for one of the signals that the window was made with.
    pub fn member(&self, signal: u32) -> usize {
        self.members.partition_point(|member| member.id < signal)
    }

    /// Enters the window in a race, where `record` is the work at which to stop.
    pub fn against(mut self, record: &'a AtomicU64) -> Self {
        self.record = Some(record);
        self
    }

    /// Whether all of a member's wire may be rerouted at will.
    pub fn may_move(&self, member: usize) -> bool {
        let Member { signal, track, inside, .. } = &self.members[member];
        *inside && !track.kept && !signal.links.iter().any(Link::is_locked)
    }

    /// The cells of wire that the members inside have or lack, roughly.
    pub fn bulk(&self) -> u64 {
        let inside = self.members.iter().filter(|member| member.inside);
        inside
            .map(|member| (member.track.wiring.cells() as u64).max(1 + u64::from(member.signal.length())))
            .sum()
    }

    pub fn members_for(&self, plot: &Plot) -> Vec<usize> {
        plot.jobs.iter().map(|job| self.member(job.signal)).collect()
    }

    /// Makes layers take turns at favouring each axis by `extra` price units, so that wires leave
    /// room for each other. Returns the factor by which an average step has grown.
    pub fn lean(&mut self, extra: u32) -> f32 {
        let steps = &mut self.prices.steps;
        if steps.len() == 1 || steps.iter().any(|[x, y]| x != y) {
            return 1.0;
        }
        steps.iter_mut().enumerate().for_each(|(layer, steps)| steps[1 - layer % 2] += u64::from(extra));
        1.0 + AGAINST_THE_LEAN * extra as f32 / STEP as f32
    }

    pub fn finish(self) -> Changes {
        let changed = self.members.into_iter().filter_map(|member| match member.track {
            Cow::Owned(track) => Some((member.id, track)),
            Cow::Borrowed(_) => None,
        });
        Changes { tracks: changed.collect(), work: self.work }
    }

    pub fn should_stop(&self) -> bool {
        self.work_left() == 0 || self.monitor.poll()
    }

    fn work_left(&self) -> u64 {
        let record = self.record.map_or(u64::MAX, |record| record.load(Relaxed));
        self.budget.min(record).saturating_sub(self.work.expansions)
    }

    /// Covers every cell whose claims can reach into the window.
    fn reach(&self) -> Rect {
        self.area.grown(self.board.rules.clearance).clip(self.board.area)
    }

    /// The cells of a member's pads of one kind.
    fn pad_cells(&self, member: usize, wanted: fn(&Pad) -> bool) -> impl Iterator<Item = Point> + use<'a> {
        let reach = self.reach();
        let pads = self.members[member].signal.pads.iter().filter(move |pad| wanted(pad));
        pads.flat_map(move |pad| pad.area.clip(reach).points(pad.layers))
    }

    /// The cells of the ports that leave no choice of layer.
    fn port_cells(&self, member: usize) -> impl Iterator<Item = Point> + use<'a> {
        self.pad_cells(member, |pad| {
            matches!(pad.kind, PadKind::Port(_)) && pad.layers.low == pad.layers.high
        })
    }

    fn draw(&mut self, member: usize, protective: bool) {
        let reach = self.reach();
        let Member { signal, track, .. } = &self.members[member];
        for branch in track.wiring.branches.iter().filter(|branch| branch.bounds.meets(reach)) {
            let is_locked = protective && track.wiring.by_link && signal.links[branch.link()].is_locked();
            self.raster.lay(&branch.cells, owner(member), if is_locked { flag::FIXED } else { 0 });
        }
        for pin in self.pad_cells(member, |pad| pad.kind == PadKind::Pin) {
            self.raster.lay(&[pin], owner(member), flag::FIXED);
        }
    }

    /// Keeps other wires off a member's ports, and returns the members that want the same cells.
    fn reserve(&mut self, member: usize) -> SmallVec<[usize; 2]> {
        let mut contested = SmallVec::new();
        let Member { signal, track, .. } = &self.members[member];
        if (0..signal.links.len()).all(|link| track.is_given_up(link)) {
            return contested;
        }
        for port in self.port_cells(member) {
            self.raster.grid.claims(&[port], |slot, _| match self.raster.slots[slot].owner {
                rival if rival == 0 || rival == owner(member) => {}
                rival => contested.extend([member, rival as usize - 1]),
            });
            self.raster.lay(&[port], owner(member), flag::RESERVED);
        }
        contested
    }

    /// Lets other wires have the member's ports, where it has no wire on them.
    fn release(&mut self, member: usize) {
        for port in self.port_cells(member) {
            self.raster.unreserve(port, owner(member));
        }
    }
}
