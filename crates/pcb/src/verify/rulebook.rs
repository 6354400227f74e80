//! The check's own reading of the rules, asked item by item.
//!
//! A new rule between two things is a method that gives a [`Spacing`], and its line in [`Rulebook::spacings`].

use blockroute_core::HashSet;

use super::report::Rule;
use crate::items::{Item, NO_NET, Source};
use crate::model::{Board, Class, Kind, Settings};

/// CAD tools write six significant digits.
pub(super) const TOLERANCE: f64 = 0.002;
/// What any board maker can etch and drill, where no setting says.
const USUAL_WIDTH: f64 = 0.15;
const USUAL_HOLE_SPACING: f64 = 0.25;
/// A track may leave its net's own copper by this many track pitches on a layer that is not its class's.
const EXIT_PITCHES: f64 = 5.0;

/// What of an item a distance is measured from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Body,
    Hole,
}

/// A least length.
#[derive(Clone, Copy)]
pub(super) struct Least {
    pub length: f64,
    /// Whether the board or a setting asks for it. To fall short of one that is only usual is a flaw.
    pub is_stated: bool,
}

/// A distance that two items must keep.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    pub rule: Rule,
    pub parts: [Part; 2],
    pub least: Least,
}

impl Spacing {
    fn stated(rule: Rule, parts: [Part; 2], length: f64) -> Self {
        Self { rule, parts, least: Least { length, is_stated: true } }
    }
}

pub(crate) struct Rulebook<'a> {
    pub(super) board: &'a Board,
    pub(super) settings: &'a Settings,
    /// For each net, whether it is asked for.
    pub(super) is_wanted: Vec<bool>,
    pub(super) least_width: Least,
    /// No spacing reaches further from an item's copper.
    pub(super) reach: f64,
}

impl<'a> Rulebook<'a> {
    /// The rules of a board and settings that have been validated.
    pub fn new(board: &'a Board, settings: &'a Settings) -> Self {
        let listed = |nets: &'a [String], classes: &'a [String]| {
            let nets: HashSet<&String> = nets.iter().collect();
            let is_in = |class: &Class| classes.iter().any(|name| class.is_named(name));
            board
                .nets
                .iter()
                .map(|net| nets.contains(&net.name) || is_in(&board.classes[net.class]))
                .collect::<Vec<_>>()
        };
        let wants_all = settings.nets.is_empty() && settings.classes.is_empty();
        let (chosen, skipped) =
            (listed(&settings.nets, &settings.classes), listed(&settings.skip_nets, &settings.skip_classes));
        let is_wanted = chosen
            .into_iter()
            .zip(skipped)
            .map(|(is_chosen, is_skipped)| (wants_all || is_chosen) && !is_skipped)
            .collect();

        let in_use = || board.nets.iter().map(|net| net.class).chain([0]).map(|class| &board.classes[class]);
        let stated = settings.min_width.filter(|&width| width > 0.0);
        let length = stated.unwrap_or_else(|| in_use().map(|class| class.width).fold(USUAL_WIDTH, f64::min));

        let clearances = in_use()
            .flat_map(|class| class.exceptions.iter().map(|exception| exception.2).chain([class.clearance]));
        let from_holes =
            settings.hole_spacing.unwrap_or(USUAL_HOLE_SPACING).max(settings.hole_clearance.unwrap_or(0.0));
        let drill = board.padstacks.iter().filter_map(|via| via.drill).fold(0.0, f64::max);
        let clearances = clearances.chain(board.pads.iter().map(|pad| pad.clearance));
        let reach = clearances.chain(settings.edge_clearance).fold(from_holes + drill, f64::max);
        Self { board, settings, is_wanted, least_width: Least { length, is_stated: stated.is_some() }, reach }
    }

