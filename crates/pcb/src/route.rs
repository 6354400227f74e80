//! One run, from a board to a routing that has passed the check.

use std::sync::Arc;

use blockroute_core::{HashSet, Monitor, Options, Stage, Stats, Threads};

use crate::deadline::Deadline;
use crate::engine::{add_work, solve};
use crate::explain::{Blame, explain};
use crate::finish::{feed_pads, leave_to_planes, redraw, write_out};
use crate::items::Source;
use crate::lengths::{figures, tune_lengths};
use crate::model::{Board, Cause, Error, Hold, Neck, Open, Routing, Settings, Summary, Wiring};
use crate::power::{Reserves, Sites};
use crate::resolver::Resolver;
use crate::search::{LayerUse, Route};
use crate::tuning;
use crate::validated::{Design, Rules, validate};
use crate::verify::{Inspection, Missing, Starved, Survey};

/// Wiring that has passed the check.
struct Attempt<T> {
    wiring: Wiring,
    summary: Summary,
    open: Vec<T>,
    necks: Vec<Neck>,
}

impl Attempt<Missing> {
    /// Whether all is joined that any wiring could join.
    fn is_finished(&self) -> bool {
        self.open.iter().all(|missing| missing.open.cause == Cause::Unplaced)
    }

    fn blamed(self, blame: impl FnOnce(Vec<Missing>) -> Vec<Blame>) -> Attempt<Blame> {
        Attempt { wiring: self.wiring, summary: self.summary, open: blame(self.open), necks: self.necks }
    }

    fn unexplained(self) -> Attempt<Blame> {
        self.blamed(|open| {
            open.into_iter().map(|missing| Blame { open: missing.open, nets: Vec::new() }).collect()
        })
    }
}

struct Run<'a> {
    resolver: &'a Resolver<'a>,
    options: &'a Options,
    deadline: &'a Deadline<'a>,
    stats: Stats,
}

/// Routes a board. A connection that cannot be made is listed in the result, with its cause.
///
/// Of the options, `candidates` counts the tries, each a repair or a fresh start, and `rip_up` the rounds in each.
///
/// # Errors
/// If the board or a setting is invalid, or the board is past a [limit](crate::limits).
pub fn route(board: &Board, settings: &Settings, options: &Options) -> Result<Routing, Error> {
    validate(board, settings)?;
    let resolver = Resolver::new(board, settings);
    let rules = Rules::new(&resolver)?;
    let mut pads = vec![0; board.nets.len()];
    board
        .pads
        .iter()
        .filter_map(|pad| pad.net)
        .for_each(|net| pads[net] += usize::from(resolver.is_wanted[net]));
    let monitor = Monitor::new(options, pads.iter().filter(|&&pads| pads > 1).count());
    let deadline = Deadline::new(&monitor, options);
    let mut run = Run { resolver: &resolver, options, deadline: &deadline, stats: Stats::default() };
    let Attempt { wiring, summary, open, necks } = Threads::new(options).run(|| run.best_attempt(&rules));
    let stopped = monitor.is_stopped();
    let with_cause = |Blame { open, .. }| match open.cause {
        Cause::Missing if stopped => Open { cause: Cause::Stopped, ..open },
        _ => open,
    };
    let open = open.into_iter().map(with_cause).collect();
    let (pairs, targets) = figures(&resolver, &wiring);
    Ok(Routing { wiring, open, summary, pairs, targets, necks, stats: monitor.stamp(run.stats) })
}

