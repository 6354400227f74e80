//! Every figure by which the stages are tuned, derived from the board, its rules and the effort.
//!
//! Work is in expansions, room in cells, and fees and tolls in steps.

use std::ops::Range;

use blockroute_core::{Effort, Options, Order};
use fastrand::Rng;

use crate::board::{Board, Signal};
use crate::connect::Manner;
use crate::geometry::Rect;
use crate::global::{Cutter, Planning};
use crate::limits::SIDE;
use crate::rules::{RuleSet, STEP};
use crate::strategy::{Auction, Eviction, Negotiation, Patience, can_negotiate};
use crate::wire::Wire;

/// The work that the best effort spends on missing nets when there is no time limit.
const BEST_REPAIR: u64 = 300_000_000;
/// The area of a window whose cells stay in a processor's cache.
const WINDOW: u64 = 100_000;
/// The most cells of wire for an auction, whose one window takes some hundred expansions for each.
const MOST_AUCTIONED: u64 = 400_000;
/// Levels of repair stop growing here.
const TOP_LEVEL: u32 = 7;
const TOP_EXACT_LEVEL: u32 = 4;

pub(crate) struct Tuning {
    pub effort: Effort,
    /// The effort spent on missing nets.
    persistence: Effort,
    pub seed: u64,
    pub order: Order,
    pub rip_up: u32,
    pub candidates: u32,
    pub polish: bool,
    pub tidy: bool,
    pub has_time_limit: bool,
    /// The board's cells, on all layers.
    cells: u64,
    signals: usize,
    may_auction: bool,
    /// It may, and the nets would fill most of the board even if none made a detour. Little else then pays.
    is_oversubscribed: bool,
    rules: RuleSet,
    /// The area that a window should have.
    window: u64,
    /// The board's.
    area: u64,
    /// What fees are multiplied by, so that a rip-up keeps its price against a way round by vias and bends.
    fee_scale: f32,
}

/// One level of repair.
pub(super) struct Heat {
    pub numbers: Range<u32>,
    /// How many of the missing signals it tries for.
    pub tries: usize,
    pub room: u32,
    /// The work over all windows and candidates, and a candidate's for each cell of wire that it may move.
    pub work: u64,
    pub cell_work: u64,
    /// So many signals are missing that candidates should not try for all at once.
    pub is_overfull: bool,
    /// The candidates hold auctions.
    pub is_auction: bool,
}

impl Tuning {
    /// The shares of a time limit by which repair and polish end, so that the later stages get a turn.
    pub(super) const REPAIR_PERCENT: u32 = 88;
    /// Without missing nets to explain, and with.
    pub(super) const POLISH_PERCENT: [u32; 2] = [97, 93];
    /// What a step against a layer's favoured axis costs extra in the draft, in eighths of a step.
    pub(super) const LEAN: u32 = 6;
    /// The same in an auction, and the most that a via costs there.
    pub(super) const AUCTION_LEAN: u32 = 12;
    pub(super) const AUCTION_VIA: u64 = 18;

    /// A signal with more sites is routed in pieces.
    pub(super) const FEW_SITES: usize = 256;

    /// Where it `is_live`, someone waits for each frame, so the normal effort gives up on a net as soon as a draft does.
    pub fn new(board: &Board, options: &Options, is_live: bool) -> Self {
        let (Options { effort, seed, order, .. }, rules) = (options, RuleSet::new(board));
        // A window's work on a signal grows with the square of the sites that it holds.
        let large = board.signals.iter().filter(|signal| signal.sites.len() > Self::FEW_SITES);
        let area_for_few = |signal: &Signal| signal.bounds.area() * 128 / signal.sites.len() as u64;
        let vias = if board.layer_count() > 1 { rules.via } else { 0 };
        let candidates = effort.choose([1, 64, u32::MAX]);
        let cells = board.area.area() * board.layer_count() as u64;
        let persistence = if is_live && *effort == Effort::Normal { Effort::Draft } else { *effort };
        let may_auction = persistence != Effort::Draft
            && options.candidates.is_none_or(|candidates| candidates > 1)
            && (board.layer_count() > 1 && board.ranks == 1 && can_negotiate(&rules));
        let demand: u64 = board.signals.iter().map(|signal| u64::from(signal.length())).sum();
        // With trees, a clearance or few signals, the usual repair still gains nets after an auction.
        let are_many_pairs = board.signals.len() >= 100
            && rules.footprint.reach == 0
            && board.signals.iter().all(|it| it.sites.len() == 2);
        Self {
            effort: *effort,
            persistence,
            seed: *seed,
            order: *order,
            has_time_limit: options.time_limit.is_some(),
            cells,
            signals: board.signals.len(),
            may_auction,
            is_oversubscribed: may_auction
                && are_many_pairs
                && demand * 10 >= cells * 7
                && cells <= MOST_AUCTIONED,
            rip_up: options.rip_up.unwrap_or(u32::MAX),
            candidates: options.candidates.unwrap_or(candidates).max(1),
            polish: options.polish.unwrap_or(*effort != Effort::Draft),
            // Where bends are free, looks are not asked for.
            tidy: rules.bend > 0,
            window: large.map(area_for_few).min().unwrap_or(u64::MAX).clamp(64 * 64, WINDOW),
            area: board.area.area(),
            fee_scale: ((vias + rules.bend) as f32 / (4 * STEP) as f32).max(1.0),
            rules,
        }
    }

