//! One run, from a board to a routing that has passed the check.

use std::sync::Arc;

use blockroute_core::{Effort, Monitor, Options, Stage, Threads};

use crate::check::{Verdict, judge};
use crate::design::{Design, Rules, Source, validate};
use crate::finish::{Blame, Explainer, groups_of, is_finished, leave_to_planes, redraw, write_out};
use crate::maze::{Route, Terrain};
use crate::model::{Board, Error, Hold, Routing, Settings, Stats, Wiring};
use crate::stages::{Field, solve};

/// How often unprotected wiring gives way before all of it is ripped up.
const REROUTES: usize = 2;

struct Attempt {
    wiring: Wiring,
    open: Vec<Blame>,
}

/// Routes a board. A connection that cannot be made is listed in the result, with its cause.
///
/// Of the options, `candidates` counts the races between grids and `rip_up` the rounds on each grid.
///
/// # Errors
/// If the board or a setting is invalid, or the board is past a [limit](crate::limits).
pub fn route(board: &Board, settings: &Settings, options: &Options) -> Result<Routing, Error> {
    validate(board, settings)?;
    let rules = Rules::new(board, settings)?;
    let mut pads = vec![0; board.nets.len()];
    board
        .pads
        .iter()
        .filter_map(|pad| pad.net)
        .for_each(|net| pads[net] += usize::from(rules.nets[net].is_wanted));
    let monitor = Monitor::new(options, pads.iter().filter(|&&pads| pads > 1).count());
    Ok(Threads::new(options).run(|| {
        let mut stats = Stats::default();
        let mut best = attempt(&rules, &board.wiring, options, &monitor, &mut stats);
        let (mut is_ripped, mut blamed) = (vec![false; board.nets.len()], blamed_nets(&best));
        let mut kept = board.wiring.clone();
        for round in (0..=REROUTES).filter(|_| settings.reroute) {
            if best.open.is_empty() || monitor.is_stopped() {
                break;
            }
            for (net, is_ripped) in is_ripped.iter_mut().enumerate() {
                *is_ripped |=
                    rules.nets[net].is_wanted && (round == REROUTES || blamed.contains(&(net as u32)));
            }
            let stays =
                |net: Option<usize>, hold: Hold| hold != Hold::Free || !net.is_some_and(|net| is_ripped[net]);
            let before = kept.tracks.len() + kept.vias.len();
            kept.tracks.retain(|track| stays(track.net, track.hold));
            kept.vias.retain(|via| stays(via.net, via.hold));
            if kept.tracks.len() + kept.vias.len() < before {
                let next = attempt(&rules, &kept, options, &monitor, &mut stats);
                blamed = blamed_nets(&next);
                best = if next.open.len() < best.open.len() { next } else { best };
            }
        }
        let routing = checked(&rules, best);
        Routing {
            stats: Stats { stopped: monitor.is_stopped(), elapsed: monitor.elapsed(), ..stats },
            ..routing
        }
    }))
}

fn blamed_nets(attempt: &Attempt) -> Vec<u32> {
    attempt.open.iter().flat_map(|blame| blame.nets.iter().copied()).collect()
}

/// Routes round some wiring that stays.
fn attempt(
    rules: &Rules<'_>,
    kept: &Wiring,
    options: &Options,
    monitor: &Monitor<'_>,
    stats: &mut Stats,
) -> Attempt {
    let (design, mut wiring, mut open) = (Design::new(rules, kept), kept.clone(), Vec::new());
    if is_finished(&design) {
        return Attempt { wiring, open };
    }
    let terrain = Terrain::new(&design);
    let (Field { grid, mut copper, .. }, mut solution) = solve(&design, &terrain, monitor, options);
    stats.add(&solution.stats);
    let was_stopped = solution.is_stopped;

    let mut routes: Vec<Route> = solution.routes.drain(..).map(Arc::unwrap_or_clone).collect();
    let passes = if options.polish == Some(false) {
        0
    } else if options.effort == Effort::Best {
        3
    } else {
        1
    };
    monitor.allow(100);
    redraw(&design, &mut copper, &mut routes, passes, monitor);
    leave_to_planes(&design, &mut routes);
    write_out(&design, &routes, &mut wiring);

    let mut explainer = Explainer::new(&grid, &solution, was_stopped);
    for net in (0..routes.len()).filter(|&net| routes[net].open > 0) {
        monitor.enter(Stage::Explain);
        open.extend(explainer.explain(net, &groups_of(&design, &routes, net)));
    }
    Attempt { wiring, open }
}

/// Passes an attempt through the check. Should the router ever break a rule, the copper at fault is left out.
fn checked(rules: &Rules<'_>, Attempt { mut wiring, open }: Attempt) -> Routing {
    let mut open: Vec<_> = open.into_iter().map(|blame| blame.open).collect();
    loop {
        let Verdict { report, culprits } = judge(rules, &wiring);
        debug_assert!(culprits.is_empty(), "{}", report.violations[0]);
        if culprits.is_empty() {
            let explained: Vec<String> = open.iter().map(|open| open.net.clone()).collect();
            open.extend(report.open.into_iter().filter(|open| !explained.contains(&open.net)));
            let summary = crate::model::Summary { open: open.len() as u64, ..report.summary };
            return Routing { wiring, open, summary, stats: Stats::default() };
        }
        let (mut tracks, mut vias) = (0.., 0..);
        let is_track = |index: Option<usize>| {
            culprits.iter().any(|culprit| matches!(culprit, Source::Track(track, _) if Some(*track) == index))
        };
        wiring.tracks.retain(|_| !is_track(tracks.next()));
        wiring.vias.retain(|_| !vias.next().is_some_and(|via| culprits.contains(&Source::Via(via))));
    }
}
