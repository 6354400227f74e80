//! The calls for boards of cells.

use blockroute::{Problem, Routing, Rules, Summary, Violation};
use blockroute_formats::svg;
use serde::Serialize;

use crate::control::Control;
use crate::exchange::{Reply, Work, read, write};
use crate::refusal::Refusal;
use crate::settings;

/// Gives `{routing, cost, stats}`. `previous` is a routing or `null`.
pub fn route(problem: &str, previous: &str, options: &str, control: &Control) -> Reply {
    let options = control.over(&settings::read(options)?);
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

/// Gives the picture of a problem and its routing.
pub fn draw(problem: &str, routing: &str) -> Reply {
    let problem: Problem = read("problem", problem)?;
    problem.validate()?;
    Ok(svg::draw(&problem, &read("routing", routing)?))
}

pub(super) fn read_previous(json: &str) -> Result<Routing, Refusal> {
    read("previous", json).map(Option::unwrap_or_default)
}

pub(super) fn write_routed(routing: &Routing, rules: &Rules) -> String {
    #[derive(Serialize)]
    struct Routed<'a> {
        routing: &'a Routing,
        cost: u64,
        stats: Work,
    }
    write(&Routed {
        routing,
        cost: routing.summary.unwrap_or_default().cost(rules),
        stats: routing.stats.into(),
    })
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
