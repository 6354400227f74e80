//! The narrowest neck of each poured net.
//!
//! A net is a graph of its items and the basins of its fills. Of the tree whose ways are the widest, the neck is
//! the narrowest link that has a pad on each side, and a pad or via that lies in a fill.

use blockroute_core::HashMap;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::contacts::are_joined;
use super::survey::{Survey, TOUCH};
use crate::fill::{Basins, Fill, Girth};
use crate::geometry::Stop;
use crate::items::{Item, jumpers};
use crate::model::{Kind, Neck};

#[derive(Clone, Copy)]
struct Link {
    ends: [usize; 2],
    girth: Girth,
    layer: usize,
    /// The fill that knows its exact width, if that has yet to be asked.
    rough: Option<usize>,
}

/// What lies on one side of a link.
#[derive(Clone, Copy, Default)]
struct Load {
    pads: u64,
    /// The pads and vias that lie in a fill.
    poured: u64,
}

struct Graph {
    /// For each item of the net, and then for each basin.
    loads: Vec<Load>,
    links: Vec<Link>,
}

/// Pads and vias are no neck.
fn link_of(item: &Item, ends: [usize; 2]) -> Link {
    let width = if item.kind == Kind::Track { 2.0 * item.shape.radius } else { f64::MAX };
    let girth = Girth { at: item.bounds.centre(), width };
    Link { ends, girth, layer: item.layers.trailing_zeros() as usize, rough: None }
}

fn narrower(a: Link, b: Link) -> Link {
    if b.girth.width < a.girth.width { b } else { a }
}

impl Graph {
    fn of_items(survey: &Survey<'_>, own: &[usize], stop: Stop<'_>) -> Self {
        let (items, mut links) = (&survey.now.items, Vec::new());
        let vertices: HashMap<usize, usize> = own.iter().copied().zip(0..).collect();
        for (vertex, &index) in own.iter().enumerate().take_while(|_| !stop()) {
            let item = &items[index];
            survey.now.visit(item.bounds.grown(TOUCH), item.layers, |other| {
                if other < index && items[other].net == item.net && are_joined(survey, &items[other], item) {
                    let ends = [vertex, vertices[&other]];
                    links.push(narrower(link_of(item, ends), link_of(&items[other], ends)));
                }
            });
        }
        let is_first = |index: usize| index == 0 || items[index - 1].source != items[index].source;
        let layers = own.iter().filter(|&&index| !is_first(index)).map(|&index| [index, index - 1]);
        for [a, b] in layers.chain(jumpers(survey.rules.board, items)) {
            links.extend(vertices.get(&a).map(|&vertex| link_of(&items[a], [vertex, vertices[&b]])));
        }
        let load =
            |&index: &usize| Load { pads: (items[index].is_pad() && is_first(index)).into(), poured: 0 };
        Self { loads: own.iter().map(load).collect(), links }
    }

