//! What things cost, where a straight step costs 10.

use std::sync::Arc;

use blockroute_core::HashMap;

use super::state::Cut;
use crate::grid::{Grid, Piece, owner_of};
use crate::items::layers_in;
use crate::model::{Direction, Kind};
use crate::tuning;
use crate::validated::Design;

/// The prices of one stage, on the first grid.
#[derive(Clone, Copy)]
pub(crate) struct Prices {
    pub via: u32,
    /// Paid for each piece of another net that a step comes too near to. If absent, no step may.
    pub present_cost: Option<u32>,
    /// For a step in the margin of the board's edge or of a hole.
    pub margin: u32,
    /// Whether layers that the designer gave no direction alternate in it.
    pub alternates: bool,
    /// Multiplies the search's estimate.
    pub astar_weight: f32,
    /// The most that a net with slow searches may add to that.
    pub extra_weight: f32,
    /// Whether searches look far aside from the start.
    pub seeks_detours: bool,
    /// Whether a net that may narrow past fixed things may do so past other nets too.
    pub squeezes: bool,
}

impl Prices {
    /// The same in the steps of a finer grid.
    pub fn on(self, grid: &Grid<'_>) -> Self {
        Self { via: self.via << grid.level, ..self }
    }
}

/// What the layers are used for.
pub(crate) struct LayerUse {
    /// The share of each layer that planes cover.
    covered: Vec<f64>,
    /// The layers that are one whole plane.
    whole: u32,
    /// Those of them that are cut last: the planes of ground, or its first if it has them all.
    references: u32,
    /// For each owner, the layers on which it has only small pours.
    local: Arc<[u32]>,
    /// The direction of each layer, where they alternate.
    turns: Vec<Direction>,
}

/// One net's prices on each layer.
pub(crate) struct NetPrices {
    pub layers: u32,
    pub via: u32,
    pub margin: u32,
    /// For each layer: where no plane lies, on the net's own, on another's, and on another's local pour.
    pub tolls: Vec<[u32; 4]>,
    pub steps: Vec<[u32; 4]>,
    /// Each step at each toll, worked out once since every expansion needs it.
    tolled: Vec<[[u32; 4]; 4]>,
    local: Arc<[u32]>,
}

impl LayerUse {
    pub fn new(design: &Design<'_>) -> Self {
        let board = design.rules.board;
        let count = board.layers.len();
        let area = design
            .outline
            .as_ref()
            .map_or(0.0, |outline| outline.shape.area())
            .max(design.bounds.area() / 2.0);
        let mut covered = vec![0.0f64; count];
        for plane in &board.planes {
            covered[plane.layer] = (covered[plane.layer] + plane.shape.area() / area).min(1.0);
        }
        let is_whole = |layer: usize| layer > 0 && layer + 1 < count && covered[layer] > tuning::WHOLE_PLANE;
        let whole: u32 = (0..count).filter(|&layer| is_whole(layer)).fold(0, |mask, layer| mask | 1 << layer);
        let mut turns = vec![Direction::Any; count];
        let is_wide = design.bounds.size().x >= design.bounds.size().y;
        for (turn, layer) in (0..count).filter(|&layer| count > 1 && !is_whole(layer)).enumerate() {
            turns[layer] =
                if (turn % 2 == 0) == is_wide { Direction::Horizontal } else { Direction::Vertical };
        }
        let (mut shares, mut local) = (HashMap::default(), vec![0; board.nets.len() + 2]);
        local[usize::from(owner_of(board.nets.len() as u32))] = u32::MAX;
        for plane in &board.planes {
            *shares.entry((plane.net, plane.layer)).or_insert(0.0) += plane.shape.area() / area;
        }
        let ground = board.planes.iter().map(|plane| plane.net).max_by_key(|&net| design.nets[net].len());
        let is_grounded =
            |layer: &usize| ground.and_then(|net| shares.get(&(net, *layer))) > Some(&tuning::WHOLE_PLANE);
        let grounded = layers_in(whole).filter(is_grounded).fold(0, |mask, layer| mask | 1 << layer);
        let references = if grounded == whole { whole & whole.wrapping_neg() } else { grounded };
        for ((net, layer), share) in shares {
            local[usize::from(owner_of(net as u32))] |= u32::from(share < tuning::LOCAL_POUR) << layer;
        }
        Self { covered, whole, references, local: local.into(), turns }
    }

    /// Whether an owner's planes on a layer are local pours, which carry a supply from one part to the next.
    pub fn is_local(&self, layer: usize, owner: u16) -> bool {
        self.local[usize::from(owner)] >> layer & 1 != 0
    }

    /// The layers that a net may use without cutting a whole plane, or else all of its own.
    pub fn spared(&self, design: &Design<'_>, net: u32) -> u32 {
        let allowed = design.rules.nets[net as usize].layers;
        let spared = allowed & (design.planes[net as usize] | !self.whole);
        if spared == 0 { allowed } else { spared }
    }

    pub fn has_whole_planes(&self) -> bool {
        self.whole != 0
    }

