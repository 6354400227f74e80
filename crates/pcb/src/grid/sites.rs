//! What a place costs any net: the plane that lies there, and its history.

use bytemuck::{Pod, Zeroable};

use super::blocks::{Blocks, nodes};
use super::maps::owner_of;
use crate::geometry::{Lattice, Spot, inside_rows};
use crate::items::layers_in;
use crate::tuning;
use crate::validated::Design;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Site {
    /// Grows each time that nets conflict here.
    pub history: u16,
    /// The owner of the plane that lies here.
    pub plane: u16,
}

pub(crate) struct Sites {
    lattice: Lattice,
    nodes: Vec<Site>,
    pub via_history: Vec<u16>,
    /// For each block, the plane at its lowest node and the least history of its nodes.
    pub block_planes: Vec<u16>,
    pub block_history: Vec<u16>,
    pub block_via_history: Vec<u16>,
}

impl std::ops::Index<usize> for Sites {
    type Output = Site;

    #[inline]
    fn index(&self, node: usize) -> &Site {
        &self.nodes[node]
    }
}

impl Sites {
    pub(super) fn new(design: &Design<'_>, lattice: Lattice) -> Self {
        let blocks = Blocks::of(&lattice);
        let (mut nodes, mut block_planes) =
            (bytemuck::zeroed_vec::<Site>(lattice.size()), vec![0; blocks.size(lattice.layers)]);
        let mut planes: Vec<_> = design.rules.board.planes.iter().collect();
        // Where planes overlap, the higher and then the smaller is the one that the designer wants to see.
        planes.sort_by_cached_key(|plane| {
            (plane.pour.map(|pour| pour.priority), std::cmp::Reverse(plane.shape.area().to_bits()))
        });
        let planes = planes.into_iter().map(|plane| (&plane.shape, plane.layer, plane.net));
        // Shelters are the local pours of a net after the last.
        let shelters = design.shelters.iter().flat_map(|shelter| {
            layers_in(shelter.layers).map(|layer| (&shelter.shape, layer, design.nets.len()))
        });
        for (shape, layer, net) in planes.chain(shelters).take_while(|_| !design.deadline.monitor.poll()) {
            let (nodes, owner) = (&mut nodes[layer * lattice.area()..], owner_of(net as u32));
            inside_rows(&lattice, shape, |run| {
                let (y, x) = (run.start / lattice.width, run.start % lattice.width);
                if y % 2 == 0 && y / 2 < blocks.rows {
                    let [from, to] = [x, x + run.len()].map(|x| x.div_ceil(2).min(blocks.columns));
                    block_planes[blocks.index(layer, y / 2, 0)..][from..to].fill(owner);
                }
                nodes[run].iter_mut().for_each(|node| node.plane = owner);
            });
        }
        Self {
            lattice,
            nodes,
            via_history: vec![0; lattice.area()],
            block_history: vec![0; block_planes.len()],
            block_via_history: vec![0; blocks.size(1)],
            block_planes,
        }
    }

    /// Makes a node dearer for tracks, or its place for vias.
    pub fn add_history(&mut self, spot: Spot, is_via: bool, rise: u16) {
        let (lattice, blocks) = (&self.lattice, Blocks::of(&self.lattice));
        let Some((row, column)) = blocks.holding(spot) else { return };
        let (first, raise) = (Spot { x: spot.x & !1, y: spot.y & !1, ..spot }, |old: u16| {
            (old + rise).min(tuning::MOST_HISTORY)
        });
        if is_via {
            let history = &mut self.via_history;
            history[lattice.flat_index(spot)] = raise(history[lattice.flat_index(spot)]);
            let all = nodes(lattice.flat_index(first), lattice.width).map(|node| history[node]);
            self.block_via_history[blocks.index(0, row, column)] = all.into_iter().fold(u16::MAX, u16::min);
        } else {
            let site = &mut self.nodes[lattice.index(spot)];
            site.history = raise(site.history);
            let all = nodes(lattice.index(first), lattice.width).map(|node| self.nodes[node].history);
            self.block_history[blocks.index(spot.layer.into(), row, column)] =
                all.into_iter().fold(u16::MAX, u16::min);
        }
    }

    /// Writes only where there is history, so that the other pages stay unbacked.
    pub fn forget_history(&mut self) {
        let blocks = self.block_history.iter_mut().chain(&mut self.block_via_history);
        let all = self.nodes.iter_mut().map(|site| &mut site.history).chain(&mut self.via_history);
        all.chain(blocks).filter(|history| **history != 0).for_each(|history| *history = 0);
    }
}
