//! `blockroute search`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use blockroute_formats::map::{self, Scenario, Terrain};
use blockroute_formats::svg;
use blockroute_search::{Algorithm, Cell, Grid, Moves, Query, Search, Searcher};
use clap::ValueEnum;

use crate::files;
use crate::outputs::{self, Content};
use crate::verdict::verdict;

/// So many scenarios, spread over the file, tell which moves its lengths are for.
const SAMPLES: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 found, or every scenario answered; 1 no path; 2 bad input or usage.")]
pub struct Args {
    /// A Moving AI map, or rows of `.` (open), `#` (blocked) and 1 to 9 (weights); `-` is standard input
    map: PathBuf,
    /// The start, counted from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = cell, required_unless_present = "scen")]
    from: Option<Cell>,
    /// The goal
    #[arg(long, value_name = "X,Y", value_parser = cell, required_unless_present = "scen")]
    to: Option<Cell>,
    /// Run a Moving AI scenario file, and print a line with the cost of each
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "svg", "animate", "path"])]
    scen: Option<PathBuf>,
    /// With 8, diagonal steps cost the root of two and cut no corners [default: those of the scenarios, or 4]
    #[arg(long, value_name = "4|8", value_parser = moves)]
    moves: Option<Moves>,
    /// How to search
    #[arg(long, value_name = "NAME", default_value = "fastest", ignore_case = true)]
    algorithm: Choice,
    /// Shuffle the order in which depth-first search tries neighbours
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print each path's cells below the table
    #[arg(long)]
    path: bool,
    /// Draw the searches side by side; `-` is standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Make the picture play the searches in a browser
    #[arg(long, requires = "svg")]
    animate: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// A cheapest path by the fastest method for the map; plain A* with --svg
    Fastest,
    #[value(alias = "dfs")]
    DepthFirst,
    #[value(alias = "bfs")]
    BreadthFirst,
    Dijkstra,
    #[value(aliases = ["best-first", "greedy-best-first"])]
    Greedy,
    #[value(aliases = ["a*", "a-star"])]
    Astar,
    /// The five above
    All,
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    let parse = |(x, y): (&str, &str)| x.trim().parse().ok().zip(y.trim().parse().ok());
    text.trim_matches(['(', ')'])
        .split_once(',')
        .and_then(parse)
        .ok_or("expected two whole numbers from 0, as in 3,4")
}

fn moves(text: &str) -> Result<Moves, &'static str> {
    match text {
        "4" => Ok(Moves::Four),
        "8" => Ok(Moves::Eight),
        _ => Err("expected 4 or 8"),
    }
}

/// A name, and a query unless the grid picks its own fast path.
type Method = (&'static str, Option<Query<'static>>);

