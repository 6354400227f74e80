//! The calls that the Python and JavaScript packages share, with JSON text in and out.
//!
//! This is not part of the stable API.

mod editor;
mod refusal;
mod settings;

use blockroute::world::{self, Diagram, Drawing};
use blockroute::{Cancel, Problem, Routing, Rules, Stats, Summary, Violation};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

pub use editor::Editor;
pub use refusal::Refusal;

use crate::{elk, svg};

/// JSON or SVG text, or why the input was refused.
pub type Reply = Result<String, Refusal>;

/// Gives `{routing, cost, stats}`. `previous` is a routing or `null`.
pub fn route(problem: &str, previous: &str, options: &str, cancel: &Cancel) -> Reply {
    let options = settings::read(options)?.with_cancel(cancel);
    let problem: Problem = read("problem", problem)?;
    let routing = blockroute::reroute(&problem, &read_previous(previous)?, &options)?;
    Ok(write_routed(&routing, &problem.rules))
}

/// Gives `{is_legal, summary, cost, violations}`.
pub fn verify(problem: &str, routing: &str) -> Reply {
    #[derive(Serialize)]
    struct Verdict<'a> {
        is_legal: bool,
        summary: Summary,
        cost: u64,
        violations: Vec<Fault<'a>>,
    }
    let problem: Problem = read("problem", problem)?;
    let report = blockroute::verify(&problem, &read("routing", routing)?)?;
    Ok(write(&Verdict {
        is_legal: report.is_legal(),
        summary: report.summary,
        cost: report.summary.cost(&problem.rules),
        violations: report.violations.iter().map(Fault::new).collect(),
    }))
}

/// Gives the drawing.
pub fn route_diagram(diagram: &str, options: &str, cancel: &Cancel) -> Reply {
    let options = settings::read(options)?.with_cancel(cancel);
    Ok(write(&world::route(&read("diagram", diagram)?, &options)?))
}

/// Gives `{graph, diagram, drawing}`.
pub fn route_elk(graph: &str, overrides: &str, options: &str, cancel: &Cancel) -> Reply {
    #[derive(Serialize)]
    struct Routed {
        graph: Box<RawValue>,
        diagram: Diagram,
        drawing: Drawing,
    }
    let (overrides, options) = (read("options", overrides)?, settings::read(options)?.with_cancel(cancel));
    let locate = |error| Refusal::within("graph", graph, error);
    let elk::Routed { json, diagram, drawing } =
        elk::route(graph.as_bytes(), &overrides, &options).map_err(locate)?;
    let graph = RawValue::from_string(json).map_err(|error| locate(error.into()))?;
    Ok(write(&Routed { graph, diagram, drawing }))
}

/// Gives the picture of a problem and its routing.
pub fn draw(problem: &str, routing: &str) -> Reply {
    let problem: Problem = read("problem", problem)?;
    problem.validate()?;
    Ok(svg::draw(&problem, &read("routing", routing)?))
}

/// Gives the picture of a diagram and its drawing.
pub fn draw_diagram(diagram: &str, drawing: &str) -> Reply {
    Ok(svg::draw_diagram(&read("diagram", diagram)?, &read("drawing", drawing)?))
}

fn read<T: DeserializeOwned>(name: &str, json: &str) -> Result<T, Refusal> {
    serde_json::from_str(json).map_err(|error| Refusal::within(name, json, error.into()))
}

fn read_previous(json: &str) -> Result<Routing, Refusal> {
    read("previous", json).map(Option::unwrap_or_default)
}

fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serializes into memory")
}

fn write_routed(routing: &Routing, rules: &Rules) -> String {
    #[derive(Serialize)]
    struct Routed<'a> {
        routing: &'a Routing,
        cost: u64,
        stats: Work,
    }
    #[derive(Serialize)]
    struct Work {
        expansions: u64,
        evictions: u64,
        stopped: bool,
        elapsed: f64,
    }
    let Stats { expansions, evictions, stopped, elapsed, .. } = routing.stats;
    let stats = Work { expansions, evictions, stopped, elapsed: elapsed.as_secs_f64() };
    write(&Routed { routing, cost: routing.summary.unwrap_or_default().cost(rules), stats })
}

/// A violation with its message, and its rule as a plain name.
#[derive(Serialize)]
struct Fault<'a> {
    rule: RuleName,
    net: &'a Option<String>,
    cell: Option<blockroute::Cell>,
    other: &'a Option<String>,
    message: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RuleName {
    Plain(blockroute::Rule),
    Named(&'static str),
}

impl<'a> Fault<'a> {
    fn new(violation: &'a Violation) -> Self {
        let Violation { rule, net, cell, other, .. } = violation;
        let rule = match *rule {
            blockroute::Rule::Summary { .. } => RuleName::Named("summary"),
            rule => RuleName::Plain(rule),
        };
        Self { rule, net, cell: *cell, other, message: violation.to_string() }
    }
}