    /// A signal's wire before it has any cells.
    pub fn first_wire(&self, signal: &Signal) -> Wire {
        let margin = self.room(6)
            + signal.bounds.span().min(self.room(1024)) / 4 / (signal.sites.len() as u32).isqrt();
        let mut wire = Wire::new(signal, margin);
        // A stretch counts as one net, however many it carries. And two of one wire must not cross.
        let long = self.room(128) * if signal.nets.len() > 1 { 8 } else { 1 };
        wire.is_long = (signal.length() >= long || signal.sites.len() > Self::FEW_SITES)
            && self.rules.is_plain(signal)
            && !self.rules.footprint.is_crossable;
        wire
    }

    /// How far a stretch's searches may at first stray.
    pub(super) fn stretch_margin(&self) -> u32 {
        self.room(8)
    }

    pub(super) fn fits_a_window(&self, area: Rect) -> bool {
        area.area() <= 1 << 20
    }

    /// Whether polish takes a long wire whole, as it can afford to on a small board.
    pub(super) fn is_visited_whole(&self, signal: &Signal) -> bool {
        self.area <= 4 * WINDOW && signal.sites.len() <= Self::FEW_SITES
    }

    /// The side of the squares in which it takes the others.
    pub(super) fn square(&self) -> i32 {
        (self.window.isqrt() as u32).max(self.room(16)) as i32
    }

    /// There is no plan where the caller has chosen the order, or no wire may make way.
    pub(super) fn planning(&self) -> Option<Planning> {
        // Within one layer a long wire cuts off short ones or is crossed by them, so it goes first
        // only where a window for it would be vast. A board of one window needs no plan either.
        let leaves_gaps = self.rules.steps.len() > 1 && !self.rules.footprint.is_crossable;
        let lengths = if leaves_gaps && self.area > WINDOW { [128, 512] } else { [1024; 2] }
            .map(|wires| self.room(wires));
        (self.order == Order::Shortest && self.rip_up > 0).then_some(Planning {
            lengths,
            leaves_gaps,
            lean: Self::LEAN,
        })
    }

    /// The cells that this many parallel wires take.
    pub(super) fn room(&self, wires: u32) -> u32 {
        wires.saturating_mul(self.rules.footprint.pitch())
    }

