//! `blockroute render`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use blockroute_formats::{json, svg};

use crate::input::Input;
use crate::names::Names;
use crate::outputs::{self, Content};
use crate::source::Source;
use crate::verdict::warn_of_violations;
use crate::{diagram, files, pcb};

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the picture; `-` is standard output
    #[arg(short, long, visible_alias = "svg", value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    source: Source,
    /// The routing, drawing or session to draw; without one there are no wires
    routing: Option<PathBuf>,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    diagram: diagram::Flags,
    #[command(flatten)]
    limits: pcb::Limits,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (source, routing) = args.source.and_routing(args.routing.as_deref());
    let routing = routing.as_deref();
    outputs::check(source.paths().chain(routing), &[(Some(&args.output), Content::Picture)])?;
    let input = Input::of(&source, &args.diagram, args.limits != pcb::Limits::default())?;
    args.names.check(&input, true)?;
    let picture = match input {
        Input::Grid => render_grid(&source, routing, &args.names)?,
        Input::Diagram(path, kind, overrides) => diagram::render(path, kind, routing, &overrides)?,
        Input::Design(path) => return pcb::render(path, routing, &args.limits, &args.output),
    };
    files::write(&args.output, &picture)?;
    Ok(ExitCode::SUCCESS)
}

fn render_grid(source: &Source, path: Option<&Path>, names: &Names) -> Result<String> {
    let problem = names.put_on(source.load()?);
    let routing = path.map(|path| files::parse(path, json::read_routing)).transpose()?.unwrap_or_default();
    let report = blockroute::verify(&problem, &routing).with_context(|| source.name())?;
    warn_of_violations(path.map_or(0, |_| report.violations.len()));
    Ok(svg::draw(&problem, &routing))
}
