//! The maps and queries to time.

use std::{env, fs};

use blockroute_formats::map::{read_map, read_scenarios};
use blockroute_search::{Cell, Grid, Moves, Searcher};
use fastrand::Rng;

const SIDE: u32 = 256;
const LONG_QUERIES: usize = 32;
const SHORT_QUERIES: usize = 1000;

#[derive(Clone)]
pub struct Map {
    pub name: String,
    pub grid: Grid,
    pub queries: Vec<(Cell, Cell)>,
}

/// The Moving AI maps in the folder that `SEARCH_MAPS` names, or else generated ones.
pub fn load() -> Vec<Map> {
    let Some(folder) = env::var_os("SEARCH_MAPS") else { return generate() };
    let entries = fs::read_dir(folder).expect("SEARCH_MAPS should be the absolute path of a folder");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "map"));
    paths.sort();
    let load = |path: &std::path::PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let grid = read_map(&fs::read(path).expect(&name), Moves::Four).expect(&name);
        let Ok(bytes) = fs::read(path.with_extension("map.scen")) else { return Map::random(name, grid) };
        // Scenario files rise in length, so an even spread covers every length.
        let all = read_scenarios(&bytes, &grid).expect(&name);
        let spread = (0..LONG_QUERIES).filter_map(|n| all.get((2 * n + 1) * all.len() / (2 * LONG_QUERIES)));
        Map { name, grid, queries: spread.map(|scenario| (scenario.from, scenario.to)).collect() }
    };
    paths.iter().map(load).collect()
}

fn generate() -> Vec<Map> {
    /// One number for each square of cells.
    fn noise((x, y): Cell, side: u32) -> u32 {
        Rng::with_seed(u64::from(x / side) << 32 | u64::from(y / side)).u32(..100)
    }
    let scatter: fn(Cell) -> bool = |cell| noise(cell, 1) >= 25;
    let blocks: fn(Cell) -> bool = |cell| noise(cell, 12) >= 30;
    let rooms: fn(Cell) -> bool =
        |cell @ (x, y)| (x % 16 != 0 && y % 16 != 0) || (x + y) % 16 == 1 + noise(cell, 16) % 15;
    let map = |(name, is_open): (&str, fn(Cell) -> bool)| {
        let grid = Grid::from_fn(SIDE, SIDE, Moves::Four, |cell| is_open(cell).into());
        Map::random(name.into(), grid.expect("the size is within the limits"))
    };
    [("scatter", scatter), ("blocks", blocks), ("rooms", rooms)].map(map).into()
}

impl Map {
    fn random(name: String, grid: Grid) -> Self {
        let queries = pairs(&grid, LONG_QUERIES, grid.width().max(grid.height()), |steps| steps > 0.0);
        Self { name, grid, queries }
    }

    pub fn with_diagonals(mut self) -> Self {
        self.grid.set_moves(Moves::Eight);
        self
    }

    pub fn with_weights(self) -> Self {
        let (old, mut rng) = (&self.grid, Rng::with_seed(1));
        let grid = Grid::from_fn(old.width(), old.height(), old.moves(), |cell| {
            old.weight(cell).min(1) * rng.u8(1..=8)
        });
        Self { grid: grid.expect("the size is unchanged"), ..self }
    }

    pub fn with_short_queries(self) -> Self {
        Self { queries: pairs(&self.grid, SHORT_QUERIES, 32, |steps| (8.0..=32.0).contains(&steps)), ..self }
    }
}

/// Random connected pairs, at most `reach` apart along each axis, whose path has a wanted cost.
fn pairs(grid: &Grid, count: usize, reach: u32, wanted: fn(f64) -> bool) -> Vec<(Cell, Cell)> {
    let (mut rng, mut searcher) = (Rng::with_seed(2), Searcher::new());
    let attempt = |_| {
        let from = (rng.u32(..grid.width()), rng.u32(..grid.height()));
        let mut near = |at: u32| rng.u32(at.saturating_sub(reach)..=at + reach);
        let to = (near(from.0), near(from.1));
        wanted(grid.find(&mut searcher, from, to).path()?.cost).then_some((from, to))
    };
    (0..1000 * count).filter_map(attempt).take(count).collect()
}
