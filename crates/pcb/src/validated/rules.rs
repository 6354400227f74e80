//! The board's classes and the designer's settings, worked out for each net.

use blockroute_core::HashSet;

use super::validate::within_limit;
use crate::items::{Item, NO_NET, Source, all_layers};
use crate::model::{Board, Class, Direction, Error, Kind, Settings, limits};
use crate::tuning;

const KINDS: [Kind; 6] =
    [Kind::Track, Kind::Via, Kind::SurfacePad, Kind::ThroughPad, Kind::Edge, Kind::Keepout];

/// What decides where a net's copper fits. Classes that agree in it share one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RuleSet {
    /// Half the width of a track.
    pub radius: f64,
    /// The radius of a via, if there is one to use.
    pub via: Option<f64>,
    /// The copper round a via's hole.
    ring: f64,
    /// From a track and from a via to each kind.
    clearances: [[f64; 6]; 2],
}

impl RuleSet {
    pub fn pitch(&self) -> f64 {
        2.0 * self.radius + self.clearances[0][0]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NetRules {
    pub rule_set: usize,
    pub padstack: Option<usize>,
    pub layers: u32,
    /// Whether it is to be routed.
    pub is_wanted: bool,
}

pub(crate) struct Rules<'a> {
    pub board: &'a Board,
    pub settings: &'a Settings,
    pub rule_sets: Vec<RuleSet>,
    pub nets: Vec<NetRules>,
    /// For each layer, if the designer chose.
    pub directions: Vec<Option<Direction>>,
    /// Half the least width.
    pub least_radius: f64,
    /// No clearance is larger.
    pub reach: f64,
    hole_spacing: f64,
    /// Whether the holes of vias have their margin, as a clearance. Such rules are given up at the first difficulty.
    pub is_roomy: bool,
}

fn through_via(board: &Board, class: &Class) -> Option<usize> {
    let layers =
        |via: usize| board.padstacks[via].copper.iter().fold(0, |mask, (layer, _)| mask | 1 << layer);
    class.vias.iter().copied().find(|&via| board.layers.len() > 1 && all_layers(board) == layers(via))
}

/// What other nets keep from a via's copper for the sake of its hole. `ring` is absent if the drill is not known.
fn room_for_hole(settings: &Settings, is_roomy: bool, ring: Option<f64>) -> f64 {
    match settings.hole_clearance {
        Some(clearance) => clearance - ring.unwrap_or(0.0),
        None => ring.filter(|_| is_roomy).map_or(0.0, |ring| tuning::HOLE_MARGIN - ring),
    }
}

/// The least copper round the hole of a via that the board has.
fn ring_of(via: &Item) -> Option<f64> {
    via.drill.map(|drill| if via.shape.points.len() == 1 { via.shape.radius - drill / 2.0 } else { 0.0 })
}

fn rule_set_of(board: &Board, class: &Class, settings: &Settings, is_roomy: bool) -> RuleSet {
    let padstack = through_via(board, class).map(|via| &board.padstacks[via]);
    let ring = padstack.and_then(|via| Some(via.radius() - via.drill? / 2.0));
    let clearance = |a: Kind, b: Kind| {
        let exception = class.exceptions.iter().rfind(|&&(p, q, _)| (p, q) == (a, b) || (q, p) == (a, b));
        let own =
            exception.map_or(if b == Kind::Keepout { 0.0 } else { class.clearance }, |exception| exception.2);
        match (a, b) {
            (_, Kind::Keepout) => own,
            (_, Kind::Edge) => own.max(settings.edge_clearance.unwrap_or(0.0)),
            (Kind::Via, _) | (_, Kind::Via) => own.max(room_for_hole(settings, is_roomy, ring)),
            _ => own,
        }
    };
    RuleSet {
        radius: class.width.max(settings.min_width.unwrap_or(0.0)) / 2.0,
        via: padstack.map(|via| via.radius()),
        ring: ring.unwrap_or(0.0),
        clearances: [Kind::Track, Kind::Via].map(|a| KINDS.map(|b| clearance(a, b))),
    }
}

fn layers_of(board: &Board, class: &Class, settings: &Settings) -> u32 {
    let chosen = settings.class_layers.iter().rfind(|(name, _)| class.is_named(name));
    let is_allowed = |layer: &usize| match chosen {
        Some((_, names)) => names.contains(&board.layers[*layer].name),
        None => class.layers.contains(layer),
    };
    let mask = (0..board.layers.len()).filter(is_allowed).fold(0, |mask, layer| mask | 1 << layer);
    if mask == 0 { all_layers(board) } else { mask }
}

impl<'a> Rules<'a> {
    /// The rules of a board and settings that have been validated.
    pub fn new(board: &'a Board, settings: &'a Settings) -> Result<Self, Error> {
        Self::worked_out(board, settings, false)
    }

