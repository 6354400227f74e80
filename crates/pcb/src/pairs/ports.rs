//! Finds the couples of pads between which a pair runs.

use petgraph::unionfind::UnionFind;

use crate::geometry::{Point, Segment};
use crate::tuning;
use crate::validated::Design;

/// A pad of each net, near each other.
#[derive(Clone, Copy)]
pub(super) struct Port {
    /// Counted within their nets.
    pub terminals: [u32; 2],
    pub items: [u32; 2],
    pub at: [Point; 2],
}

impl Port {
    pub fn middle(&self) -> Point {
        Segment(self.at[0], self.at[1]).at(0.5)
    }

    pub fn spread(&self) -> f64 {
        self.at[0].distance(self.at[1])
    }

    /// Whether the first net is on the left of one who passes in some direction.
    pub fn is_left(&self, way: Point) -> bool {
        way.cross(self.at[0] - self.at[1]) > 0.0
    }

    /// The layers that have both pads.
    pub fn layers(&self, design: &Design<'_>) -> u32 {
        self.items.iter().fold(u32::MAX, |layers, &item| layers & design.items[item as usize].layers)
    }
}

/// A net's terminals that have no wiring yet, each with its pad and that pad's centre.
fn bare_pads(design: &Design<'_>, net: u32) -> Vec<(u32, u32, Point)> {
    let terminals = (0..).zip(&design.terminals[design.nets[net as usize].clone()]);
    let bare = terminals.filter(|(_, it)| it.items.iter().all(|&item| design.items[item as usize].is_pad()));
    bare.filter_map(|(index, terminal)| {
        let pad = &design.items[terminal.items[0] as usize];
        let at = pad.anchors(design.rules.board, design.wiring)[0];
        (pad.shape.covers(at) && design.is_on_board(at)).then_some((index, terminal.items[0], at))
    })
    .collect()
}

/// The nearest pads are coupled first, and each only once.
pub(super) fn ports(design: &Design<'_>, nets: [u32; 2]) -> Vec<Port> {
    let [first, second] = nets.map(|net| bare_pads(design, net));
    let couples = first.iter().flat_map(|a| {
        second.iter().map(|b| Port { terminals: [a.0, b.0], items: [a.1, b.1], at: [a.2, b.2] })
    });
    let is_port = |port: &Port| port.layers(design) != 0 && port.spread() <= tuning::WIDEST_PORT;
    let (mut couples, mut ports): (Vec<Port>, Vec<Port>) = (couples.filter(is_port).collect(), Vec::new());
    // A row is taken from one end, so that none of its pads is left over.
    couples.sort_by_key(|port| ((port.spread() / tuning::SAME_SPREAD).round() as u32, port.middle().key()));
    for port in couples {
        let is_free =
            ports.iter().all(|other| (0..2).all(|member| other.items[member] != port.items[member]));
        ports.extend(is_free.then_some(port));
    }
    ports
}

/// The links of the shortest tree through the ports that are long enough to couple, the longest first.
pub(super) fn spans(ports: &[Port]) -> Vec<[&Port; 2]> {
    let distance = |&(a, b): &(usize, usize)| ports[a].middle().distance(ports[b].middle());
    let mut all: Vec<(usize, usize)> = (0..ports.len()).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
    all.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut sets = UnionFind::new(ports.len());
    all.retain(|&(a, b)| sets.union(a, b));
    all.retain(|span| {
        distance(span) > tuning::LEAST_SPAN + (ports[span.0].spread() + ports[span.1].spread()) / 2.0
    });
    all.into_iter().rev().map(|(a, b)| [&ports[a], &ports[b]]).collect()
}
