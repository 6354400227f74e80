//! Searches for a branch in a window around its ends, and in larger ones while that can pay.

use blockroute_search::{Limits, Outcome, Searcher, Space};

use super::cost_map::{CostMap, Leeway};
use super::exits::{Exits, Target};
use super::field::{Field, Guided};
use super::maze::{Maze, Node};
use super::price::{Price, appraise, price, priced_area};
use super::request::Request;
use super::tracks::Tracks;
use crate::geometry::polyline::{extend, from_end};
use crate::geometry::rect::Rect;
use crate::tuning::{
    A_STAR_WEIGHT, APPRAISAL_WORK, FAR, FAR_SHARE, LARGE_MAZE, NEAR, NEAR_SHARE, SEARCH_WORK,
    STEPS_PER_EXPANSION, UNGUIDED, WINDOW_GROWTH,
};
use crate::validated::link::Branch;
use crate::validated::scene::Scene;

/// Why there is no branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Miss {
    /// One end is shut in, within this area.
    Pocket(Rect),
    /// There is none in the window and below the ceiling, or the search was cut short.
    NotFound,
}

/// The memory of the searches, and the count of their work.
#[derive(Debug, Default)]
pub struct Worker {
    searcher: Searcher<Node>,
    field: Field,
    pub expansions: u64,
    /// Those of them that ran, or could have, beside a longer trial.
    pub spared: u64,
    /// The expansions, and the preparation of the searches in the same unit.
    pub work: u64,
    /// Whether a branch that is crammed in looks for a long way round.
    pub looks_far: bool,
}

/// The terms of one search.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// Only a branch that costs less will do.
    pub ceiling: f64,
    pub leeway: Leeway,
    pub must_stop: &'a dyn Fn() -> bool,
}

/// What a search estimates the rest of the way by.
enum Guide {
    /// The distance and the bends, for at most so many expansions.
    Distance(u64),
    Field,
}

impl Worker {
    /// The price of a branch that is not in the scene.
    pub fn appraise(&mut self, scene: &Scene, request: &Request, branch: &Branch, leeway: Leeway) -> Price {
        self.work += APPRAISAL_WORK[0]
            + APPRAISAL_WORK[1] * scene.link_index.find(&priced_area(scene, request, branch)).len() as u64;
        appraise(scene, request, branch, leeway)
    }

    pub fn find(&mut self, scene: &Scene, request: &Request, terms: Terms) -> Result<(Branch, Price), Miss> {
        if let Some(branch) = request.given_branch(scene) {
            let price = self.appraise(scene, request, &branch, Leeway::Neighbours);
            if price.total < terms.ceiling {
                return Ok((branch, price));
            }
        }
        let (metrics, hull) = (&scene.metrics, request.core(scene));
        let near = NEAR * metrics.influence();
        // A branch that leaves the window goes there and back, and bends on the way.
        let worth = (terms.ceiling - request.plain_price(scene)) / 2.0 - metrics.bend / 2.0;
        let far = (FAR * metrics.influence()).max(hull.longer_side() * FAR_SHARE);
        let mut reach = if worth.is_finite() {
            worth.min(far).max(near)
        } else {
            near.max(hull.longer_side() * NEAR_SHARE)
        };
        let mut terms = terms;
        loop {
            let window = hull.grown(reach);
            let miss = match self.find_within(scene, request, &window, terms) {
                Ok((branch, price))
                    if self.looks_far
                        && terms.ceiling.is_infinite()
                        && price.crowding > (2.0 * far).max(price.total / 2.0) =>
                {
                    let (window, terms) =
                        (hull.grown(price.crowding / 2.0), Terms { ceiling: price.total, ..terms });
                    return Ok(self.find_within(scene, request, &window, terms).unwrap_or((branch, price)));
                }
                Ok(found) => return Ok(found),
                Err(miss) => miss,
            };
            let is_everything =
                window.holds(&scene.extent.grown(2.0 * metrics.influence()).clipped(&scene.district));
            let is_final =
                matches!(miss, Miss::Pocket(_)) && window.holds(&request.hull(scene)) || is_everything;
            if terms.ceiling.is_finite() || (terms.must_stop)() {
                return Err(Miss::NotFound);
            } else if !is_final {
                reach *= WINDOW_GROWTH;
            } else if terms.leeway == Leeway::Strict {
                (terms.leeway, reach) = (Leeway::Neighbours, near);
            } else {
                return Err(miss);
            }
        }
    }