    pub(super) fn cutter<'a>(&self, extents: &'a [Rect], padding: u32) -> Cutter<'a> {
        let (clearance, padding) = (self.rules.footprint.reach, self.room(padding));
        Cutter { extents, clearance, padding, small: self.window, deferral: 0.3 }
    }

    /// The draft's first wave holds the signals up to this length.
    pub(super) fn first_wave(&self, median: u32) -> u32 {
        if self.order == Order::Shortest { (4 * median).max(self.room(64)) } else { u32::MAX }
    }

    pub(super) fn draft(&self) -> Eviction {
        // The estimate knows nothing of crossings, so it falls further short where they are allowed.
        let inflation = if self.rules.footprint.is_crossable { 1.5 } else { 1.25 };
        // A path that rips up more wires is left to the repair stage.
        let (victims, blame) = if self.is_oversubscribed { (1, 1) } else { (12, 40) };
        Eviction {
            manner: Manner { victims, defers: true, ..Manner::polite(inflation) },
            fee: 6.0 * self.fee_scale,
            kept_fee: 64.0 * self.fee_scale,
            growth: 1.0,
            history: 0.5,
            slack: self.room(64),
            memory: None,
            limit: self.rip_up,
            blame,
            patience: Patience { turns: 24, work: (100 * self.cells).min(700_000) },
            evicts_outsiders: true,
            reports: true,
        }
    }

    /// The work that repair may do without real progress, after a draft of `drafting` expansions.
    /// The fewer signals are missing, the likelier they fit, and the more each is worth.
    pub(super) fn repair_work(&self, drafting: u64, missing: usize) -> u64 {
        let unit = drafting.min(6_000_000) + 1_500_000;
        let normal = (unit * (300 / missing.max(1) as u64).clamp(1, 10)).max(drafting / 2);
        // A small board has few routings to try.
        let enough = self.cells.saturating_mul(self.cells);
        // There searches ignore bends, and get as far with half the work.
        let normal = if self.is_overfull(missing) && self.rules.bend > 0 { normal / 2 } else { normal };
        match self.persistence {
            Effort::Draft => (normal / 16).min(enough / 4),
            Effort::Normal => normal.min(enough.saturating_mul(4)),
            _ if self.has_time_limit => enough.saturating_mul(20_000),
            _ => normal.max(BEST_REPAIR).min(enough.saturating_mul(400)),
        }
    }

    fn is_overfull(&self, missing: usize) -> bool {
        missing > (self.signals / 16).max(48)
    }

    /// Room and work double with each level. `tried` candidates have run before.
    pub(super) fn heat(&self, level: u32, tried: u32, missing: usize) -> Heat {
        let count = (2 + 2 * (level / 2).min(3)).min(self.candidates - tried);
        let (level, is_overfull) = (level.min(TOP_LEVEL), self.is_overfull(missing));
        let tries = if is_overfull { missing.min((48 + missing / 32) << level) } else { missing };
        Heat {
            numbers: tried..tried + count,
            tries,
            room: 16 << level,
            work: (2_000_000 * (1 + tries as u64 / 8)) << level,
            cell_work: 200 << level,
            is_overfull,
            is_auction: false,
        }
    }

    /// The heat of auctions, if the board is packed with `wire` cells and lacks signals.
    pub(super) fn auction_heat(&self, wire: u64, missing: usize) -> Option<Heat> {
        let is_packed = wire * u64::from(self.room(1)) * 3 >= self.cells && wire <= MOST_AUCTIONED;
        let work = (380 * wire).min(40_000_000) * if self.effort == Effort::Best { 8 } else { 1 };
        (self.may_auction && is_packed && missing > 0).then_some(Heat {
            numbers: 0..2,
            tries: missing,
            room: SIDE,
            work: 2 * work,
            cell_work: work,
            is_overfull: true,
            is_auction: true,
        })
    }

    /// Whether repair ends with an auction that has gained nets and left these `missing`.
    pub(super) fn ends_with_auction(&self, missing: usize) -> bool {
        self.is_oversubscribed && self.effort != Effort::Best && self.is_far_from_done(missing)
    }

    pub(super) fn is_far_from_done(&self, missing: usize) -> bool {
        missing >= (self.signals / 8).max(16)
    }

    /// Even candidates stay near the settings that do best on average; odd ones roam.
    pub(super) fn eviction(&self, number: u32, random: &mut Rng) -> Eviction {
        let mut draw = |values: &[f32]| {
            let choices = if number.is_multiple_of(2) { 2 } else { values.len() };
            values[random.u32(..choices as u32) as usize]
        };
        Eviction {
            manner: Manner { victims: usize::MAX, ..Manner::polite(draw(&[1.25, 1.5, 1.0])) },
            fee: draw(&[6.0, 6.0, 2.0, 4.0, 12.0, 32.0]) * self.fee_scale,
            kept_fee: 64.0 * self.fee_scale,
            growth: draw(&[1.0, 1.0, 1.5, 2.0]),
            history: draw(&[0.5, 0.5, 0.25, 1.0, 2.0, 4.0]),
            slack: self.room(draw(&[6.0, 12.0, 4.0, 64.0]) as u32),
            memory: Some(draw(&[0.25, 0.25, 1.0, 4.0, 0.0])).filter(|&share| share > 0.0),
            limit: self.rip_up,
            blame: u32::MAX,
            patience: Patience { turns: u64::MAX, work: 0 },
            evicts_outsiders: false,
            reports: false,
        }
    }

    pub(super) fn negotiation(&self, eviction: &Eviction, random: &mut Rng) -> Negotiation {
        let terms = [(4.0, 1.0, 16), (4.0, 2.0, 10), (3.0, 0.5, 40), (8.0, 2.0, 20)];
        let (present, history, memory) = terms[random.u32(..terms.len() as u32) as usize];
        let manner = Manner::polite(eviction.manner.inflation.max(1.5));
        Negotiation { manner, present, history, memory, slack: eviction.slack, limit: self.rip_up }
    }

    /// It leaves a little of a candidate's `work` for fitting in what has lost.
    pub(super) fn auction(&self, work: u64) -> Auction {
        Auction {
            work: work / 12 * 11,
            pace: 2.3,
            present: [0.9, 14.0],
            history: 1.0,
            memory: 125,
            prize: [1.15, 1.55],
            strife: [0.9, 0.02],
            gain: 0.15,
            stirring: 0.06,
            retries: 0.35,
            limit: self.rip_up,
        }
    }

    /// The steps for proofs that repair has no more to gain, once it has `spent` enough to afford
    /// them. They index every net, and seldom cover more than 200 missing ones.
    pub(super) fn early_proof_steps(&self, spent: u64, nets: usize, missing: usize) -> Option<usize> {
        (spent >= (200 * nets as u64).max(500_000) && missing <= 200)
            .then_some((spent.min(20_000_000) / 2) as usize)
    }

    /// The steps for each kind of argument about the nets that are left at the end.
    pub fn proof_steps(&self) -> usize {
        match self.effort {
            Effort::Draft => 2_000_000,
            Effort::Normal if self.is_oversubscribed => 2_000_000,
            Effort::Normal => 10_000_000,
            _ => 100_000_000,
        }
    }

    /// The level of the exact solver that follows a level of candidates, if any does.
    pub(super) fn exact_level(&self, level: u32) -> Option<u32> {
        match self.persistence {
            // The formulas know crossings and a clearance, but not both at once.
            _ if self.candidates == 1
                || self.rules.footprint.is_crossable && self.rules.footprint.reach > 0 =>
            {
                None
            }
            Effort::Draft => None,
            Effort::Normal => (level == 0 || level == 3).then_some(level / 3),
            // The solver's work triples where the candidates' doubles.
            _ => (level < 2 || level % 2 == 1)
                .then_some(level.div_ceil(2))
                .filter(|&level| self.has_time_limit || level <= TOP_EXACT_LEVEL),
        }
    }

    /// The solver's work for each goal.
    #[cfg(feature = "exact")]
    pub(super) fn exact_work(&self, level: u32) -> u64 {
        1_000_000 * 3_u64.pow(level.min(20))
    }

    /// A few wires each get the cheapest path there is. With more, this halves the work and adds about 0.2% of cost.
    pub(super) fn polish_inflation(&self) -> f32 {
        if self.signals <= 64 { 1.0 } else { 1.1 }
    }

    /// A long wire's search can flood the board for a step or two. So each signal gets some work
    /// for each of its cells, and a share of a pool. A lone one has no limit.
    pub(super) fn polish_work(&self, cells: usize) -> u64 {
        match self.signals as u64 {
            ..=1 => u64::MAX,
            signals => (8_000_000 / signals).max(50_000) + 16 * cells as u64,
        }
    }

    /// One window's work on letting cheaper nets take the place of dearer ones, and the most room for that.
    pub(super) fn exchange(&self) -> (u64, u32) {
        (if self.is_oversubscribed { 50_000 } else { 500_000 }, self.room(128))
    }

    /// The work of a pass of replanning for each of the wires' `cells`, if there is to be one.
    pub(super) fn replan_work(&self, cells: u64) -> Option<u64> {
        match self.effort {
            Effort::Best => Some((10_000_000 / cells).clamp(20, 200)),
            // Crossings are dear, and one wire alone can seldom undo one. Spread thin, the work is lost.
            Effort::Normal if self.rules.footprint.is_crossable => {
                Some((1_500_000 / cells).min(150)).filter(|&it| it >= 40)
            }
            _ => None,
        }
    }

    /// Whether another pass is due, after `idle` in a row that saved nothing and `spent` in all.
    pub(super) fn replans_again(&self, idle: u32, spent: u64) -> bool {
        self.effort == Effort::Best
            && if self.has_time_limit { idle < 200 } else { idle < 6 && spent <= 150_000_000 }
    }

    /// What looks may add to a cost. Only a diagram pays for them.
    pub(super) fn looks_allowance(&self, cost: impl Fn() -> u64) -> u64 {
        if self.rules.footprint.is_crossable { cost() / 100 } else { 0 }
    }
}
