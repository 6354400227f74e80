//! The `blockroute` command line.

mod bench;
mod elk;
mod failures;
mod files;
mod generate;
mod job;
mod kind;
mod pcb;
mod progress;
mod render;
mod route;
mod schema;
mod search;
mod settings;
mod source;
mod summary;
mod verdict;
mod verify;
mod words;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Routes a netlist between blocks on a grid, with wires that never overlap.
#[derive(Parser)]
#[command(name = "blockroute", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str =
    "Exit codes: 0 all routed, or legal; 1 some nets unrouted, or illegal; 2 bad input or usage.";

#[derive(Subcommand)]
enum Command {
    /// Route a problem, an ELK graph or a circuit board
    Route(Box<route::Args>),
    /// Check a routing against its problem
    Verify(verify::Args),
    /// Draw a problem and its routing as SVG
    Render(render::Args),
    /// Make a seeded board that is known to be routable
    Generate(generate::Args),
    /// Measure the router on files or on generated boards
    Bench(bench::Args),
    /// Find one path on a grid map, and compare search algorithms
    Search(search::Args),
    /// Print the JSON Schema of a problem or a routing
    Schema(schema::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse_from(pcb::translate(std::env::args_os().collect())).command {
        Command::Route(args) => route::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Search(args) => search::run(&args),
        Command::Schema(args) => schema::run(&args),
    };
    outcome.unwrap_or_else(|error| {
        files::tell(format_args!("error: {error:#}"));
        ExitCode::from(2)
    })
}
