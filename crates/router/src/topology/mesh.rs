//! The free space between the walls as triangles, and how many wires each edge has room for.
//!
//! Vertices are the corners of cells: cell (x, y) lies between vertices (x, y) and (x + 1, y + 1).

use std::collections::BTreeSet;

use blockroute_core::{HashMap, Monitor, Side};
use smallvec::SmallVec;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::scene::{Access, End, NOBODY, Scene};
use crate::geometry::{Rect, RectIndex, oriented};
use crate::tuning::topology::{LEAST_FOOTED_WALL, MOST_VERTICES};
use crate::validated::{beside, normal};

/// The twin of a half-edge along a wall.
pub(super) const WALL: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub at: [f64; 2],
    /// How far the middle of a wire stays from it.
    pub standoff: f64,
    /// The signal whose pin it is a corner of, where that keeps others further off.
    pub owner: u32,
}

/// One side of a triangle. Those of triangle t are numbered 3t to 3t + 2, in order round it.
#[derive(Clone, Copy)]
pub(super) struct Half {
    pub origin: u32,
    pub twin: u32,
    pub edge: u32,
}

pub(super) struct Edge {
    /// The half-edge whose direction it has.
    pub half: u32,
    pub ends: [Vertex; 2],
    /// The larger of its width and height, which is what limits the wires across it.
    pub span: f64,
    pub capacity: u32,
    /// Along a wall, the end that is a tip behind it.
    pub tip: Option<u32>,
    /// The fence whose outline it runs along.
    pub fence: Option<u32>,
}

pub(super) struct Mesh {
    pub halves: Vec<Half>,
    pub edges: Vec<Edge>,
    /// For each end, the half-edges along its wall at which a wire may meet it.
    pub access: Vec<SmallVec<[u32; 4]>>,
}

/// The vertices on each row and each column that a wall's outline runs along.
#[derive(Default)]
struct Lines(HashMap<(usize, i32), BTreeSet<i32>>);

/// A side of a rectangle: the axis along it, its place on the other, and its first and last vertex.
type Face = (usize, i32, [i32; 2]);

fn face(area: Rect, side: Side) -> Face {
    let across = normal(side) as usize;
    let ([low, high], [from, to]) = (area.range(across), area.range(1 - across));
    (1 - across, if matches!(side, Side::North | Side::West) { low } else { high + 1 }, [from, to + 1])
}

fn corners(area: Rect) -> [[i32; 2]; 4] {
    [[area.x0, area.y0], [area.x1 + 1, area.y0], [area.x1 + 1, area.y1 + 1], [area.x0, area.y1 + 1]]
}

impl Lines {
    fn add(&mut self, [x, y]: [i32; 2]) {
        self.0.entry((0, y)).or_default().insert(x);
        self.0.entry((1, x)).or_default().insert(y);
    }

    fn on(&self, (axis, line, [from, to]): Face) -> impl Iterator<Item = [i32; 2]> + Clone {
        let places = self.0.get(&(axis, line)).into_iter().flat_map(move |places| places.range(from..=to));
        places.map(move |&at| oriented(axis, at, line))
    }

    /// The stretches of a face from one vertex to the next.
    fn pieces(&self, face: Face) -> impl Iterator<Item = [[i32; 2]; 2]> {
        self.on(face).zip(self.on(face).skip(1)).map(|(from, to)| [from, to])
    }

    /// The gap between a corner and a long wall shows as an edge only if the wall has a vertex there.
    fn add_feet(&mut self, scene: &Scene, monitor: &Monitor<'_>) {
        let long = scene.walls.iter().map(|wall| wall.area).filter(|area| area.span() >= LEAST_FOOTED_WALL);
        let long = Vec::from_iter(long.chain(Side::ALL.map(|side| beside(scene.area, side, 1))));
        let (index, most) =
            (RectIndex::new(long.iter().copied()), scene.links.len() as u32 * scene.pitch as u32);
        let mut feet = Vec::new();
        for wall in scene.walls.iter().take_while(|_| !monitor.poll()) {
            for side in Side::ALL {
                let (axis, line, ends) = face(wall.area, side);
                for (end, cell) in ends.into_iter().zip([ends[0], ends[1] - 1]) {
                    let [x, y] =
                        oriented(axis, cell, line - i32::from(matches!(side, Side::East | Side::South)));
                    let start = Rect::sized(x, y, 1, 1);
                    let mut reaches =
                        std::iter::successors(Some(16), |&reach| (reach < most).then_some(4 * reach));
                    let nearest = reaches.find_map(|reach| {
                        let hits = index.meeting(beside(start, side, reach)).into_iter();
                        hits.map(|hit| (long[hit].distance(start), hit)).min()
                    });
                    feet.extend(nearest.filter(|&(steps, _)| steps > 1).map(|(steps, hit)| {
                        (steps as i32 - 1, face(long[hit], Side::ALL[(side as usize + 2) % 4]), end)
                    }));
                }
            }
        }
        feet.sort_unstable();
        for (gap, (axis, line, [from, to]), at) in feet {
            // A vertex that is less far to the side than the wall is away gives the same span.
            if self.on((axis, line, [from.max(at - gap / 2), to.min(at + gap / 2)])).next().is_none() {
                self.add(oriented(axis, at, line));
            }
        }
    }
}

