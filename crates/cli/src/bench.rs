//! `blockroute bench`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result};
use blockroute::{Options, Problem, Recipe};
use blockroute_formats::json;
use serde::Serialize;

use crate::kind::Sample;
use crate::outputs::{self, Content};
use crate::settings::{Settings, size};
use crate::verdict::verdict;
use crate::{files, pcb};

#[derive(clap::Args)]
pub struct Args {
    /// Problems to route, as JSON or circuit boards (*.kicad_pcb, *.dsn); without any, boards are generated
    problems: Vec<PathBuf>,
    /// The sizes of the generated boards
    #[arg(long, value_name = "SIZE,...", value_delimiter = ',', default_value = "128,256,512,1024,2048",
        value_parser = size, conflicts_with = "problems")]
    sizes: Vec<(u32, u32)>,
    /// Kinds of board to generate instead, such as bus or rent4:50000; with none named, every kind
    #[arg(long, value_name = "KIND[:NETS],...", value_delimiter = ',', num_args = 0..=1, value_parser = Sample::parse,
        conflicts_with_all = ["problems", "sizes", "layers"])]
    kinds: Option<Vec<Sample>>,
    /// The layers of the generated boards
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "problems")]
    layers: u32,
    /// Runs of each measurement, of which the fastest counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

/// One board on one number of threads.
#[derive(Serialize)]
struct Row {
    board: String,
    threads: usize,
    nets: u64,
    routed: u64,
    seconds: f64,
    nets_per_second: f64,
    /// Steps of wire laid; on a circuit board, millimetres.
    cells_per_second: f64,
    /// On a circuit board, the millimetres of track.
    cost: u64,
    /// The process's resident memory, where the system reports it.
    peak_bytes: Option<u64>,
    /// Against one thread.
    speedup: f64,
    /// The share of expansions that cannot run side by side.
    serial_share: f64,
}

enum Input {
    Grid(Problem),
    Circuit(blockroute_pcb::Board),
}

/// What one run made. A circuit board's connections count as its nets.
#[derive(Default)]
struct Figures {
    nets: u64,
    routed: u64,
    length: f64,
    cost: u64,
    serial_share: f64,
}

impl Input {
    fn route(&self, options: &Options) -> Result<Figures> {
        let share = |serial: u64, all: u64| serial as f64 / all.max(1) as f64;
        Ok(match self {
            Self::Grid(problem) => {
                let routing = blockroute::route(problem, options)?;
                let (summary, stats) = (routing.summary.unwrap_or_default(), routing.stats);
                Figures {
                    nets: summary.nets,
                    routed: summary.routed,
                    length: summary.length as f64,
                    cost: summary.cost(&problem.rules),
                    serial_share: share(stats.serial_expansions, stats.expansions),
                }
            }
            Self::Circuit(board) => {
                let blockroute_pcb::Routing { summary, stats, .. } =
                    blockroute_pcb::route(board, &Default::default(), options)?;
                Figures {
                    nets: summary.connections,
                    routed: summary.connections.saturating_sub(summary.open),
                    length: summary.length,
                    cost: summary.length.round() as u64,
                    serial_share: share(stats.serial_expansions, stats.expansions),
                }
            }
        })
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    outputs::check(args.problems.iter().map(|path| &**path), &[(Some(Path::new("-")), Content::Report)])?;
    let options = args.settings.options();
    let most = options.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let ladder: Vec<usize> =
        (0..).map(|power| 1 << power).take_while(|&threads| threads < most).chain([most]).collect();

    let samples: Vec<Sample> = match args.kinds.as_deref() {
        Some([]) => Sample::all().collect(),
        named => named.unwrap_or_default().to_vec(),
    };
    let names: Vec<String> = if !samples.is_empty() {
        samples.iter().map(|sample| sample.name()).collect()
    } else if args.problems.is_empty() {
        args.sizes.iter().map(|(width, height)| format!("{width}x{height}x{}", args.layers)).collect()
    } else {
        args.problems.iter().map(|path| files::name(path)).collect()
    };
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).max("board".len());
    let print = |text: String| files::write(Path::new("-"), &(text + "\n"));

    let mut rows: Vec<Row> = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let problem = match samples.get(index) {
            Some(sample) => Input::Grid(sample.generate(options.seed)?.0),
            None => load(args, index, options.seed)?,
        };
        let mut alone = None;
        for &threads in &ladder {
            let mut row =
                measure(name, &problem, options.clone(), threads, args.runs).with_context(|| name.clone())?;
            row.speedup = *alone.get_or_insert(row.seconds) / row.seconds;
            if !args.json {
                if rows.is_empty() {
                    print(line(width, "board", HEADINGS.map(String::from)))?;
                }
                print(line(width, name, cells(&row)))?;
            }
            rows.push(row);
        }
    }
    if args.json {
        print(serde_json::to_string_pretty(&rows)?)?;
    }
    Ok(verdict(rows.iter().all(|row| row.routed == row.nets)))
}

fn load(args: &Args, index: usize, seed: u64) -> Result<Input> {
    if let Some(path) = args.problems.get(index) {
        if pcb::is_design(path) || pcb::is_kicad(path) {
            return Ok(Input::Circuit(pcb::read_board(path)?));
        }
        return files::parse(path, json::read_problem).map(Input::Grid);
    }
    let mut recipe = Recipe::new(args.sizes[index].0, args.sizes[index].1);
    (recipe.layers, recipe.seed) = (args.layers, seed);
    Ok(Input::Grid(blockroute::generate(&recipe)?.0))
}

fn measure(board: &str, input: &Input, options: Options, threads: usize, runs: u32) -> Result<Row> {
    let options = options.with_threads(threads);
    // Linux resets the peak on this request. Where that fails, the peak is the whole process's so far.
    let _ = fs::write("/proc/self/clear_refs", "5");
    let mut fastest = (f64::INFINITY, Figures::default());
    for _ in 0..runs {
        let start = Instant::now();
        let figures = input.route(&options)?;
        let seconds = start.elapsed().as_secs_f64();
        if seconds < fastest.0 {
            fastest = (seconds, figures);
        }
    }
    let (seconds, Figures { nets, routed, length, cost, serial_share }) = fastest;
    Ok(Row {
        board: board.into(),
        threads,
        nets,
        routed,
        seconds,
        nets_per_second: routed as f64 / seconds,
        cells_per_second: length / seconds,
        cost,
        peak_bytes: peak_bytes(),
        speedup: 1.0,
        serial_share,
    })
}

fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

const HEADINGS: [&str; 10] =
    ["threads", "nets", "routed", "seconds", "nets/s", "cells/s", "cost", "peak MB", "speed-up", "serial"];

fn cells(row: &Row) -> [String; 10] {
    [
        row.threads.to_string(),
        row.nets.to_string(),
        row.routed.to_string(),
        format!("{:.4}", row.seconds),
        format!("{:.0}", row.nets_per_second),
        format!("{:.0}", row.cells_per_second),
        row.cost.to_string(),
        row.peak_bytes.map_or("-".into(), |bytes| format!("{:.0}", bytes as f64 / 1e6)),
        format!("{:.2}", row.speedup),
        format!("{:.1}%", 100.0 * row.serial_share),
    ]
}

fn line(width: usize, board: &str, cells: [String; 10]) -> String {
    cells.iter().fold(format!("{board:width$}"), |line, cell| format!("{line} {cell:>9}"))
}
