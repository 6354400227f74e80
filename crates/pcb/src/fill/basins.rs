//! Divides a fill at its necks.
//!
//! A node's height is its distance from the fill's rim. A *basin* is the nodes from which the way uphill leads
//! to one summit, and the widest way from one basin to the next leads over a *pass*.

use blockroute_core::HashMap;

use super::islands::NONE;
use super::obstacles::{Obstacle, Role, room};
use super::sheet::Fill;
use crate::geometry::{Point, Segment, Spot};

/// The height that a straight and a diagonal step add.
const RISES: [i16; 2] = [5, 7];

/// A place in a fill, and about how wide that is there: to within two steps of its lattice.
#[derive(Clone, Copy)]
pub(crate) struct Girth {
    pub at: Point,
    pub width: f64,
}

pub(crate) struct Basins {
    pub summits: Vec<Girth>,
    /// The highest between each two basins that meet.
    pub passes: Vec<([u32; 2], Girth)>,
}

/// Lowers each height of a row to a step above those of the row before it.
fn lower_by(row: &mut [i16], before: &[i16]) {
    let ([straight, diagonal], inner) = (RISES, 1..row.len() - 1);
    for (own, three) in row[inner].iter_mut().zip(before.windows(3)) {
        *own = (*own).min(three[1] + straight).min(three[0].min(three[2]) + diagonal);
    }
}

/// The same along a row, from each node to the next.
fn lower_along<'a>(row: impl Iterator<Item = &'a mut i16>) {
    row.fold(0, |last, own| {
        *own = (*own).min(last + RISES[0]);
        *own
    });
}

impl Fill<'_> {
    /// They are 0 outside the fill, and on the lattice's rim.
    fn heights(&self) -> Vec<i16> {
        let (width, last) = (self.lattice.width, self.lattice.height - 1);
        let mut heights: Vec<i16> =
            self.islands.iter().map(|&it| if it == NONE { 0 } else { i16::MAX / 2 }).collect();
        heights[..width].fill(0);
        heights[last * width..].fill(0);
        for y in 1..last {
            let (before, row) = heights[(y - 1) * width..][..2 * width].split_at_mut(width);
            (row[0], row[width - 1]) = (0, 0);
            lower_by(row, before);
            lower_along(row.iter_mut());
        }
        for y in (1..last).rev() {
            let (row, after) = heights[y * width..][..2 * width].split_at_mut(width);
            lower_by(row, after);
            lower_along(row.iter_mut().rev());
        }
        heights
    }

    /// The basin of each node, and the summits. On a level, the way leads to a later node.
    fn basins(&self, heights: &[i16]) -> (Vec<u32>, Vec<usize>) {
        let width = self.lattice.width as isize;
        let offsets = [-width - 1, -width, 1 - width, -1, 0, 1, width - 1, width, width + 1];
        let uphill = |node: usize| {
            let rows = [-width, 0, width].map(|row| &heights[node.wrapping_add_signed(row - 1)..][..3]);
            let highest =
                (0..9).map(|way| i32::from(rows[way / 3][way % 3]) << 4 | way as i32).fold(0, i32::max);
            Some(node.wrapping_add_signed(offsets[highest as usize & 15]))
                .filter(|&next| next != node && self.islands[next] == self.islands[node])
        };
        let (mut labels, mut summits, mut trail) = (vec![NONE; heights.len()], Vec::new(), Vec::new());
        for mut node in (0..heights.len()).rev().filter(|&node| heights[node] > 0) {
            while labels[node] == NONE {
                trail.push(node);
                let Some(next) = uphill(node) else {
                    labels[node] = summits.len() as u32;
                    summits.push(node);
                    break;
                };
                node = next;
            }
            let label = labels[node];
            trail.drain(..).for_each(|node| labels[node] = label);
        }
        (labels, summits)
    }

    /// From now on, each basin counts as an island.
    pub fn split_into_basins(&mut self) -> Basins {
        let (heights, lattice, offsets) = (self.heights(), self.lattice, self.lattice.offsets());
        let ((labels, summits), mut passes) = (self.basins(&heights), HashMap::<[u32; 2], usize>::default());
        for (node, &own) in labels.iter().enumerate().filter(|it| *it.1 != NONE) {
            for other in offsets[..4].iter().map(|&offset| node + offset as usize) {
                if labels[other] != own && labels[other] != NONE && self.islands[other] == self.islands[node]
                {
                    let lower = if heights[other] < heights[node] { other } else { node };
                    let pass =
                        passes.entry([own.min(labels[other]), own.max(labels[other])]).or_insert(lower);
                    *pass = if heights[lower] > heights[*pass] { lower } else { *pass };
                }
            }
        }
        let girth = |node: usize| {
            let spot = Spot { x: (node % lattice.width) as u16, y: (node / lattice.width) as u16, layer: 0 };
            let steps = f64::from(heights[node]) / f64::from(RISES[0]);
            Girth { at: lattice.point(spot), width: self.pour.neck + (2.0 * steps - 1.0) * lattice.step }
        };
        let mut passes: Vec<_> = passes.into_iter().map(|(ends, node)| (ends, girth(node))).collect();
        passes.sort_unstable_by_key(|pass| pass.0);
        let summits: Vec<Girth> = summits.into_iter().map(girth).collect();
        (self.islands, self.island_count) = (labels, summits.len());
        Basins { summits, passes }
    }

    /// How far a girth may be from the true width.
    pub fn grain(&self) -> f64 {
        2.0 * self.lattice.step
    }

    /// The width at a girth in exact geometry. The room rises evenly from each side to the middle, so one point
    /// before the middle and one past it tell how much there is.
    pub fn width_at(&self, Girth { at, width }: Girth) -> f64 {
        let (across, most) = (self.lattice.step, width / 2.0 + self.grain());
        let mut near = self.obstacles_near(Segment(at, at).bounds().grown(most + across));
        near.retain(|it| it.role != Role::Ceded);
        let room = |at: Point| room(near.iter().copied(), Segment(at, at), most);
        let (own, nudge) = (room(at), self.lattice.step / 100.0);
        let inward =
            Point::new(room(at + Point::new(nudge, 0.0)) - own, room(at + Point::new(0.0, nudge)) - own);
        let beyond = at + inward.unit() * across;
        let crossed = (own + across + room(beyond)).max(2.0 * own);
        // A pass may lie a node or two from where its two sides are nearest.
        let side = |at: Point| {
            let distance = |it: &&&Obstacle<'_>| it.shape.distance(Segment(at, at)) - it.distance;
            near.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let gap = side(at).zip(side(beyond)).map(|(a, b)| a.shape.gap(&b.shape) - a.distance - b.distance);
        gap.filter(|gap| (crossed - self.grain()..crossed).contains(gap))
            .unwrap_or(crossed)
            .max(self.pour.neck)
    }
}
