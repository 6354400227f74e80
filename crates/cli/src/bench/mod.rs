//! `blockroute bench`

mod measure;
mod row;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result};
use blockroute::Recipe;
use blockroute_formats::json;

use crate::kind::Sample;
use crate::outputs::{self, Content};
use crate::settings::{Settings, size};
use crate::verdict::verdict;
use crate::{files, pcb};
use measure::{Input, measure};
use row::{Row, headings};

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
            Some(sample) => Input::grid(&sample.generate(options.seed)?.0),
            None => load(args, index, options.seed)?,
        };
        let first = rows.len();
        for &threads in &ladder {
            let row = measure(name, &problem, &options, threads, args.runs, rows.get(first))
                .with_context(|| name.clone())?;
            if !args.json {
                if rows.is_empty() {
                    print(headings(width))?;
                }
                print(row.line(width))?;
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
            return Ok(Input::Circuit(Box::new(pcb::read_board(path)?)));
        }
        return files::parse(path, json::read_problem).map(|problem| Input::grid(&problem));
    }
    let mut recipe = Recipe::new(args.sizes[index].0, args.sizes[index].1);
    (recipe.layers, recipe.seed) = (args.layers, seed);
    Ok(Input::grid(&blockroute::generate(&recipe)?.0))
}