    /// The class of a net, or the first for copper of none.
    pub(super) fn class(&self, net: u32) -> &'a Class {
        &self.board.classes[self.board.nets.get(net as usize).map_or(0, |net| net.class)]
    }

    /// What one net's class asks between two kinds.
    fn asked(&self, net: u32, a: Kind, b: Kind) -> f64 {
        let class = self.class(net);
        let exception =
            class.exceptions.iter().rev().find(|(p, q, _)| [*p, *q] == [a, b] || [*p, *q] == [b, a]);
        match exception {
            Some(exception) => exception.2,
            None if b == Kind::Keepout => 0.0,
            None => class.clearance,
        }
    }

    /// Every distance that a track or via must keep from another item on its layer.
    pub(super) fn spacings(&self, item: &Item, other: &Item) -> impl Iterator<Item = Spacing> + use<> {
        let [to_hole, from_hole] = self.hole_clearances(item, other);
        [self.clearance(item.net, item.kind, other), to_hole, from_hole, self.hole_spacing(item, other)]
            .into_iter()
            .flatten()
    }

    /// Wiring of no net counts as one net.
    fn is_own(net: u32, other: &Item) -> bool {
        other.net == net && (net != NO_NET || other.is_wiring())
    }

    /// What a track or via of a net keeps from the body of an item.
    pub(super) fn clearance(&self, net: u32, kind: Kind, other: &Item) -> Option<Spacing> {
        let own = self.asked(net, kind, other.kind);
        let by_classes = || own.max(self.asked(other.net, kind, other.kind));
        let (rule, length) = match other.source {
            Source::Edge => (Rule::Outline, self.edge_clearance(net, kind)),
            Source::Keepout(keepout) => {
                let keepout = &self.board.keepouts[keepout];
                let bars = if kind == Kind::Via { keepout.bars_vias } else { keepout.bars_tracks };
                bars.then_some((Rule::Keepout, own))?
            }
            _ if Self::is_own(net, other) => return None,
            Source::Pad(pad) => (Rule::Clearance, by_classes().max(self.board.pads[pad].clearance)),
            _ => (Rule::Clearance, by_classes()),
        };
        Some(Spacing::stated(rule, [Part::Body; 2], length))
    }

    pub(super) fn edge_clearance(&self, net: u32, kind: Kind) -> f64 {
        self.asked(net, kind, Kind::Edge).max(self.settings.edge_clearance.unwrap_or(0.0))
    }

    /// From the item's copper to the other's hole, and from its own hole to the other's copper.
    fn hole_clearances(&self, item: &Item, other: &Item) -> [Option<Spacing>; 2] {
        let Some(length) =
            self.settings.hole_clearance.filter(|_| self.clearance(item.net, item.kind, other).is_some())
        else {
            return [None; 2];
        };
        let spacing = |parts| Spacing::stated(Rule::HoleClearance, parts, length);
        let to_hole = other.kind == Kind::Via || other.is_mounting_hole(self.board);
        let from_hole = item.kind == Kind::Via && (other.is_wiring() || other.is_pad());
        [
            to_hole.then(|| spacing([Part::Body, Part::Hole])),
            from_hole.then(|| spacing([Part::Hole, Part::Body])),
        ]
    }

    fn hole_spacing(&self, item: &Item, other: &Item) -> Option<Spacing> {
        let has_hole =
            matches!(other.kind, Kind::Via | Kind::ThroughPad) || other.is_mounting_hole(self.board);
        let usual =
            item.drill.and(other.drill).map(|_| Least { length: USUAL_HOLE_SPACING, is_stated: false });
        let least = self.settings.hole_spacing.map(|length| Least { length, is_stated: true }).or(usual)?;
        (item.kind == Kind::Via && has_hole).then_some(Spacing {
            rule: Rule::HoleSpacing,
            parts: [Part::Hole; 2],
            least,
        })
    }

    /// How far a track may lie from its net's pads and earlier wiring, if its layer is not one of its class's.
    pub(super) fn exit_reach(&self, track: &Item) -> Option<f64> {
        let (class, layer) = (self.class(track.net), track.layers.trailing_zeros() as usize);
        let is_allowed = match self.settings.class_layers.iter().rev().find(|(name, _)| class.is_named(name))
        {
            Some((_, names)) => names.is_empty() || names.contains(&self.board.layers[layer].name),
            None => class.layers.is_empty() || class.layers.contains(&layer),
        };
        let pitch =
            class.width.max(self.least_width.length) + self.asked(track.net, Kind::Track, Kind::Track);
        (!is_allowed).then_some(EXIT_PITCHES * pitch)
    }
}
