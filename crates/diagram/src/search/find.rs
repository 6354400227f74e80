//! Searches for a line in a window around its ends, and in larger ones while that can pay.

use blockroute_search::{Limits, Outcome, Searcher, Space};

use super::errand::Errand;
use super::exits::{Exits, Target};
use super::lanes::Lanes;
use super::maze::{Maze, Node};
use super::price::{Price, appraise, price};
use super::survey::{Leeway, Survey};
use crate::geometry::polyline::{extend, from_end};
use crate::geometry::rect::Rect;
use crate::scene::link::Line;
use crate::scene::state::Scene;

/// How far the first window reaches past the ends, and the farthest that one reaches for a cheaper
/// line; in spacings or margins.
const NEAR: f64 = 4.0;
const FAR: f64 = 20.0;
/// Past this many states, a search trades a little of its line's worth for speed.
const LARGE_MAZE: usize = 40_000;
const INFLATION: f32 = 1.3;

/// Why there is no line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Miss {
    /// One end is shut in, within this area.
    Pocket(Rect),
    /// There is none in the window and below the ceiling, or the search was cut short.
    NotFound,
}

/// The memory of the searches, and the count of their work.
#[derive(Debug, Default)]
pub struct Finder {
    searcher: Searcher<Node>,
    pub expansions: u64,
    /// The expansions, and the preparation of the searches in the same unit.
    pub work: u64,
    /// Whether a line that is crammed in looks for a long way round.
    pub looks_far: bool,
}

/// The terms of one search.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// Only a line that costs less will do.
    pub ceiling: f64,
    pub leeway: Leeway,
    pub must_stop: &'a dyn Fn() -> bool,
}

impl Finder {
    /// The price of a line that is not in the scene.
    pub fn appraise(&mut self, scene: &Scene, errand: &Errand, line: &Line, leeway: Leeway) -> Price {
        self.work += 100 + 10 * scene.link_atlas.find(&Rect::around(&line.points)).len() as u64;
        appraise(scene, errand, line, leeway)
    }

    pub fn find(&mut self, scene: &Scene, errand: &Errand, terms: Terms) -> Result<(Line, Price), Miss> {
        if let Some(line) = errand.given_line(scene) {
            let price = self.appraise(scene, errand, &line, Leeway::Neighbours);
            if price.total < terms.ceiling {
                return Ok((line, price));
            }
        }
        let (gauge, hull) = (&scene.gauge, errand.hull(scene));
        let near = NEAR * gauge.influence();
        // A line that leaves the window goes there and back, and bends on the way.
        let worth = (terms.ceiling - errand.plain_price(scene)) / 2.0 - gauge.bend / 2.0;
        let far = (FAR * gauge.influence()).max(hull.longer_side() / 4.0);
        let mut reach =
            if worth.is_finite() { worth.min(far).max(near) } else { near.max(hull.longer_side() / 16.0) };
        let mut terms = terms;
        loop {
            let window = hull.grown(reach);
            let survey = Survey::new(scene, errand, window, terms.leeway);
            let miss = match self.search(scene, errand, &survey, &window, terms) {
                Ok((line, price))
                    if self.looks_far
                        && terms.ceiling.is_infinite()
                        && price.crowding > (2.0 * far).max(price.total / 2.0) =>
                {
                    let (window, terms) =
                        (hull.grown(price.crowding / 2.0), Terms { ceiling: price.total, ..terms });
                    let survey = Survey::new(scene, errand, window, terms.leeway);
                    return Ok(self.search(scene, errand, &survey, &window, terms).unwrap_or((line, price)));
                }
                Ok(found) => return Ok(found),
                Err(miss) => miss,
            };
            let is_everything = window.holds(&scene.extent.grown(2.0 * gauge.influence()));
            let is_final = matches!(miss, Miss::Pocket(_)) || is_everything;
            if terms.ceiling.is_finite() || (terms.must_stop)() {
                return Err(Miss::NotFound);
            } else if !is_final {
                reach *= 4.0;
            } else if terms.leeway == Leeway::Strict {
                (terms.leeway, reach) = (Leeway::Neighbours, near);
            } else {
                return Err(miss);
            }
        }
    }

