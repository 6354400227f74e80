//! Writes a scene as a grid problem. Blocks and nets are named by their indexes.

use std::collections::BTreeMap;

use tiny_sort::stable::sort;

use super::geometry::{Rect, meeting_pairs, normal, opposite, oriented, outward};
use super::grid::Grid;
use super::scene::{Anchor, Body, Link, Scene, Tip};
use crate::{Block, Net, Obstacle, Port, Problem, Side, Terminal};

pub struct Plan {
    pub grid: Grid,
    pub problem: Problem,
    /// Each shape's cells.
    pub covers: Vec<Rect<i32>>,
    /// Each link's ends. A link with an end that something covers has none, and no net.
    pub docks: Vec<Option<Vec<Dock>>>,
}

/// Where an end meets the grid.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dock {
    /// Beside the shape's own block, where the router chooses.
    Outline,
    /// In a fixed cell. Links that have one in common are a signal.
    Fixed {
        block: usize,
        /// The shape's side.
        side: Side,
        /// Whether the wire comes from inside the shape.
        inside: bool,
        offset: u32,
    },
}

/// A shape, one of its sides, and a band along that side.
type Place = (usize, Side, i32);

struct Planner<'a> {
    scene: &'a Scene<'a>,
    grid: &'a Grid,
    covers: Vec<Rect<i32>>,
    /// Solid shapes, then the posts on which ports stand out from a shape or sit in a frame.
    blocks: Vec<Rect<i32>>,
    block_of_body: Vec<Option<usize>>,
    /// Each post's block, or none where it would overlap another block.
    posts: BTreeMap<Place, Option<usize>>,
    /// The cells in front of ports.
    doorsteps: Vec<[i32; 2]>,
}

impl Plan {
    pub fn new(scene: &Scene, grid: Grid) -> Self {
        let [width, height] = grid.size();
        let mut problem = Problem::new(width as u32, height as u32);
        problem.rules.crossings = scene.rules.crossings;
        problem.rules.bend_cost = scene.rules.bend_cost;
        problem.rules.crossing_cost = scene.rules.crossing_cost;

        let mut planner = Planner::new(scene, &grid);
        let docks: Vec<Option<Vec<Dock>>> = (scene.links.iter())
            .map(|link| link.ends.iter().map(|end| planner.dock(link, end)).collect())
            .collect();
        for (index, cells) in planner.blocks.iter().enumerate() {
            let [width, height] = cells.size();
            problem.blocks.push(Block::new(index.to_string(), cells.lo[0], cells.lo[1], width, height));
        }
        for (index, (link, docks)) in scene.links.iter().zip(&docks).enumerate() {
            let Some(docks) = docks else { continue };
            let terminals = link
                .ends
                .iter()
                .zip(docks)
                .map(|(end, &dock)| planner.terminal(end, dock, &mut problem.blocks));
            let net = Net { priority: link.connection.priority, ..Net::new(index.to_string(), terminals) };
            problem.nets.push(net);
        }
        for (index, body) in scene.visible() {
            let obstacle =
                |cells: Rect<i32>| Obstacle::new(cells.lo[0], cells.lo[1], cells.size()[0], cells.size()[1]);
            if body.is_frame() {
                let open_to =
                    body.entered_by.iter().filter(|&&link| docks[link].is_some()).map(usize::to_string);
                problem
                    .obstacles
                    .push(Obstacle { open_to: open_to.collect(), ..obstacle(planner.covers[index]) });
            }
            let idle = body.solid_tips().filter(|tip| !tip.used);
            problem.obstacles.extend(idle.filter_map(|tip| planner.post(index, tip)).map(obstacle));
        }
        let covers = planner.covers;
        Self { grid, problem, covers, docks }
    }
}

/// The index that names a net.
pub fn link_of(net: &str) -> usize {
    net.parse().expect("nets are named by their links' indexes")
}

/// The band along its side that a port is in.
pub fn band_of(grid: &Grid, cover: &Rect<i32>, tip: &Tip) -> i32 {
    let along = 1 - normal(tip.side);
    grid.axes[along].band(tip.point[along]).clamp(cover.lo[along], cover.hi[along])
}

impl<'a> Planner<'a> {
    fn new(scene: &'a Scene, grid: &'a Grid) -> Self {
        let mut planner = Self {
            scene,
            grid,
            covers: scene.bodies.iter().map(|body| grid.cover(&body.core)).collect(),
            blocks: Vec::new(),
            block_of_body: vec![None; scene.bodies.len()],
            posts: BTreeMap::new(),
            doorsteps: Vec::new(),
        };
        let mut wanted = BTreeMap::<Place, Rect<i32>>::new();
        for (index, body) in scene.visible() {
            if !body.is_frame() {
                planner.block_of_body[index] = Some(planner.blocks.len());
                planner.blocks.push(planner.covers[index]);
            }
            for tip in body.tips.iter().filter(|tip| tip.used) {
                let band = band_of(grid, &planner.covers[index], tip);
                let post = planner.post(index, tip);
                let front = post.unwrap_or(planner.covers[index]).edge(tip.side) + outward(tip.side);
                planner.doorsteps.push(oriented(normal(tip.side), front, band));
                if let Some(post) = post {
                    wanted
                        .entry((index, tip.side, band))
                        .and_modify(|old| *old = old.joined(&post))
                        .or_insert(post);
                }
            }
        }
        let solids = planner.blocks.len();
        let all: Vec<_> = planner.blocks.iter().chain(wanted.values()).copied().collect();
        let mut clashes = vec![false; all.len()];
        for (_, later) in meeting_pairs(&all) {
            clashes[later] = true;
        }
        for ((place, post), &clash) in wanted.into_iter().zip(&clashes[solids..]) {
            planner.posts.insert(place, (!clash).then_some(planner.blocks.len()));
            planner.blocks.extend((!clash).then_some(post));
        }
        planner
    }

