//! `blockroute route` on an ELK graph.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use blockroute::Unrouted;
use blockroute::world::{Access, Drawing, Sharing};
use blockroute_formats::{elk, svg};
use indicatif::HumanCount;

use crate::job::Job;
use crate::verdict::verdict;
use crate::words::counted;
use crate::{failures, files, progress, summary};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A problem in, a routing out
    Json,
    /// An ELK graph in, the same graph with routed edges out
    Elk,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SharingFlag {
    /// Two edges, on their way from a port that both name
    Port,
    /// All edges that are joined through ports, as in a schematic
    Signal,
    /// None; edges that name one port end side by side
    None,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ContainersFlag {
    /// Edges may cross a lane, pool or group that holds neither of their ends
    Open,
    /// They go round it
    Closed,
}

#[derive(clap::Args)]
#[command(next_help_heading = "ELK graphs")]
pub struct Flags {
    /// What the input is [default: elk for *.elk.json, else json]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The distance between edges [default: the graph's elk.spacing.edgeEdge, or 10]
    #[arg(long, value_name = "UNITS", allow_negative_numbers = true)]
    spacing: Option<f64>,
    /// The distance between edges and nodes [default: the graph's elk.spacing.edgeNode, or the spacing]
    #[arg(long, value_name = "UNITS", allow_negative_numbers = true)]
    node_spacing: Option<f64>,
    /// How close edges move in a narrow channel before one goes round [default: 0.4 spacings]
    #[arg(long, value_name = "UNITS", allow_negative_numbers = true)]
    min_spacing: Option<f64>,
    /// Which edges may lie on each other [default: port]
    #[arg(long, ignore_case = true)]
    sharing: Option<SharingFlag>,
    /// Whether edges may cross nodes that hold others [default: open]
    #[arg(long, ignore_case = true)]
    containers: Option<ContainersFlag>,
    /// Join ports that are out of level by at most this with one straight line [default: 0]
    #[arg(long, value_name = "UNITS", allow_negative_numbers = true)]
    straighten: Option<f64>,
    /// Keep the routes that edges have, and route only the others
    #[arg(long)]
    keep_routes: bool,
}

impl Flags {
    /// The input, if it is an ELK graph.
    pub fn graph<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> Result<Option<&'a Path>> {
        let inputs: Vec<&Path> = inputs.collect();
        let named = inputs.iter().any(|path| path.to_string_lossy().to_lowercase().ends_with(".elk.json"));
        if self.format.map_or(named, |format| format == Format::Elk) {
            ensure!(inputs.len() == 1, "an ELK graph is routed alone, without other input files");
            return Ok(Some(inputs[0]));
        }
        ensure!(
            self.overrides() == elk::Overrides::default(),
            "--spacing, --node-spacing, --min-spacing, --sharing, --containers, --straighten and --keep-routes are \
             for ELK graphs; name the file *.elk.json, or add --format elk"
        );
        Ok(None)
    }

    fn overrides(&self) -> elk::Overrides {
        let mut overrides = elk::Overrides::default();
        overrides.spacing = self.spacing;
        overrides.node_spacing = self.node_spacing;
        overrides.min_spacing = self.min_spacing;
        overrides.straighten = self.straighten;
        overrides.keep_routes = self.keep_routes.then_some(true);
        overrides.sharing = self.sharing.map(|sharing| match sharing {
            SharingFlag::Port => Sharing::Port,
            SharingFlag::Signal => Sharing::Signal,
            SharingFlag::None => Sharing::None,
        });
        overrides.containers = self.containers.map(|containers| match containers {
            ContainersFlag::Open => Access::Open,
            ContainersFlag::Closed => Access::Closed,
        });
        overrides
    }
}

pub fn run(path: &Path, job: &Job, flags: &Flags) -> Result<ExitCode> {
    ensure!(
        job.from.is_none(),
        "--from is not for ELK graphs; --keep-routes keeps the routes that edges have"
    );
    let mut overrides = flags.overrides();
    overrides.crossings = job.source.crossings_alone()?;
    let json = files::read(path)?;
    let routed = progress::watch(job.settings.options(), |options| elk::route(&json, &overrides, options));
    let routed = routed.with_context(|| files::name(path))?;

    files::write(&job.output, &routed.json)?;
    if let Some(path) = &job.svg {
        files::write(path, &svg::draw_diagram(&routed.diagram, &routed.drawing))?;
    }
    if !job.quiet {
        report(&routed.drawing);
    }
    if job.stats {
        summary::report_work(&routed.drawing.stats);
    }
    Ok(verdict(routed.drawing.is_complete()))
}

fn report(drawing: &Drawing) {
    files::tell(format_args!(
        "Routed {} of {} in {:.3} s.",
        HumanCount(drawing.wires.len() as u64),
        counted((drawing.wires.len() + drawing.unrouted.len()) as u64, "edge"),
        drawing.stats.elapsed.as_secs_f64(),
    ));
    let failures = drawing.unrouted.iter().map(|failure| {
        let mut unrouted = Unrouted::new(&failure.connection, failure.reason);
        unrouted.blockers.clone_from(&failure.blockers);
        unrouted
    });
    failures::report(&failures.collect::<Vec<_>>(), "edge", drawing.stats.stopped);
}
