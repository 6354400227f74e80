//! Chooses the approaches and each stage's terms, from the board's survey and the effort.
//!
//! Work is in expansions, room in cells, and fees and tolls in steps. The figures are in [`tuning`](crate::tuning).

use std::ops::Range;

use blockroute_core::{Effort, Options, Order};
use fastrand::Rng;

use super::survey::Survey;
use crate::geometry::Rect;
use crate::global::{Cutter, Planning};
use crate::limits::SIDE;
use crate::rules::{RuleSet, STEP};
use crate::search::Manner;
use crate::strategy::{Auction, Eviction, Negotiation, Patience, Polish, can_negotiate};
use crate::tuning::{approach, auction, draft, exact, improve, plan, proofs, repair, windows};
use crate::validated::{Board, Signal};
use crate::wire::Wire;

/// A way to make the first routing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Approach {
    /// Each layer's wires are put in order as rubber bands, and then drawn together.
    Topological,
    /// The longest wires are laid first, along their layers' directions.
    Planned,
    /// The same for all but the shortest.
    PlannedThroughout,
    /// Net after net, with rip-up.
    Unplanned,
    /// Shortest first, each by its cheapest path, with no rip-up.
    Textbook,
}

#[derive(Clone)]
pub(crate) struct Terms {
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
    pub(super) rules: RuleSet,
    /// The board's area, and its cells on all layers.
    area: u64,
    cells: u64,
    signals: usize,
    has_regions: bool,
    survey: Survey,
    may_auction: bool,
    /// The area that a window should have.
    window: u64,
    /// What fees are multiplied by, so that a rip-up keeps its price against a way round by vias and bends.
    fee_scale: f32,
}

/// One level of repair.
pub(super) struct Level {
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

impl Terms {
    /// Where it `is_live`, someone waits for each frame, so the normal effort gives up on a net as soon as a draft does.
    pub fn new(board: &Board, options: &Options, is_live: bool) -> Self {
        let (&Options { effort, seed, order, .. }, rules) = (options, RuleSet::new(board));
        let persistence = if is_live && effort == Effort::Normal { Effort::Draft } else { effort };
        let usual = match board.layer_count() as u64 {
            1 => windows::AREA,
            layers => {
                (board.area.area() / windows::SHARE).min(2 * windows::AREA / layers).max(windows::LEAST_SHARE)
            }
        };
        // A window's work on a signal grows with the square of the sites that it holds.
        let large = board.signals.iter().filter(|signal| signal.sites.len() > windows::FEW_SITES);
        let window =
            large.map(|it| it.bounds.area() * windows::SITES / it.sites.len() as u64).fold(usual, u64::min);
        let vias = if board.layer_count() > 1 { rules.via } else { 0 };
        Self {
            effort,
            persistence,
            seed,
            order,
            rip_up: options.rip_up.unwrap_or(u32::MAX),
            candidates: options.candidates.unwrap_or(effort.choose(repair::CANDIDATES)).max(1),
            // It is polish that steers short wires round regions.
            polish: options.polish.unwrap_or(effort != Effort::Draft || board.shapes.has_regions()),
            // Where bends are free, looks are not asked for.
            tidy: rules.bend > 0,
            has_time_limit: options.time_limit.is_some(),
            area: board.area.area(),
            cells: board.area.area() * board.layer_count() as u64,
            signals: board.signals.len(),
            has_regions: board.shapes.has_regions(),
            survey: Survey::new(board, &rules),
            may_auction: persistence != Effort::Draft
                && options.candidates.is_none_or(|candidates| candidates > 1)
                && (board.layer_count() > 1 && board.ranks == 1 && can_negotiate(&rules)),
            window: window.max(windows::LEAST_AREA),
            fee_scale: ((vias + rules.bend) as f32 / (draft::USUAL_TURNS * STEP) as f32).max(1.0),
            rules,
        }
    }

    pub(super) fn for_board(&self, board: &Board) -> Self {
        Self { rules: RuleSet::new(board), ..self.clone() }
    }

