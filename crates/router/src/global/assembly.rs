//! Makes one signal's planned paths into a tree, however they touch and overlap.

use blockroute_core::HashMap;
use petgraph::unionfind::UnionFind;

use crate::geometry::Point;
use crate::validated::{Signal, SiteKind};
use crate::wire::Wiring;

pub(super) struct Assembly {
    pub wiring: Wiring,
    pub is_taut: bool,
    /// For each cell of wire or pin, a node of the part that it is in. A plain pair needs none.
    cells: HashMap<Point, u32>,
    pins: HashMap<Point, u32>,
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
        let pins = (0..).zip(&signal.sites).filter(|(_, site)| site.kind == SiteKind::Pin);
        let pins = pins
            .flat_map(|(node, site)| site.area.points(site.layers).map(move |cell| (cell, node)))
            .collect();
        let parts = UnionFind::new(signal.sites.len());
        Self {
            wiring: Wiring::default(),
            is_taut: false,
            cells: HashMap::default(),
            pins,
            met: HashMap::default(),
            parts,
        }
    }

    pub fn met_cell(&self, site: u32) -> Option<Point> {
        self.met.get(&site).copied()
    }

    pub fn are_joined(&self, a: u32, b: u32) -> bool {
        self.parts.equiv(a, b)
    }

    /// Adds a path that ends at these sites, or loose. It is left out wherever it would close a circle.
    pub fn add(&mut self, signal: &Signal, cells: &[Point], sites: [Option<u32>; 2]) {
        let (is_pair, last) = (signal.sites.len() == 2, cells.len() - 1);
        let sites = sites.map(|site| site.filter(|site| !self.met.contains_key(site)));
        let ends = [0, last].map(|at| self.joint(cells[at]));
        let mut start = (0, ends[0].or(sites[0].map(Joint::Site)).unwrap_or(Joint::Loose));
        let inner = if is_pair && !signal.is_chain { 0..0 } else { 1..last };
        for at in inner {
            if let Some(joint) = self.joint(cells[at]) {
                self.add_piece(signal, &cells[start.0..=at], [start.1, joint]);
                start = (at, joint);
            }
        }
        let end = ends[1].or(sites[1].map(Joint::Site)).unwrap_or(Joint::Loose);
        self.add_piece(signal, &cells[start.0..], [start.1, end]);
        // A site on a block may be met at a cell that already has wire.
        for (end, at) in [0, last].into_iter().enumerate() {
            if let (Some(joint), Some(site)) = (ends[end], sites[end])
                && signal.sites[site as usize].kind != SiteKind::Pin
            {
                self.add_piece(signal, &cells[at..=at], [joint, Joint::Site(site)]);
            }
        }
    }

    fn joint(&self, cell: Point) -> Option<Joint> {
        (self.pins.get(&cell).map(|&pin| Joint::Site(pin)))
            .or_else(|| self.cells.get(&cell).map(|&it| Joint::Wire(it)))
    }

    fn add_piece(&mut self, signal: &Signal, cells: &[Point], joints: [Joint; 2]) {
        if let [Joint::Site(a) | Joint::Wire(a), Joint::Site(b) | Joint::Wire(b)] = joints
            && self.parts.equiv(a, b)
        {
            return;
        }
        let tips = [cells[0], cells[cells.len() - 1]];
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
                let branch =
                    branches.rposition(|it| it.bounds.holds(tips[end]) && it.cells.contains(&tips[end]))?;
                Some(self.wiring.node_at(signal, branch, tips[end]))
            }
        });
        self.wiring.add_piece(signal, cells, nodes);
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
        if signal.is_chain && signal.sites.len() == 2 {
            // Its legs are kept apart, and meet only at their tips.
            self.cells.extend(tips.map(|tip| (tip, ends[0])));
        } else if signal.sites.len() > 2 {
            self.cells.extend(cells.iter().map(|&cell| (cell, ends[0])));
        }
    }
}
