//! Wires without width, known only by the order in which they cross each edge of the mesh.

use petgraph::unionfind::UnionFind;

use super::mesh::Mesh;
use super::scene::{Access, End, NOBODY, Scene};
use crate::geometry::oriented;

/// The least distance between wires on an edge, in cells. It keeps their order safe from rounding.
const APART: f64 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub strand: u32,
    pub edge: u32,
    /// About how far along the edge it lies, from 0 to 1.
    pub share: f32,
}

/// One link's wire.
#[derive(Default)]
pub(super) struct Strand {
    pub ends: [u32; 2],
    pub owner: u32,
    /// From the first end's wall to the last one's. Empty while it has no way.
    pub crossings: Vec<u32>,
    pub length: f64,
    pub rip_ups: u32,
}

/// A place at which a new strand crosses an edge: after this many others, and at this share.
pub(super) type Step = (u32, u32, f32);

pub(super) struct Sketch<'a> {
    pub mesh: &'a Mesh,
    pub strands: Vec<Strand>,
    pub crossings: Vec<Crossing>,
    unused: Vec<u32>,
    /// Each edge's crossings, in its direction.
    pub orders: Vec<Vec<u32>>,
    /// How many of them take room. A wire needs no clearance from its own pin.
    pub loads: Vec<u32>,
    /// How many may. It starts as the mesh has it.
    pub capacities: Vec<u32>,
}

/// The cell at which a band ends.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub site: Option<u32>,
    pub cell: [i32; 2],
    /// The cell to which the wire goes straight on.
    pub root: [i32; 2],
    /// Where the band stops, which is in the middle of a column.
    pub anchor: [f64; 2],
}

/// A place at which a strand has no room to be drawn.
pub(super) struct Jam {
    pub strand: u32,
    pub cell: [i32; 2],
}

/// A strand as a line in the plane, which crosses no other.
pub(super) struct Band {
    pub strand: u32,
    /// Bands with the same one may touch.
    pub owner: u32,
    pub landings: [Landing; 2],
    /// From one anchor to the other.
    pub points: Vec<[f64; 2]>,
}

impl<'a> Sketch<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        let capacities = mesh.edges.iter().map(|edge| edge.capacity).collect();
        let (orders, loads) = (vec![Vec::new(); mesh.edges.len()], vec![0; mesh.edges.len()]);
        Self {
            mesh,
            strands: Vec::new(),
            crossings: Vec::new(),
            unused: Vec::new(),
            orders,
            loads,
            capacities,
        }
    }

    /// Whether a wire of this signal takes any of an edge's room.
    #[inline]
    pub fn takes_room(&self, edge: u32, owner: u32) -> bool {
        let edge = &self.mesh.edges[edge as usize];
        edge.tip.is_some() || edge.ends.iter().all(|end| end.owner != owner)
    }

    pub fn excess(&self, edge: u32) -> u32 {
        self.loads[edge as usize].saturating_sub(self.capacities[edge as usize])
    }

    pub fn insert(&mut self, strand: u32, steps: &[Step]) {
        let (mut placed, owner) = (Vec::with_capacity(steps.len()), self.strands[strand as usize].owner);
        for &(edge, place, share) in steps {
            let crossing = Crossing { strand, edge, share };
            let number = self.unused.pop().unwrap_or(self.crossings.len() as u32);
            match self.crossings.get_mut(number as usize) {
                Some(old) => *old = crossing,
                None => self.crossings.push(crossing),
            }
            self.loads[edge as usize] += u32::from(self.takes_room(edge, owner));
            placed.push((place, number));
        }
        self.strands[strand as usize].crossings = placed.iter().map(|&(_, number)| number).collect();
        // Where it crosses an edge twice, the later place must be taken first.
        placed.sort_unstable_by_key(|&(place, _)| std::cmp::Reverse(place));
        for (place, number) in placed {
            self.orders[self.crossings[number as usize].edge as usize].insert(place as usize, number);
        }
    }

    pub fn remove(&mut self, strand: u32) {
        let owner = self.strands[strand as usize].owner;
        for number in std::mem::take(&mut self.strands[strand as usize].crossings) {
            let edge = self.crossings[number as usize].edge;
            self.orders[edge as usize].retain(|&other| other != number);
            self.loads[edge as usize] -= u32::from(self.takes_room(edge, owner));
            self.unused.push(number);
        }
    }

    /// Gives each crossing a point of its own, and each free end a cell of its own.
    pub fn bands(&self, scene: &'a Scene) -> impl Iterator<Item = Band> {
        let mut shares = vec![f64::NAN; self.crossings.len()];
        let mut is_landing = vec![false; self.orders.len()];
        let free = (0..).zip(&scene.ends).filter(|(_, end)| matches!(end.access, Access::Sides { .. }));
        for &half in free.flat_map(|(end, _)| &self.mesh.access[end]) {
            is_landing[self.mesh.halves[half as usize].edge as usize] = true;
        }
        for ((order, edge), is_landing) in self.orders.iter().zip(&self.mesh.edges).zip(is_landing) {
            let mut wanted =
                Vec::from_iter(order.iter().map(|&it| f64::from(self.crossings[it as usize].share)));
            wanted.sort_by(f64::total_cmp);
            if is_landing {
                let (cells, pitch) = (edge.landings(scene.pitch), f64::from(scene.pitch));
                let [from, to] = edge.ends.map(|end| end.at[edge.axis()]);
                let (first, sign) = if from < to { (cells.start, 1.0) } else { (cells.end - 1, -1.0) };
                let (first, step) =
                    ((f64::from(first) * pitch + 0.5 - from) * sign / edge.span, pitch / edge.span);
                wanted.truncate(cells.len());
                wanted.iter_mut().for_each(|share| *share = (*share - first) / step);
                spread(&mut wanted, [0.0, cells.len() as f64 - 1.0], 1.0, f64::round);
                wanted.iter_mut().for_each(|cell| *cell = first + *cell * step);
            } else {
                let apart = (APART / edge.span).min(1.0 / (order.len() + 1) as f64);
                spread(&mut wanted, [apart, 1.0 - apart], apart, |share| share);
            }
            order.iter().zip(wanted).for_each(|(&number, share)| shares[number as usize] = share);
        }
        let Self { mesh, strands, crossings, .. } = self;
        // Each leg of a chain, with the tree on it, is drawn as another's wire. With a clearance its stems would shut it in.
        let mut legs = UnionFind::new(scene.ends.len());
        strands.iter().for_each(|strand| _ = legs.union(strand.ends[0], strand.ends[1]));
        let owner = move |strand: &Strand| match scene.pitch == 1 && scene.chains.contains(&strand.owner) {
            true => NOBODY - 1 - legs.find(strand.ends[0]),
            false => strand.owner,
        };
        (0..).zip(strands).filter_map(move |(number, strand)| {
            let edge = |number: u32| &mesh.edges[crossings[number as usize].edge as usize];
            let point = |number: u32| edge(number).at(shares[number as usize]);
            let tips = [*strand.crossings.first()?, *strand.crossings.last()?];
            // A side that is too full has no cell for its last wires.
            if tips.iter().any(|&tip| shares[tip as usize].is_nan()) {
                return None;
            }
            let landings = [0, 1].map(|at| {
                land(&scene.ends[strand.ends[at] as usize], point(tips[at]), edge(tips[at]).axis())
            });
            let points = [landings[0].anchor].into_iter().chain(strand.crossings.iter().map(|&it| point(it)));
            Some(Band {
                strand: number,
                owner: owner(strand),
                landings,
                points: points.chain([landings[1].anchor]).collect(),
            })
        })
    }
}

