//! Finds the couples of pads between which a pair runs, and links them.

use petgraph::unionfind::UnionFind;

use super::course::{Both, Course};
use super::fans::Port;
use super::search::link;
use crate::geometry::Point;
use crate::grid::Trunk;
use crate::tuning;
use crate::validated::Design;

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
fn ports(design: &Design<'_>, nets: [u32; 2]) -> Vec<Port> {
    let [first, second] = nets.map(|net| bare_pads(design, net));
    let couples = first.iter().flat_map(|a| {
        second.iter().map(|b| Port { terminals: [a.0, b.0], items: [a.1, b.1], at: [a.2, b.2] })
    });
    let is_port = |port: &Port| {
        let [a, b] = port.items.map(|item| design.items[item as usize].layers);
        a & b != 0 && port.spread() <= tuning::WIDEST_PORT
    };
    let (mut couples, mut ports): (Vec<Port>, Vec<Port>) = (couples.filter(is_port).collect(), Vec::new());
    couples.sort_by(|a, b| a.spread().total_cmp(&b.spread()));
    for port in couples {
        let is_free =
            ports.iter().all(|other| (0..2).all(|member| other.items[member] != port.items[member]));
        ports.extend(is_free.then_some(port));
    }
    ports
}

/// The links of the shortest tree through the ports that are long enough to couple, the longest first.
fn spans(ports: &[Port]) -> Vec<[&Port; 2]> {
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

/// The trunk of each net, and the share of the pair's way that they cover. Gives nothing if the pair has
/// no stretch that is worth coupling.
pub(crate) fn plan_trunks(course: &Course<'_>, expansions: &mut u64) -> Option<([Trunk; 2], f64)> {
    let ports = ports(course.grid.design, course.pair.nets);
    let (mut trunks, mut earlier) = (<[Trunk; 2]>::default(), Both::default());
    let (mut whole, mut covered) = (0.0, 0.0);
    for mut span in spans(&ports) {
        let length = span[0].middle().distance(span[1].middle());
        whole += length;
        span.rotate_left(usize::from(course.terms.is_reversed));
        let Some((both, layers)) = link(course, span, &earlier, expansions) else { continue };
        covered += length;
        for (member, trunk) in trunks.iter_mut().enumerate() {
            earlier[member].extend(&both[member]);
            trunk.pieces.extend(&both[member]);
            trunk.joins.push(span.map(|port| port.terminals[member]));
            trunk.ends.extend(
                span.iter().zip(layers).map(|(port, layer)| (port.items[member], port.at[member], layer)),
            );
        }
    }
    (whole > 0.0).then(|| (trunks, covered / whole))
}
