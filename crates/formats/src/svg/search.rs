//! Searches of one grid, side by side.

use blockroute_search::{Cell, Event, Grid, Query, Search, Searcher};

use super::style::{INK, escape, put};

const VISITED: &str = "#3b82f6";
const FRONTIER: &str = "#bae6fd";
const PATH: &str = "#f59e0b";
const START: &str = "#16a34a";
const GOAL: &str = "#dc2626";

/// A panel's longer side and the space around it, in pixels.
const PANEL: f64 = 320.0;
const GAP: f64 = 14.0;
const HEADING: f64 = 38.0;
const MOST_COLUMNS: usize = 3;
/// The most dots in a panel; a larger grid has several cells to a dot. Frames break runs of dots apart.
const STILL_DOTS: u64 = 1 << 19;
const ANIMATED_DOTS: u64 = 1 << 16;
const FRAMES: u32 = 80;
/// Frames for which the end stays in view before the animation repeats.
const REST: u32 = 20;
const FRAMES_A_SECOND: u32 = 10;
const SHADES: u32 = 8;

/// Runs each titled query on `grid` and draws them side by side as SVG: visited cells blue, the frontier
/// light blue, heavy cells darker and the path on top.
///
/// With `animate`, a browser plays the searches at the same number of expansions a second; other viewers
/// show their end. A large grid is drawn with several cells to a dot.
pub fn draw_searches(
    grid: &Grid,
    from: Cell,
    to: Cell,
    queries: &[(&str, Query<'_>)],
    animate: bool,
) -> String {
    let dots = Dots::new(grid, if animate { ANIMATED_DOTS } else { STILL_DOTS });
    let mut searcher = Searcher::new();
    let records: Vec<_> = queries
        .iter()
        .map(|&(_, query)| Record::new(grid, &dots, &mut searcher, (from, to), query))
        .collect();
    let longest = records.iter().map(|record| record.search.expanded).max().unwrap_or(0);
    let frames = if animate { FRAMES } else { 1 };
    let frame = |time: u64| (time * u64::from(frames) / (longest + 1)) as usize;

    let zoom =
        PANEL * if queries.len() == 1 { 2.0 } else { 1.0 } / f64::from(dots.width.max(dots.height).max(1));
    let (width, height) = (zoom * f64::from(dots.width), zoom * f64::from(dots.height));
    let pitch = (width.max(PANEL) + GAP, HEADING + height + GAP);
    let corner = |place: usize| {
        (GAP + (place % MOST_COLUMNS) as f64 * pitch.0, GAP + (place / MOST_COLUMNS) as f64 * pitch.1)
    };
    let page_width = GAP + queries.len().clamp(1, MOST_COLUMNS) as f64 * pitch.0;
    let legend_top = GAP + queries.len().div_ceil(MOST_COLUMNS) as f64 * pitch.1;
    let page_height = legend_top + 2.0 * GAP;

    let mut svg = String::new();
    put!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{page_width:.0}" height="{page_height:.0}" viewBox="0 0 {page_width:.0} {page_height:.0}" font-family="Helvetica,Arial,sans-serif" font-size="12" fill="{INK}">"#
    );
    if animate {
        define_frames(&mut svg);
    }
    put!(svg, "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>");
    define_terrain(&mut svg, grid, &dots);
    for (place, (record, (title, _))) in records.iter().zip(queries).enumerate() {
        let ((left, top), search) = (corner(place), &record.search);
        let cost = search
            .path()
            .map_or("no path".into(), |path| format!("cost {}", (path.cost * 100.0).round() / 100.0));
        put!(svg, "\n<g transform=\"translate({left:.0} {top:.0})\">");
        put!(svg, r#"<text y="12" font-size="15" font-weight="bold">{}</text>"#, escape(title));
        put!(
            svg,
            r#"<text y="29">{cost}, {} expanded, peak frontier {}</text>"#,
            search.expanded,
            search.peak_frontier
        );
        put!(
            svg,
            r##"<rect y="{HEADING}" width="{width:.1}" height="{height:.1}" fill="#fff" stroke="#cbd2dc"/>"##
        );
        // Whole coordinates are the centres of dots.
        put!(svg, r#"<g transform="translate(0 {HEADING}) scale({zoom:.5}) translate(.5 .5)" fill="none">"#);
        put!(svg, r##"<g shape-rendering="crispEdges"><use href="#blockroute-walls"/>"##);
        for (colour, times) in [(FRONTIER, &record.reached), (VISITED, &record.expanded)] {
            let layers = dots.layers(frames as usize, |dot| (times[dot] != NEVER).then(|| frame(times[dot])));
            for (frame, runs) in layers {
                put!(svg, "\n<path class=\"f{frame}\" stroke=\"{colour}\" d=\"{runs}\"/>");
            }
        }
        put!(svg, r##"<use href="#blockroute-weights"/></g><g class="f{}">"##, frame(search.expanded));
        draw_path(&mut svg, &dots, search.path().map_or(&[], |path| &path.nodes), zoom);
        put!(svg, "</g>");
        for (cell, colour) in [(from, START), (to, GOAL)] {
            let ((x, y), radius) = (dots.of(cell), (5.0 / zoom).max(0.3));
            put!(
                svg,
                r##"<circle cx="{x}" cy="{y}" r="{radius:.2}" fill="{colour}" stroke="#fff" stroke-width="{:.2}"/>"##,
                radius / 4.0
            );
        }
        put!(svg, "</g></g>");
    }
    let legend =
        [(VISITED, "visited"), (FRONTIER, "frontier"), (PATH, "path"), (START, "start"), (GOAL, "goal")];
    for (place, (colour, name)) in legend.into_iter().enumerate() {
        put!(svg, "\n<g transform=\"translate({} {legend_top:.0})\">", GAP + 68.0 * place as f64);
        put!(
            svg,
            r#"<rect width="12" height="12" rx="2" fill="{colour}"/><text x="16" y="10">{name}</text></g>"#
        );
    }
    svg + "\n</svg>\n"
}

const NEVER: u64 = u64::MAX;

/// A search, and the number of expansions after which it first reached and first expanded each dot.
struct Record {
    search: Search<Cell, f64>,
    reached: Vec<u64>,
    expanded: Vec<u64>,
}

impl Record {
    fn new(
        grid: &Grid,
        dots: &Dots,
        searcher: &mut Searcher<Cell>,
        ends: (Cell, Cell),
        query: Query<'_>,
    ) -> Self {
        let (mut reached, mut expanded, mut time) = (vec![NEVER; dots.len()], vec![NEVER; dots.len()], 0);
        let observer = |event, &cell: &Cell| {
            time += u64::from(event == Event::Expanded);
            let times = if event == Event::Expanded { &mut expanded } else { &mut reached };
            times[dots.index(cell)] = times[dots.index(cell)].min(time);
        };
        let search = grid.search(searcher, ends.0, ends.1, query.observer(observer));
        Self { search, reached, expanded }
    }
}

/// The grid at the picture's resolution.
struct Dots {
    width: u32,
    height: u32,
    /// The cells along one side of a dot.
    side: u32,
}

impl Dots {
    fn new(grid: &Grid, most: u64) -> Self {
        let cells = u64::from(grid.width()) * u64::from(grid.height());
        let side = (cells as f64 / most as f64).sqrt().ceil().max(1.0) as u32;
        Self { width: grid.width().div_ceil(side), height: grid.height().div_ceil(side), side }
    }

    fn len(&self) -> usize {
        self.width as usize * self.height as usize
    }

    fn of(&self, (x, y): Cell) -> Cell {
        (x / self.side, y / self.side)
    }

    fn index(&self, cell: Cell) -> usize {
        let (x, y) = self.of(cell);
        (y * self.width + x) as usize
    }

    fn cells(&self, dot: usize) -> impl Iterator<Item = Cell> {
        let (side, x, y) = (self.side, dot as u32 % self.width, dot as u32 / self.width);
        (0..side * side).map(move |cell| (x * side + cell % side, y * side + cell / side))
    }

    /// Sorts the dots into `count` layers. Gives each layer that has any as path data, a stroke for each run.
    fn layers(
        &self,
        count: usize,
        layer_of: impl Fn(usize) -> Option<usize>,
    ) -> impl Iterator<Item = (usize, String)> {
        let mut layers = vec![(String::new(), 0, 0); count];
        for y in 0..i64::from(self.height) {
            let first = y as usize * self.width as usize;
            let row: Vec<_> = (first..first + self.width as usize).map(&layer_of).collect();
            let mut x = 0;
            for run in row.chunk_by(PartialEq::eq) {
                let end = x + run.len() as i64;
                if let Some((runs, pen_x, pen_y)) = run[0].map(|layer| &mut layers[layer]) {
                    put!(runs, "m{} {}h{}", x - *pen_x, y - *pen_y, run.len());
                    (*pen_x, *pen_y) = (end, y);
                }
                x = end;
            }
        }
        let used = layers.into_iter().enumerate().filter(|(_, layer)| !layer.0.is_empty());
        used.map(|(layer, (runs, ..))| (layer, format!("M-.5 0{runs}")))
    }
}

/// Class `fN` appears at frame N.
fn define_frames(svg: &mut String) {
    put!(svg, "\n<style>");
    let seconds = (FRAMES + REST) / FRAMES_A_SECOND;
    for frame in 1..FRAMES {
        put!(svg, ".f{frame}{{animation:f{frame} {seconds}s step-end infinite}}");
        put!(svg, "@keyframes f{frame}{{0%{{opacity:0}}{}%{{opacity:1}}}}", 100 * frame / (FRAMES + REST));
    }
    put!(svg, "</style>");
}

fn define_terrain(svg: &mut String, grid: &Grid, dots: &Dots) {
    // A dot shows the mean weight of its open cells, or a wall if half are blocked.
    let weight = |dot| {
        let weights = dots.cells(dot).map(|cell| u32::from(grid.weight(cell)));
        let (open, sum) = weights.fold((0, 0), |(open, sum), weight| (open + weight.min(1), sum + weight));
        if 2 * open > dots.side * dots.side { sum / open } else { 0 }
    };
    let weights: Vec<u32> = (0..dots.len()).map(weight).collect();
    let span = weights.iter().fold(2, |greatest, &weight| weight.max(greatest)) - 1;
    put!(svg, "\n<defs><g id=\"blockroute-walls\">");
    for (_, runs) in dots.layers(1, |dot| (weights[dot] == 0).then_some(0)) {
        put!(svg, r#"<path stroke="{INK}" d="{runs}"/>"#);
    }
    put!(svg, "</g>\n<g id=\"blockroute-weights\" stroke=\"{INK}\">");
    let shade =
        |dot: usize| (weights[dot] > 1).then(|| ((weights[dot] - 1) * SHADES).div_ceil(span) as usize);
    for (shade, runs) in dots.layers(SHADES as usize + 1, shade) {
        put!(svg, r#"<path stroke-opacity="{:.2}" d="{runs}"/>"#, 0.4 * shade as f64 / f64::from(SHADES));
    }
    put!(svg, "</g></defs>");
}

fn draw_path(svg: &mut String, dots: &Dots, cells: &[Cell], zoom: f64) {
    if dots.side > 1 {
        // A winding path crosses one dot many times, so its dots are fewer than its corners.
        let mut crossed = vec![None; dots.len()];
        cells.iter().for_each(|&cell| crossed[dots.index(cell)] = Some(0));
        for (_, runs) in dots.layers(1, |dot| crossed[dot]) {
            put!(svg, r#"<path stroke="{PATH}" stroke-width="2" d="{runs}"/>"#);
        }
    } else if let Some((x, y)) = cells.first() {
        let step = |pair: &[Cell]| (pair[1].0 as i32 - pair[0].0 as i32, pair[1].1 as i32 - pair[0].1 as i32);
        let steps: Vec<_> = cells.windows(2).map(step).collect();
        put!(
            svg,
            r#"<path stroke="{PATH}" stroke-width="{:.2}" stroke-linejoin="round" d="M{x} {y}"#,
            (2.0 / zoom).max(0.35)
        );
        for run in steps.chunk_by(PartialEq::eq) {
            put!(svg, "l{} {}", run[0].0 * run.len() as i32, run[0].1 * run.len() as i32);
        }
        put!(svg, "\"/>");
    }
}
