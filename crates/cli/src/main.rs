//! The `blockroute` command line.

mod bench;
mod completions;
mod diagram;
mod failures;
mod files;
mod generate;
mod input;
mod job;
mod kind;
mod names;
mod outputs;
mod pcb;
mod progress;
mod render;
mod route;
mod schema;
mod search;
mod settings;
mod source;
mod stop;
mod summary;
mod verdict;
mod verify;
mod words;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Routes wires that never overlap: on grids, in diagrams and on circuit boards.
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
    /// Route a problem, a diagram, an ELK graph or a circuit board
    Route(Box<route::Args>),
    /// Check a routing against its problem
    Verify(Box<verify::Args>),
    /// Draw a problem and its routing as SVG
    Render(Box<render::Args>),
    /// Make a seeded board that is known to be routable
    Generate(generate::Args),
    /// Measure the router on files or on generated boards
    Bench(bench::Args),
    /// Find one path on a grid map, and compare search algorithms
    Search(search::Args),
    /// Print the JSON Schema of a kind of file
    Schema(schema::Args),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Args),
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Route(args) => route::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Search(args) => search::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    }
}

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    let outcome = if pcb::is_freerouting_call(&args) {
        pcb::freerouting(args)
    } else {
        run(Cli::parse_from(args).command)
    };
    outcome.unwrap_or_else(|error| {
        files::tell(format_args!("error: {error:#}"));
        ExitCode::from(2)
    })
}