    /// The approaches to try, the most promising first. Only a board that `is_fresh` may lose all its wires for another.
    pub(super) fn approaches(&self, is_fresh: bool) -> Vec<Approach> {
        use Approach::{Planned, PlannedThroughout, Textbook, Topological, Unplanned};
        if self.order != Order::Shortest || self.rip_up == 0 {
            return vec![Unplanned];
        }
        let is_planar = self.rules.steps.len() == 1 && !self.rules.footprint.is_crossable;
        let mut approaches = match (is_planar, self.survey.long_mean >= approach::TOPOLOGICAL_MEAN) {
            (true, _) if self.is_tangled() => vec![Unplanned, Topological, Textbook],
            (true, true) => vec![Topological, Unplanned, Textbook],
            (true, false) => vec![Planned, Topological, Textbook],
            (false, _) => vec![Planned, PlannedThroughout, Topological, Unplanned, Textbook],
        };
        if self.cells > approach::MOST_CELLS {
            // Without a plan a long wire takes a window as large as the board.
            approaches.retain(|&it| it != Textbook && (is_planar || it != Unplanned));
            approaches.iter_mut().filter(|it| **it == Unplanned).for_each(|it| *it = Planned);
        }
        if !is_fresh || self.persistence == Effort::Draft || self.candidates == 1 {
            approaches.truncate(1);
        } else if self.survey.load > approach::ROOMY_LOAD {
            approaches.truncate(1 + usize::from(approaches[0] == Topological));
        }
        approaches
    }

    pub(super) fn planning(&self, approach: Approach) -> Option<Planning> {
        // Within one layer a long wire cuts off short ones, so it goes first only where a window for it
        // would be vast. A board of one window needs no plan either.
        let leaves_gaps = self.rules.steps.len() > 1 || self.clips_crossings();
        let wires = match approach {
            Approach::Unplanned | Approach::Textbook => return None,
            Approach::PlannedThroughout => plan::SHORT,
            _ if leaves_gaps && self.area > windows::AREA => plan::LONG,
            _ => plan::VERY_LONG,
        };
        Some(Planning {
            by_topology: approach == Approach::Topological,
            falls_back_on_topology: approach == Approach::Planned
                && self.survey.long_share >= approach::FALLBACK_SHARE
                && !self.is_tangled(),
            length: self.room(wires),
            pattern_lengths: plan::PATTERNED.map(|least| {
                self.room(if leaves_gaps && self.area > plan::LEAST_PATTERNED_AREA {
                    wires.min(least)
                } else {
                    wires
                })
            }),
            leaves_gaps,
            trusts_taut: self.effort != Effort::Best && self.area > windows::AREA,
        })
    }

    fn is_tangled(&self) -> bool {
        self.survey.tangle > approach::MOST_TANGLE
    }

    /// Whether so much `wire` leaves little room for another approach to do better in.
    pub(super) fn is_crowded(&self, wire: u64) -> bool {
        wire * u64::from(self.room(1)) * approach::CROWDED >= self.cells
    }

    fn clips_crossings(&self) -> bool {
        self.rules.footprint.is_crossable && self.survey.long_share >= approach::CROSSING_SHARE
    }

    /// The nets would fill most of the board even if none made a detour, so what matters is which to leave out.
    fn is_overloaded(&self) -> bool {
        self.may_auction
            && self.survey.load >= auction::LOAD
            && self.signals >= auction::LEAST_SIGNALS
            && self.cells <= auction::MOST_CELLS
    }

    /// A signal's wire before it has any cells.
    pub fn first_wire(&self, signal: &Signal) -> Wire {
        let [least, most] = draft::MARGIN.map(|wires| self.room(wires));
        let mut wire = Wire::new(
            signal,
            least + signal.bounds.span().min(4 * most) / 4 / (signal.sites.len() as u32).isqrt(),
        );
        // A stretch counts as one net, however many it carries.
        let long = self.room(if signal.nets.len() > 1 { plan::VERY_LONG } else { plan::LONG });
        wire.is_long = (signal.length() >= long || signal.sites.len() > windows::FEW_SITES)
            && signal.can_be_tree()
            && (!self.rules.footprint.is_crossable || self.clips_crossings());
        wire
    }

