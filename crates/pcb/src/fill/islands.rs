//! The nodes that a fill reaches, by island.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::obstacles::{Obstacle, Role};
use crate::geometry::{Lattice, Shape, Stop, block_nodes, block_steps, inside_rows};
use crate::tuning;

/// The low four bits of a node tell which of its steps are cut.
const INSIDE: u8 = 1 << 4;
const BLOCKED: u8 = 1 << 5;
const CEDED: u8 = 1 << 6;
pub(super) const NONE: u32 = u32::MAX;

/// The island of each node, and the number of islands, for a fill of some areas whose necks have a radius.
pub(super) fn islands<'a>(
    lattice: &Lattice,
    areas: impl Iterator<Item = &'a Shape>,
    obstacles: &[Obstacle<'_>],
    radius: f64,
    stop: Stop<'_>,
) -> Option<(Vec<u32>, usize)> {
    let mut flags = vec![0u8; lattice.area()];
    areas.for_each(|area| inside_rows(lattice, area, |run| flags[run].fill(INSIDE)));
    for Obstacle { shape, distance, role, .. } in obstacles.iter().take_while(|_| !stop()) {
        let mut mark = |run: Range<usize>, flag: u8| flags[run].iter_mut().for_each(|node| *node |= flag);
        if *role == Role::Ceded {
            // A strip along its rim stays, in which the two fills are seen to meet.
            inside_rows(lattice, shape, |run| mark(run, CEDED));
            for edge in shape.edges().map(|edge| Shape::path([edge.0, edge.1], 0.0)) {
                let keep = |run: Range<usize>| flags[run].iter_mut().for_each(|node| *node &= !CEDED);
                block_nodes(lattice, &edge, radius + tuning::SHARED_STRIP * lattice.step, stop, keep);
            }
            let settle = |node: &mut u8| *node |= if *node & CEDED == 0 { 0 } else { BLOCKED };
            inside_rows(lattice, shape, |run| flags[run].iter_mut().for_each(settle));
        } else {
            block_nodes(lattice, shape, distance + radius, stop, |run| mark(run, BLOCKED));
            block_steps(lattice, shape, distance + radius, stop, |row| {
                row.each(&mut flags[row.y * lattice.width..], |node, ways| {
                    *node |= (ways | ways >> 7 | ways >> 14 | ways >> 21) as u8;
                });
            });
        }
    }
    (!stop()).then(|| label_islands(lattice, &flags))
}

fn label_islands(lattice: &Lattice, flags: &[u8]) -> (Vec<u32>, usize) {
    let (mut labels, mut joins, mut count) = (vec![NONE; flags.len()], Vec::new(), 0);
    let offsets = lattice.offsets();
    for index in (lattice.width + 1..flags.len()).filter(|&index| flags[index] & !15 == INSIDE) {
        let mut label = NONE;
        for (way, offset) in offsets[..4].iter().enumerate() {
            let earlier = index - *offset as usize;
            let other = labels[earlier];
            if other != label && other != NONE && flags[earlier] >> way & 1 == 0 {
                if label == NONE {
                    label = other;
                } else if joins.last() != Some(&(label, other)) {
                    joins.push((label, other));
                }
            }
        }
        labels[index] = if label == NONE { count } else { label };
        count += u32::from(label == NONE);
    }
    let mut sets = UnionFind::<u32>::new(count as usize);
    for (a, b) in joins {
        sets.union(a, b);
    }
    let sets = sets.into_labeling();
    labels.iter_mut().filter(|label| **label != NONE).for_each(|label| *label = sets[*label as usize]);
    (labels, count as usize)
}
