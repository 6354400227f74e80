//! Leaves to planes what they join.
//!
//! A plane's net is routed like any other, most cheaply within its plane. Those tracks make other nets
//! pay for cutting the plane apart. Here the ones that the fill makes needless are taken out again.

use blockroute_core::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use crate::fill::{Fill, Grade};
use crate::geometry::{Point, Rect, Shape};
use crate::grid::Copper;
use crate::items::{Item, all_layers, layers_in};
use crate::model::Kind;
use crate::power::{Dropped, Sites, drop_to_planes, stitch};
use crate::search::Route;
use crate::tuning;
use crate::validated::Design;

/// One net as a graph. Its vertices are the design's items, then islands and the ends of pieces.
#[derive(Clone)]
struct Circuit {
    /// What is joined without any piece but those that are held.
    sets: UnionFind<u32>,
    /// A price, a piece and the two vertices that it joins. A via has one of these for each layer.
    edges: Vec<(f64, usize, [u32; 2])>,
    /// The vertices of each fill's islands.
    islands: Vec<std::ops::Range<u32>>,
}

/// A net's planes, filled among the fixed things and the `others`' copper.
fn fills_of<'a>(design: &'a Design<'a>, others: &'a [Item], net: usize) -> Vec<Fill<'a>> {
    let (planes, stop) = (&design.rules.board.planes, || design.deadline.is_past(tuning::GRACE_TO_FILL));
    let fill = |plane| {
        Fill::new(design.rules.resolver, plane, design.items.iter().chain(others), Grade::Cautious, &stop)
    };
    (0..planes.len()).into_par_iter().filter(|&plane| planes[plane].net == net).filter_map(fill).collect()
}

/// For each piece, whether it stays as a pad's way down: a via that reaches a plane, and its track unless
/// the fill on the pad's layer does that job.
fn held_by_drops(design: &Design<'_>, route: &Route, fills: &[Fill<'_>], drops: &[Dropped]) -> Vec<bool> {
    let mut is_held = vec![false; route.pieces.len()];
    for drop in drops.iter().take_while(|_| !design.deadline.is_past(tuning::GRACE_TO_FILL)) {
        let (pad, via) = (&design.items[drop.pad as usize], &route.pieces[drop.via]);
        let disc = Shape::circle(via.segment.0, 2.0 * via.radius);
        let on = |layers: u32| {
            fills
                .iter()
                .filter(move |fill| layers >> fill.layer & 1 != 0 && fill.bounds.meets(via.segment.bounds()))
        };
        if on(!pad.layers).any(|fill| !fill.islands_of_wiring(&disc).is_empty()) {
            let is_poured = on(pad.layers).any(|fill| {
                let own = fill.islands_of(pad, true);
                fill.islands_of_wiring(&disc).first().is_some_and(|island| own.contains(island))
            });
            is_held[drop.via] = true;
            is_held[drop.tracks.clone()].fill(!is_poured);
        }
    }
    is_held
}

impl Circuit {
    fn new(design: &Design<'_>, route: &Route, net: usize, fills: &[Fill<'_>], is_held: &[bool]) -> Self {
        let board = design.rules.board;
        let (mut count, mut joins) = (design.items.len() as u32, Vec::new());
        let mut fresh = |number: usize| {
            count += number as u32;
            count - number as u32
        };
        let fills: Vec<(u32, &Fill<'_>)> =
            fills.iter().map(|fill| (fresh(fill.island_count), fill)).collect();
        let on = |layers: u32, bounds: Rect| {
            let reaches = move |(_, fill): &&(u32, &Fill<'_>)| {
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
        joins.extend(edges.extract_if(.., |edge| is_held[edge.1]).map(|(.., [a, b])| (a, b)));
        let mut sets = UnionFind::new(count as usize);
        for (a, b) in joins {
            sets.union(a, b);
        }
        let islands = fills.iter().map(|(first, fill)| *first..first + fill.island_count as u32).collect();
        Self { sets, edges, islands }
    }

    /// For each island of each fill, whether the pieces that stay join it to a pad.
    fn live_islands(mut self, design: &Design<'_>, net: usize, stays: &[bool]) -> Vec<Vec<bool>> {
        for &(.., [a, b]) in self.edges.iter().filter(|edge| stays[edge.1]) {
            self.sets.union(a, b);
        }
        let labels = self.sets.into_labeling();
        let live: HashSet<u32> = design.terminals[design.nets[net].clone()]
            .iter()
            .map(|it| labels[it.items[0] as usize])
            .collect();
        self.islands
            .into_iter()
            .map(|all| all.map(|island| live.contains(&labels[island as usize])).collect())
            .collect()
    }

    /// For each piece, whether it is held or the cheapest tree that joins the pads has it.
    fn needed(mut self, design: &Design<'_>, net: usize, is_held: Vec<bool>) -> Vec<bool> {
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
        let mut is_needed = is_held;
        self.edges.iter().zip(is_kept).for_each(|(edge, is_kept)| is_needed[edge.1] |= is_kept);
        is_needed
    }
}

/// For each of a net's pieces, whether it stays. Stitches are added to the route, if it `may_stitch`.
fn settle(
    sites: &Sites<'_>,
    copper: &mut Copper<'_>,
    routes: &mut [Route],
    (net, drops): (usize, &[Dropped]),
    may_stitch: bool,
) -> Vec<bool> {
    let design = sites.design;
    let others = routes.iter().flat_map(|route| &route.pieces);
    let others = others.filter(|piece| piece.net as usize != net && piece.layers & design.planes[net] != 0);
    let others: Vec<Item> = others.map(|piece| piece.item(design.rules)).collect();
    let (fills, route) = (fills_of(design, &others, net), &mut routes[net]);
    let is_held = held_by_drops(design, route, &fills, drops);
    let circuit = Circuit::new(design, route, net, &fills, &is_held);
    let mut stays = circuit.clone().needed(design, net, is_held);
    if may_stitch && design.planes[net].count_ones() > 1 {
        route.pieces.extend(stitch(sites, copper, &fills, circuit.live_islands(design, net, &stays)));
    }
    stays.resize(route.pieces.len(), true);
    stays
}

/// Takes out the pieces that planes make needless, and stitches islands.
pub(crate) fn leave_to_planes(sites: &Sites<'_>, copper: &mut Copper<'_>, routes: &mut [Route]) {
    let (design, drops) = (sites.design, drop_to_planes(sites, copper, routes));
    let mut nets: Vec<usize> = design.unjoined_nets().filter(|&net| design.planes[net] != 0).collect();
    nets.sort_by_key(|&net| std::cmp::Reverse(design.nets[net].len()));
    for &net in nets.iter().take_while(|_| !design.deadline.is_past(tuning::GRACE_TO_FILL)) {
        let mut stays = settle(sites, copper, routes, (net, &drops[net]), net == nets[0]).into_iter();
        // What goes stays in `copper`, so that nothing is laid across the fill that takes its place.
        routes[net].pieces.retain(|_| stays.next() == Some(true));
    }
}
