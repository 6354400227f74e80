//! A run as JSON.

use blockroute_pcb::{Open, Routing, Summary};
use serde::Serialize;

use super::design::Design;

#[derive(Serialize)]
struct Report<'a> {
    summary: Summary,
    open: Vec<Explained<'a>>,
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

impl Design {
    /// What a program needs to know about a routing of this design: `summary`, `open` (each with its `cause`
    /// and a `message`), `warnings`, `layers` and `stats`.
    pub fn report<'a>(&'a self, Routing { summary, open, stats, .. }: &'a Routing) -> impl Serialize + 'a {
        Report {
            summary: *summary,
            open: open.iter().map(|open| Explained { open, message: open.to_string() }).collect(),
            warnings: &self.warnings,
            layers: self.board.layers.iter().map(|layer| &*layer.name).collect(),
            stats: Work {
                expansions: stats.expansions,
                rip_ups: stats.evictions,
                stopped: stats.stopped,
                elapsed: stats.elapsed.as_secs_f64(),
            },
        }
    }
}
