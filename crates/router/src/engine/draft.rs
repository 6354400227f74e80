//! The first routing: net after net, ripping up what is in the way.

use blockroute_core::{Order, Shortfall};
use rayon::prelude::*;

use super::flows::route_flows;
use super::plan::plan;
use super::run::{Run, SIGNALS_A_TASK, Snapshot};
use super::terms::Approach;
use crate::global::{Job, Plot};
use crate::search::{Manner, RipUp, Worker, connect};
use crate::strategy::{Eviction, Evictor};
use crate::tuning::approach::TEXTBOOK_WORK;
use crate::tuning::draft::{BANDS, GAIN_A_LOSS, IDLE_ROUNDS, TELLING_WAVE};
use crate::tuning::windows::PADDING;
use crate::window::{Guard, Window};
use crate::wire::Excuse;

/// Returns the state to go back to, should repair not regain the nets that later waves pushed out.
pub(super) fn draft(run: &mut Run<'_>, approach: Approach) -> Option<Snapshot> {
    if approach == Approach::Textbook {
        by_the_book(run);
        return None;
    }
    let (settings, monitor) = (run.terms.draft(), run.monitor);
    if settings.limit == 0 || !run.is_fresh() {
        let polite = Eviction { manner: Manner { defers: true, ..Manner::polite(1.0) }, ..settings };
        sweep(run, run.unfinished(), polite, Guard::ALL);
        if settings.limit == 0 || run.missing == 0 {
            return None;
        }
        run.revive();
    }
    let mut fallback = None::<Snapshot>;
    if matches!(approach, Approach::Planned | Approach::PlannedThroughout) {
        route_flows(run, false);
    }
    let planned = plan(run, approach);
    if approach != Approach::Unplanned {
        route_flows(run, true);
    }
    for (number, band) in bands(run).into_iter().enumerate() {
        for (wave_number, wave) in
            waves(run, band, &planned).into_iter().enumerate().take_while(|_| !monitor.poll())
        {
            let (size, missing) = (wave.len(), run.missing);
            let before = (number + wave_number > 0).then(|| run.remember());
            sweep(run, wave.clone(), settings, Guard::ALL);
            overrule_ports(run, wave, settings);
            if let Some(better) = before.and_then(|before| undo_if_worse(run, before)) {
                fallback = fallback.into_iter().chain([better]).min_by(|a, b| a.shortfall.cmp(&b.shortfall));
            }
            if size >= TELLING_WAVE
                && missing < run.missing + size / 4
                && planned.is_empty() | (wave_number > 0)
            {
                break;
            }
        }
        if monitor.poll() {
            break;
        }
    }
    fallback
}

/// Gives each signal in turn its cheapest wire among those before it, until one has none.
fn by_the_book(run: &mut Run<'_>) {
    let signals = run.stubborn();
    run.amend(signals.iter().copied(), |_, wire| wire.is_long = false);
    let (area, work) = (run.board.area, TEXTBOOK_WORK);
    let jobs = signals.into_iter().map(|signal| Job { signal, area }).collect();
    let plot = Plot { area, jobs, present: (0..run.wires.len() as u32).collect() };
    run.round(&[plot], Guard::ALL, |window, worker, jobs| {
        worker.within(work, |worker| {
            jobs.into_iter().all(|member| {
                window.edit(member).margin = area.span();
                let outcome = connect(window, worker, &mut RipUp::default(), member, Manner::polite(1.0));
                outcome.is_ok() && window.members[member].wire.wants_all()
            })
        });
        window.abandon_victims();
    });
}

/// Undoes a wave that has lost nets, by priority. One that has gained far more is kept, since
/// repair will probably regain the few, and then the better state before it is handed back.
fn undo_if_worse(run: &mut Run<'_>, before: Shortfall) -> Option<Snapshot> {
    let (now, replaced) = (run.shortfall(), run.replaced.take()?);
    if now <= before {
        return None;
    }
    let mut before = Snapshot { shortfall: before, wires: run.wires.clone() };
    replaced.into_iter().rev().for_each(|(id, wire)| before.wires[id as usize] = wire);
    if now.total() + GAIN_A_LOSS * now.beyond(&before.shortfall) <= before.shortfall.total() {
        return Some(before);
    }
    run.restore(before);
    None
}

