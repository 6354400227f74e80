//! Leaves to planes what they join.
//!
//! A plane's net is routed like any other, most cheaply within its plane. Those tracks make other nets
//! pay for cutting the plane apart. Here the ones that the fill makes needless are taken out again.

use blockroute_core::HashMap;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use crate::fill::{Fill, Grade};
use crate::geometry::{Point, Rect, Shape};
use crate::items::{Item, all_layers, layers_in};
use crate::model::Kind;
use crate::search::Route;
use crate::tuning;
use crate::validated::Design;

/// One net as a graph. Its vertices are the design's items, then islands and the ends of pieces.
struct Circuit {
    /// What is joined without any new piece.
    sets: UnionFind<u32>,
    /// A price, a piece and the two vertices that it joins. A via has one of these for each layer.
    edges: Vec<(f64, usize, [u32; 2])>,
}

impl Circuit {
    fn new(design: &Design<'_>, routes: &[Route], net: usize) -> Self {
        let (board, route) = (design.rules.board, &routes[net]);
        let others = routes.iter().flat_map(|route| &route.pieces).filter(|piece| piece.net as usize != net);
        let others = others.filter(|piece| piece.layers & design.planes[net] != 0);
        let others: Vec<Item> = others.map(|piece| piece.item(design.rules)).collect();
        let stop = || design.deadline.is_past(tuning::GRACE_TO_FILL);
        let fill = |plane| {
            Fill::new(
                design.rules.resolver,
                plane,
                design.items.iter().chain(&others),
                Grade::Cautious,
                &stop,
            )
        };
        let planes = (0..board.planes.len()).into_par_iter().filter(|&plane| board.planes[plane].net == net);
        let fills: Vec<Fill<'_>> = planes.filter_map(fill).collect();
        let (mut count, mut joins) = (design.items.len() as u32, Vec::new());
        let mut fresh = |number: usize| {
            count += number as u32;
            count - number as u32
        };
        let fills: Vec<(u32, Fill<'_>)> =
            fills.into_iter().map(|fill| (fresh(fill.island_count), fill)).collect();
        let on = |layers: u32, bounds: Rect| {
            let reaches = move |(_, fill): &&(u32, Fill<'_>)| {
                layers >> fill.layer & 1 != 0 && fill.bounds.meets(bounds)
            };
            let fills = if design.deadline.is_past(tuning::GRACE_TO_FILL) { &[] } else { &fills[..] };
            fills.iter().filter(reaches)
        };

        for (id, item) in (0..).zip(&design.items).filter(|(_, item)| item.net as usize == net) {
            joins.push((id, design.groups[id as usize]));
            for (first, fill) in on(item.layers, item.bounds) {
                joins.extend(fill.islands_of(item, true).into_iter().map(|island| (id, first + island)));
            }
        }
        let mut corners = HashMap::default();
        let mut corner =
            |at: Point, layer: usize| *corners.entry((at.key(), layer)).or_insert_with(|| fresh(1));
        for root in &route.roots {
            joins.push((corner(root.at, root.layer), root.item));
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
                for (first, fill) in on(1 << layer, piece.segment.bounds()) {
                    let island =
                        |at| fill.islands_of_wiring(&Shape::circle(at, 2.0 * piece.radius)).first().copied();
                    let covered = [from, to].into_iter().filter_map(|at| Some((at, island(at)?)));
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
        // The one edge left at a vertex is what remains of this sum.
        let ends = |edge: usize| self.edges[edge].2.map(|end| labels[end as usize] as usize);
        let (mut sums, mut is_kept) = (vec![0; labels.len()], vec![true; self.edges.len()]);
        (0..self.edges.len()).for_each(|edge| ends(edge).into_iter().for_each(|end| sums[end] ^= edge));
        for mut leaf in 0..labels.len() {
            while degrees[leaf] == 1 {
                let (edge, [a, b]) = (sums[leaf], ends(sums[leaf]));
                for end in [a, b] {
                    (degrees[end], sums[end]) = (degrees[end] - 1, sums[end] ^ edge);
                }
                (is_kept[edge], leaf) = (false, leaf ^ a ^ b);
            }
        }
        let mut is_needed = vec![false; pieces];
        self.edges.iter().zip(is_kept).for_each(|(edge, is_kept)| is_needed[edge.1] |= is_kept);
        is_needed
    }
}

/// Takes out the pieces that planes make needless.
pub(crate) fn leave_to_planes(design: &Design<'_>, routes: &mut [Route]) {
    for net in (0..routes.len()).filter(|&net| design.planes[net] != 0) {
        if !routes[net].pieces.is_empty() && !design.deadline.is_past(tuning::GRACE_TO_FILL) {
            let circuit = Circuit::new(design, routes, net);
            let mut is_needed = circuit.needed(design, net, routes[net].pieces.len()).into_iter();
            routes[net].pieces.retain(|_| is_needed.next() == Some(true));
        }
    }
}
