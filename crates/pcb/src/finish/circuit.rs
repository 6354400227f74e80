//! Which of a net's pieces are needed, given what its fills join.

use blockroute_core::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;
use smallvec::{SmallVec, smallvec};

use crate::fill::Fill;
use crate::geometry::{Point, Rect, Segment, Shape};
use crate::items::{all_layers, layers_in};
use crate::model::Kind;
use crate::search::Route;
use crate::tuning;
use crate::validated::Design;

/// One net as a graph. Its vertices are the design's items, then islands and the ends of pieces.
pub(super) struct Circuit {
    /// What is joined without any piece but those that are held.
    sets: UnionFind<u32>,
    /// A price, a piece and the two vertices that it joins. It has one for each way in which it can be used.
    edges: Vec<(f64, usize, [u32; 2])>,
    /// Each piece that is held, with a vertex of it.
    held: Vec<(usize, u32)>,
    /// The vertices of each fill's islands.
    islands: Vec<std::ops::Range<u32>>,
}

impl Circuit {
    pub fn new(design: &Design<'_>, route: &Route, net: usize, fills: &[Fill<'_>], is_held: &[bool]) -> Self {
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
            let (Segment(from, to), is_via) = (piece.segment, piece.kind == Kind::Via);
            for layer in layers_in(piece.layers & all_layers(board)) {
                // An end joins an island only while its own piece stays.
                let vertices = |at: Point, corner: u32| {
                    let disc = Shape::circle(at, 2.0 * piece.radius);
                    let islands = on(1 << layer, Segment(at, at).bounds()).filter_map(|(first, fill)| {
                        Some((fill.pour.priority, first + fill.islands_of_wiring(&disc).first()?))
                    });
                    // With two, a piece could seem to join them by this end alone, and leave the other loose.
                    let in_charge = islands.max().map(|(_, island)| island);
                    in_charge.into_iter().chain([corner]).collect::<SmallVec<[u32; 2]>>()
                };
                // A via's hub is a corner on a layer that does not exist.
                let far =
                    if is_via { smallvec![corner(to, usize::MAX)] } else { vertices(to, corner(to, layer)) };
                let price = if is_via { f64::MAX } else { piece.segment.length() };
                for near in vertices(from, corner(from, layer)) {
                    edges.extend(far.iter().map(|&far| (price, index, [near, far])));
                }
            }
        }
        let mut held = Vec::new();
        for (_, piece, [a, b]) in edges.extract_if(.., |edge| is_held[edge.1]) {
            joins.push((a, b));
            held.push((piece, a));
        }
        let mut sets = UnionFind::new(count as usize);
        for (a, b) in joins {
            sets.union(a, b);
        }
        let islands = fills.iter().map(|(first, fill)| *first..first + fill.island_count as u32).collect();
        Self { sets, edges, held, islands }
    }

    /// For each island of each fill, a label that it shares with those that need no further piece to reach it.
    pub fn groups(self) -> Vec<Vec<u32>> {
        let labels = self.sets.into_labeling();
        self.islands.into_iter().map(|all| all.map(|island| labels[island as usize]).collect()).collect()
    }

    /// For each piece, whether the cheapest tree that joins the pads has it, or it is held and that tree reaches it.
    pub fn needed(mut self, design: &Design<'_>, net: usize, pieces: usize) -> Vec<bool> {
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
        let terminals = design.terminals[design.nets[net].clone()].iter();
        let live: HashSet<u32> = terminals.map(|terminal| labels[terminal.items[0] as usize]).collect();
        let mut is_needed = vec![false; pieces];
        for (piece, label) in self.held.iter().map(|&(piece, vertex)| (piece, labels[vertex as usize])) {
            is_needed[piece] = live.contains(&label) || degrees[label as usize] > 0;
        }
        self.edges.iter().zip(is_kept).for_each(|(edge, is_kept)| is_needed[edge.1] |= is_kept);
        is_needed
    }
}
