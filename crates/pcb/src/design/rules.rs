//! The board's classes and the designer's settings, worked out for each net.

use super::items::{Item, NO_NET, Source, all_layers};
use super::validate::within_limit;
use crate::model::{Board, Class, Direction, Error, Kind, Settings, limits};

/// Added to a clearance wherever there is a choice, since CAD tools round what they export.
pub(crate) const MARGIN: f64 = 0.001;
/// Taken off a clearance, so that a track passes a gap that was drawn to fit it exactly.
pub(crate) const SLACK: f64 = 0.0004;
const THINNEST: f64 = 0.15;
const HOLE_SPACING: f64 = 0.25;
/// Between a via and a pad of its own net, so that solder does not run down the hole.
const SOLDER_DAM: f64 = 0.1;
const KINDS: [Kind; 6] =
    [Kind::Track, Kind::Via, Kind::SurfacePad, Kind::ThroughPad, Kind::Edge, Kind::Keepout];

/// What decides where a net's copper fits. Classes that agree in it share one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    /// Half the width of a track.
    pub radius: f64,
    /// The radius of a via, if there is one to use.
    pub via: Option<f64>,
    /// The copper round a via's hole.
    ring: f64,
    /// From a track and from a via to each kind.
    clearances: [[f64; 6]; 2],
}

impl Profile {
    pub fn pitch(&self) -> f64 {
        2.0 * self.radius + self.clearances[0][0]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NetRules {
    pub profile: usize,
    pub padstack: Option<usize>,
    pub layers: u32,
    /// Whether it is to be routed.
    pub is_wanted: bool,
}

pub(crate) struct Rules<'a> {
    pub board: &'a Board,
    pub settings: &'a Settings,
    pub profiles: Vec<Profile>,
    pub nets: Vec<NetRules>,
    /// For each layer, if the designer chose.
    pub directions: Vec<Option<Direction>>,
    /// Half the least width.
    pub least_radius: f64,
    /// No clearance is larger.
    pub reach: f64,
    hole_spacing: f64,
}

/// The places in a list that have a name.
fn named<'a>(
    kind: &'static str,
    names: impl Iterator<Item = &'a String>,
    name: &str,
) -> Result<Vec<usize>, Error> {
    let found: Vec<usize> =
        names.enumerate().filter(|(_, other)| *other == name).map(|(index, _)| index).collect();
    if found.is_empty() { Err(Error::Unknown { kind, name: name.into() }) } else { Ok(found) }
}

fn through_via(board: &Board, class: &Class) -> Option<usize> {
    let layers =
        |via: usize| board.padstacks[via].copper.iter().fold(0, |mask, (layer, _)| mask | 1 << layer);
    class.vias.iter().copied().find(|&via| board.layers.len() > 1 && all_layers(board) == layers(via))
}

fn profile_of(board: &Board, class: &Class, settings: &Settings) -> Profile {
    let padstack = through_via(board, class).map(|via| &board.padstacks[via]);
    let ring = padstack.and_then(|via| Some((via.radius() - via.drill? / 2.0).max(0.0))).unwrap_or(0.0);
    let clearance = |a: Kind, b: Kind| {
        let exception = class.exceptions.iter().rfind(|&&(p, q, _)| (p, q) == (a, b) || (q, p) == (a, b));
        let own =
            exception.map_or(if b == Kind::Keepout { 0.0 } else { class.clearance }, |exception| exception.2);
        match (a, b) {
            (_, Kind::Keepout) => own,
            (_, Kind::Edge) => own.max(settings.edge_clearance.unwrap_or(0.0)),
            (Kind::Via, _) | (_, Kind::Via) => own.max(settings.hole_clearance.unwrap_or(0.0) - ring),
            _ => own,
        }
    };
    let clearances = [Kind::Track, Kind::Via].map(|a| KINDS.map(|b| clearance(a, b)));
    Profile { radius: class.width / 2.0, via: padstack.map(|via| via.radius()), ring, clearances }
}

