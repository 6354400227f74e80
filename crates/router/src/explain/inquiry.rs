//! What the arguments share: the nets in question, a budget, and the claims made so far.

use blockroute_core::{Cause, HashMap, Monitor, Reason};
use tiny_sort::stable::sort_by_key;

use crate::geometry::{Rect, RectIndex};
use crate::model::{Area, Problem, Proof, Unrouted};
use crate::rules::Footprint;
use crate::validated::{Board, Signal, SignalNet, Site};

/// These keep a result's size in proportion to its nets.
const MOST_NETS: usize = 100;
const MOST_AREAS: usize = 64;

/// The steps that one kind of argument may still take, each some nanoseconds long.
pub(super) struct Budget<'a> {
    pub left: usize,
    pub monitor: &'a Monitor<'a>,
}

impl Budget<'_> {
    /// Gives `None` once the steps are used up or the run is stopped.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.left = self.left.saturating_sub(steps);
        (self.left > 0 && !self.monitor.poll()).then_some(())
    }
}

/// The steps that a look-up in an index of rectangles is worth.
pub(super) const LOOK_UP: usize = 32;

/// A proof before it is handed to its nets.
pub(super) struct Claim {
    pub cause: Cause,
    /// The nets, grouped by signal.
    pub signals: Vec<Vec<u32>>,
    pub capacity: Option<usize>,
    pub block: Option<u32>,
    pub terminal: Option<u32>,
    pub areas: Vec<Rect>,
}

impl Claim {
    pub fn new(cause: Cause, signals: Vec<Vec<u32>>) -> Self {
        Self { cause, signals, capacity: None, block: None, terminal: None, areas: Vec::new() }
    }

    /// The most of its signals that any routing can have.
    pub fn room(&self) -> usize {
        self.capacity.unwrap_or(self.signals.len().saturating_sub(1))
    }
}

/// What the arguments share.
pub(super) struct Inquiry<'a> {
    pub problem: &'a Problem,
    pub board: &'a Board,
    pub footprint: Footprint,
    pub unrouted: &'a mut [Unrouted],
    /// Each net's signal, and its place in that.
    pub homes: Vec<(u32, u32)>,
    /// Each net's place in `unrouted`.
    pub places: Vec<Option<usize>>,
    /// Every site with its signal.
    pub sites: Vec<(u32, &'a Site)>,
    pub site_index: RectIndex,
    /// Otherwise a congested net may yet turn out to be unreachable.
    pub are_reasons_final: bool,
    pub claims: Vec<Claim>,
}

impl<'a> Inquiry<'a> {
    pub fn new(problem: &'a Problem, board: &'a Board, unrouted: &'a mut [Unrouted]) -> Self {
        let (homes, mut sites) = (board.homes(), Vec::new());
        for (id, signal) in (0..).zip(&board.signals) {
            sites.extend(signal.sites.iter().map(|site| (id, site)));
        }
        let by_id: HashMap<&str, usize> = unrouted.iter().map(|it| it.net.as_str()).zip(0..).collect();
        let places = problem.nets.iter().map(|net| by_id.get(net.id.as_str()).copied()).collect();
        let site_index = RectIndex::new(sites.iter().map(|(_, site)| site.bounds()));
        Self {
            problem,
            board,
            footprint: Footprint::of(board),
            unrouted,
            homes,
            places,
            sites,
            site_index,
            are_reasons_final: true,
            claims: Vec::new(),
        }
    }

    pub fn signal_of(&self, net: u32) -> u32 {
        self.homes[net as usize].0
    }

    pub fn net(&self, net: u32) -> (&'a Signal, &'a SignalNet) {
        let (signal, at) = self.homes[net as usize];
        let signal = &self.board.signals[signal as usize];
        (signal, &signal.nets[at as usize])
    }

    pub fn failure(&self, net: u32) -> Option<&Unrouted> {
        self.places[net as usize].map(|place| &self.unrouted[place])
    }

    pub fn is_routed(&self, net: u32) -> bool {
        self.failure(net).is_none()
    }

    pub fn is_unreachable(&self, net: u32) -> bool {
        self.failure(net).is_some_and(|failure| failure.reason == Reason::Unreachable)
    }

    /// Whether the net has neither a wire nor a proof.
    pub fn is_open(&self, net: u32) -> bool {
        self.failure(net).is_some_and(|failure| failure.proof.is_none())
    }

    /// Short nets first, as they are the cheapest to explain. The input's order plays no part.
    pub fn open_nets(&self) -> Vec<u32> {
        let mut nets: Vec<u32> = (0..self.board.nets as u32).filter(|&net| self.is_open(net)).collect();
        nets.sort_by_cached_key(|&net| (self.net(net).0.bounds.span(), self.homes[net as usize]));
        nets
    }

    pub fn sites_meeting(&self, area: Rect) -> Vec<(u32, &'a Site)> {
        self.site_index.meeting(area).into_iter().map(|at| self.sites[at]).collect()
    }

    /// Hands a claim to as many unrouted signals as it shows must go. The rest might yet be routed.
    pub fn record(&mut self, claim: Claim) {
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
