//! One signal's wires, apart from any grid.

mod corners;
mod forest;
mod tree;

use std::sync::Arc;

use smallvec::SmallVec;

use crate::board::Signal;
use crate::geometry::{Point, Rect};

pub(crate) use corners::{cells_of, corners_of};
pub(crate) use tree::{Gap, Pieces};

/// A signal's wires, in one of two forms.
///
/// As a **tree**, branches join pads and junctions and share no cell but their ends, so any one
/// can be replaced. **By link**, each branch is one path of one net as the routing file has it,
/// and the nets' paths may overlap.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Wiring {
    pub branches: SmallVec<[Branch; 1]>,
    pub by_link: bool,
    /// Junctions are the nodes numbered after the signal's pads.
    junctions: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Branch {
    /// Shared, so that a snapshot costs no cells.
    pub cells: Arc<[Point]>,
    pub bounds: Rect,
    /// In a tree, the nodes at the first and the last cell. By link, the link and the path's number.
    pub ends: [u32; 2],
    /// It was there before the run, so nothing moves it for cost or looks.
    pub kept: bool,
}

impl Branch {
    pub fn new(cells: &[Point], ends: [u32; 2]) -> Self {
        Self { cells: cells.into(), bounds: Rect::around(cells), ends, kept: false }
    }

    /// The link that it belongs to, in a wiring by link.
    pub fn link(&self) -> usize {
        self.ends[0] as usize
    }

    /// The cell at `ends[end]`.
    pub fn tip(&self, end: usize) -> Point {
        self.cells[end * (self.cells.len() - 1)]
    }
}

pub(crate) type Flags = SmallVec<[bool; 16]>;

impl Wiring {
    pub fn empty(signal: &Signal) -> Self {
        Self { by_link: signal.by_link, ..Self::default() }
    }

    pub fn bounds(&self) -> Rect {
        Rect::hull(self.branches.iter().map(|branch| branch.bounds))
    }

    pub fn cells(&self) -> usize {
        self.branches.iter().map(|branch| branch.cells.len()).sum()
    }

    /// Whether each link has all its wire.
    pub fn routed(&self, signal: &Signal) -> Flags {
        let mut routed: Flags = smallvec::smallvec![false; signal.links.len()];
        if self.by_link {
            self.branches.iter().for_each(|branch| routed[branch.link()] = true);
        } else if signal.pads.len() == 2 && self.junctions == 0 {
            routed.fill(!self.branches.is_empty());
        } else if !self.branches.is_empty() {
            let pieces = Pieces::new(signal, self, &[]);
            routed.iter_mut().zip(&signal.links).for_each(|(routed, link)| *routed = pieces.joins(link));
        }
        routed
    }

    /// The branches that `other`, an earlier or later state of this wiring, does not have.
    pub fn not_in(&self, other: &Self) -> SmallVec<[Branch; 4]> {
        let address = |branch: &Branch| branch.cells.as_ptr();
        let mut shared: SmallVec<[*const Point; 8]> = other.branches.iter().map(address).collect();
        shared.sort_unstable();
        self.branches
            .iter()
            .filter(|branch| shared.binary_search(&address(branch)).is_err())
            .cloned()
            .collect()
    }

    /// Adds a link's paths to a wiring by link.
    pub fn add_link(&mut self, link: usize, paths: &[Vec<Point>]) {
        self.branches.extend((0..).zip(paths).map(|(number, path)| Branch::new(path, [link as u32, number])));
    }

    /// Takes out the chosen branches, and all that is of no use without them.
    pub fn remove(&mut self, signal: &Signal, chosen: &[bool]) -> SmallVec<[Branch; 1]> {
        let mut doomed = Flags::from_slice(chosen);
        if self.by_link {
            let mut links: Flags = smallvec::smallvec![false; signal.links.len()];
            self.branches.iter().zip(chosen).for_each(|(branch, &chosen)| links[branch.link()] |= chosen);
            doomed = self.branches.iter().map(|branch| links[branch.link()]).collect();
        }
        let mut removed = self.take(&doomed);
        if self.branches.is_empty() {
            *self = Self::empty(signal);
        } else if !self.by_link {
            removed.extend(self.simplify(signal));
        }
        removed
    }

    fn take(&mut self, chosen: &[bool]) -> SmallVec<[Branch; 1]> {
        let mut taken = SmallVec::new();
        for at in (0..chosen.len()).rev().filter(|&at| chosen[at]) {
            taken.push(self.branches[at].clone());
        }
        let mut chosen = chosen.iter();
        self.branches.retain(|_| chosen.next() != Some(&true));
        taken
    }
}