    fn search(
        &mut self,
        scene: &Scene,
        errand: &Errand,
        survey: &Survey,
        window: &Rect,
        terms: Terms,
    ) -> Result<(Line, Price), Miss> {
        // Where tracks were left out and an end seems shut in, its surroundings get all of theirs.
        let mut focus = Vec::new();
        loop {
            if (terms.must_stop)() {
                return Err(Miss::NotFound);
            }
            let lanes = Lanes::new(scene, errand, survey, window, &focus);
            match self.search_lanes(scene, errand, survey, &lanes, terms) {
                Err(Miss::Pocket(pocket))
                    if !lanes.is_complete && !focus.iter().any(|it: &Rect| it.holds(&pocket)) =>
                {
                    focus.push(pocket.grown(pocket.longer_side() / 4.0 + NEAR * scene.gauge.influence()));
                }
                result => return result,
            }
        }
    }

    fn search_lanes(
        &mut self,
        scene: &Scene,
        errand: &Errand,
        survey: &Survey,
        lanes: &Lanes,
        terms: Terms,
    ) -> Result<(Line, Price), Miss> {
        let mut maze = Maze::new(&scene.gauge, &lanes.places, &survey.tolls, terms.must_stop);
        maze.waypoints = errand.waypoints(scene).iter().filter_map(|&point| maze.crossing(point)).collect();
        let exits = [0, 1].map(|side| Exits::new(scene, errand, side, &maze));
        self.work += 200 + 2 * (survey.tolls[0].len() + survey.tolls[1].len()) as u64;

        let nodes = match self.explore(&maze, &exits[0], &exits[1], terms) {
            Outcome::Found(path) => path.nodes,
            Outcome::Unreachable if terms.ceiling.is_infinite() => {
                let pocket = maze.pocket().or_else(|| {
                    let mut back = Maze::new(&scene.gauge, &lanes.places, &survey.tolls, terms.must_stop);
                    back.waypoints = maze.waypoints.iter().rev().copied().collect();
                    let outcome = self.explore(&back, &exits[1], &exits[0], terms);
                    back.pocket().filter(|_| matches!(outcome, Outcome::Unreachable))
                });
                return Err(pocket.map_or(Miss::NotFound, Miss::Pocket));
            }
            _ => return Err(Miss::NotFound),
        };
        let line = trace(&maze, &exits, &nodes, errand.end).ok_or(Miss::NotFound)?;
        // How far wires can yield depends on the area surveyed, so rivals are priced in the same way.
        let price = if terms.ceiling.is_finite() {
            self.appraise(scene, errand, &line, Leeway::Neighbours)
        } else {
            price(scene, errand, survey, &line)
        };
        if price.total < terms.ceiling { Ok((line, price)) } else { Err(Miss::NotFound) }
    }

    fn explore(&mut self, maze: &Maze, from: &Exits, to: &Exits, terms: Terms) -> Outcome<Node> {
        let mut limits = Limits::default().interrupt(terms.must_stop).cost(maze.cost(terms.ceiling));
        if maze.size() > LARGE_MAZE {
            limits = limits.inflation(INFLATION);
        }
        let search = self.searcher.astar(maze, from.first_steps(maze), &Target::new(maze, to), limits);
        self.expansions += search.expanded;
        self.work += search.expanded + maze.work.take() / 8;
        search.outcome
    }
}

/// The line along a search's nodes, and along the trunks at their ends.
fn trace(maze: &Maze, exits: &[Exits; 2], nodes: &[Node], end: usize) -> Option<Line> {
    let (first, last) = (nodes.first()?, nodes.last()?);
    let mut start = first.at;
    let along = &mut start[first.way.axis()];
    *along = if first.way.is_up() { *along - 1 } else { *along + 1 };
    let (from, to) = (exits[0].at(maze, start, first.way)?, exits[1].at(maze, last.at, last.way.back())?);
    let mut points = from.lead.to_vec();
    for at in std::iter::once(start).chain(nodes.iter().map(|node| node.at)) {
        extend(&mut points, &[maze.point(at)]);
    }
    extend(&mut points, &from_end(to.lead, 1));
    (points.len() > 1).then_some(Line { end, points, docks: [from.dock, to.dock] })
}