impl End {
    /// The parts of its outline at which a wire may meet it.
    fn faces(&self) -> impl Iterator<Item = (Side, Face)> {
        Side::ALL.into_iter().filter_map(|side| match (self.access, face(self.area, side)) {
            (Access::Tip { .. }, whole) => Some((side, whole)),
            (Access::Sides { block, only }, (axis, line, _)) => {
                only.is_none_or(|only| only == side).then_some((side, (axis, line, face(block, side).2)))
            }
        })
    }
}

impl Mesh {
    /// There is none if it would be too large, or if the run is stopped.
    pub fn new(scene: &Scene, monitor: &Monitor<'_>) -> Option<Self> {
        let (index, mut lines) = (scene.index(), Lines::default());
        corners(scene.area).into_iter().for_each(|corner| lines.add(corner));
        let mut overlaps = 0;
        let areas = Vec::from_iter(
            scene.walls.iter().map(|wall| wall.area).chain(scene.fences.iter().map(|it| it.0)),
        );
        let all = RectIndex::new(areas.iter().copied());
        for (number, &area) in areas.iter().enumerate() {
            for other in all.meeting(area).into_iter().filter(|&other| other <= number) {
                corners(area.clip(areas[other])).into_iter().for_each(|corner| lines.add(corner));
                overlaps += 1;
            }
            if 4 * overlaps > MOST_VERTICES || monitor.poll() {
                return None;
            }
        }
        let free_ends = scene.ends.iter().filter(|end| matches!(end.access, Access::Sides { .. }));
        for (_, (axis, line, ends)) in free_ends.flat_map(End::faces) {
            ends.into_iter().for_each(|at| lines.add(oriented(axis, at, line)));
        }
        lines.add_feet(scene, monitor);
        if monitor.poll() {
            return None;
        }

        let rows = lines.0.iter().filter(|((axis, _), _)| *axis == 0);
        let mut points =
            Vec::from_iter(rows.flat_map(|(&(_, y), columns)| columns.iter().map(move |&x| [x, y])));
        points.sort_unstable();
        let numbers: HashMap<[i32; 2], usize> = points.iter().copied().zip(0..).collect();
        let bare = |at: &[i32; 2]| Vertex { at: at.map(f64::from), standoff: 0.5, owner: NOBODY };
        let mut vertices = Vec::from_iter(points.iter().map(bare));
        let mut outlines = Vec::new();
        let walls = scene.walls.iter().map(|wall| (wall.area, wall.standoff, wall.owner));
        for (area, standoff, owner) in walls.chain([(scene.area, 1, NOBODY)]) {
            for piece in Side::ALL.into_iter().flat_map(|side| lines.pieces(face(area, side))) {
                outlines.push(piece.map(|point| numbers[&point]));
                for vertex in outlines[outlines.len() - 1].into_iter().filter(|_| standoff > 1) {
                    (vertices[vertex].standoff, vertices[vertex].owner) = (f64::from(standoff) - 0.5, owner);
                }
            }
        }
        if monitor.poll() {
            return None;
        }
        outlines.sort_unstable();
        outlines.dedup();
        let mut gates = HashMap::default();
        for &(area, number) in &scene.fences {
            let pieces = Side::ALL.into_iter().flat_map(|side| lines.pieces(face(area, side)));
            let pieces = pieces.map(|piece| piece.map(|point| numbers[&point]));
            gates.extend(
                pieces.filter(|piece| outlines.binary_search(piece).is_err()).map(|piece| (piece, number)),
            );
        }
        outlines.extend(gates.keys());
        let mut mesh = Self::triangulate(&vertices, outlines, &gates, f64::from(scene.pitch))?;
        if monitor.poll() {
            return None;
        }

        // Of the two half-edges along a piece of outline, the one outside runs anticlockwise round the wall.
        let walled = (0..).zip(&mesh.halves).filter(|(_, half)| half.twin == WALL);
        let along: HashMap<[usize; 2], u32> = walled
            .map(|(at, half)| ([half.origin, mesh.halves[next(at)].origin].map(|it| it as usize), at))
            .collect();
        for (number, end) in (0..).zip(&scene.ends) {
            let pieces =
                end.faces().flat_map(|(side, face)| lines.pieces(face).map(move |piece| (side, piece)));
            let open = pieces.filter_map(|(side, [from, to])| {
                let is_before = i32::from(matches!(side, Side::North | Side::West));
                let [dx, dy] = oriented(normal(side) as usize, is_before, 0);
                let outside = Rect::sized(from[0] - dx, from[1] - dy, 1, 1);
                let ends = if matches!(side, Side::South | Side::West) { [from, to] } else { [to, from] };
                let is_open =
                    scene.area.covers(outside.union(end.area)) && index.find(outside, |_| true).is_none();
                along.get(&ends.map(|point| numbers[&point])).copied().filter(|_| is_open)
            });
            let halves: SmallVec<[u32; 4]> = open.collect();
            for &half in &halves {
                let edge = &mut mesh.edges[mesh.halves[half as usize].edge as usize];
                (edge.tip, edge.capacity) = match end.access {
                    Access::Tip { .. } => (Some(number), 1),
                    Access::Sides { .. } => (None, edge.landings(scene.pitch).len() as u32),
                };
            }
            mesh.access.push(halves);
        }
        Some(mesh)
    }

