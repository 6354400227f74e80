//! Proves, where that is cheap, that an unrouted net cannot be routed together with some others.
//!
//! Every argument relaxes the rules, so what fails in it fails on the board. None looks at a wire:
//! the routing only suggests where to look.

mod blocks;
mod crossing;
mod fewest;
mod gaps;
mod network;
mod planar;
mod room;
mod tiles;
mod walls;

use tiny_sort::stable::sort_by_key;

use crate::board::{Board, Link, Pad, Signal};
use crate::geometry::{Rect, RectIndex};
use crate::hash::HashMap;
use crate::monitor::Monitor;
use crate::options::Effort;
use crate::problem::Problem;
use crate::proof::{Area, Cause, Proof};
use crate::routing::{Reason, Unrouted};

pub(crate) use fewest::is_fewest;

/// These keep a result's size in proportion to its nets.
const MOST_NETS: usize = 100;
const MOST_AREAS: usize = 64;

/// Gives the unrouted nets their proofs. `conflicts` are sets of nets that the solver has refuted.
pub(crate) fn explain(
    problem: &Problem,
    board: &Board,
    unrouted: &mut [Unrouted],
    conflicts: &[Vec<u32>],
    effort: Effort,
    monitor: &Monitor<'_>,
) {
    if unrouted.is_empty() {
        return;
    }
    let steps = match effort {
        Effort::Draft => 2_000_000,
        Effort::Normal => 10_000_000,
        Effort::Best => 100_000_000,
    };
    let mut inquiry = Inquiry::new(problem, board, unrouted);
    inquiry.argue(steps, monitor);
    let mut conflicts: Vec<&Vec<u32>> = conflicts.iter().collect();
    sort_by_key(&mut conflicts, |nets| nets.len());
    for nets in conflicts {
        let mut nets = nets.clone();
        sort_by_key(&mut nets, |&net| inquiry.homes[net as usize]);
        let signals = nets.chunk_by(|&a, &b| inquiry.signal_of(a) == inquiry.signal_of(b));
        inquiry.record(Claim::new(Cause::Conflict, signals.map(<[u32]>::to_vec).collect()));
    }
}

/// The steps that one kind of argument may still take, each some nanoseconds long.
struct Budget<'a> {
    left: usize,
    monitor: &'a Monitor<'a>,
}

impl Budget<'_> {
    /// Gives `None` once the steps are used up or the run is stopped.
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.left = self.left.saturating_sub(steps);
        (self.left > 0 && !self.monitor.poll()).then_some(())
    }
}

/// The steps that a look-up in an index of rectangles is worth.
const LOOK_UP: usize = 32;

/// A proof before it is handed to its nets.
struct Claim {
    cause: Cause,
    /// The nets, grouped by signal.
    signals: Vec<Vec<u32>>,
    capacity: Option<usize>,
    block: Option<u32>,
    terminal: Option<u32>,
    areas: Vec<Rect>,
}

impl Claim {
    fn new(cause: Cause, signals: Vec<Vec<u32>>) -> Self {
        Self { cause, signals, capacity: None, block: None, terminal: None, areas: Vec::new() }
    }

    /// The most of its signals that any routing can have.
    fn room(&self) -> usize {
        self.capacity.unwrap_or(self.signals.len().saturating_sub(1))
    }
}

/// What the arguments share.
struct Inquiry<'a> {
    problem: &'a Problem,
    board: &'a Board,
    unrouted: &'a mut [Unrouted],
    /// Each net's signal and link.
    homes: Vec<(u32, u32)>,
    /// Each net's place in `unrouted`.
    places: Vec<Option<usize>>,
    /// Every pad with its signal.
    pads: Vec<(u32, &'a Pad)>,
    pad_index: RectIndex,
    /// Otherwise a congested net may yet turn out to be unreachable.
    are_reasons_final: bool,
    claims: Vec<Claim>,
}

impl<'a> Inquiry<'a> {
    fn new(problem: &'a Problem, board: &'a Board, unrouted: &'a mut [Unrouted]) -> Self {
        let (mut homes, mut pads) = (vec![(0, 0); board.nets], Vec::new());
        for (id, signal) in (0..).zip(&board.signals) {
            (0..).zip(&signal.links).for_each(|(at, link)| homes[link.net as usize] = (id, at));
            pads.extend(signal.pads.iter().map(|pad| (id, pad)));
        }
        let by_id: HashMap<&str, usize> = unrouted.iter().map(|it| it.net.as_str()).zip(0..).collect();
        let places = problem.nets.iter().map(|net| by_id.get(net.id.as_str()).copied()).collect();
        let pad_index = RectIndex::new(pads.iter().map(|(_, pad)| pad.bounds()));
        Self {
            problem,
            board,
            unrouted,
            homes,
            places,
            pads,
            pad_index,
            are_reasons_final: true,
            claims: Vec::new(),
        }
    }