    /// The same rules with a margin round the holes of vias, if that asks for more than they do.
    pub fn roomy(&self) -> Option<Self> {
        let is_tight = |rule_set: &RuleSet| {
            let least = rule_set.clearances[1][..4].iter().copied().fold(f64::MAX, f64::min);
            rule_set.ring > 0.0 && rule_set.ring + least < tuning::HOLE_MARGIN - tuning::ROUNDING
        };
        let mut wanted = self.nets.iter().filter(|net| net.is_wanted);
        let differs = self.settings.hole_clearance.is_none()
            && wanted.any(|net| is_tight(&self.rule_sets[net.rule_set]));
        differs.then(|| Self::worked_out(self.board, self.settings, true).ok())?
    }

    fn worked_out(board: &'a Board, settings: &'a Settings, is_roomy: bool) -> Result<Self, Error> {
        let directions = board
            .layers
            .iter()
            .map(|layer| settings.directions.get(&layer.name).copied().or(layer.direction))
            .collect();
        let [chosen, skipped] =
            [&settings.nets, &settings.skip_nets].map(|names| names.iter().collect::<HashSet<_>>());
        let is_choosy = !(settings.nets.is_empty() && settings.classes.is_empty());

        let mut rule_sets = vec![rule_set_of(board, &board.classes[0], settings, is_roomy)];
        let mut nets = Vec::with_capacity(board.nets.len());
        for net in &board.nets {
            let class = &board.classes[net.class];
            let own = rule_set_of(board, class, settings, is_roomy);
            let rule_set = rule_sets.iter().position(|other| *other == own).unwrap_or(rule_sets.len());
            rule_sets.extend((rule_set == rule_sets.len()).then_some(own));
            within_limit("different sets of rules", rule_sets.len(), limits::RULE_SETS)?;
            let is_in = |classes: &[String]| classes.iter().any(|name| class.is_named(name));
            let is_chosen = !is_choosy || chosen.contains(&net.name) || is_in(&settings.classes);
            nets.push(NetRules {
                rule_set,
                padstack: through_via(board, class),
                layers: layers_of(board, class, settings),
                is_wanted: is_chosen && !skipped.contains(&net.name) && !is_in(&settings.skip_classes),
            });
        }

        let narrowest =
            rule_sets.iter().map(|rule_set| 2.0 * rule_set.radius).fold(tuning::LEAST_WIDTH, f64::min);
        // A CAD tool's least width of 0 means that it has no such rule.
        let least_radius = settings.min_width.filter(|&width| width > 0.0).unwrap_or(narrowest) / 2.0;
        let knows_drills = board.padstacks.iter().any(|via| via.drill.is_some());
        let hole_spacing =
            settings.hole_spacing.unwrap_or(if knows_drills { tuning::HOLE_SPACING } else { 0.0 });
        // A hole may be wider than a via's copper on some layer.
        let rims =
            board.padstacks.iter().flat_map(|via| via.copper.iter().map(move |(_, shape)| (via, shape)));
        let overhangs = rims
            .filter(|(_, shape)| shape.points.len() == 1)
            .filter_map(|(via, shape)| Some(via.drill? / 2.0 - shape.radius));
        let from_holes = hole_spacing.max(room_for_hole(settings, is_roomy, Some(0.0)))
            + 2.0 * overhangs.fold(0.0, f64::max);
        let clearances = rule_sets.iter().flat_map(|rule_set| rule_set.clearances.as_flattened()).copied();
        let clearances = clearances.chain(board.pads.iter().map(|pad| pad.clearance));
        let reach = clearances.fold(from_holes.max(tuning::SOLDER_DAM), f64::max) + tuning::ROUNDING;
        Ok(Self { board, settings, rule_sets, nets, directions, least_radius, reach, hole_spacing, is_roomy })
    }

