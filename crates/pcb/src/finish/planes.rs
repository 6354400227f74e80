//! Leaves to planes what they join.
//!
//! A plane's net is routed like any other, most cheaply within its plane. Those tracks make other nets
//! pay for cutting the plane apart. Here the ones that the fill makes needless are taken out again.

use blockroute_core::HashMap;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::fill::{Fill, Pour};
use crate::design::{Design, Source, all_layers, layers_in};
use crate::geometry::Point;
use crate::maze::Route;
use crate::model::Kind;

/// KiCad's defaults, which are more than most designers ask for.
const CLEARANCE: f64 = 0.508;
const NECK: f64 = 0.254;

/// A fill that can be relied on.
fn cautious(design: &Design<'_>) -> Pour {
    let settings = design.rules.settings;
    Pour {
        clearance: settings.plane_clearance.unwrap_or(CLEARANCE),
        neck: settings.plane_neck.unwrap_or(NECK),
        spokes: 2,
    }
}

/// The most that a fill can be hoped to reach.
fn hopeful(design: &Design<'_>) -> Pour {
    let settings = design.rules.settings;
    let neck = settings.plane_neck.unwrap_or(design.rules.least_radius * 2.0);
    Pour { clearance: settings.plane_clearance.unwrap_or(0.0), neck, spokes: 1 }
}

/// One net as a graph. Its vertices are the design's items, then islands and the ends of pieces.
struct Circuit {
    /// What is joined without any new piece.
    sets: UnionFind<u32>,
    /// A price, a piece and the two vertices that it joins. A via has one of these for each layer.
    edges: Vec<(f64, usize, [u32; 2])>,
}

impl Circuit {
    fn new(design: &Design<'_>, routes: &[Route], net: usize, pour: Pour) -> Self {
        let (board, route) = (design.rules.board, &routes[net]);
        let planes = board.planes.par_iter().filter(|plane| plane.net == net);
        let fills: Vec<Fill<'_>> = planes.map(|plane| Fill::new(design, plane, routes, pour)).collect();
        let (mut count, mut joins) = (design.items.len() as u32, Vec::new());
        let mut fresh = |number: usize| {
            count += number as u32;
            count - number as u32
        };
        let fills: Vec<(u32, Fill<'_>)> =
            fills.into_iter().map(|fill| (fresh(fill.island_count), fill)).collect();
        let on = |layers: u32| fills.iter().filter(move |(_, fill)| layers >> fill.plane.layer & 1 != 0);

        for (id, item) in (0..).zip(&design.items).filter(|(_, item)| item.net as usize == net) {
            joins.push((id, design.groups[id as usize]));
            for (first, fill) in on(item.layers) {
                let anchors = item.anchors(board, design.wiring);
                let islands = match item.source {
                    Source::Pad(_) => fill.islands_at_pad(item, anchors[0]),
                    _ => anchors.iter().filter_map(|&at| fill.island_at(at, item.shape.radius)).collect(),
                };
                joins.extend(islands.into_iter().map(|island| (id, first + island)));
            }
        }
        let mut corners = HashMap::default();
        let mut corner =
            |at: Point, layer: usize| *corners.entry((at.key(), layer)).or_insert_with(|| fresh(1));
        for root in &route.roots {
            joins.push((corner(root.at, root.layer), design.terminals[root.terminal as usize].items[0]));
        }
        let mut edges = Vec::new();
        for (index, piece) in route.pieces.iter().enumerate() {
            let (from, to) = (piece.segment.0, piece.segment.1);
            for layer in layers_in(piece.layers & all_layers(board)) {
                // A via's hub is a corner on a layer that does not exist.
                let ends = [
                    corner(from, layer),
                    corner(to, if piece.kind == Kind::Via { usize::MAX } else { layer }),
                ];
                edges.push((
                    if piece.kind == Kind::Via { f64::MAX } else { piece.segment.length() },
                    index,
                    ends,
                ));
                for (first, fill) in on(1 << layer) {
                    let covered =
                        [from, to].into_iter().filter_map(|at| Some((at, fill.island_at(at, piece.radius)?)));
                    joins.extend(covered.map(|(at, island)| (corner(at, layer), first + island)));
                }
            }
        }
        let mut sets = UnionFind::new(count as usize);
        for (a, b) in joins {
            sets.union(a, b);
        }
        Self { sets, edges }
    }

    /// For each piece, whether the cheapest tree that joins the pads has it.
    fn needed(mut self, design: &Design<'_>, net: usize, pieces: usize) -> Vec<bool> {
        let labels = self.sets.clone().into_labeling();
        self.edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.edges.retain(|(_, _, [a, b])| self.sets.union(*a, *b));
        let mut degrees = vec![0; labels.len()];
        let terminals =
            design.terminals[design.nets[net].clone()].iter().flat_map(|terminal| [terminal.items[0]; 2]);
        terminals
            .chain(self.edges.iter().flat_map(|edge| edge.2))
            .for_each(|end| degrees[labels[end as usize] as usize] += 1);
        let mut count = usize::MAX;
        while count != self.edges.len() {
            count = self.edges.len();
            self.edges.retain(|edge| {
                let ends = edge.2.map(|end| labels[end as usize] as usize);
                let is_loose = ends.iter().any(|&end| degrees[end] == 1);
                ends.iter().for_each(|&end| degrees[end] -= i32::from(is_loose));
                !is_loose
            });
        }
        let mut is_needed = vec![false; pieces];
        self.edges.iter().for_each(|edge| is_needed[edge.1] = true);
        is_needed
    }
}

/// Takes out the pieces that planes make needless.
pub(crate) fn leave_to_planes(design: &Design<'_>, routes: &mut [Route]) {
    for net in 0..routes.len() {
        if !routes[net].pieces.is_empty() && design.rules.board.planes.iter().any(|plane| plane.net == net) {
            let circuit = Circuit::new(design, routes, net, cautious(design));
            let mut is_needed = circuit.needed(design, net, routes[net].pieces.len()).into_iter();
            routes[net].pieces.retain(|_| is_needed.next() == Some(true));
        }
    }
}

/// A net's terminals, in the groups that its pieces and planes join.
pub(crate) fn groups_of(design: &Design<'_>, routes: &[Route], net: usize) -> Vec<Vec<usize>> {
    let Circuit { mut sets, edges } = Circuit::new(design, routes, net, hopeful(design));
    for (_, _, [a, b]) in edges {
        sets.union(a, b);
    }
    let label = |terminal: &usize| sets.find(design.terminals[*terminal].items[0]);
    let mut terminals: Vec<usize> = design.nets[net].clone().collect();
    terminals.sort_by_key(label);
    terminals.chunk_by(|a, b| label(a) == label(b)).map(<[usize]>::to_vec).collect()
}

/// Whether the board's own wiring and planes already join every net.
pub(crate) fn is_finished(design: &Design<'_>) -> bool {
    let apart = || (0..design.nets.len()).filter(|&net| design.nets[net].len() > 1);
    let routes = vec![Route::default(); design.nets.len()];
    apart().all(|net| design.rules.board.planes.iter().any(|plane| plane.net == net))
        && apart().all(|net| groups_of(design, &routes, net).len() == 1)
}