    fn argue(&mut self, steps: usize, monitor: &Monitor<'_>) {
        for argument in [walls::prove, blocks::prove, gaps::prove, crossing::prove] {
            argument(self, &mut Budget { left: steps, monitor });
        }
    }

    fn signal_of(&self, net: u32) -> u32 {
        self.homes[net as usize].0
    }

    fn link(&self, net: u32) -> (&'a Signal, &'a Link) {
        let (signal, link) = self.homes[net as usize];
        let signal = &self.board.signals[signal as usize];
        (signal, &signal.links[link as usize])
    }

    fn failure(&self, net: u32) -> Option<&Unrouted> {
        self.places[net as usize].map(|place| &self.unrouted[place])
    }

    fn is_routed(&self, net: u32) -> bool {
        self.failure(net).is_none()
    }

    fn is_unreachable(&self, net: u32) -> bool {
        self.failure(net).is_some_and(|failure| failure.reason == Reason::Unreachable)
    }

    /// Whether the net has neither a wire nor a proof.
    fn is_open(&self, net: u32) -> bool {
        self.failure(net).is_some_and(|failure| failure.proof.is_none())
    }

    /// Short nets first, as they are the cheapest to explain. The input's order plays no part.
    fn open_nets(&self) -> Vec<u32> {
        let mut nets: Vec<u32> = (0..self.board.nets as u32).filter(|&net| self.is_open(net)).collect();
        sort_by_key(&mut nets, |&net| (self.link(net).0.bounds.span(), self.homes[net as usize]));
        nets
    }

    fn pads_meeting(&self, area: Rect) -> Vec<(u32, &'a Pad)> {
        self.pad_index.meeting(area).into_iter().map(|at| self.pads[at]).collect()
    }

    /// Hands a claim to as many unrouted signals as it shows must go. The rest might yet be routed.
    fn record(&mut self, claim: Claim) {
        let excess = claim.signals.len().saturating_sub(claim.room());
        let is_short = |nets: &&Vec<u32>| match claim.capacity {
            Some(_) => nets.iter().all(|&net| !self.is_routed(net)),
            None => nets.iter().any(|&net| !self.is_routed(net)),
        };
        let is_settled = |nets: &[u32]| !nets.iter().any(|&net| self.is_open(net));
        let mut short: Vec<&Vec<u32>> = claim.signals.iter().filter(is_short).collect();
        sort_by_key(&mut short, |nets| !is_settled(nets));
        let areas = areas_of(&claim.areas, self.board.area);
        for &net in short.into_iter().take(excess).flatten() {
            let Some(place) = self.places[net as usize].filter(|_| self.is_open(net)) else { continue };
            let others = claim.signals.iter().flatten().copied().filter(|&other| other != net);
            let nets = std::iter::once(net).chain(others).take(MOST_NETS);
            self.unrouted[place].proof = Some(Proof {
                cause: claim.cause,
                nets: nets.map(|net| self.problem.nets[net as usize].id.clone()).collect(),
                signals: claim.signals.len() as u64,
                capacity: claim.capacity.map(|capacity| capacity as u64),
                block: claim.block.map(|block| self.problem.blocks[block as usize].id.clone()),
                terminal: claim.terminal,
                areas: areas.clone(),
            });
        }
        self.claims.push(claim);
    }
}

/// Few rectangles that cover the given ones.
fn areas_of(rects: &[Rect], board: Rect) -> Vec<Area> {
    let mut rects: Vec<Rect> =
        rects.iter().map(|rect| rect.clip(board)).filter(|it| !it.is_empty()).collect();
    let orders: [fn(&Rect) -> [i32; 3]; 2] = [|it| [it.x0, it.x1, it.y0], |it| [it.y0, it.y1, it.x0]];
    for order in orders {
        sort_by_key(&mut rects, order);
        rects.dedup_by(|next, last| {
            let is_joined = order(next)[..2] == order(last)[..2] && next.distance(*last) <= 1;
            *last = if is_joined { last.union(*next) } else { *last };
            is_joined
        });
    }
    let hulls = rects.chunks(rects.len().div_ceil(MOST_AREAS).max(1)).map(|some| Rect::hull(some.to_vec()));
    hulls
        .map(|it| Area { x: it.x0, y: it.y0, width: it.width() as u32, height: it.height() as u32 })
        .collect()
}
