//! The part of a problem that matters in some places, as a problem of its own.
//!
//! An excerpt only leaves things out. So what is illegal in it is illegal in the whole, and a wire
//! that is legal in it and lies in its scope is legal in the whole.

use std::borrow::Cow;

use blockroute_core::HashSet;

use super::sheet::{Sheet, block_area, block_of, obstacle_area};
use crate::geometry::Rect;
use crate::model::{Obstacle, Problem};
use crate::tuning::editor::MOST_AREAS;

/// Some places on the board.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope(Vec<Rect>);

impl From<Rect> for Scope {
    fn from(area: Rect) -> Self {
        Self(vec![area])
    }
}

impl Extend<Rect> for Scope {
    fn extend<I: IntoIterator<Item = Rect>>(&mut self, areas: I) {
        for mut area in areas {
            if area.is_empty() || self.covers(area) {
                continue;
            }
            if self.0.len() == MOST_AREAS {
                let growth = |known: &&Rect| known.union(area).area() - known.area();
                area = self.0.iter().min_by_key(growth).map_or(area, |nearest| nearest.union(area));
            }
            self.0.retain(|&known| !area.covers(known));
            self.0.push(area);
        }
    }
}

impl Scope {
    pub fn areas(&self) -> impl Iterator<Item = Rect> {
        self.0.iter().copied()
    }

    pub fn grown(&self, by: u32) -> Self {
        Self(self.areas().map(|area| area.grown(by)).collect())
    }

    pub fn meets(&self, other: Rect) -> bool {
        self.areas().any(|area| area.meets(other))
    }

    pub fn covers(&self, other: Rect) -> bool {
        self.areas().any(|area| area.covers(other))
    }
}

pub(super) struct Excerpt<'a> {
    pub problem: Cow<'a, Problem>,
    /// Each net's place in the whole problem, ascending.
    pub nets: Vec<usize>,
}

impl Sheet {
    /// How far one thing can bar another: a block's rim or margin, and then the clearance.
    pub fn influence(&self) -> u32 {
        let rules = &self.problem.rules;
        rules.margin.saturating_add(rules.clearance).saturating_add(2)
    }

    /// All that bears on the cells of `scope`, in whole signals, with the blocks that they end on.
    pub fn excerpt(&self, scope: &Scope) -> Excerpt<'_> {
        let whole = &self.problem;
        if scope.covers(Rect::sized(0, 0, whole.board.width, whole.board.height)) {
            return Excerpt { problem: Cow::Borrowed(whole), nets: (0..whole.nets.len()).collect() };
        }
        let scope = scope.grown(self.influence());
        let hull = Rect::hull(scope.areas());
        let is_near = |area: Rect| hull.meets(area) && scope.meets(area);
        let nets = self
            .with_signals((0..self.entries.len()).filter(|&net| is_near(self.entries[net].extent)).collect());

        let ends = nets.iter().flat_map(|&net| &whole.nets[net].terminals).filter_map(block_of);
        let mut blocks: Vec<usize> = ends.filter_map(|id| self.blocks.get(id).copied()).collect();
        blocks.extend((0..whole.blocks.len()).filter(|&at| is_near(block_area(&whole.blocks[at]))));
        blocks.sort_unstable();
        blocks.dedup();

        // An id that names no net stays, for validation to find.
        let stays = |id: &&String| self.nets.get(*id).is_none_or(|net| nets.binary_search(net).is_ok());
        let obstacles = whole.obstacles.iter().filter(|it| is_near(obstacle_area(it))).map(|it| Obstacle {
            id: None,
            open_to: it.open_to.iter().filter(stays).cloned().collect(),
            ..*it
        });
        let regions = whole.regions.iter().filter(|it| is_near(Rect::sized(it.x, it.y, it.width, it.height)));
        let problem = Problem {
            version: whole.version,
            schema: None,
            board: whole.board,
            rules: whole.rules.clone(),
            obstacles: obstacles.collect(),
            regions: regions.cloned().collect(),
            blocks: blocks.into_iter().map(|at| whole.blocks[at].clone()).collect(),
            nets: nets.iter().map(|&net| whole.nets[net].clone()).collect(),
        };
        Excerpt { problem: Cow::Owned(problem), nets }
    }

    /// Adds the other nets of these nets' signals.
    fn with_signals(&self, mut nets: Vec<usize>) -> Vec<usize> {
        let mut is_in = vec![false; self.entries.len()];
        let mut known = 0;
        while known < nets.len() {
            let new = &nets[std::mem::replace(&mut known, nets.len())..];
            new.iter().for_each(|&net| is_in[net] = true);
            let joints: HashSet<u64> = new.iter().flat_map(|&net| self.entries[net].joints.clone()).collect();
            let near = Rect::hull(new.iter().map(|&net| self.entries[net].extent));
            let joined = self.entries.iter().enumerate().filter(|&(net, entry)| {
                entry.extent.meets(near)
                    && !is_in[net]
                    && entry.joints.iter().any(|joint| joints.contains(joint))
            });
            nets.extend(joined.map(|(net, _)| net));
        }
        nets.sort_unstable();
        nets
    }
}