    /// From this many cells, windows work on stretches of a planned wire. On several layers that is as soon as they can.
    pub(super) fn planned_long(&self) -> u32 {
        self.room(if self.rules.steps.len() > 1 && self.area > windows::AREA {
            plan::LONG
        } else {
            plan::VERY_LONG
        })
    }

    /// How far a stretch's searches may at first stray.
    pub(super) fn stretch_margin(&self) -> u32 {
        self.room(windows::STRETCH_MARGIN)
    }

    /// Whether polish takes a long wire whole, as it can afford to on a small board.
    pub(super) fn is_visited_whole(&self, signal: &Signal) -> bool {
        self.area <= improve::SMALL_BOARD[usize::from(self.rules.steps.len() > 1)]
            && signal.sites.len() <= windows::FEW_SITES
    }

    /// The side of the squares in which it takes the others.
    pub(super) fn square(&self) -> i32 {
        (self.window.isqrt() as u32).max(self.room(improve::LEAST_SQUARE)) as i32
    }

    /// The cells that this many parallel wires take.
    pub(super) fn room(&self, wires: u32) -> u32 {
        wires.saturating_mul(self.rules.footprint.pitch())
    }

    pub(super) fn cutter<'a>(&self, extents: &'a [Rect], padding: u32) -> Cutter<'a> {
        let (clearance, padding) = (self.rules.footprint.reach, self.room(padding));
        Cutter { extents, clearance, padding, small: self.window, deferral: windows::DEFERRAL }
    }

    /// The draft's first wave holds the signals up to this length.
    pub(super) fn first_wave(&self, median: u32) -> u32 {
        let [medians, least] = draft::FIRST_WAVE;
        if self.order == Order::Shortest { (medians * median).max(self.room(least)) } else { u32::MAX }
    }

    pub(super) fn lean(&self) -> u32 {
        let is_roomy = self.survey.load <= draft::LIGHT_LOAD && self.area > windows::AREA;
        if is_roomy && self.rules.steps.len() > 2 { draft::LIGHT_LEAN } else { draft::LEAN }
    }

    pub(super) fn draft(&self) -> Eviction {
        let weight = draft::WEIGHT[usize::from(self.rules.footprint.is_crossable)];
        let (victims, blame) = if self.is_overloaded() { (1, 1) } else { (draft::VICTIMS, draft::BLAME) };
        Eviction {
            manner: Manner { victims, defers: true, ..Manner::polite(weight) },
            fee: draft::FEE * self.fee_scale,
            kept_fee: draft::KEPT_FEE * self.fee_scale,
            growth: 1.0,
            history: draft::HISTORY_COST,
            slack: self.room(draft::SLACK),
            memory: None,
            limit: self.rip_up,
            blame,
            patience: Patience {
                turns: draft::IDLE_TURNS,
                work: (draft::IDLE_WORK[0] * self.cells).min(draft::IDLE_WORK[1]),
            },
            evicts_outsiders: true,
            reports: true,
        }
    }

    /// The work that repair may do without real progress, after a draft of `drafting` expansions.
    pub(super) fn repair_work(&self, drafting: u64, missing: usize) -> u64 {
        let unit = drafting.min(repair::UNIT[1]) + repair::UNIT[0];
        let normal =
            (unit * (repair::UNITS[0] / missing.max(1) as u64).clamp(1, repair::UNITS[1])).max(drafting / 2);
        // There searches ignore bends, and get as far with half the work.
        let normal = if self.is_overfull(missing) && self.rules.bend > 0 { normal / 2 } else { normal };
        let enough = |quarters: u64| self.cells.saturating_mul(self.cells).saturating_mul(quarters) / 4;
        let [draft, usual, best, timed] = repair::SMALL_BOARD.map(enough);
        self.persistence.choose([
            (normal / repair::DRAFT_SHARE).min(draft),
            normal.min(usual),
            if self.has_time_limit { timed } else { normal.max(repair::BEST_WORK).min(best) },
        ])
    }

    /// The work of a trial of repair after an auction, if it must show that it still gains nets.
    pub(super) fn trial_work(&self, auction: u64) -> Option<u64> {
        (self.is_overloaded() && self.effort != Effort::Best).then_some(auction / auction::TRIAL)
    }

    fn is_overfull(&self, missing: usize) -> bool {
        missing > (self.signals / repair::OVERFULL[0]).max(repair::OVERFULL[1])
    }

    pub(super) fn is_far_from_done(&self, missing: usize) -> bool {
        missing >= (self.signals / repair::FAR_FROM_DONE[0]).max(repair::FAR_FROM_DONE[1])
    }

    /// Room and work double with each level. `tried` candidates have run before.
    pub(super) fn level(&self, level: u32, tried: u32, missing: usize) -> Level {
        let count = (2 + 2 * (level / 2)).min(repair::MOST_SIDE_BY_SIDE).min(self.candidates - tried);
        let (level, is_overfull) = (level.min(repair::TOP_LEVEL), self.is_overfull(missing));
        let some = (repair::OVERFULL[1] + missing / repair::OVERFULL_TRIES) << level;
        let tries = if is_overfull { missing.min(some) } else { missing };
        Level {
            numbers: tried..tried + count,
            tries,
            room: repair::ROOM << level,
            work: (repair::WORK * (1 + tries as u64 / repair::TRIES_A_WORK)) << level,
            cell_work: repair::CELL_WORK << level,
            is_overfull,
            is_auction: false,
        }
    }

    /// The level of auctions, if the board is packed with `wire` cells and lacks signals.
    pub(super) fn auction_level(&self, wire: u64, missing: usize) -> Option<Level> {
        let is_packed =
            wire * u64::from(self.room(1)) * auction::PACKED >= self.cells && wire <= auction::MOST_CELLS;
        let work = (auction::WORK[0] * wire).min(auction::WORK[1]) * self.effort.choose(auction::EFFORTS);
        (self.may_auction && is_packed && missing > 0).then_some(Level {
            numbers: 0..2,
            tries: missing,
            room: SIDE,
            work: 2 * work,
            cell_work: work,
            is_overfull: true,
            is_auction: true,
        })
    }

    /// Even candidates stay near the settings that do best on average; odd ones roam.
    pub(super) fn eviction(&self, number: u32, random: &mut Rng) -> Eviction {
        let mut draw = |values: &[f32]| {
            let choices = if number.is_multiple_of(2) { 2 } else { values.len() };
            values[random.u32(..choices as u32) as usize]
        };
        Eviction {
            manner: Manner { victims: usize::MAX, ..Manner::polite(draw(repair::WEIGHTS)) },
            fee: draw(repair::FEES) * self.fee_scale,
            kept_fee: draft::KEPT_FEE * self.fee_scale,
            growth: draw(repair::GROWTHS),
            history: draw(repair::HISTORY_COSTS),
            slack: self.room(draw(repair::SLACKS) as u32),
            memory: Some(draw(repair::MEMORIES)).filter(|&share| share > 0.0),
            limit: self.rip_up,
            blame: u32::MAX,
            patience: Patience { turns: u64::MAX, work: 0 },
            evicts_outsiders: false,
            reports: false,
        }
    }

    pub(super) fn negotiation(&self, eviction: &Eviction, random: &mut Rng) -> Negotiation {
        let (present, history, memory) =
            repair::NEGOTIATIONS[random.u32(..repair::NEGOTIATIONS.len() as u32) as usize];
        let manner = Manner::polite(eviction.manner.inflation.max(repair::NEGOTIATION_WEIGHT));
        Negotiation { manner, present, history, memory, slack: eviction.slack, limit: self.rip_up }
    }

    pub(super) fn auction(&self, work: u64) -> Auction {
        Auction {
            work: work / auction::SPARE * (auction::SPARE - 1),
            pace: auction::PACE,
            present: auction::PRESENT_COST,
            history: auction::HISTORY_COST,
            memory: auction::MEMORY,
            prize: auction::PRIZE,
            strife: auction::STRIFE,
            gain: auction::GAIN,
            stirring: auction::STIRRING,
            retries: auction::RETRIES,
            limit: self.rip_up,
        }
    }

    /// The steps for proofs that repair has no more to gain, once it has `spent` enough to afford them.
    pub(super) fn early_proof_steps(&self, spent: u64, nets: usize, missing: usize) -> Option<usize> {
        let is_affordable = spent >= (proofs::EARLY_AFTER[0] * nets as u64).max(proofs::EARLY_AFTER[1]);
        (is_affordable && missing <= proofs::MOST_MISSING)
            .then_some((spent as usize / 2).min(proofs::STEPS[1]))
    }

    /// The steps for each kind of argument about the nets that are left at the end.
    pub fn proof_steps(&self) -> usize {
        if self.is_overloaded() && self.effort == Effort::Normal {
            proofs::STEPS[0]
        } else {
            self.effort.choose(proofs::STEPS)
        }
    }

    /// The level of the exact solver that follows a level of candidates, if any does.
    pub(super) fn exact_level(&self, level: u32) -> Option<u32> {
        // The formulas know crossings and a clearance, but not both at once.
        if self.candidates == 1 || self.rules.footprint.is_crossable && self.rules.footprint.reach > 0 {
            return None;
        }
        // The solver's work triples where the candidates' doubles.
        let best = (level < 2 || level % 2 == 1).then_some(level.div_ceil(2));
        self.persistence.choose([
            None,
            exact::AFTER_LEVELS.iter().position(|&after| after == level).map(|at| at as u32),
            best.filter(|&level| self.has_time_limit || level <= exact::TOP_LEVEL),
        ])
    }

    pub(super) fn polishing(&self) -> Polish {
        Polish {
            inflation: if self.signals <= improve::FEW_SIGNALS { 1.0 } else { improve::WEIGHT },
            is_local: self.signals > improve::MANY_SIGNALS && self.effort != Effort::Best,
        }
    }

    /// A signal's share of a pool, and some for each of its cells. A lone one has no limit.
    pub(super) fn polish_work(&self, cells: usize) -> u64 {
        match self.signals as u64 {
            ..=1 => u64::MAX,
            signals => {
                let least = improve::LEAST_WORK[usize::from(self.has_regions)];
                (improve::POOL / signals).max(least) + improve::CELL_WORK * cells as u64
            }
        }
    }

    /// One window's work on letting cheaper nets take the place of dearer ones, and the most room for that.
    pub(super) fn exchange(&self) -> (u64, u32) {
        (improve::EXCHANGE_WORK[usize::from(self.is_overloaded())], self.room(improve::EXCHANGE_ROOM))
    }

    /// The work of a pass of replanning for each of the wires' `cells`, if there is to be one.
    pub(super) fn replan_work(&self, cells: impl FnOnce() -> u64) -> Option<u64> {
        let ([all, least, most], [crossing, worthwhile, enough]) =
            (improve::BEST_REPLAN, improve::CROSSING_REPLAN);
        match self.effort {
            Effort::Best => Some((all / cells()).clamp(least, most)),
            Effort::Normal if self.rules.footprint.is_crossable => {
                Some((crossing / cells()).min(enough)).filter(|&it| it >= worthwhile)
            }
            _ => None,
        }
    }

    /// Whether another pass is due, after `idle` in a row that saved nothing and `spent` in all.
    pub(super) fn replans_again(&self, idle: u32, spent: u64) -> bool {
        self.effort == Effort::Best
            && idle < improve::IDLE_PASSES[usize::from(self.has_time_limit)]
            && (self.has_time_limit || spent <= improve::BEST_WORK)
    }

    /// What looks may add to a cost. Only a diagram pays for them.
    pub(super) fn looks_allowance(&self, cost: impl Fn() -> u64) -> u64 {
        if self.rules.footprint.is_crossable { cost() / improve::LOOKS_SHARE } else { 0 }
    }
}
