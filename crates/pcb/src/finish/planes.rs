//! Leaves to planes what they join.
//!
//! A plane's net is routed like any other, most cheaply within its plane. Those tracks make other nets
//! pay for cutting the plane apart. Here the ones that the fill makes needless are taken out again.

use blockroute_core::HashMap;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use crate::fill::{Fill, Pour, Sheet};
use crate::geometry::{Point, Rect, Shape};
use crate::items::{Source, all_layers, layers_in};
use crate::model::{Kind, Plane};
use crate::search::Route;
use crate::tuning;
use crate::validated::Design;

/// What a plane can be relied on to fill, among the board's own copper and the routes.
fn fill(design: &Design<'_>, plane: &Plane, routes: &[Route]) -> Option<Fill> {
    let (rules, net, stop) =
        (design.rules, plane.net as u32, || design.deadline.is_past(tuning::GRACE_TO_FILL));
    let (limit, rule_set) = (design.outline.as_ref().map(|_| design.bounds), rules.rule_set(net));
    let mut sheet =
        (!stop()).then(|| Sheet::new(rules.board, plane, limit, Pour::cautious(rules.settings), &stop))?;
    let (near, layer) = (sheet.bounds.grown(rules.reach), 1 << plane.layer);
    for item in design.items.iter().filter(|item| item.layers & layer != 0 && item.bounds.meets(near)) {
        match rules.distance_to(net, rule_set, Kind::Track, item) {
            Some(distance) => sheet.keep_off(&item.shape, distance),
            None if item.is_pad() => sheet.relieve(&item.shape),
            None => {}
        }
    }
    let pieces = routes
        .iter()
        .flat_map(|route| &route.pieces)
        .filter(|piece| piece.net != net && piece.layers & layer != 0);
    for piece in pieces.filter(|piece| piece.segment.bounds().grown(piece.radius).meets(near)) {
        let shape = Shape::path([piece.segment.0, piece.segment.1], 2.0 * piece.radius);
        sheet.keep_off(&shape, piece.distance_for(rules, rule_set, Kind::Track));
    }
    sheet.filled()
}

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
        let planes = board.planes.par_iter().filter(|plane| plane.net == net);
        let fills: Vec<Fill> = planes.filter_map(|plane| fill(design, plane, routes)).collect();
        let (mut count, mut joins) = (design.items.len() as u32, Vec::new());
        let mut fresh = |number: usize| {
            count += number as u32;
            count - number as u32
        };
        let fills: Vec<(u32, Fill)> =
            fills.into_iter().map(|fill| (fresh(fill.island_count), fill)).collect();
        let on = |layers: u32, bounds: Rect| {
            let reaches =
                move |(_, fill): &&(u32, Fill)| layers >> fill.layer & 1 != 0 && fill.bounds.meets(bounds);
            let fills = if design.deadline.is_past(tuning::GRACE_TO_FILL) { &[] } else { &fills[..] };
            fills.iter().filter(reaches)
        };

        for (id, item) in (0..).zip(&design.items).filter(|(_, item)| item.net as usize == net) {
            joins.push((id, design.groups[id as usize]));
            for (first, fill) in on(item.layers, item.bounds) {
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