    /// Searches in one window alone.
    pub fn find_within(
        &mut self,
        scene: &Scene,
        request: &Request,
        window: &Rect,
        terms: Terms,
    ) -> Result<(Branch, Price), Miss> {
        let window = &window.clipped(&scene.district);
        let costs = &CostMap::new(scene, request, *window, terms.leeway);
        // Where tracks were left out and an end seems shut in, its surroundings get all of theirs.
        let mut focus = Vec::new();
        loop {
            if (terms.must_stop)() {
                return Err(Miss::NotFound);
            }
            let tracks = Tracks::new(scene, request, costs, window, &focus);
            if let Some(sparse) = tracks.sparse(scene, request).filter(|_| focus.is_empty()) {
                let found = self.search_tracks(scene, request, costs, &sparse, terms);
                if found.is_ok() || terms.ceiling.is_finite() {
                    return found;
                }
            }
            match self.search_tracks(scene, request, costs, &tracks, terms) {
                Err(Miss::Pocket(pocket))
                    if !tracks.is_complete && !focus.iter().any(|it: &Rect| it.holds(&pocket)) =>
                {
                    focus.push(
                        pocket.grown(pocket.longer_side() * FAR_SHARE + NEAR * scene.metrics.influence()),
                    );
                }
                result => return result,
            }
        }
    }

    fn search_tracks(
        &mut self,
        scene: &Scene,
        request: &Request,
        costs: &CostMap,
        tracks: &Tracks,
        terms: Terms,
    ) -> Result<(Branch, Price), Miss> {
        let mut maze = Maze::new(&scene.metrics, &tracks.places, &costs.tolls, terms.must_stop);
        maze.waypoints = request.waypoints(scene).iter().filter_map(|&point| maze.crossing(point)).collect();
        let exits = [0, 1].map(|side| Exits::new(scene, request, side, &maze, terms.leeway));
        self.work += SEARCH_WORK[0] + SEARCH_WORK[1] * (costs.tolls[0].len() + costs.tolls[1].len()) as u64;

        // Most branches are found before a field could be spread.
        let brief = UNGUIDED[0] + (tracks.places[0].len() * tracks.places[1].len()) as u64 / UNGUIDED[1];
        let mut outcome = self.explore(&maze, &exits[0], &exits[1], terms, Guide::Distance(brief));
        if matches!(outcome, Outcome::Stopped) && !(terms.must_stop)() {
            let (is_reached, work) = self.field.spread(&maze, &exits[0].first_steps(&maze), &exits[1]);
            self.work += work;
            if is_reached {
                outcome = self.explore(&maze, &exits[0], &exits[1], terms, Guide::Field);
            }
            if terms.ceiling.is_infinite() && !matches!(outcome, Outcome::Found(_)) {
                maze = maze.afresh();
                outcome = self.explore(&maze, &exits[0], &exits[1], terms, Guide::Distance(u64::MAX));
            }
        }
        let nodes = match outcome {
            Outcome::Found(path) => path.nodes,
            Outcome::Unreachable if terms.ceiling.is_infinite() => {
                let pocket = maze.pocket().or_else(|| {
                    let mut back = maze.afresh();
                    back.waypoints.reverse();
                    let outcome = self.explore(&back, &exits[1], &exits[0], terms, Guide::Distance(u64::MAX));
                    back.pocket().filter(|_| matches!(outcome, Outcome::Unreachable))
                });
                return Err(pocket.map_or(Miss::NotFound, Miss::Pocket));
            }
            _ => return Err(Miss::NotFound),
        };
        let branch = trace(&maze, &exits, &nodes, request.end).ok_or(Miss::NotFound)?;
        // How far wires can yield depends on the area mapped, so rivals are priced in the same way.
        let price = if terms.ceiling.is_finite() {
            self.appraise(scene, request, &branch, Leeway::Neighbours)
        } else {
            price(scene, request, costs, &branch)
        };
        if price.total < terms.ceiling { Ok((branch, price)) } else { Err(Miss::NotFound) }
    }

    fn explore(
        &mut self,
        maze: &Maze,
        from: &Exits,
        to: &Exits,
        terms: Terms,
        guide: Guide,
    ) -> Outcome<Node> {
        let limits = Limits::default().interrupt(terms.must_stop).cost(maze.cost(terms.ceiling));
        let weight = if maze.size() > LARGE_MAZE { A_STAR_WEIGHT } else { 1.0 };
        let (limits, field) = match guide {
            Guide::Distance(most) => (limits.inflation(weight).expansions(most), None),
            Guide::Field => (limits, Some(&self.field)),
        };
        let search =
            self.searcher.astar(maze, from.first_steps(maze), &Guided(Target::new(maze, to), field), limits);
        self.expansions += search.expanded;
        self.work += search.expanded + maze.work.take() / STEPS_PER_EXPANSION;
        search.outcome
    }
}

/// The branch along a search's nodes, and along the trunks at their ends.
fn trace(maze: &Maze, exits: &[Exits; 2], nodes: &[Node], end: usize) -> Option<Branch> {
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
    (points.len() > 1).then_some(Branch { end, points, attachments: [from.attachment, to.attachment] })
}