    /// The outlines are walls, but for those of fences, which are among the `gates`.
    fn triangulate(
        vertices: &[Vertex],
        outlines: Vec<[usize; 2]>,
        gates: &HashMap<[usize; 2], u32>,
        pitch: f64,
    ) -> Option<Self> {
        let points = vertices.iter().map(|vertex| Point2::new(vertex.at[0], vertex.at[1])).collect();
        let mut is_sound = true;
        let triangles =
            ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(points, outlines, |_| {
                is_sound = false
            });
        let triangles = triangles.ok().filter(|_| is_sound)?;
        let sides = || triangles.inner_faces().flat_map(|face| face.adjacent_edges());
        let mut numbers = vec![WALL; triangles.num_directed_edges()];
        sides().zip(0..).for_each(|(side, number)| numbers[side.index()] = number);
        let mut mesh = Self { halves: Vec::new(), edges: Vec::new(), access: Vec::new() };
        for (side, half) in sides().zip(0..) {
            let [from, to] = side.vertices().map(|vertex| vertex.index());
            let fence = gates.get(&[from.min(to), from.max(to)]).copied();
            let twin =
                if side.is_constraint_edge() && fence.is_none() { WALL } else { numbers[side.rev().index()] };
            let edge = mesh.halves.get(twin as usize).map_or(mesh.edges.len() as u32, |twin| twin.edge);
            mesh.halves.push(Half { origin: side.from().index() as u32, twin, edge });
            if edge as usize == mesh.edges.len() {
                let ends @ [a, b] = side.vertices().map(|vertex| vertices[vertex.index()]);
                let span = (a.at[0] - b.at[0]).abs().max((a.at[1] - b.at[1]).abs());
                let capacity = ((span - a.standoff - b.standoff) / pitch + 1.0) as u32;
                mesh.edges.push(Edge { half, ends, span, capacity, tip: None, fence });
            }
        }
        Some(mesh)
    }
}

impl Edge {
    /// The point at a share of the way along it.
    #[inline]
    pub fn at(&self, share: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.ends[0].at[axis] + share * (self.ends[1].at[axis] - self.ends[0].at[axis]))
    }

    /// Along a block's side, the axis that it runs along.
    pub fn axis(&self) -> usize {
        usize::from(self.ends[0].at[0] == self.ends[1].at[0])
    }

    /// There, the cells at which wires may end, in pitches from the board's edge. So those of neighbouring edges keep their distance.
    pub fn landings(&self, pitch: i32) -> std::ops::Range<i32> {
        let [a, b] = self.ends.map(|end| end.at[self.axis()] as i32);
        (a.min(b) + pitch - 1) / pitch..(a.max(b) + pitch - 1) / pitch
    }
}

/// The half-edge that follows this one round its triangle.
#[inline]
pub(super) fn next(half: u32) -> usize {
    (if half % 3 == 2 { half - 2 } else { half + 1 }) as usize
}