impl Args {
    fn methods(&self) -> Vec<Method> {
        let algorithms = match self.algorithm {
            Choice::Fastest if self.svg.is_none() => return vec![("fastest", None)],
            Choice::DepthFirst => &[Algorithm::DepthFirst],
            Choice::BreadthFirst => &[Algorithm::BreadthFirst],
            Choice::Dijkstra => &[Algorithm::Dijkstra],
            Choice::Greedy => &[Algorithm::Greedy],
            Choice::Astar | Choice::Fastest => &[Algorithm::AStar],
            Choice::All => Algorithm::ALL,
        };
        let query = |algorithm| self.seed.into_iter().fold(Query::new(algorithm), Query::shuffle);
        algorithms.iter().map(|&algorithm| (algorithm.name(), Some(query(algorithm)))).collect()
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    outputs::check(
        [&*args.map].into_iter().chain(args.scen.as_deref()),
        &[(args.svg.as_deref(), Content::Picture)],
    )?;
    let map = files::read(&args.map)?;
    let read = |moves| Terrain::read(&map, moves).with_context(|| files::name(&args.map));
    match (&args.scen, args.from.zip(args.to)) {
        (Some(scenarios), _) => run_scenarios(args, read, scenarios),
        (None, Some(ends)) => run_one(args, &read(args.moves.unwrap_or(Moves::Four))?, ends),
        (None, None) => bail!("give --from and --to, or --scen"),
    }
}

fn search(
    grid: &Grid,
    searcher: &mut Searcher<Cell>,
    (from, to): (Cell, Cell),
    method: Method,
) -> Search<Cell, f64> {
    match method.1 {
        Some(query) => grid.search(searcher, from, to, query),
        None => grid.find(searcher, from, to),
    }
}

fn cost(search: &Search<Cell, f64>) -> String {
    search.path().map_or("unreachable".into(), |path| format!("{:.4}", path.cost))
}

fn run_scenarios(args: &Args, read: impl Fn(Moves) -> Result<Terrain>, file: &Path) -> Result<ExitCode> {
    let (methods, mut searcher, mut lines) = (args.methods(), Searcher::new(), String::new());
    let moves = args.moves.unwrap_or(Moves::Four);
    let mut terrain = read(moves)?;
    let scenarios = files::parse(file, |bytes| terrain.read_scenarios(bytes))?;

    let (other, count) = if moves == Moves::Four { (Moves::Eight, 8) } else { (Moves::Four, 4) };
    let mut is_for_other = |scenario: &Scenario| {
        let mut fits = |grid: &Grid| agrees(&grid.find(&mut searcher, scenario.from, scenario.to), scenario);
        let grid = terrain.grid_at(scenario.from);
        !fits(grid) && {
            let mut grid = grid.clone();
            grid.set_moves(other);
            fits(&grid)
        }
    };
    if scenarios.iter().rev().step_by(scenarios.len().div_ceil(SAMPLES).max(1)).any(&mut is_for_other) {
        let outcome = if args.moves.is_some() { "so these costs differ" } else { "and so are these costs" };
        files::tell(format_args!(
            "note: the lengths in {} are for `--moves {count}`, {outcome}",
            files::name(file)
        ));
        terrain = args.moves.map_or_else(|| read(other), |_| Ok(terrain))?;
    }

    for scenario in &scenarios {
        let (grid, ends) = (terrain.grid_at(scenario.from), (scenario.from, scenario.to));
        let costs = methods.iter().map(|&method| cost(&search(grid, &mut searcher, ends, method)));
        lines += &(Vec::from_iter(costs).join("\t") + "\n");
    }
    files::write(Path::new("-"), &lines)?;
    Ok(ExitCode::SUCCESS)
}

/// Whether a search found the stated length. Some files round theirs to two decimals.
fn agrees(search: &Search<Cell, f64>, scenario: &Scenario) -> bool {
    search.path().is_some_and(|path| (path.cost - scenario.length).abs() < 0.01)
}

fn run_one(args: &Args, terrain: &Terrain, (from, to): (Cell, Cell)) -> Result<ExitCode> {
    for (name, cell) in [("start", from), ("goal", to)] {
        if let Some(fault) = map::end_fault(terrain.grid_at(cell), cell) {
            bail!("{}: the {name} {fault}", files::name(&args.map));
        }
    }
    let grid = terrain.grid_at(from);
    let row = |[name, cost, expanded, frontier, time]: [&str; 5]| {
        format!("{name:<13} {cost:>13} {expanded:>10} {frontier:>14} {time:>12}\n")
    };
    let mut table = row(["algorithm", "cost", "expanded", "peak frontier", "time"]);
    let (methods, mut searcher, mut paths, mut found) =
        (args.methods(), Searcher::new(), String::new(), true);
    for &method in &methods {
        // A first run takes the memory, so that each row's time is that of a warm searcher.
        search(grid, &mut searcher, (from, to), method);
        let start = Instant::now();
        let search = search(grid, &mut searcher, (from, to), method);
        let time = format!("{:.3} ms", start.elapsed().as_secs_f64() * 1e3);
        let (expanded, frontier) = (search.expanded.to_string(), search.peak_frontier.to_string());
        table += &row([method.0, &cost(&search), &expanded, &frontier, &time]);
        found &= search.path().is_some();
        if let Some(path) = search.path().filter(|_| args.path) {
            let cells: String = path.nodes.iter().map(|(x, y)| format!(" {x},{y}")).collect();
            paths += &format!("{}:{cells}\n", method.0);
        }
    }
    table += &paths;

    if let Some(file) = &args.svg {
        let queries: Vec<_> =
            methods.iter().map(|&(name, query)| (name, query.unwrap_or_default())).collect();
        files::write(file, &svg::draw_searches(grid, from, to, &queries, args.animate))?;
    }
    if args.svg.as_deref() == Some(Path::new("-")) {
        files::tell(table.trim_end());
    } else {
        files::write(Path::new("-"), &table)?;
    }
    Ok(verdict(found))
}