/// Moves ascending values as little as it takes to have them `apart`, within a range that has room for that.
fn spread(values: &mut [f64], [low, high]: [f64; 2], apart: f64, snap: fn(f64) -> f64) {
    // Less their least distances they must not fall, so each run that does takes its mean.
    let mut runs: Vec<(f64, usize)> = Vec::new();
    for (at, value) in values.iter().enumerate() {
        let mut run = (value - at as f64 * apart, 1);
        while let Some(last) = runs.pop_if(|last| last.0 * run.1 as f64 > run.0 * last.1 as f64) {
            run = (run.0 + last.0, run.1 + last.1);
        }
        runs.push(run);
    }
    let top = high - (values.len() as f64 - 1.0) * apart;
    let means =
        runs.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(snap(sum / count as f64), count));
    for (at, (value, mean)) in values.iter_mut().zip(means).enumerate() {
        *value = mean.min(top).max(low) + at as f64 * apart;
    }
}

/// Where a band ends that meets an end's wall at `point`, on a face along `axis`.
fn land(end: &End, point: [f64; 2], axis: usize) -> Landing {
    let (site, area) = (end.site, end.area);
    match end.access {
        Access::Tip { root } => {
            let cell = [area.x0, area.y0];
            Landing { site, cell, root, anchor: cell.map(|at| f64::from(at) + 0.5) }
        }
        Access::Sides { block, .. } => {
            let (along, is_after) =
                (point[axis] as i32, point[1 - axis] > f64::from(area.range(1 - axis)[0]));
            let (edge, outwards) = (usize::from(is_after), if is_after { 1 } else { -1 });
            let [inner, root] = [area, block].map(|it| it.range(1 - axis)[edge]);
            // Other bands may pass through the cell itself, so this one stops within the wall.
            let mut anchor = oriented(axis, along, inner).map(|at| f64::from(at) + 0.5);
            anchor[1] += if axis == 0 { 0.4 * f64::from(outwards) } else { 0.0 };
            let [cell, root] = [inner, root].map(|at| oriented(axis, along, at + outwards));
            Landing { site, cell, root, anchor }
        }
    }
}
