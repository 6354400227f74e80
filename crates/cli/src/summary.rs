//! A run in plain words.

use blockroute::{Routing, Rules, Stats, Summary};
use indicatif::HumanCount;

use crate::failures;
use crate::files::tell;
use crate::words::counted;

pub fn figures(summary: &Summary, rules: &Rules) -> String {
    let crossings = (summary.crossings > 0).then(|| format!(", {}", counted(summary.crossings, "crossing")));
    format!(
        "length {}, {}, {}{}, cost {}",
        HumanCount(summary.length),
        counted(summary.bends, "bend"),
        counted(summary.vias, "via"),
        crossings.unwrap_or_default(),
        HumanCount(summary.cost(rules)),
    )
}

pub fn report(routing: &Routing, rules: &Rules) {
    let (summary, stats) = (routing.summary.unwrap_or_default(), routing.stats);
    tell(format_args!(
        "Routed {} of {} in {:.3} s: {}.",
        HumanCount(summary.routed),
        counted(summary.nets, "net"),
        stats.elapsed.as_secs_f64(),
        figures(&summary, rules),
    ));
    if stats.joined_nets > 0 {
        let (nets, signals) = (counted(stats.joined_nets, "net"), counted(stats.joined_signals, "signal"));
        tell(format_args!("{nets} share ports or pins, and were joined into {signals}."));
    }
    failures::report(&routing.unrouted, "net", stats.stopped);
}

pub fn report_work(stats: &Stats) {
    tell(format_args!(
        "{}, {:.1}% of them serial; {}; {} dropped.",
        counted(stats.expansions, "expansion"),
        100.0 * stats.serial_expansions as f64 / stats.expansions.max(1) as f64,
        counted(stats.evictions, "eviction"),
        counted(stats.dropped, "wire"),
    ));
}