    #[inline]
    pub fn rule_set(&self, net: u32) -> usize {
        self.nets.get(net as usize).map_or(0, |net| net.rule_set)
    }

    /// What a track or via of one rule set keeps from copper of another net.
    #[inline]
    pub fn clearance(&self, rule_set: usize, kind: Kind, other_rule_set: usize, other: Kind) -> f64 {
        let of = |rule_set: usize| self.rule_sets[rule_set].clearances[kind as usize][other as usize];
        of(rule_set).max(of(other_rule_set))
    }

    /// What a track or via keeps from an item that is not of its net, if that is in its way at all.
    #[inline]
    pub fn clearance_to(&self, rule_set: usize, kind: Kind, item: &Item) -> Option<f64> {
        let own = self.rule_sets[rule_set].clearances[kind as usize][item.kind as usize];
        let by_class = || self.clearance(rule_set, kind, self.rule_set(item.net), item.kind);
        match item.source {
            Source::Edge => Some(own),
            Source::Keepout(keepout) => {
                let keepout = &self.board.keepouts[keepout];
                let hole = self.settings.hole_clearance.filter(|_| keepout.is_hole).unwrap_or(0.0);
                (if kind == Kind::Via { keepout.bars_vias } else { keepout.bars_tracks })
                    .then_some(own.max(hole))
            }
            Source::Via(_) => {
                Some(by_class().max(room_for_hole(self.settings, self.is_roomy, ring_of(item))))
            }
            Source::Pad(pad) => Some(by_class().max(self.board.pads[pad].clearance)),
            Source::Track(..) => Some(by_class()),
        }
    }

    /// What copper keeps from an item wherever there is room, though no rule says so.
    pub fn margin_to(&self, item: &Item) -> Option<f64> {
        match item.source {
            Source::Edge => self.settings.edge_clearance.is_none().then_some(tuning::EDGE_MARGIN),
            _ => (item.is_mounting_hole(self.board) && self.settings.hole_clearance.is_none())
                .then_some(tuning::HOLE_MARGIN),
        }
    }

    /// What a new via keeps from copper of any net, its own too.
    #[inline]
    pub fn via_spacing(&self, rule_set: usize, other_rule_set: usize, other: Kind) -> Option<f64> {
        let from_hole = self.hole_spacing - self.rule_sets[rule_set].ring;
        let dam = || tuning::SOLDER_DAM.min(self.clearance(rule_set, Kind::Via, rule_set, other));
        match other {
            Kind::Via => Some((from_hole - self.rule_sets[other_rule_set].ring).max(0.0)),
            Kind::ThroughPad => Some(from_hole.max(dam())),
            Kind::SurfacePad if !self.settings.vias_in_pads => Some(dam()),
            _ => None,
        }
    }

    /// What a new via keeps from an item of any net.
    pub fn via_spacing_to(&self, rule_set: usize, item: &Item) -> Option<f64> {
        match item.source {
            Source::Keepout(keepout) if self.board.keepouts[keepout].is_hole => {
                self.settings.hole_spacing.map(|spacing| spacing - self.rule_sets[rule_set].ring)
            }
            Source::Via(_) => Some(
                (self.hole_spacing - self.rule_sets[rule_set].ring - ring_of(item).unwrap_or(0.0)).max(0.0),
            ),
            _ => self.via_spacing(rule_set, self.rule_set(item.net), item.kind),
        }
    }

    /// Everything that a new track or via of `net` keeps from an item.
    #[inline]
    pub fn distance_to(&self, net: u32, rule_set: usize, kind: Kind, item: &Item) -> Option<f64> {
        let foreign =
            if item.net == net && net != NO_NET { None } else { self.clearance_to(rule_set, kind, item) };
        let spacing = if kind == Kind::Via { self.via_spacing_to(rule_set, item) } else { None };
        foreign.into_iter().chain(spacing).reduce(f64::max)
    }
}
