//! The flags for diagrams and ELK graphs.

use std::path::Path;

use anyhow::{Result, ensure};
use blockroute::world::{Access, Diagram, Sharing};
use blockroute_formats::elk::Overrides;
use blockroute_formats::graphviz;
use blockroute_formats::json::{self, Kind};

use crate::files;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A problem in, a routing out
    Json,
    /// A diagram in, a drawing out
    Diagram,
    /// An ELK graph in, the same graph with routed edges out
    Elk,
    /// What `dot -Tjson` writes in, a drawing out
    #[value(aliases = ["graphviz", "gv"])]
    Dot,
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
#[group(id = "diagram")]
#[command(next_help_heading = "Diagrams and ELK graphs (these override their rules)")]
pub struct Flags {
    /// What the input is [default: diagram for *.diagram.json, elk for *.elk.json, dot for *.dot.json, else json]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The distance between edges [default: the input's, or 10]
    #[arg(long, value_name = "UNITS", allow_negative_numbers = true)]
    spacing: Option<f64>,
    /// The distance between edges and nodes [default: the input's, or the spacing]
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
    /// Keep the routes that an ELK graph's edges have, and route only the others
    #[arg(long)]
    keep_routes: bool,
}

impl Flags {
    /// The kind of input that `--format` names.
    pub fn kind(&self) -> Option<Kind> {
        self.format.map(|format| match format {
            Format::Json => Kind::Problem,
            Format::Diagram => Kind::Diagram,
            Format::Elk => Kind::Graph,
            Format::Dot => Kind::Graphviz,
        })
    }

    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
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

/// Reads a diagram, with the rules that the flags give.
pub fn read_diagram(path: &Path, kind: Kind, given: &Overrides) -> Result<Diagram> {
    ensure!(
        given.keep_routes.is_none(),
        "--keep-routes is for ELK graphs; --from keeps the wires of a drawing"
    );
    let mut diagram =
        files::parse(path, if kind == Kind::Graphviz { graphviz::read } else { json::read_diagram })?;
    let rules = &mut diagram.rules;
    rules.spacing = given.spacing.unwrap_or(rules.spacing);
    rules.margin = given.node_spacing.or(rules.margin);
    rules.min_spacing = given.min_spacing.or(rules.min_spacing);
    rules.crossings = given.crossings.unwrap_or(rules.crossings);
    rules.sharing = given.sharing.unwrap_or(rules.sharing);
    rules.containers = given.containers.unwrap_or(rules.containers);
    rules.straighten = given.straighten.unwrap_or(rules.straighten);
    Ok(diagram)
}
