//! A window's cells as the residual network of a flow.

use blockroute_core::HashMap;
use blockroute_search::{Cost, Goal, Space};

use crate::geometry::{Layers, Point, Rect};
use crate::rules::{Lattice, STEP};
use crate::tuning::flow::TAKEOVER;
use crate::validated::Site;
use crate::window::{Window, flag};

/// A cell, and whether the path is about to leave it. One that only enters a wire's cell must go back along that wire.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub at: Point,
    pub is_leaving: bool,
    /// The number of the move that led here.
    heading: u8,
}

const MOVES: [[i32; 3]; 6] = [[0, 0, -1], [0, 0, 1], [0, -1, 0], [0, 1, 0], [-1, 0, 0], [1, 0, 0]];

/// For each cell of a wire in the flow, the cell before it, or itself at the start.
pub(super) struct Trails {
    lattice: Lattice,
    /// 0 for none, then the move that led to the cell, counted from 1.
    moves: Vec<u8>,
}

impl Trails {
    pub fn new(lattice: Lattice) -> Self {
        Self { lattice, moves: vec![0; lattice.slot_count()] }
    }

    #[inline]
    pub fn get(&self, at: Point) -> Option<Point> {
        let number = self.moves[self.lattice.cell(at)].checked_sub(1)?;
        let ([x, y, z], [dx, dy, dz]) = (at.cell(), *MOVES.get(usize::from(number)).unwrap_or(&[0; 3]));
        Some(Point::new(x - dx, y - dy, (z - dz) as u8))
    }

    pub fn add(&mut self, path: &[Point]) {
        for (at, before) in path.iter().zip(path[..1].iter().chain(path)) {
            let step = [0, 1, 2].map(|axis| at.cell()[axis] - before.cell()[axis]);
            self.moves[self.lattice.cell(*at)] =
                1 + MOVES.iter().position(|&it| it == step).unwrap_or(6) as u8;
        }
    }

    pub fn remove(&mut self, at: Point) {
        self.moves[self.lattice.cell(at)] = 0;
    }
}

pub(super) struct Network<'w, 'a> {
    pub window: &'w Window<'a>,
    pub sink: Site,
    pub before: &'w Trails,
    /// The owner whose wire is looked for.
    pub me: u32,
    /// The other starts of the wires that have a choice.
    pub starts: &'w HashMap<u32, Vec<Point>>,
}

impl Network<'_, '_> {
    /// `None` for a closed cell, and otherwise whether the flow uses it.
    #[inline]
    fn is_used(&self, at: Point) -> Option<bool> {
        let slot = self.window.raster.at(at);
        match slot.owner {
            _ if slot.flags & (flag::SOLID | flag::FENCE) != 0 => None,
            owner if owner == 0 || owner == self.me => Some(false),
            _ => self.before.get(at).map(|_| true),
        }
    }

    #[inline]
    pub fn enter(&self, at: Point, heading: u8, price: Cost, visit: &mut impl FnMut(Node, Cost)) {
        if let Some(is_used) = self.is_used(at) {
            let toll = Cost::from(self.window.raster.at(at).toll)
                + if is_used { Cost::from(TAKEOVER * STEP) } else { 0 };
            visit(Node { at, is_leaving: !is_used, heading }, price + toll);
        }
    }
}

impl Space for Network<'_, '_> {
    type Node = Node;

    fn size(&self) -> usize {
        2 * self.window.raster.slots.len()
    }

    #[inline]
    fn index(&self, node: Node) -> usize {
        2 * self.window.raster.lattice.cell(node.at) + usize::from(node.is_leaving)
    }

    #[inline]
    fn successors(&self, node @ Node { at, heading, .. }: Node, mut visit: impl FnMut(Node, Cost)) {
        let (raster, rules) = (&self.window.raster, &self.window.rules);
        if !node.is_leaving {
            match self.before.get(at) {
                Some(before) if before != at => visit(Node { at: before, is_leaving: true, heading }, 0),
                // The other wire starts anew.
                _ => {
                    for &start in self.starts.get(&raster.at(at).owner).into_iter().flatten() {
                        match raster.at(start).owner == raster.at(at).owner
                            && self.before.get(start).is_none()
                        {
                            true => visit(Node { at: start, is_leaving: true, heading }, 0),
                            false => self.enter(start, heading, 0, &mut visit),
                        }
                    }
                }
            }
            return;
        }
        if self.is_used(at) == Some(true) {
            visit(Node { is_leaving: false, ..node }, 0);
        }
        // Straight on comes last, so that it is tried first.
        for number in (0..6).filter(|&it| it != heading).chain((heading < 6).then_some(heading)) {
            let ([x, y, z], [dx, dy, dz]) = (at.cell(), MOVES[usize::from(number)]);
            if self.window.area.covers(Rect::sized(x + dx, y + dy, 1, 1))
                && (0..raster.lattice.layers as i32).contains(&(z + dz))
            {
                let next = Point::new(x + dx, y + dy, (z + dz) as u8);
                let is_bend = number >= 2 && (2..6).contains(&heading) && number / 2 != heading / 2;
                // Pins and ports are only started from, and a step of the flow cannot be taken twice.
                let slot = raster.at(next);
                if slot.flags & flag::HARD == 0 && (slot.owner == 0 || self.before.get(next) != Some(at)) {
                    let price = rules.step(at.z, at.axis_to(next)) + if is_bend { rules.bend } else { 0 };
                    self.enter(next, number, price, &mut visit);
                }
            }
        }
    }
}

impl Goal<Node> for Network<'_, '_> {
    #[inline]
    fn estimate(&self, node: Node) -> Cost {
        let vias = self.sink.layers.distance(Layers::only(node.at.z));
        Cost::from(self.sink.bounds().distance(Rect::at(node.at)) * STEP)
            + Cost::from(vias) * self.window.rules.via
    }

    #[inline]
    fn arrival(&self, Node { at, is_leaving, .. }: Node) -> Option<Cost> {
        (is_leaving
            && self.sink.bounds().holds(at)
            && self.sink.layers.holds(at.z)
            && self.sink.stub(at).is_some())
        .then_some(0)
    }
}