/// Tries a wave's walled-in signals again, in case the wall is a port of lower priority.
fn overrule_ports(run: &mut Run<'_>, mut wave: Vec<u32>, settings: Eviction) {
    if run.board.ranks == 1 {
        return;
    }
    let signals = &run.board.signals;
    wave.retain(|&id| {
        let (signal, wire) = (&signals[id as usize], &mut run.wires[id as usize]);
        let is_wanted =
            wire.excused(Excuse::WalledIn).next().is_some() && signal.rank() as usize + 1 < run.board.ranks;
        if is_wanted {
            wire.withdraw(Excuse::WalledIn);
            wire.revive();
        }
        is_wanted
    });
    if let Some(rank) = wave.iter().map(|&id| signals[id as usize].rank()).min() {
        sweep(run, wave, settings, Guard::Rank(rank));
    }
}

/// The unfinished signals in bands of priorities.
fn bands(run: &Run<'_>) -> Vec<Vec<u32>> {
    let ranks = run.board.ranks.div_ceil(BANDS) as u32;
    grouped(&run.unfinished(), |id| run.board.signals[id as usize].rank() / ranks)
}

/// The signals of each group that has any. There are few groups.
fn grouped(signals: &[u32], group_of: impl Fn(u32) -> u32 + Sync) -> Vec<Vec<u32>> {
    let numbers: Vec<u32> = signals.par_iter().with_min_len(SIGNALS_A_TASK).map(|&id| group_of(id)).collect();
    let mut groups = vec![Vec::new(); numbers.iter().max().map_or(0, |&last| last as usize + 1)];
    signals.iter().zip(numbers).for_each(|(&id, number)| groups[number as usize].push(id));
    groups.retain(|group| !group.is_empty());
    groups
}

/// A band's signals by doubling length, but for the `planned` ones. Each wave is settled before the
/// next, so that long nets which do not fit cannot wreck the short ones.
fn waves(run: &Run<'_>, signals: Vec<u32>, planned: &[u32]) -> Vec<Vec<u32>> {
    let length = |id: u32| run.board.signals[id as usize].length();
    let mut lengths: Vec<u32> =
        signals.par_iter().with_min_len(SIGNALS_A_TASK).map(|&id| length(id)).collect();
    let first = run.terms.first_wave(*lengths.select_nth_unstable(signals.len() / 2).1);
    let doublings =
        |id: u32| (length(id) / first).checked_ilog2().filter(|_| planned.binary_search(&id).is_err());
    grouped(&signals, |id| doublings(id).map_or(0, |doublings| doublings + 1))
}

/// Routes `pending`, in rounds of windows. A round leaves for the next what straddles its
/// cuts, and what its windows have ripped up but cannot reach.
fn sweep(run: &mut Run<'_>, mut pending: Vec<u32>, settings: Eviction, guard: Guard) {
    for round in 0.. {
        pending.par_sort_unstable();
        pending.dedup();
        pending =
            pending.into_par_iter().with_min_len(SIGNALS_A_TASK).filter(|&id| run.is_pending(id)).collect();
        if pending.is_empty() || run.monitor.poll() {
            break;
        }
        // A gap leaves little choice, so it comes first.
        let keyed = |&id: &u32| {
            let key = (run.gaps(id).is_none(), run.turns[id as usize]);
            run.jobs(id, None).into_iter().map(move |job| (key, job))
        };
        let mut jobs: Vec<_> = pending.par_iter().with_min_len(SIGNALS_A_TASK).flat_map_iter(keyed).collect();
        jobs.par_sort_by_key(|&(key, _)| key);
        let jobs = jobs.into_iter().map(|(_, job)| job).collect();
        // A chosen order holds across the board, so no job may be put off.
        let plots = run.plots(
            jobs,
            PADDING[0] + PADDING[1] * round,
            run.terms.order == Order::Shortest && settings.limit > 0,
        );
        let lean = run.terms.lean();
        let changed =
            run.round(&plots, guard, |window, worker, jobs| route_jobs(window, worker, jobs, settings, lean));
        if changed.is_empty() && round >= IDLE_ROUNDS {
            break;
        }
        pending.extend(changed);
    }
}

fn route_jobs<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    jobs: Vec<usize>,
    mut settings: Eviction,
    lean: u32,
) {
    if settings.manner.victims > 0 {
        settings.manner.inflation *= window.rules.lean(lean);
    }
    if !Evictor::new(window, &settings).settle(window, worker, jobs.iter().copied()) {
        for member in jobs {
            if window.is_pending(member) {
                window.abandon(member);
            }
        }
        window.abandon_victims();
    }
}
