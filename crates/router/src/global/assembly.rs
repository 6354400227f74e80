//! Makes one signal's planned paths into a tree, however they touch and overlap.

use blockroute_core::HashMap;
use petgraph::unionfind::UnionFind;

use smallvec::SmallVec;

use crate::geometry::{Layers, Point, Rect};
use crate::validated::{Signal, SiteKind};
use crate::wire::{Path, Wiring};

/// Wire and pins are looked up by squares with a side of this many bits.
const SQUARE_BITS: u32 = 5;

/// Some wire or a pin, and what a path meets there.
type Part = (Rect, Layers, Joint);

#[derive(Clone)]
pub(super) struct Assembly {
    pub wiring: Wiring,
    pub is_taut: bool,
    /// What each square holds, the pins first. A plain pair needs only those.
    squares: HashMap<[i32; 2], SmallVec<[Part; 2]>>,
    /// The cell at which each site that is no pin has been met.
    met: HashMap<u32, Point>,
    parts: UnionFind<u32>,
}

/// Where a piece of a path starts or ends.
#[derive(Clone, Copy)]
enum Joint {
    Loose,
    Site(u32),
    /// On wire of the part with this node.
    Wire(u32),
}

impl Assembly {
    pub fn new(signal: &Signal) -> Self {
        let parts = UnionFind::new(signal.sites.len());
        let mut assembly = Self {
            wiring: Wiring::default(),
            is_taut: false,
            squares: HashMap::default(),
            met: HashMap::default(),
            parts,
        };
        for (node, site) in (0..).zip(&signal.sites).filter(|(_, site)| site.kind == SiteKind::Pin) {
            assembly.note((site.area, site.layers, Joint::Site(node)));
        }
        assembly
    }

    fn note(&mut self, part: Part) {
        squares(part.0).for_each(|square| self.squares.entry(square).or_default().push(part));
    }

    pub fn met_cell(&self, site: u32) -> Option<Point> {
        self.met.get(&site).copied()
    }

    pub fn are_joined(&self, a: u32, b: u32) -> bool {
        self.parts.equiv(a, b)
    }

    /// Adds a path that ends at these sites, or loose. It is left out wherever it would close a circle.
    pub fn add(&mut self, signal: &Signal, path: &Path, sites: [Option<u32>; 2]) {
        let (is_pair, last) = (signal.sites.len() == 2, path.len() - 1);
        let sites = sites.map(|site| site.filter(|site| !self.met.contains_key(site)));
        let ends = path.tips().map(|tip| self.joint(tip));
        let mut start = (0, ends[0].or(sites[0].map(Joint::Site)).unwrap_or(Joint::Loose));
        let inner = if is_pair && !signal.has_waypoints() { Vec::new() } else { self.meetings(path) };
        for at in inner.into_iter().filter(|at| (1..last).contains(at)) {
            if let Some(joint) = self.joint(path.cell(at)) {
                self.add_piece(signal, path, [start.0, at], [start.1, joint]);
                start = (at, joint);
            }
        }
        let end = ends[1].or(sites[1].map(Joint::Site)).unwrap_or(Joint::Loose);
        self.add_piece(signal, path, [start.0, last], [start.1, end]);
        // A site on a block may be met at a cell that already has wire.
        for (end, at) in [0, last].into_iter().enumerate() {
            if let (Some(joint), Some(site)) = (ends[end], sites[end])
                && signal.sites[site as usize].kind != SiteKind::Pin
            {
                self.add_piece(signal, path, [at; 2], [joint, Joint::Site(site)]);
            }
        }
    }

    /// The numbers of a path's cells that are wire or pin already, in order.
    fn meetings(&self, path: &Path) -> Vec<usize> {
        let mut numbers = Vec::new();
        for leg in path.legs() {
            let near = squares(leg.area()).filter_map(|square| self.squares.get(&square)).flatten();
            numbers.extend(
                near.filter_map(|&(area, layers, _)| leg.within(area, layers))
                    .flat_map(|[first, last]| first..=last),
            );
        }
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    fn joint(&self, cell: Point) -> Option<Joint> {
        let near = self.squares.get(&squares(Rect::at(cell)).next()?)?;
        near.iter().find(|(area, layers, _)| area.holds(cell) && layers.holds(cell.z)).map(|part| part.2)
    }

    fn add_piece(&mut self, signal: &Signal, path: &Path, [first, last]: [usize; 2], joints: [Joint; 2]) {
        if let [Joint::Site(a) | Joint::Wire(a), Joint::Site(b) | Joint::Wire(b)] = joints
            && self.parts.equiv(a, b)
        {
            return;
        }
        let path = path.part(first, last);
        let tips = path.tips();
        let nodes = [0, 1].map(|end| match joints[end] {
            Joint::Loose => None,
            Joint::Site(site) => {
                self.met.extend(
                    Some((site, tips[end])).filter(|_| signal.sites[site as usize].kind != SiteKind::Pin),
                );
                Some(site)
            }
            Joint::Wire(_) => {
                let mut branches = self.wiring.branches.iter();
                let branch = branches
                    .rposition(|it| it.bounds.holds(tips[end]) && it.path.position(tips[end]).is_some())?;
                Some(self.wiring.node_at(signal, branch, tips[end]))
            }
        });
        self.wiring.add_piece(signal, path.clone(), nodes);
        while self.parts.len() < self.wiring.nodes(signal) {
            self.parts.new_set();
        }
        let ends = self.wiring.branches[self.wiring.branches.len() - 1].ends;
        self.parts.union(ends[0], ends[1]);
        for joint in joints {
            if let Joint::Wire(part) = joint {
                self.parts.union(part, ends[0]);
            }
        }
        if signal.has_waypoints() && signal.sites.len() == 2 {
            // Its legs are kept apart, and meet only at their tips.
            tips.into_iter()
                .for_each(|tip| self.note((Rect::at(tip), Layers::only(tip.z), Joint::Wire(ends[0]))));
        } else if signal.sites.len() > 2 {
            path.legs().for_each(|leg| self.note((leg.area(), leg.layers(), Joint::Wire(ends[0]))));
        }
    }
}

fn squares(area: Rect) -> impl Iterator<Item = [i32; 2]> {
    let [columns, rows] = [0, 1].map(|axis| area.range(axis).map(|at| at >> SQUARE_BITS));
    (rows[0]..=rows[1]).flat_map(move |row| (columns[0]..=columns[1]).map(move |column| [column, row]))
}