    /// The cells that a port takes beyond those of its shape's block.
    fn post(&self, body: usize, tip: &Tip) -> Option<Rect<i32>> {
        let (axis, sign, cover) = (normal(tip.side), outward(tip.side), &self.covers[body]);
        let (edge, band) = (cover.edge(tip.side), band_of(self.grid, cover, tip));
        let length =
            if tip.protrudes { (self.grid.axes[axis].band(tip.point[axis]) - edge) * sign } else { 0 };
        let first = i32::from(!self.scene.bodies[body].is_frame());
        let cell = |out: i32| Rect::at(oriented(axis, edge + out * sign, band));
        (length >= first).then(|| cell(first).joined(&cell(length)))
    }

    fn dock(&mut self, link: &Link, end: &Anchor) -> Option<Dock> {
        let body: &Body = &self.scene.bodies[end.body];
        let within = |other: &&Anchor| self.scene.encloses(end.body, other.body);
        let partner = if body.is_frame() { link.ends.iter().find(within) } else { None };
        let inside = partner.is_some();
        let Some(tip) = end.tip.map(|tip| &body.tips[tip]) else {
            if !body.is_frame() {
                return Some(Dock::Outline);
            }
            let partner = partner.or_else(|| link.ends.iter().find(|other| other.body != end.body));
            return self.add_gate(end, partner.unwrap_or(end), inside);
        };
        let (side, cover) = (tip.side, &self.covers[end.body]);
        let band = band_of(self.grid, cover, tip);
        let (block, offset) = match self.posts.get(&(end.body, side, band)) {
            Some(post) => ((*post)?, 0),
            None => (self.block_of_body[end.body]?, band.abs_diff(cover.lo[1 - normal(side)])),
        };
        Some(Dock::Fixed { block, side, inside, offset })
    }

    /// Puts a post in a frame for an end without a port, as near to `partner` as there is room.
    fn add_gate(&mut self, end: &Anchor, partner: &Anchor, inside: bool) -> Option<Dock> {
        let cover = self.covers[end.body];
        let goal = match partner.tip.map(|tip| &self.scene.bodies[partner.body].tips[tip]) {
            Some(tip) => {
                let mut cell = self.grid.cell(tip.point);
                cell[normal(tip.side)] += 2 * outward(tip.side);
                cell
            }
            None => {
                let Rect { lo, hi } = self.covers[partner.body];
                [0, 1].map(|axis| lo[axis].midpoint(hi[axis]))
            }
        };
        let around = |other: usize| other == end.body || self.scene.encloses(other, end.body);
        let frames = self.scene.visible().filter(|&(index, body)| body.is_frame() && !around(index));
        let taken: Vec<Rect<i32>> = (self.blocks.iter().copied())
            .chain(frames.map(|(index, _)| self.covers[index]))
            .chain(self.doorsteps.iter().map(|&cell| Rect::at(cell)))
            .filter(|cells| cells.meets(&cover.grown(1)) && !cover.grown(-2).holds(cells))
            .collect();
        let mut gates = Vec::new();
        for side in Side::ALL.into_iter().filter(|&side| end.side.is_none_or(|only| only == side)) {
            let (axis, step) = (normal(side), if inside { -outward(side) } else { outward(side) });
            for band in cover.lo[1 - axis] + 1..cover.hi[1 - axis] {
                let [gate, front] = [0, step].map(|out| oriented(axis, cover.edge(side) + out, band));
                gates.push((front[0].abs_diff(goal[0]) + front[1].abs_diff(goal[1]), side, gate, front));
            }
        }
        sort(&mut gates);
        let free = |cell: [i32; 2]| !taken.iter().any(|cells| cells.holds(&Rect::at(cell)));
        let (_, side, gate, front) =
            gates.into_iter().find(|&(_, _, gate, front)| free(gate) && free(front))?;
        self.blocks.push(Rect::at(gate));
        self.doorsteps.push(front);
        Some(Dock::Fixed { block: self.blocks.len() - 1, side, inside, offset: 0 })
    }

    fn terminal(&self, end: &Anchor, dock: Dock, blocks: &mut [Block]) -> Terminal {
        let Dock::Fixed { block, side, inside, offset } = dock else {
            let block = self.block_of_body[end.body].expect("a solid shape with an end has a block");
            return Terminal::Block { block: block.to_string(), side: end.side, layer: None };
        };
        let side = if inside { opposite(side) } else { side };
        let id = format!("{side:?}{offset}");
        if !blocks[block].ports.iter().any(|port| (port.side, port.offset) == (side, offset)) {
            blocks[block].ports.push(Port::new(&id, side, offset));
        }
        Terminal::port(block.to_string(), id)
    }
}