impl Run<'_> {
    fn best_attempt(&mut self, rules: &Rules<'_>) -> Attempt<Blame> {
        let (board, monitor) = (rules.board, self.deadline.monitor);
        let is_finished =
            |attempt: &Attempt<Blame>| attempt.open.iter().all(|blame| blame.open.cause == Cause::Unplaced);
        // A margin round the holes of vias is tried briefly, and never costs a connection.
        let mut brief = self.options.clone();
        (brief.candidates, brief.rip_up) = (Some(1), Some(tuning::ROOMY_ROUNDS));
        let roomy = rules.roomy().map(|roomy| self.attempt(&roomy, &board.wiring, &brief));
        let roomy = roomy.filter(|roomy| is_finished(roomy) || monitor.is_stopped());
        let mut best = roomy.unwrap_or_else(|| self.attempt(rules, &board.wiring, self.options));

        let blamed_nets = |attempt: &Attempt<Blame>| -> HashSet<u32> {
            attempt.open.iter().flat_map(|blame| blame.nets.iter().copied()).collect()
        };
        let (mut is_ripped, mut blamed, mut kept) = (vec![false; board.nets.len()], blamed_nets(&best), None);
        for round in (0..=tuning::REROUTES).filter(|_| rules.settings.reroute) {
            if is_finished(&best) || monitor.is_stopped() {
                break;
            }
            for (net, is_ripped) in is_ripped.iter_mut().enumerate() {
                *is_ripped |= rules.resolver.is_wanted[net]
                    && (round == tuning::REROUTES || blamed.contains(&(net as u32)));
            }
            let stays =
                |net: Option<usize>, hold: Hold| hold != Hold::Free || !net.is_some_and(|net| is_ripped[net]);
            let kept = kept.get_or_insert_with(|| board.wiring.clone());
            let before = kept.tracks.len() + kept.vias.len();
            kept.tracks.retain(|track| stays(track.net, track.hold));
            kept.vias.retain(|via| stays(via.net, via.hold));
            if kept.tracks.len() + kept.vias.len() < before {
                let next = self.attempt(rules, kept, self.options);
                blamed = blamed_nets(&next);
                best = if next.open.len() < best.open.len() { next } else { best };
            }
        }
        best
    }

    /// Routes round some wiring that stays.
    fn attempt(&mut self, rules: &Rules<'_>, kept: &Wiring, options: &Options) -> Attempt<Blame> {
        let Some(design) = Design::new(rules, kept, self.deadline) else {
            return self.checked(kept.clone(), |_, _| false).unexplained();
        };
        if design.unjoined_nets().all(|net| design.planes[net] != 0) {
            let as_given = self.checked(kept.clone(), |_, _| false);
            if as_given.is_finished() || design.unjoined_nets().next().is_none() || self.deadline.is_due() {
                return as_given.unexplained();
            }
        }
        let layer_use = LayerUse::new(&design);
        let (mut solution, mut copper, grid) = solve(&design, &layer_use, options);
        add_work(&mut self.stats, &solution.stats);

        let mut routes: Vec<Route> = solution.routes.drain(..).map(Arc::unwrap_or_clone).collect();
        let passes = tuning::Plan::new(options, design.terminals.len()).redrawings;
        self.deadline.monitor.allow(100);
        let reserves = Reserves::new(&design, &layer_use);
        redraw(&design, &reserves, &mut copper, &mut routes, passes);
        tune_lengths(&design, &mut copper, &mut routes);
        leave_to_planes(&Sites::new(&design, &reserves), &mut copper, &mut routes);
        let attempt = self.checked(write_out(&design, &routes), |wiring, pads| {
            feed_pads(&design, &mut copper, wiring, pads)
        });
        match grid.filter(|_| !rules.is_roomy && !solution.is_stopped && !attempt.is_finished()) {
            Some(grid) => {
                self.deadline.monitor.enter(Stage::Explain);
                attempt.blamed(|missing| explain(&grid, &copper, &solution, missing))
            }
            None => attempt.unexplained(),
        }
    }

    /// Passes wiring through the check, and lets `feed` help pads that are short of spokes. Should the router
    /// ever break a rule, the copper at fault is left out, and then what led only to it.
    fn checked(
        &mut self,
        mut wiring: Wiring,
        mut feed: impl FnMut(&mut Wiring, &[Starved]) -> bool,
    ) -> Attempt<Missing> {
        let (mut feedings, mut has_dropped) = (0..tuning::FEEDINGS, false);
        loop {
            let (checked, stop) = (wiring.clone(), || self.deadline.is_past(tuning::GRACE_TO_CHECK));
            let survey = Survey::new(self.resolver, &checked);
            let mut inspection = Inspection::new(&survey, &stop);
            debug_assert_eq!(inspection.culprits().next().map(|(_, violation)| violation.to_string()), None);
            let whole = |culprit| {
                if let Source::Track(track, _) = culprit { Source::Track(track, 0) } else { culprit }
            };
            let loose = has_dropped.then(|| inspection.loose_ends()).into_iter().flatten();
            let culprits: HashSet<Source> =
                inspection.culprits().map(|it| it.0).chain(loose).map(whole).collect();
            if culprits.is_empty() {
                if feedings.next().is_some() && feed(&mut wiring, &inspection.starved) {
                    continue;
                }
                let necks = inspection.take_necks(&stop);
                return Attempt { wiring, summary: inspection.summary, open: inspection.missing, necks };
            }
            has_dropped = true;
            self.stats.dropped += culprits.len() as u64;
            let (mut tracks, mut vias) = ((0..).map(|track| Source::Track(track, 0)), (0..).map(Source::Via));
            wiring.tracks.retain(|_| !tracks.next().is_some_and(|track| culprits.contains(&track)));
            wiring.vias.retain(|_| !vias.next().is_some_and(|via| culprits.contains(&via)));
        }
    }
}
