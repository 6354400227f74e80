//! The calls for diagrams and ELK graphs.

use blockroute::world::{self, Diagram, Drawing};
use blockroute_formats::{elk, graphviz, svg};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::control::Control;
use crate::exchange::{Reply, Work, read, write};
use crate::refusal::Refusal;
use crate::settings;

/// Gives `{drawing, stats}`.
pub fn route_diagram(diagram: &str, options: &str, control: &Control) -> Reply {
    let options = control.over(&settings::read(options)?);
    Ok(write_drawn(&world::route(&read("diagram", diagram)?, &options)?))
}

/// Gives `{graph, diagram, drawing, stats}`.
pub fn route_elk(graph: &str, overrides: &str, options: &str, control: &Control) -> Reply {
    #[derive(Serialize)]
    struct Routed {
        graph: Box<RawValue>,
        diagram: Diagram,
        stats: Work,
        drawing: Drawing,
    }
    let (overrides, options) = (read("options", overrides)?, control.over(&settings::read(options)?));
    let locate = |error| Refusal::within("graph", graph, error);
    let elk::Routed { json, diagram, drawing, .. } =
        elk::route(graph.as_bytes(), &overrides, &options).map_err(locate)?;
    let graph = RawValue::from_string(json).map_err(|error| locate(error.into()))?;
    Ok(write(&Routed { graph, diagram, stats: drawing.stats.into(), drawing }))
}

/// Gives `[diagram, drawing]`, with the routes that the graph's edges have.
pub fn read_elk(graph: &str, overrides: &str) -> Reply {
    let both = elk::read(graph.as_bytes(), &read("options", overrides)?);
    Ok(write(&both.map_err(|error| Refusal::within("graph", graph, error))?))
}

/// Gives the diagram of what `dot -Tjson` writes.
pub fn read_graphviz(graph: &str) -> Reply {
    Ok(write(&graphviz::read(graph.as_bytes()).map_err(|error| Refusal::within("graph", graph, error))?))
}

pub(super) fn write_drawn(drawing: &Drawing) -> String {
    #[derive(Serialize)]
    struct Drawn<'a> {
        drawing: &'a Drawing,
        stats: Work,
    }
    write(&Drawn { drawing, stats: drawing.stats.into() })
}

/// Gives the picture of a diagram and its drawing.
pub fn draw_diagram(diagram: &str, drawing: &str) -> Reply {
    Ok(svg::draw_diagram(&read("diagram", diagram)?, &read("drawing", drawing)?))
}

/// Gives `{is_legal, length, bends, crossings, cost, violations}`.
pub fn verify_diagram(diagram: &str, drawing: &str) -> Reply {
    #[derive(Serialize)]
    struct Verdict<'a> {
        is_legal: bool,
        length: f64,
        bends: u64,
        crossings: u64,
        cost: f64,
        violations: Vec<Fault<'a>>,
    }
    #[derive(Serialize)]
    struct Fault<'a> {
        rule: world::Rule,
        connection: &'a str,
        other: Option<&'a str>,
        point: Option<world::Point>,
        message: String,
    }
    let report = world::verify(&read("diagram", diagram)?, &read("drawing", drawing)?)?;
    let world::Report { length, bends, crossings, cost, .. } = report;
    let violations = report.violations.iter().map(|it| Fault {
        rule: it.rule,
        connection: &it.connection,
        other: it.other.as_deref(),
        point: it.point,
        message: it.to_string(),
    });
    Ok(write(&Verdict {
        is_legal: report.is_legal(),
        length,
        bends,
        crossings,
        cost,
        violations: violations.collect(),
    }))
}

/// Gives a list of `[connection, d]`.
pub fn path_data(drawing: &str, style: &str) -> Reply {
    Ok(write(&world::path_data(&read("drawing", drawing)?, read("style", style)?)))
}