    pub fn net_prices(&self, design: &Design<'_>, net: u32, prices: &Prices, may_cut: Cut) -> NetPrices {
        let (rules, own) = (design.rules, design.planes[net as usize]);
        let allowed = rules.nets[net as usize].layers;
        let least_covered = self.covered.iter().copied().fold(1.0, f64::min);
        // Then a pad's best way is a via straight down to its plane.
        let has_whole_plane =
            own & allowed != allowed && layers_in(own).any(|layer| self.covered[layer] > tuning::WHOLE_PLANE);
        // What a net was allowed in order to get through, it is not allowed in order to save a via.
        let is_excused = may_cut > Cut::Nothing && prices.present_cost.is_some();
        let firmness = if may_cut > Cut::Nothing && !is_excused { tuning::SETTLED_PLANE_FACTOR } else { 1 };
        let tolls = |layer: usize| {
            let bare = if rules.board.layers[layer].is_power && self.covered[layer] == 0.0 {
                tuning::POWER_LAYER_TOLL
            } else {
                tuning::NO_TOLL
            };
            let cutting = match self.whole >> layer & 1 {
                0 if 0 < layer && layer + 1 < self.covered.len() => tuning::INNER_PLANE_TOLL,
                0 if least_covered > tuning::WHOLE_PLANE || self.whole != 0 => tuning::NO_TOLL,
                0 => tuning::PLANE_TOLL,
                _ if self.references >> layer & 1 == 0 => tuning::WHOLE_PLANE_TOLL * firmness,
                _ => tuning::REFERENCE_PLANE_TOLL * firmness,
            };
            let away = if has_whole_plane {
                tuning::AWAY_FROM_WHOLE_PLANE
            } else if own != 0 {
                tuning::AWAY_FROM_PLANE
            } else {
                0
            };
            let local =
                if is_excused { cutting.max(tuning::EXCUSED_POUR_TOLL) } else { tuning::LOCAL_POUR_TOLL };
            [bare + away, tuning::NO_TOLL, cutting + away, local + away]
        };
        let steps = |layer: usize| {
            let alternates = prices.alternates && own >> layer & 1 == 0;
            let (direction, [slant, across]) = match rules.directions[layer] {
                Some(direction) => (direction, tuning::AGAINST_GIVEN_DIRECTION),
                None if alternates => (self.turns[layer], tuning::AGAINST_OWN_DIRECTION),
                None => (Direction::Any, [14, 10]),
            };
            match direction {
                Direction::Horizontal => [10, slant, across, slant],
                Direction::Vertical => [across, slant, 10, slant],
                Direction::Any => [10, 14, 10, 14],
            }
        };
        let count = self.covered.len();
        NetPrices {
            layers: match may_cut {
                Cut::Nothing => self.spared(design, net),
                Cut::Supplies => self.spared(design, net) | allowed & !self.references,
                Cut::Anything => allowed,
            },
            local: self.local.clone(),
            via: if has_whole_plane {
                prices.via / tuning::PLANE_VIA_DIVISOR
            } else if own != 0 {
                prices.via / tuning::POUR_VIA_DIVISOR
            } else {
                prices.via
            },
            margin: prices.margin,
            tolls: (0..count).map(tolls).collect(),
            steps: (0..count).map(steps).collect(),
            tolled: (0..count)
                .map(|layer| tolls(layer).map(|toll| steps(layer).map(|step| step * toll / tuning::NO_TOLL)))
                .collect(),
        }
    }
}

impl NetPrices {
    #[inline]
    pub fn kind_of_toll(&self, layer: usize, plane: u16, owner: u16) -> usize {
        if plane == 0 || plane == owner {
            usize::from(plane != 0)
        } else {
            2 + (self.local[usize::from(plane)] >> layer & 1) as usize
        }
    }

    #[inline]
    pub fn toll(&self, layer: usize, plane: u16, owner: u16) -> u32 {
        self.tolls[layer][self.kind_of_toll(layer, plane, owner)]
    }

    /// The price of a step along each of the four lines, with its toll.
    #[inline]
    pub fn steps_on(&self, layer: usize, plane: u16, owner: u16) -> &[u32; 4] {
        &self.tolled[layer][self.kind_of_toll(layer, plane, owner)]
    }

    /// The price of some length of track in margins.
    pub fn price_of_intrusion(&self, grid: &Grid<'_>, length: f64) -> u32 {
        (f64::from(self.margin) * length / grid.lattice.step).min(1e6) as u32
    }

    /// About what a search would pay for some copper, with no other net in the way.
    pub fn price(&self, grid: &Grid<'_>, pieces: &[Piece]) -> u64 {
        let price = |piece: &Piece| {
            let intrusion = if self.margin == 0 { 0.0 } else { piece.intrusion(grid.design) };
            if piece.kind == Kind::Via {
                let is_small = grid.design.rules.via_size(piece.net, piece.radius) > 0;
                return f64::from(
                    self.via
                        + u32::from(is_small) * tuning::small_via_surcharge(self.via)
                        + u32::from(intrusion > 0.0) * tuning::VIA_MARGIN_STEPS * self.margin,
                );
            }
            let (way, layer) = (piece.segment.1 - piece.segment.0, piece.layer());
            let steps = way.x.abs().max(way.y.abs()) / grid.lattice.step;
            let bits = (steps / 2.0).ceil().max(1.0);
            let toll_at = |bit: u32| {
                let spot = grid.lattice.nearest(piece.segment.at((f64::from(bit) + 0.5) / bits), layer);
                self.toll(layer, grid.planes.at(spot), owner_of(piece.net))
            };
            let toll = f64::from((0..bits as u32).map(toll_at).sum::<u32>()) / bits;
            let is_off_layer = grid.design.rules.nets[piece.net as usize].layers >> layer & 1 == 0;
            let neck = if is_off_layer || piece.radius < grid.maps(piece.net).full.gauge.radii[layer] {
                tuning::NECK_FACTOR
            } else {
                1
            };
            let each = self.steps[layer][usize::from(way.octant() & 3)] * neck;
            steps * f64::from(each) * toll / f64::from(tuning::NO_TOLL)
                + f64::from(tuning::BEND + self.price_of_intrusion(grid, intrusion))
        };
        pieces.iter().map(price).sum::<f64>() as u64
    }
}
