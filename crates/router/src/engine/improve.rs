//! Shortens the wires: each alone, and then with its neighbours for as long as that pays. Then tidies them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::run::{Run, SIGNALS_A_TASK};
use super::sweep::for_all_wires;
use super::tidy::Tidier;
use crate::strategy::{exchange, polish, replan};
use crate::validated::Signal;
use crate::window::Guard;
use crate::wire::Wire;

pub(super) fn improve(run: &mut Run<'_>) {
    let terms = run.terms;
    let (board, rules) = (run.board, &terms.rules);
    // A chain's stretches cannot move it at its waypoints.
    let is_whole_chain = |&id: &u32| {
        board.signals[id as usize].is_chain && terms.is_visited_whole(&board.signals[id as usize])
    };
    let ids = (0..board.signals.len() as u32).into_par_iter().with_min_len(SIGNALS_A_TASK);
    run.amend(ids.filter(is_whole_chain).collect::<Vec<_>>(), |id, wire| {
        wire.wiring = wire.wiring.to_nets(&board.signals[id as usize]);
    });
    let may_gain = |signal: &Signal, wire: &Wire| match (&signal.sites[..], &wire.wiring.branches[..]) {
        // The rules alone price a wire only where nothing tolls it, and nothing crosses it that polish could avoid.
        ([a, b], [branch])
            if a.block.or(b.block).is_none()
                && (rules.crossing == 0 || wire.is_long && !terms.is_visited_whole(signal))
                && !board.shapes.is_tolled(branch.bounds) =>
        {
            rules.price(&branch.path) > rules.least_price([a, b])
        }
        _ => true,
    };
    let replan_work =
        terms.replan_work(|| run.wires.iter().map(|wire| wire.wiring.cells() as u64).sum::<u64>().max(1));
    // Drawing the windows is much of either pass, so tidying shares polish's where nothing comes between them.
    let tidier = (terms.tidy && run.missing == 0 && replan_work.is_none()).then(|| Tidier::new(run));
    let is_wanted = |signal: &Signal, wire: &Wire| {
        may_gain(signal, wire) || tidier.as_ref().is_some_and(|it| it.may_slide(signal, wire))
    };
    for_all_wires(run, is_wanted, |window, worker, jobs| {
        polish(window, worker, &jobs, terms.polishing(), |cells| terms.polish_work(cells));
        tidier.iter().for_each(|tidier| tidier.tidy(window, worker, &jobs));
    });
    if run.missing > 0 && terms.rip_up > 0 {
        favour_the_cheaper(run);
    }
    replan_work.into_iter().for_each(|cell_work| replan_while_it_pays(run, cell_work));
    run.monitor.allow(100);
    if terms.tidy && tidier.is_none() {
        let tidier = Tidier::new(run);
        for_all_wires(
            run,
            |signal, wire| tidier.may_slide(signal, wire),
            |window, worker, jobs| tidier.tidy(window, worker, &jobs),
        );
    }
}

fn replan_while_it_pays(run: &mut Run<'_>, cell_work: u64) {
    let (started, mut idle) = (run.work.expansions, 0);
    for pass in 0.. {
        idle = if replan_all(run, pass, cell_work) { 0 } else { idle + 1 };
        if !run.terms.replans_again(idle, run.work.expansions - started) || run.monitor.poll() {
            break;
        }
    }
}

/// Where not all nets fit, favours the cheaper ones. A net longer than every wire cannot be one.
fn favour_the_cheaper(run: &mut Run<'_>) {
    run.revive();
    let longest = run.wires.iter().map(|wire| wire.wiring.cells() as u32).max().unwrap_or(0);
    let (mut missing, (work, room)) = (run.stubborn(), run.terms.exchange());
    missing.retain(|&id| run.board.signals[id as usize].length() <= longest);
    let plots = run.plots(missing.into_iter().map(|id| run.job(id, longest.min(room))).collect(), 0, false);
    run.round(&plots, Guard::ALL, |window, worker, jobs| {
        worker.within(work, |worker| exchange(window, worker, jobs))
    });
}

/// Spends `cell_work` expansions for each cell of wire. Tells whether any cost was saved.
fn replan_all(run: &mut Run<'_>, pass: u64, cell_work: u64) -> bool {
    let (saved, seed) = (AtomicU64::new(0), run.terms.seed);
    for_all_wires(
        run,
        |_, _| true,
        |window, worker, jobs| {
            let Some(&first) = jobs.first() else { return };
            let cells: u64 =
                jobs.iter().map(|&member| window.members[member].wire.wiring.cells() as u64).sum();
            let mut random =
                fastrand::Rng::with_seed(seed ^ pass << 32 ^ u64::from(window.members[first].id));
            saved.fetch_add(
                worker.within(cells * cell_work, |worker| replan(window, worker, jobs, &mut random)),
                Relaxed,
            );
        },
    );
    saved.into_inner() > 0
}
