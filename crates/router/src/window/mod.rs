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
mod journal;
mod links;
mod maze;
mod polish;
mod prices;
mod probe;
mod raster;
mod tidy;
mod tree;

use std::borrow::Cow;

use blockroute_search::Searcher;
use smallvec::SmallVec;

use crate::board::{Board, Pad, PadKind, Signal};
use crate::geometry::{Point, Rect};
use crate::monitor::Monitor;
use crate::track::Track;
use crate::wiring::{Branch, Flags};
use journal::Journal;
use prices::Prices;
use raster::{Raster, flag};

pub(crate) use connect::Failure;
pub(crate) use evict::Eviction;
pub(crate) use find::Style;
pub(crate) use journal::Shortfall;
pub(crate) use maze::{FROZEN, Node};
pub(crate) use prices::STEP;
pub(crate) use probe::Blockers;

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
}

pub(crate) struct Window<'a> {
    pub board: &'a Board,
    pub area: Rect,
    /// In the order of the board's signals.
    pub members: Vec<Member<'a>>,
    pub work: Work,
    /// Searches stop once the window has done this many expansions.
    pub budget: u64,
    /// Searches also stop when this says so: another candidate has won.
    pub beaten: Option<&'a dyn Fn() -> bool>,
    monitor: &'a Monitor<'a>,
    searcher: &'a mut Searcher<Node>,
    raster: Raster,
    prices: Prices,
    /// The price of ripping up each owner's wire.
    fees: Vec<u32>,
    /// What a conflict adds to a slot's toll.
    scar: u16,
    /// The tolls added so far, by slot.
    scars: Vec<(u32, u16)>,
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
        let Context { board, tracks, monitor } = context;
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
            beaten: None,
            monitor,
            searcher,
            raster: Raster::new(board, area),
            prices: Prices::new(board),
            fees: vec![FROZEN; present.len() + 1],
            scar: 0,
            scars: Vec::new(),
            victims: Vec::new(),
            journal: Journal::new(board, present.len()),
        };
        let members = 0..present.len();
        if protective {
            let contested: Vec<usize> = members.clone().flat_map(|member| window.reserve(member)).collect();
            contested.into_iter().for_each(|member| window.release(member));
        }
        members.for_each(|member| window.draw(member, protective));
        window
    }

    /// The member for one of the signals that the window was made with.
    pub fn member(&self, signal: u32) -> usize {
        self.members.partition_point(|member| member.id < signal)
    }

    pub fn finish(self) -> Changes {
        let changed = self.members.into_iter().filter_map(|member| match member.track {
            Cow::Owned(track) => Some((member.id, track)),
            Cow::Borrowed(_) => None,
        });
        Changes { tracks: changed.collect(), work: self.work }
    }

    pub fn should_stop(&self) -> bool {
        self.work.expansions >= self.budget
            || self.beaten.is_some_and(|beaten| beaten())
            || self.monitor.poll()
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

    /// Takes the chosen branches off the board, and returns all that went with them.
    fn remove(&mut self, member: usize, chosen: &[bool]) -> SmallVec<[Branch; 1]> {
        let signal = self.members[member].signal;
        let removed = self.edit(member).wiring.remove(signal, chosen);
        self.erase(member, &removed);
        removed
    }

    /// Frees the cells of branches that the member no longer has.
    fn erase(&mut self, member: usize, removed: &[Branch]) {
        removed.iter().for_each(|branch| self.raster.lift(&branch.cells, owner(member)));
        let hole = Rect::hull(removed.iter().map(|branch| branch.bounds)).grown(self.board.rules.clearance);
        for branch in
            self.members[member].track.wiring.branches.iter().filter(|branch| branch.bounds.meets(hole))
        {
            self.raster.lay(&branch.cells, owner(member), 0);
        }
    }

    /// Takes all of a member's wire off the board, but for what is locked.
    pub fn rip(&mut self, member: usize) {
        let Member { signal, track, .. } = &self.members[member];
        let unlocked = track.unlocked(signal);
        self.remove(member, &unlocked);
    }

    /// Lays a new path, and rips up the branches that are in its way.
    fn place(&mut self, member: usize, path: &[Point]) {
        let mut hit: SmallVec<[u32; 8]> = SmallVec::new();
        let (slots, scars) = (&mut self.raster.slots, &mut self.scars);
        self.raster.grid.claims(path, |at, _| {
            let rival = slots[at].owner;
            if rival != 0 && rival != owner(member) {
                if !hit.contains(&rival) {
                    hit.push(rival);
                }
                raster::scar(slots, scars, at, self.scar);
            }
        });
        self.raster.lay(path, owner(member), 0);
        let near = Rect::around(path).grown(self.board.rules.clearance);
        for victim in hit.into_iter().map(|rival| rival as usize - 1) {
            let is_broken = |branch: &Branch| {
                branch.bounds.meets(near) && self.raster.is_broken(&branch.cells, owner(victim))
            };
            let broken: Flags = self.members[victim].track.wiring.branches.iter().map(is_broken).collect();
            self.remove(victim, &broken);
            let track = self.edit(victim);
            (track.evictions, track.kept) = (track.evictions + 1, false);
            self.work.evictions += 1;
            self.victims.push(victim);
        }
    }

    /// The number of other members whose wire the paths run into.
    fn count_victims<'p>(&self, member: usize, paths: impl IntoIterator<Item = &'p Vec<Point>>) -> usize {
        let mut hit: Vec<u32> = Vec::new();
        for path in paths {
            self.raster.grid.claims(path, |at, _| {
                hit.extend(
                    Some(self.raster.slots[at].owner).filter(|&rival| rival != 0 && rival != owner(member)),
                );
            });
        }
        hit.sort_unstable();
        hit.dedup();
        hit.len()
    }

    /// Takes back all history.
    pub fn heal(&mut self) {
        self.scars.drain(..).for_each(|(slot, toll)| self.raster.slots[slot as usize].toll -= toll);
    }
}