impl<'a> Rules<'a> {
    pub fn new(board: &'a Board, settings: &'a Settings) -> Result<Self, Error> {
        let classes = |name: &str| named("class", board.classes.iter().map(|class| &class.name), name);
        let layer = |name: &str| Ok(named("layer", board.layers.iter().map(|layer| &layer.name), name)?[0]);
        let mask = |layers: &[usize]| layers.iter().fold(0, |mask, layer| mask | 1u32 << layer);
        let mut layers: Vec<u32> = board.classes.iter().map(|class| mask(&class.layers)).collect();
        for (class, names) in &settings.class_layers {
            let allowed = names.iter().map(|name| layer(name)).collect::<Result<Vec<_>, Error>>()?;
            classes(class)?.into_iter().for_each(|class| layers[class] = mask(&allowed));
        }
        let mut directions = board.layers.iter().map(|layer| layer.direction).collect::<Vec<_>>();
        for (name, &direction) in &settings.directions {
            directions[layer(name)?] = Some(direction);
        }

        let mut profiles = vec![profile_of(board, &board.classes[0], settings)];
        let mut nets = Vec::with_capacity(board.nets.len());
        for net in &board.nets {
            let class = &board.classes[net.class];
            let own = profile_of(board, class, settings);
            let profile = profiles.iter().position(|other| *other == own).unwrap_or(profiles.len());
            profiles.extend((profile == profiles.len()).then_some(own));
            within_limit("different sets of rules", profiles.len(), limits::RULE_SETS)?;
            nets.push(NetRules {
                profile,
                padstack: through_via(board, class),
                layers: if layers[net.class] == 0 { all_layers(board) } else { layers[net.class] },
                is_wanted: settings.nets.is_empty() && settings.classes.is_empty(),
            });
        }
        let choices =
            [(&settings.nets, &settings.classes, true), (&settings.skip_nets, &settings.skip_classes, false)];
        for (net_names, class_names, is_wanted) in choices {
            for name in net_names {
                let found = named("net", board.nets.iter().map(|net| &net.name), name)?;
                found.into_iter().for_each(|net| nets[net].is_wanted = is_wanted);
            }
            for name in class_names {
                let found = classes(name)?;
                let members = nets.iter_mut().zip(&board.nets).filter(|(_, net)| found.contains(&net.class));
                members.for_each(|(rules, _)| rules.is_wanted = is_wanted);
            }
        }

        let narrowest = profiles.iter().map(|profile| 2.0 * profile.radius).fold(THINNEST, f64::min);
        // A CAD tool's least width of 0 means that it has no such rule.
        let least_radius = settings.min_width.filter(|&width| width > 0.0).unwrap_or(narrowest) / 2.0;
        let hole_spacing = settings
            .hole_spacing
            .unwrap_or(if profiles.iter().any(|profile| profile.ring > 0.0) { HOLE_SPACING } else { 0.0 });
        let clearances = profiles.iter().flat_map(|profile| profile.clearances.as_flattened()).copied();
        let reach =
            clearances.chain(settings.hole_clearance).fold(hole_spacing.max(SOLDER_DAM), f64::max) + MARGIN;
        Ok(Self { board, settings, profiles, nets, directions, least_radius, reach, hole_spacing })
    }

    #[inline]
    pub fn profile(&self, net: u32) -> usize {
        self.nets.get(net as usize).map_or(0, |net| net.profile)
    }

    /// What a track or via of one profile keeps from copper of another net.
    #[inline]
    pub fn clearance(&self, profile: usize, kind: Kind, other_profile: usize, other: Kind) -> f64 {
        let of = |profile: usize| self.profiles[profile].clearances[kind as usize][other as usize];
        of(profile).max(of(other_profile))
    }

    /// What a track or via keeps from an item that is not of its net, if that is in its way at all.
    #[inline]
    pub fn clearance_to(&self, profile: usize, kind: Kind, item: &Item) -> Option<f64> {
        let own = self.profiles[profile].clearances[kind as usize][item.kind as usize];
        match item.source {
            Source::Edge => Some(own),
            Source::Keepout(keepout) => {
                let keepout = &self.board.keepouts[keepout];
                let hole = self.settings.hole_clearance.filter(|_| keepout.is_hole).unwrap_or(0.0);
                (if kind == Kind::Via { keepout.bars_vias } else { keepout.bars_tracks })
                    .then_some(own.max(hole))
            }
            _ => Some(self.clearance(profile, kind, self.profile(item.net), item.kind)),
        }
    }

    /// What a new via keeps from copper of any net, its own too.
    #[inline]
    pub fn via_spacing(&self, profile: usize, other_profile: usize, other: Kind) -> Option<f64> {
        let from_hole = self.hole_spacing - self.profiles[profile].ring;
        let dam = || SOLDER_DAM.min(self.clearance(profile, Kind::Via, profile, other));
        match other {
            Kind::Via => Some((from_hole - self.profiles[other_profile].ring).max(0.0)),
            Kind::ThroughPad => Some(from_hole.max(dam())),
            Kind::SurfacePad if !self.settings.vias_in_pads => Some(dam()),
            _ => None,
        }
    }

    /// What a new via keeps from an item of any net.
    pub fn via_spacing_to(&self, profile: usize, item: &Item) -> Option<f64> {
        match item.source {
            Source::Keepout(keepout) if self.board.keepouts[keepout].is_hole => {
                self.settings.hole_spacing.map(|spacing| spacing - self.profiles[profile].ring)
            }
            _ => self.via_spacing(profile, self.profile(item.net), item.kind),
        }
    }

    /// Everything that a new track or via of `net` keeps from an item.
    #[inline]
    pub fn distance_to(&self, net: u32, profile: usize, kind: Kind, item: &Item) -> Option<f64> {
        let foreign =
            if item.net == net && net != NO_NET { None } else { self.clearance_to(profile, kind, item) };
        let spacing = if kind == Kind::Via { self.via_spacing_to(profile, item) } else { None };
        foreign.into_iter().chain(spacing).reduce(f64::max)
    }
}
