//! Lets nets overlap at a price that rises, until they no longer do.

use fastrand::Rng;

use super::clashes::{Clash, clashing_hops};
use super::field::Field;
use crate::geometry::Spot;
use crate::grid::{EXIT_LEVELS, Grid};
use crate::maze::{Hop, Job, Move, Prices, Route, Tree};

/// The clashes beside a terminal after which it gets each further level of exits.
const CLASHES_FOR_LEVEL: [u8; 2] = [4, 12];
/// The rip-ups after which a net may cut whole planes, and narrow.
const TRIES_TO_CUT: u32 = 25;
const TRIES_TO_NARROW: u32 = 20;

/// The price of a clash grows by this factor each round, up to a limit.
const CLASH_GROWTH: f64 = 1.25;
const DEAREST_CLASH: f64 = 600.0;
/// What a clash adds to the history of its place, and what each round without a gain adds to that.
const HISTORY: u16 = 12;
const HISTORY_PER_STALL: u16 = 2;
/// The trouble in the first round from which a board counts as crowded.
const CROWDED: usize = 1500;
/// On a crowded board, searches may hurry by 1 for this many nets that clash, up to a limit.
const NETS_FOR_HURRY: f32 = 30.0;
const MOST_HURRY: f32 = 1.6;
/// The track pitches round a clash that are ripped up: the least, and the most that chance adds.
const LEAST_RIP: u32 = 5;
const RIP_SPREAD: u32 = 10;

/// With this many in one net, a look at them all takes long enough to watch the clock.
const MANY_CLASHES: usize = 100;

/// When to give up.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// Rounds in all.
    pub rounds: u32,
    /// Rounds in a row that bring no real gain.
    pub stalls: u32,
    /// Expansions that bring no real gain.
    pub work: u64,
}

/// Routes the nets of `first`, then rips up and reroutes where nets clash. It leaves the best state found.
pub(super) fn negotiate(
    field: &mut Field<'_>,
    first: Vec<u32>,
    mut prices: Prices,
    patience: Patience,
    seed: u64,
    most_work: &dyn Fn() -> u64,
) {
    let mut clash = prices.clash.map_or(0.0, f64::from);
    let (mut nets, mut best, mut stalls) = (first, (usize::MAX, Vec::new()), 0);
    let (mut mark, mut start, mut rng) = (usize::MAX, field.stats.expansions, Rng::with_seed(seed));
    for round in 0..=patience.rounds {
        prices.clash = Some(clash as u32);
        // While many nets clash, a quick search serves as well as a good one.
        prices.hurry =
            if prices.takes_turns { (nets.len() as f32 / NETS_FOR_HURRY).min(MOST_HURRY) } else { 0.0 };
        let seed = rng.u64(..);
        field.take_turns(nets, prices, |job, old, clashes| {
            (round == 0 || !clashes.is_empty()).then(|| reroute(job, old, clashes, seed))
        });
        if field.grid.design.deadline.is_due() {
            // The state before this round, if there is one, is whole.
            break;
        }
        let mut trouble = 0;
        nets = Vec::new();
        for net in field.nets() {
            let clashes = field.clashes(net).to_vec();
            if !clashes.is_empty() {
                let mut rivals: Vec<u32> = clashes.iter().map(|clash| clash.other.net).collect();
                rivals.sort_unstable();
                rivals.dedup();
                trouble += 2 * rivals.len() + clashes.len().min(8 * rivals.len()) / 4;
                remember(field, net, &clashes, HISTORY + HISTORY_PER_STALL * stalls.min(30) as u16);
                nets.push(net);
            }
        }
        let unfinished = field.nets().filter(|&net| field.routes[net as usize].open > 0).count();
        field.monitor.set_routed(field.nets().count().saturating_sub(nets.len() + unfinished));
        if nets.is_empty() {
            return;
        }
        // Directions cost length and vias, and pay only where very many nets cross.
        prices.takes_turns |= round == 0 && trouble > CROWDED.max(3 * field.grid.design.terminals.len());
        if trouble + trouble / 12 < mark {
            (mark, stalls, start) = (trouble, 0, field.stats.expansions);
        }
        if trouble < best.0 {
            best = (trouble, field.routes.clone());
        }
        stalls += 1;
        if stalls > patience.stalls
            || prices.takes_turns && field.grid.design.rules.is_roomy
            || field.stats.expansions - start > patience.work
            || field.stats.expansions >= most_work()
            || field.monitor.is_stopped()
        {
            break;
        }
        field.stats.rip_ups += nets.len() as u64;
        (1..nets.len()).for_each(|last| nets.swap(last, rng.u64(..=last as u64) as usize));
        clash = (clash * CLASH_GROWTH).min(DEAREST_CLASH);
    }
    field.restore(&best.1);
}

