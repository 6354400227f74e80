//! Routes around wires that exist, and moves as few of them as it can.

use blockroute_core::{HashSet, Monitor, Options, Shortfall};

use super::solution::{Solution, solve};
use super::start::{first_wires, paths_by_net};
use crate::engine::Terms;
use crate::geometry::Cell;
use crate::model::{Problem, Routing};
use crate::validated::Board;
use crate::verify::recount;
use crate::wire::Path;

pub(crate) struct Resumption<'a> {
    pub problem: &'a Problem,
    pub board: &'a Board,
    /// Each net's paths, or none. Together they are legal. Empty if no net has any.
    pub kept: Vec<&'a [Vec<Cell>]>,
    /// Whether each net is to stay unrouted without a try. Empty if none is.
    pub shelved: Vec<bool>,
    pub monitor: &'a Monitor<'a>,
    /// Someone waits for each frame.
    pub is_live: bool,
}

impl Resumption<'_> {
    pub fn solve(&self, options: &Options) -> Solution {
        let run = |paths: &[&[Vec<Cell>]], options: &Options| {
            let terms = &Terms::new(self.board, options, self.is_live);
            solve(
                self.problem,
                self.board,
                first_wires(self.board, terms, paths, &self.shelved),
                terms,
                self.monitor,
            )
        };
        let mut best = run(&self.kept, options);
        if self.kept.iter().all(|paths| paths.is_empty()) {
            return best;
        }
        let mut polite = options.clone();
        polite.rip_up = Some(0);
        let is_short = |solution: &Solution| {
            solution.routing.unrouted.len() > self.shelved.iter().filter(|&&shelved| shelved).count()
        };
        if is_short(&best) && self.displaced(&best.routing).next().is_some() {
            let calm = run(&self.kept, &polite);
            if self.missing(&calm.routing) <= self.missing(&best.routing) {
                best = calm;
            }
        }
        // The blockers may have been among the wires that went back.
        if self.put_back(&mut best.routing) && is_short(&best) {
            best = run(&paths_by_net(self.problem, &best.routing), &polite);
        }
        for (route, kept) in self.beside_kept(&best.routing).into_iter().enumerate() {
            let paths = &mut best.routing.routes[route].paths;
            if paths != kept && is_same(paths, kept) {
                *paths = kept.to_vec();
            }
        }
        best
    }

    /// For each route, the kept paths of its net.
    fn beside_kept(&self, routing: &Routing) -> Vec<&[Vec<Cell>]> {
        let mut nets = self.problem.nets.iter().zip(&self.kept);
        let routes = routing.routes.iter();
        routes
            .map(|route| nets.find(|(net, _)| net.id == route.net).map_or(&[][..], |(_, kept)| kept))
            .collect()
    }

    /// The nets that have not got their kept wire.
    fn displaced(&self, routing: &Routing) -> impl Iterator<Item = usize> {
        let pairs = self.kept.iter().zip(paths_by_net(self.problem, routing)).enumerate();
        pairs.filter(|(_, (kept, now))| !kept.is_empty() && !is_same(kept, now)).map(|(net, _)| net)
    }

    fn missing(&self, routing: &Routing) -> Shortfall {
        let paths = paths_by_net(self.problem, routing);
        let nets = self.board.signals.iter().flat_map(|signal| &signal.nets);
        nets.filter(|net| paths[net.index as usize].is_empty()).map(|net| net.rank).collect()
    }

    /// Gives back the kept wires that were ripped up to no purpose. Tells whether there were any.
    fn put_back(&self, routing: &mut Routing) -> bool {
        let places = self.beside_kept(routing).into_iter().enumerate();
        let mut returning: Vec<(usize, &[Vec<Cell>])> = places
            .filter(|&(at, kept)| !kept.is_empty() && !is_same(kept, &routing.routes[at].paths))
            .collect();
        while !returning.is_empty() {
            let mut trial = routing.clone();
            returning.iter().for_each(|&(at, kept)| trial.routes[at].paths = kept.to_vec());
            let report = recount(self.problem, &trial);
            if report.is_legal() {
                *routing = Routing { summary: Some(report.summary), ..trial };
                return true;
            }
            let blamed: HashSet<&String> =
                report.violations.iter().flat_map(|fault| fault.net.iter().chain(&fault.other)).collect();
            let before = returning.len();
            returning.retain(|&(at, _)| !blamed.contains(&routing.routes[at].net));
            if returning.len() == before {
                break;
            }
        }
        false
    }
}

/// Whether legal paths differ at most in corners that do not turn.
fn is_same(ours: &[Vec<Cell>], theirs: &[Vec<Cell>]) -> bool {
    ours == theirs
        || ours
            .iter()
            .map(|path| Path::from_listed(path))
            .eq(theirs.iter().map(|path| Path::from_listed(path)))
}
