//! A run on a circuit board as JSON.

use blockroute_pcb::{Board, Neck, Open, PairFigures, Routing, Summary, Target};
use serde::Serialize;

#[derive(Serialize)]
struct Report<'a> {
    summary: Summary,
    open: Vec<Explained<'a>>,
    pairs: &'a [PairFigures],
    targets: &'a [Target],
    necks: &'a [Neck],
    warnings: &'a [String],
    layers: Vec<&'a str>,
    stats: Work,
}

#[derive(Serialize)]
struct Explained<'a> {
    #[serde(flatten)]
    open: &'a Open,
    message: String,
}

#[derive(Serialize)]
struct Work {
    expansions: u64,
    rip_ups: u64,
    stopped: bool,
    elapsed: f64,
}

pub(crate) fn report<'a>(
    board: &'a Board,
    warnings: &'a [String],
    routing: &'a Routing,
) -> impl Serialize + 'a {
    let Routing { summary, open, pairs, targets, necks, stats, .. } = routing;
    Report {
        summary: *summary,
        open: open.iter().map(|open| Explained { open, message: open.to_string() }).collect(),
        pairs,
        targets,
        necks,
        warnings,
        layers: board.layers.iter().map(|layer| &*layer.name).collect(),
        stats: Work {
            expansions: stats.expansions,
            rip_ups: stats.evictions,
            stopped: stats.stopped,
            elapsed: stats.elapsed.as_secs_f64(),
        },
    }
}
