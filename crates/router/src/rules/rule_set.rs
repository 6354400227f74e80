//! A board's rules as the router applies them. Nothing above this folder reads the problem's own.

use blockroute_core::Crossings;
use blockroute_search::Cost;

use crate::geometry::{Axis, Layers, Rect};
use crate::model::Direction;
use crate::tuning::draft::AGAINST_THE_LEAN;
use crate::validated::{Board, Site, SiteKind, beside, normal};
use crate::wire::{Leg, Path};

/// The cost of one step. Tolls can be fractions of it.
pub(crate) const STEP: u32 = 8;

/// What one cell of wire keeps other signals out of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Footprint {
    /// It claims the square from itself to this far right and down. Two cells keep a clearance of
    /// that much exactly when their squares do not overlap.
    pub reach: u32,
    /// Where it runs straight it claims them for its own axis only, so that others can cross it.
    pub is_crossable: bool,
}

impl Footprint {
    /// A wire claims its own cells and nothing else.
    pub const CELL: Self = Self { reach: 0, is_crossable: false };

    pub fn of(board: &Board) -> Self {
        Self { reach: board.rules.clearance, is_crossable: board.rules.crossings == Crossings::Perpendicular }
    }

    /// What the wire in some cells claims.
    pub fn squares(self, cells: Rect) -> Rect {
        Rect { x1: cells.x1 + self.reach as i32, y1: cells.y1 + self.reach as i32, ..cells }
    }

    /// The least distance between parallel wires.
    pub fn pitch(self) -> u32 {
        self.reach + 1
    }
}

#[derive(Clone)]
pub(crate) struct RuleSet {
    pub footprint: Footprint,
    /// For each layer, a step along x and along y.
    pub steps: Vec<[Cost; 2]>,
    pub bend: Cost,
    pub via: Cost,
    /// 0 where wires cannot cross.
    pub crossing: Cost,
    pub margin: u32,
    pub lead_out: u32,
}

impl RuleSet {
    pub fn new(board: &Board) -> Self {
        let (rules, footprint) = (&board.rules, Footprint::of(board));
        let units = |price: u32| Cost::from(price) * Cost::from(STEP);
        let (along, against) = (units(1), units(1 + rules.wrong_way_cost));
        let steps = (0..board.layer_count()).map(|layer| match rules.directions.get(layer) {
            Some(Direction::Horizontal) => [along, against],
            Some(Direction::Vertical) => [against, along],
            _ => [along, along],
        });
        Self {
            footprint,
            steps: steps.collect(),
            bend: units(rules.bend_cost),
            via: units(rules.via_cost),
            crossing: if footprint.is_crossable { units(rules.crossing_cost) } else { 0 },
            margin: rules.margin,
            lead_out: rules.lead_out,
        }
    }

    /// Whether the axis along which a cell is entered bears on what follows.
    pub fn minds_heading(&self) -> bool {
        self.bend > 0 || self.footprint.is_crossable
    }

    /// The bits that tell a cell's search states apart: by the axis along which it was entered, if that matters.
    pub fn way_bits(&self) -> u32 {
        u32::from(self.minds_heading()) * (1 + u32::from(self.steps.len() > 1))
    }

    pub fn step(&self, layer: u8, axis: Axis) -> Cost {
        if axis == Axis::Z { self.via } else { self.steps[usize::from(layer)][axis as usize] }
    }

    pub fn turn(&self, from: Option<Axis>, to: Option<Axis>) -> Cost {
        match (from, to) {
            (Some(Axis::X), Some(Axis::Y)) | (Some(Axis::Y), Some(Axis::X)) => self.bend,
            _ => 0,
        }
    }

    /// What it costs to pass another wire, and to come back, without ripping it up.
    pub fn way_round(&self) -> Cost {
        if self.footprint.is_crossable { 2 * self.crossing + 2 * self.bend } else { 0 }
    }

    /// The cells in front of a port in which its wire keeps to one axis, and that axis.
    pub fn lead(&self, site: &Site) -> Option<(Rect, Axis)> {
        let SiteKind::Port(side) = site.kind else { return None };
        Some((site.area.union(beside(site.area, side, self.lead_out.checked_sub(1)?)), normal(side)))
    }

    /// Of the layers with a bit in `allowed`, those that do not favour the other axis, or else all.
    pub fn layers_along(&self, axis: usize, allowed: u64) -> Vec<u8> {
        let allowed = || (0..).zip(&self.steps).filter(|(layer, _)| allowed >> layer & 1 == 1);
        let is_fit = |steps: &[Cost; 2]| steps[axis] <= steps[1 - axis];
        let are_any = allowed().any(|(_, steps)| is_fit(steps));
        allowed().filter(|(_, steps)| is_fit(steps) || !are_any).map(|(layer, _)| layer).collect()
    }

    /// The cost of a path's steps, bends and vias.
    pub fn price(&self, path: &Path) -> Cost {
        let mut heading = None;
        let price = |leg: Leg| {
            leg.steps() as Cost * self.step(leg.from.z, leg.axis())
                + self.turn(heading.replace(leg.axis()), Some(leg.axis()))
        };
        path.legs().map(price).sum()
    }

    /// No path between two sites costs less.
    pub fn least_price(&self, [a, b]: [&Site; 2]) -> Cost {
        self.least_between([a, b].map(|site| (site.bounds(), site.layers)))
    }

    /// The same for two boxes.
    #[inline]
    pub fn least_between(&self, [(a, a_layers), (b, b_layers)]: [(Rect, Layers); 2]) -> Cost {
        let (between, vias) = (a.clip(b), a_layers.distance(b_layers));
        let must_turn = between.width() == 0 && between.height() == 0 && vias == 0;
        let turn = if self.steps.len() > 1 { self.bend.min(self.via) } else { self.bend };
        Cost::from(a.distance(b) * STEP) + Cost::from(vias) * self.via + Cost::from(must_turn) * turn
    }

    /// Makes layers take turns at favouring each axis by `extra` price units, so that wires leave
    /// room for each other. Returns the factor by which an average step has grown.
    pub fn lean(&mut self, extra: u32) -> f32 {
        if self.steps.len() == 1 || self.steps.iter().any(|[x, y]| x != y) {
            return 1.0;
        }
        self.steps.iter_mut().enumerate().for_each(|(layer, steps)| steps[1 - layer % 2] += u64::from(extra));
        1.0 + AGAINST_THE_LEAN * extra as f32 / STEP as f32
    }
}
