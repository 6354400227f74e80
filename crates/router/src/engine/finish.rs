//! Routes what still fits, and finds what is in the others' way.

use blockroute_core::{HashSet, Stage};
use rayon::prelude::*;
use tiny_sort::stable::sort_by_key;

use super::run::{Run, Update};
use crate::geometry::Rect;
use crate::global::Plot;
use crate::search::{Manner, RipUp, Setback, Work, Worker, connect};
use crate::strategy::{Blockers, probe};
use crate::tuning::windows::PADDING;
use crate::window::{Guard, Window};
use crate::wire::Excuse;

/// What is in an unrouted net's way.
pub(crate) struct Obstruction {
    pub net: u32,
    pub blockers: Blockers,
    /// The box in which it failed to go round the other wires. A change outside cannot free it.
    pub pocket: Rect,
}

/// Says nothing about the nets that a cancel or the time limit left no time for.
pub(super) fn finish(run: &mut Run<'_>) -> Vec<Obstruction> {
    let known = |&net: &u32| Obstruction { net, blockers: None, pocket: run.board.area };
    let mut known: Vec<Obstruction> = run.unreachable.iter().map(known).collect();
    if run.missing == 0 || run.monitor.poll() {
        return known;
    }
    run.wires.par_iter_mut().zip(&run.board.signals).with_min_len(1024).for_each(|(wire, signal)| {
        wire.wiring = wire.wiring.to_nets(signal);
        wire.withdraw(Excuse::WalledIn);
    });
    run.monitor.enter(Stage::Explain);
    run.revive();
    until_done(run, |window, worker, member| {
        let manner = Manner { defers: true, ..Manner::polite(1.0) };
        connect(window, worker, &mut RipUp::default(), member, manner).map(|()| Vec::new())
    });
    loop {
        let (missing, obstructions) = (run.missing, probe_all(run));
        // A probe that finds a free way takes it, and may then be in the way of earlier ones.
        if run.missing == missing {
            known.extend(obstructions);
            return known;
        }
    }
}

fn probe_all(run: &mut Run<'_>) -> Vec<Obstruction> {
    let pockets: Vec<Rect> =
        run.extents.iter().zip(&run.wires).map(|(extent, wire)| extent.grown(wire.margin)).collect();
    run.revive();
    until_done(run, |window, worker, member| {
        let (signal, wire) = (window.members[member].signal, &window.members[member].wire);
        let pocket = pockets[window.members[member].id as usize];
        let nets = wire.unrouted(signal).into_iter();
        nets.map(|net| {
            Ok(Obstruction {
                net: signal.nets[net].index,
                blockers: probe(window, worker, member, net)?,
                pocket,
            })
        })
        .collect()
    })
}

/// Runs `action` on each unfinished signal, in windows that grow until it is not deferred.
fn until_done(
    run: &mut Run<'_>,
    action: impl for<'w> Fn(&mut Window<'w>, &mut Worker<'w>, usize) -> Result<Vec<Obstruction>, Setback> + Sync,
) -> Vec<Obstruction> {
    let (mut left, mut found) = (run.unfinished(), Vec::new());
    sort_by_key(&mut left, |&id| run.turns[id as usize]);
    while !left.is_empty() && !run.monitor.poll() {
        let jobs = left.iter().map(|&id| run.job(id, run.wires[id as usize].margin)).collect();
        let plots = run.plots(jobs, PADDING[2], false);
        let work_on = |plot: &Plot| {
            let (outcomes, Update { mut wires, work, .. }) =
                run.in_window(plot, Guard::Nothing, None, |window, worker, jobs| {
                    let outcome = |member: usize| {
                        let outcome = if worker.should_stop() {
                            Err(Setback::Stopped)
                        } else {
                            action(window, worker, member)
                        };
                        (window.members[member].id, outcome)
                    };
                    Vec::from_iter(jobs.into_iter().map(outcome))
                })?;
            // Other signals are touched only by probes, which put them back.
            let jobs: HashSet<u32> = plot.jobs.iter().map(|job| job.signal).collect();
            wires.retain(|(id, _)| jobs.contains(id));
            Some((Update { wires, work: Work { evictions: 0, ..work }, stretches: Vec::new() }, outcomes))
        };
        let (updates, outcomes): (Vec<_>, Vec<_>) = plots.par_iter().filter_map(work_on).unzip();
        run.merge(updates);
        left.clear();
        for (signal, outcome) in outcomes.into_iter().flatten() {
            match outcome {
                Ok(obstructions) => found.extend(obstructions),
                Err(_) => left.push(signal),
            }
        }
    }
    found
}