/// Makes the places where a net clashes dearer for good.
fn remember(field: &mut Field<'_>, net: u32, clashes: &[Clash], rise: u16) {
    let (route, grid, memory) =
        (&field.routes[net as usize], &mut field.grid, &mut field.memories[net as usize]);
    if route.grid != grid.number {
        return;
    }
    let (hops, lattice) = (clashing_hops(grid, route, clashes), grid.lattice);
    for hop in &hops {
        if let Move::Exit(id) = hop.by {
            *memory.exit_history.entry(id).or_default() += 6 * u32::from(rise);
        }
        for (across, up) in [(0, 0), (0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)] {
            let spot = Spot {
                x: hop.to.x.wrapping_add_signed(across),
                y: hop.to.y.wrapping_add_signed(up),
                ..hop.to
            };
            if usize::from(spot.x) < lattice.width && usize::from(spot.y) < lattice.height {
                let (history, rise) = match hop.by {
                    Move::Via => (&mut grid.via_history[lattice.flat_index(spot)], 2 * rise),
                    _ => (&mut grid.ground[lattice.index(spot)].history, rise / 2),
                };
                *history = (*history + rise).min(4096);
            }
        }
    }
    let beside = (30.0 * grid.design.pitch / lattice.step) as u32;
    for exit in &route.hops {
        if let Move::Exit(id) = exit.by
            && !grid.design.deadline.is_due()
            && hops.iter().any(|hop| hop.to.distance(exit.to) < beside)
        {
            let terminal = &mut memory.terminals[id.terminal as usize - grid.design.nets[net as usize].start];
            terminal.clashes = terminal.clashes.saturating_add(1);
            let earned = CLASHES_FOR_LEVEL.iter().filter(|&&needed| terminal.clashes >= needed).count() as u8;
            terminal.level = terminal.level.max(earned).min(EXIT_LEVELS - 1);
        }
    }
}

/// The hops of a route that are further than `radius` from all that clash.
fn spared(job: &Job<'_>, old: &Route, clashes: &[Clash], radius: u32) -> Tree {
    if old.grid != job.grid.number {
        return Tree::new(job.grid, job.net, Vec::new());
    }
    far_from(job.grid, job.net, old, &clashing_hops(job.grid, old, clashes), radius)
}

/// The hops of a route on this grid that are further than `radius` from all of some.
pub(super) fn far_from(grid: &Grid<'_>, net: u32, route: &Route, hops: &[Hop], radius: u32) -> Tree {
    let mut centres: Vec<Spot> = Vec::new();
    for hop in hops {
        centres
            .extend(centres.last().is_none_or(|last| 2 * last.distance(hop.to) > radius).then_some(hop.to));
    }
    let is_far = |hop: &&Hop| centres.iter().all(|centre| centre.distance(hop.to) > radius);
    let is_due = || centres.len() > MANY_CLASHES && grid.design.deadline.is_due();
    Tree::new(grid, net, route.hops.iter().filter(|hop| is_due() || is_far(hop)).copied().collect())
}

fn reroute(job: &mut Job<'_>, old: &Route, clashes: &[Clash], seed: u64) -> Route {
    let mut rng = Rng::with_seed(seed ^ u64::from(job.net).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    job.memory.tries += 1;
    job.memory.may_cut_planes |= job.memory.tries > TRIES_TO_CUT;
    job.memory.may_narrow |= job.memory.tries > TRIES_TO_NARROW;
    let pitches = LEAST_RIP + rng.u32(..RIP_SPREAD);
    let mut kept = spared(
        job,
        old,
        clashes,
        (f64::from(10 * pitches) * job.grid.design.pitch / job.grid.lattice.step) as u32,
    );
    if rng.u32(..4) == 0 {
        kept.prune();
    }
    job.rework(&kept, None)
}