    fn add_fills(&mut self, items: &[&Item], fills: &[Fill<'_>], basins: &[Basins], stop: Stop<'_>) {
        let mut firsts = Vec::new();
        for (index, (fill, Basins { summits, passes })) in fills.iter().zip(basins).enumerate() {
            let first = self.loads.len();
            self.loads.resize(first + summits.len(), Load::default());
            let link = |ends, girth| Link { ends, girth, layer: fill.layer, rough: Some(index) };
            self.links
                .extend(passes.iter().map(|&(ends, girth)| link(ends.map(|it| first + it as usize), girth)));
            let is_near = |item: &Item| item.layers >> fill.layer & 1 != 0 && item.bounds.meets(fill.bounds);
            for (vertex, item) in items.iter().enumerate().filter(|it| is_near(it.1)).take_while(|_| !stop())
            {
                let mut touched = fill.islands_of(item, false);
                touched.sort_unstable();
                touched.dedup();
                self.loads[vertex].poured |= u64::from(item.kind != Kind::Track && !touched.is_empty());
                for basin in touched.into_iter().map(|basin| basin as usize) {
                    let ends = [vertex, first + basin];
                    self.links.push(narrower(link_of(item, ends), link(ends, summits[basin])));
                }
            }
            let earlier = fills.iter().zip(&firsts).filter(|(other, _)| other.may_overlap(fill));
            for (other, &theirs) in earlier.take_while(|_| !stop()) {
                let overlaps = fill.overlaps(other).into_iter().map(|(a, b)| (a as usize, b as usize));
                self.links.extend(overlaps.map(|(a, b)| link([first + a, theirs + b], summits[a])));
            }
            firsts.push(first);
        }
    }

    /// The neck, with the pads on its smaller side.
    fn neck(&mut self) -> Option<(Link, u64)> {
        self.links.sort_by(|a, b| b.girth.width.total_cmp(&a.girth.width));
        let mut sets = UnionFind::new(self.loads.len());
        let tree: Vec<Link> =
            self.links.iter().copied().filter(|it| sets.union(it.ends[0], it.ends[1])).collect();
        let (roots, mut wholes) = (sets.into_labeling(), vec![Load::default(); self.loads.len()]);
        let add = |sum: &mut Load, more: Load| {
            *sum = Load { pads: sum.pads + more.pads, poured: sum.poured + more.poured }
        };
        self.loads.iter().zip(&roots).for_each(|(&load, &root)| add(&mut wholes[root], load));
        // The tree is taken apart from its leaves. The one link left at a vertex is what remains of its sum.
        let (mut loads, mut degrees, mut sums) =
            (self.loads.clone(), vec![0; roots.len()], vec![0; roots.len()]);
        for (index, end) in
            tree.iter().enumerate().flat_map(|(index, link)| link.ends.map(|end| (index, end)))
        {
            (degrees[end], sums[end]) = (degrees[end] + 1, sums[end] ^ index);
        }
        let mut necks = Vec::new();
        for mut leaf in 0..roots.len() {
            while degrees[leaf] == 1 {
                let (index, own, whole) = (sums[leaf], loads[leaf], wholes[roots[leaf]]);
                let (link, pads) = (tree[index], own.pads.min(whole.pads - own.pads));
                necks.extend(
                    (pads > 0 && 0 < own.poured && own.poured < whole.poured).then_some((link, pads)),
                );
                link.ends
                    .into_iter()
                    .for_each(|end| (degrees[end], sums[end]) = (degrees[end] - 1, sums[end] ^ index));
                leaf ^= link.ends[0] ^ link.ends[1];
                add(&mut loads[leaf], own);
            }
        }
        necks.into_iter().min_by(|a, b| a.0.girth.width.total_cmp(&b.0.girth.width).then(b.1.cmp(&a.1)))
    }
}

fn neck_of(survey: &Survey<'_>, own: &[usize], fills: &mut [Fill<'_>], stop: Stop<'_>) -> Option<Neck> {
    let split = |fill: &mut Fill<'_>| (!stop()).then(|| fill.split_into_basins());
    let basins: Vec<Basins> = fills.par_iter_mut().map(split).collect::<Option<_>>()?;
    let (mut graph, board) = (Graph::of_items(survey, own, stop), survey.rules.board);
    graph.add_fills(&Vec::from_iter(own.iter().map(|&index| &survey.now.items[index])), fills, &basins, stop);
    // Only the links that may be the neck are measured exactly.
    let about = graph.neck().filter(|it| it.0.girth.width < f64::MAX)?.0.girth.width;
    let mut widths = HashMap::default();
    let mut exact = |link: &Link| {
        let Some(fill) = link.rough else { return link.girth.width };
        *widths.entry((fill, link.girth.at.key())).or_insert_with(|| fills[fill].width_at(link.girth))
    };
    for link in graph.links.iter_mut().take_while(|_| !stop()) {
        if link.rough.is_some_and(|fill| (link.girth.width - about).abs() <= fills[fill].grain()) {
            (link.girth.width, link.rough) = (exact(link), None);
        }
    }
    let (link, pads) = graph.neck().filter(|_| !stop())?;
    let (net, layer) =
        (board.nets[fills[0].net as usize].name.clone(), board.layers[link.layer].name.clone());
    Some(Neck { net, width: exact(&link), layer, at: link.girth.at, pads })
}

/// The narrowest first. A net has none if it is stopped, or if its fills join fewer than two pads or vias.
pub(super) fn necks(survey: &Survey<'_>, mut fills: Vec<Fill<'_>>, stop: Stop<'_>) -> Vec<Neck> {
    let mut own: HashMap<u32, Vec<usize>> = fills.iter().map(|fill| (fill.net, Vec::new())).collect();
    for (index, item) in survey.now.items.iter().enumerate() {
        own.entry(item.net).and_modify(|own| own.push(index));
    }
    fills.sort_by_key(|fill| fill.net);
    let by_net = fills.par_chunk_by_mut(|a, b| a.net == b.net);
    let mut found: Vec<Neck> =
        by_net.filter_map(|fills| neck_of(survey, &own[&fills[0].net], fills, stop)).collect();
    found.sort_by(|a, b| a.width.total_cmp(&b.width));
    found
}
