//! What the resolver says, worked out ahead of time for the few kinds of new copper that differ.

use blockroute_core::HashMap;

use super::pairs::{Pair, least_gap};
use super::stubs::loose_ends;
use super::validate::within_limit;
use crate::geometry::{Segment, Shape};
use crate::items::{Item, NO_NET, Source, all_layers, copper_of, fixtures_of, layers_in};
use crate::model::{Board, Class, Constraint, Direction, Error, Kind, Settings, limits};
use crate::resolver::{Place, Query, Relation, Resolver, Subject};
use crate::tuning;

/// What decides where a net's copper fits. Nets that agree in it share one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RuleSet {
    /// The net that stands for all of them.
    pub net: u32,
    /// Half the width of a track, on each layer.
    pub radii: Vec<f64>,
    /// Half the least width that is allowed anywhere on each layer.
    pub least_radii: Vec<f64>,
    /// The radius of each via, from the class's own down.
    pub vias: Vec<f64>,
    /// The width and clearance of a track at the front.
    pub pitch: f64,
    /// Its first form. A track for each group of layers follows, then the vias.
    first: usize,
}

/// One kind of new copper: a rule set's track on some layers, or one of its vias.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Form(pub usize);

/// What new copper keeps from something, if that is in its way at all.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Keep {
    /// Where their nets differ. It is never the smaller.
    pub foreign: Option<f64>,
    pub own: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct NetRules {
    pub rule_set: usize,
    /// One for each of the rule set's vias.
    pub padstacks: Vec<usize>,
    pub layers: u32,
    /// Its place among the pairs.
    pub pair: Option<usize>,
}

pub(crate) struct Rules<'a> {
    pub board: &'a Board,
    pub settings: &'a Settings,
    pub resolver: &'a Resolver<'a>,
    pub rule_sets: Vec<RuleSet>,
    pub nets: Vec<NetRules>,
    pub pairs: Vec<Pair>,
    /// For each layer, if the designer chose.
    pub directions: Vec<Option<Direction>>,
    /// No clearance is larger.
    pub reach: f64,
    /// Whether the holes of vias have their margin, as a clearance. Such rules are given up at the first difficulty.
    pub is_roomy: bool,
    pub(super) forms: Vec<Subject<'a>>,
    /// For each form, what it keeps from each, outside all areas.
    between: Vec<Keep>,
    /// For each form, the most that it keeps from any, or any from it.
    reaches: Vec<f64>,
    /// The group of each layer.
    groups: Vec<usize>,
    /// What a via's hole keeps from a pad whose hole is not known.
    hole_spacing: f64,
}

fn larger(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(f64::max)
}

/// The class's first via that passes through all layers, then its small ones.
fn vias_of(board: &Board, class: &Class) -> Vec<usize> {
    let is_through = |via: &usize| {
        let layers = board.padstacks[*via].copper.iter().fold(0, |mask, (layer, _)| mask | 1 << layer);
        board.layers.len() > 1 && all_layers(board) == layers
    };
    let mut vias = Vec::from_iter(class.vias.iter().copied().find(is_through));
    for via in class.small_vias.iter().copied().filter(is_through) {
        let radius = |via: usize| board.padstacks[via].radius();
        let is_smaller =
            vias.last().is_some_and(|&last| radius(via) < radius(last) - tuning::LEAST_NARROWING);
        vias.extend((is_smaller && vias.len() < tuning::MOST_VIA_SIZES).then_some(via));
    }
    vias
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

/// For each net, the width of its widest stub, and the most that a rule asks for at one of its pads.
fn own_widths(resolver: &Resolver<'_>) -> Vec<(Option<f64>, f64)> {
    let board = resolver.board;
    let mut widths = vec![(None, 0.0f64); board.nets.len()];
    if resolver.size_areas.is_empty() && (!board.judges_all_copper || board.wiring.tracks.is_empty()) {
        return widths;
    }
    let mut items = fixtures_of(board);
    for pad in items.iter().filter(|item| item.net != NO_NET && !resolver.size_areas.is_empty()) {
        let track = Subject::track(pad.net, pad.layers.trailing_zeros() as usize);
        let (here, elsewhere) =
            (resolver.least_width(&track.at(Place::At(&pad.shape))).0, resolver.least_width(&track).0);
        widths[pad.net as usize].1 =
            widths[pad.net as usize].1.max(if here > elsewhere { here } else { 0.0 });
    }
    items.extend(copper_of(board, &board.wiring));
    for stub in loose_ends(board, &board.wiring, &items).into_iter().map(|(id, _)| &items[id as usize]) {
        let own = &mut widths[stub.net as usize].0;
        *own = larger(*own, (stub.kind == Kind::Track).then_some(2.0 * stub.shape.radius));
    }
    widths
}

fn rule_set_of(
    resolver: &Resolver<'_>,
    net: u32,
    (stub, at_pads): (Option<f64>, f64),
    first: usize,
) -> RuleSet {
    let (board, class) = (resolver.board, resolver.class(net));
    let tracks = (0..board.layers.len()).map(|layer| Subject::track(net, layer));
    let radius = |track: Subject<'_>| {
        stub.filter(|&width| resolver.permits(&track.wide(width)))
            .unwrap_or(resolver.best_width(&track))
            .max(at_pads)
            / 2.0
    };
    let radii: Vec<f64> = tracks.clone().map(radius).collect();
    let least = |(track, &full): (Subject<'_>, &f64)| {
        resolver.places().map(|place| resolver.least_width(&track.at(place)).0 / 2.0).fold(full, f64::min)
    };
    let front = Subject::track(net, 0);
    let clearance = resolver.distance(Query::between(&front, &front, 0, Relation::Strangers));
    RuleSet {
        net,
        pitch: 2.0 * radii[0] + clearance.unwrap_or(0.0),
        least_radii: tracks.zip(&radii).map(least).collect(),
        radii,
        vias: vias_of(board, class).into_iter().map(|via| board.padstacks[via].radius()).collect(),
        first,
    }
}

/// Figures that are equal for classes that ask the same of their copper.
fn class_key(board: &Board, class: &Class) -> Vec<u64> {
    let exceptions =
        class.exceptions.iter().flat_map(|&(a, b, length)| [f64::from(a as u8), f64::from(b as u8), length]);
    let vias = vias_of(board, class).into_iter().map(|via| &board.padstacks[via]).flat_map(|via| {
        [Some(via.radius()), via.drill, via.mask_margins[0], via.mask_margins[1]]
            .map(|it| it.unwrap_or(f64::MIN))
    });
    [class.width, class.clearance]
        .into_iter()
        .chain(exceptions)
        .chain([f64::MAX])
        .chain(vias)
        .map(f64::to_bits)
        .collect()
}

impl<'a> Rules<'a> {
    pub fn new(resolver: &'a Resolver<'a>) -> Result<Self, Error> {
        Self::worked_out(resolver, false)
    }

    /// The same rules with a margin round the holes of vias, if no rule states one and it asks for more.
    pub fn roomy(&self) -> Option<Self> {
        let is_tight = |rule_set: &RuleSet| {
            let Some(via) = rule_set.vias.first().map(|_| &self.forms[self.via_form(rule_set, 0).0]) else {
                return false;
            };
            let kinds = [Kind::Track, Kind::Via, Kind::SurfacePad, Kind::ThroughPad];
            let least = kinds
                .map(|kind| self.resolver.asked(via.net, Kind::Via, kind))
                .into_iter()
                .fold(f64::MAX, f64::min);
            via.ring > 0.0 && via.ring + least < tuning::HOLE_MARGIN - tuning::ROUNDING
        };
        let mut wanted = self.nets.iter().zip(&self.resolver.is_wanted).filter(|(_, is_wanted)| **is_wanted);
        let differs = self.settings.hole_clearance.is_none()
            && !self.resolver.states(Constraint::HoleClearance)
            && wanted.any(|(net, _)| is_tight(&self.rule_sets[net.rule_set]));
        differs.then(|| Self::worked_out(self.resolver, true).ok())?
    }

    fn worked_out(resolver: &'a Resolver<'a>, is_roomy: bool) -> Result<Self, Error> {
        let (board, settings) = (resolver.board, resolver.settings);
        let direction =
            |layer: &crate::model::Layer| settings.directions.get(&layer.name).copied().or(layer.direction);
        let keys: Vec<Vec<u64>> = board.classes.iter().map(|class| class_key(board, class)).collect();
        let (signatures, widths) = (resolver.signatures(), own_widths(resolver));
        let (mut rule_sets, mut forms, mut known) = (Vec::new(), Vec::new(), HashMap::default());
        let mut nets = Vec::with_capacity(board.nets.len());
        // The first rule set is for copper of no net.
        for index in std::iter::once(board.nets.len()).chain(0..board.nets.len()) {
            let (net, class) = board.nets.get(index).map_or((NO_NET, 0), |net| (index as u32, net.class));
            let (stub, at_pads) = widths.get(index).copied().unwrap_or_default();
            let is_other = |&width: &f64| {
                width != board.classes[class].width && rule_sets.len() < tuning::MOST_SETS_FOR_STUBS
            };
            let stub = stub.filter(is_other);
            let key = (&keys[class], &signatures[index], stub.map(f64::to_bits), at_pads.to_bits());
            let (rule_set, padstacks) =
                (*known.entry(key).or_insert(rule_sets.len()), vias_of(board, &board.classes[class]));
            if rule_set == rule_sets.len() {
                within_limit("different sets of rules", rule_set + 1, limits::RULE_SETS)?;
                rule_sets.push(rule_set_of(resolver, net, (stub, at_pads), forms.len()));
                forms.extend(
                    resolver.layer_groups.iter().map(|&layers| Subject { layers, ..Subject::track(net, 0) }),
                );
                forms.extend(padstacks.iter().map(|&via| Subject::via(board, net, &board.padstacks[via])));
            }
            let layers = layers_of(board, &board.classes[class], settings);
            nets.extend((net != NO_NET).then_some(NetRules { rule_set, padstacks, layers, pair: None }));
        }
        let pairs: Vec<Pair> = resolver.pairs().into_iter().map(|nets| Pair::new(resolver, nets)).collect();
        for (index, pair) in pairs.iter().enumerate() {
            pair.nets.iter().for_each(|&net| nets[net as usize].pair = Some(index));
        }

        let group = |layer: usize| {
            resolver.layer_groups.iter().position(|group| group >> layer & 1 != 0).unwrap_or(0)
        };
        let knows_drills = board.padstacks.iter().any(|via| via.drill.is_some());
        let mut rules = Self {
            board,
            settings,
            resolver,
            rule_sets,
            nets,
            pairs,
            directions: board.layers.iter().map(direction).collect(),
            reach: resolver.reach.max(tuning::SOLDER_DAM) + tuning::ROUNDING,
            is_roomy,
            forms,
            between: Vec::new(),
            reaches: Vec::new(),
            groups: (0..board.layers.len()).map(group).collect(),
            hole_spacing: if knows_drills && !resolver.states(Constraint::HoleSpacing) {
                tuning::HOLE_SPACING
            } else {
                0.0
            },
        };
        rules.hole_spacing = settings.hole_spacing.unwrap_or(rules.hole_spacing);
        rules.between =
            rules.forms.iter().flat_map(|a| rules.forms.iter().map(|b| rules.keep(a, b))).collect();
        let (count, between) = (rules.forms.len(), &rules.between);
        let reach = |a: usize| {
            let all = (0..count).flat_map(|b| [between[a * count + b], between[b * count + a]]);
            let most = all.filter_map(|keep| keep.foreign).fold(0.0, f64::max) + tuning::ROUNDING;
            if resolver.spacing_areas.is_empty() { most.min(rules.reach) } else { rules.reach }
        };
        rules.reaches = (0..count).map(reach).collect();
        Ok(rules)
    }

    /// No clearance between new copper of a form and any other is larger.
    #[inline]
    pub fn reach_of(&self, form: Form) -> f64 {
        self.reaches[form.0]
    }

    #[inline]
    pub fn rule_set(&self, net: u32) -> usize {
        self.nets.get(net as usize).map_or(0, |net| net.rule_set)
    }

    #[inline]
    pub fn rule_set_of(&self, net: u32) -> &RuleSet {
        &self.rule_sets[self.rule_set(net)]
    }

    #[inline]
    pub fn track_form(&self, rule_set: &RuleSet, layer: usize) -> Form {
        Form(rule_set.first + self.groups[layer])
    }

    #[inline]
    pub fn via_form(&self, rule_set: &RuleSet, size: usize) -> Form {
        Form(rule_set.first + self.resolver.layer_groups.len() + size)
    }

    /// Which of a net's vias has a radius.
    #[inline]
    pub fn via_size(&self, net: u32, radius: f64) -> usize {
        let vias = &self.rule_set_of(net).vias;
        vias.iter().position(|&own| own <= radius + 1e-9).unwrap_or(vias.len().saturating_sub(1))
    }

    /// The form of a net's track or via.
    #[inline]
    pub fn form(&self, net: u32, kind: Kind, layers: u32, radius: f64) -> Form {
        match kind {
            Kind::Via => self.via_form(self.rule_set_of(net), self.via_size(net, radius)),
            _ => self.track_form(self.rule_set_of(net), layers.trailing_zeros() as usize),
        }
    }

    /// What the rules and good practice ask between new copper and something else, on all layers that they share.
    pub(super) fn keep(&self, a: &Subject<'_>, b: &Subject<'_>) -> Keep {
        let mut keep = Keep::default();
        for layer in self
            .resolver
            .layer_groups
            .iter()
            .filter_map(|group| layers_in(group & a.layers & b.layers).next())
        {
            let distance = |relation| self.resolver.distance(Query::between(a, b, layer, relation));
            let own = (b.kind != Kind::Edge).then(|| distance(Relation::Same)).flatten();
            keep = Keep {
                foreign: larger(keep.foreign, distance(Relation::Different)),
                own: larger(keep.own, own),
            };
        }
        let dam = || tuning::SOLDER_DAM.min(self.resolver.asked(a.net, Kind::Via, b.kind));
        let practice = match (a.kind, b.kind) {
            (Kind::Via, Kind::Via) => Some((self.hole_spacing - a.ring - b.ring).max(0.0)),
            (Kind::Via, Kind::ThroughPad) => Some((self.hole_spacing - a.ring - b.ring).max(dam())),
            (Kind::Via, Kind::SurfacePad) if !self.resolver.takes_vias(b.thing) => Some(dam()),
            _ => None,
        };
        let own = larger(keep.own, practice);
        let margin =
            |via: &Subject<'_>| via.drill.filter(|_| self.is_roomy).map(|_| tuning::HOLE_MARGIN - via.ring);
        let room = larger(margin(a), margin(b)).filter(|_| !matches!(b.kind, Kind::Edge | Kind::Keepout));
        Keep { foreign: larger(larger(keep.foreign, own), room), own }
    }

    /// What new copper of one form keeps from a piece of another.
    #[inline]
    pub fn keep_from_piece(&self, form: Form, other: Form, line: Segment, radius: f64) -> Keep {
        if !self.resolver.spacing_areas.is_empty() {
            let margin = self.reach + self.thickness(form);
            if self.resolver.is_near_area(line.bounds().grown(radius + margin)) {
                let shape = Shape::path([line.0, line.1], 2.0 * radius);
                let [a, b] = [(form, margin), (other, 0.0)]
                    .map(|(it, margin)| self.forms[it.0].at(Place::Near(&shape, margin)));
                return self.keep(&a, &b);
            }
        }
        self.between[form.0 * self.forms.len() + other.0]
    }

    /// What two tracks of one layer keep from each other, if they are of the two nets of a pair.
    pub fn keep_within_pair(&self, tracks: [(u32, Segment, f64); 2], layer: usize) -> Option<f64> {
        let [a, b] = tracks.map(|(net, ..)| self.nets.get(net as usize).and_then(|net| net.pair));
        let pair = &self.pairs[a.filter(|_| a == b)?];
        if self.resolver.spacing_areas.is_empty() {
            return Some(pair.least_gaps[layer]);
        }
        let shapes = tracks.map(|(_, line, radius)| Shape::path([line.0, line.1], 2.0 * radius));
        let [a, b] = [0, 1].map(|it| Subject::track(tracks[it].0, layer).at(Place::Near(&shapes[it], 0.0)));
        Some(least_gap(self.resolver, [&a, &b], layer))
    }

    /// The greatest width of a form.
    pub(super) fn thickness(&self, form: Form) -> f64 {
        let subject = &self.forms[form.0];
        subject
            .width
            .unwrap_or_else(|| 2.0 * self.rule_set_of(subject.net).radii.iter().copied().fold(0.0, f64::max))
    }

    /// Whether a track or via of some radius may be at a place.
    pub fn permits(&self, form: Form, radius: f64, place: Place<'_>) -> bool {
        let subject = self.forms[form.0].at(place);
        !self.resolver.is_restrictive
            || self.resolver.permits(&subject.wide(subject.width.unwrap_or(2.0 * radius)))
    }

    /// The same for a line, and for every part into which that may be cut.
    #[inline]
    pub fn permits_line(&self, form: Form, line: Segment, radius: f64) -> bool {
        !self.resolver.is_restrictive
            || self.permits(form, radius, Place::Near(&Shape::path([line.0, line.1], 2.0 * radius), 0.0))
    }

    /// What copper keeps from an item wherever there is room, where no rule asks for as much as between nets.
    pub fn margin_to(&self, item: &Item) -> Option<f64> {
        let (setting, constraint, margin) = match item.source {
            Source::Edge => (self.settings.edge_clearance, Constraint::EdgeClearance, tuning::EDGE_MARGIN),
            _ if item.is_mounting_hole(self.board) => {
                (self.settings.hole_clearance, Constraint::HoleClearance, tuning::HOLE_MARGIN)
            }
            _ => return None,
        };
        let is_ample = || {
            let track = Subject::track(NO_NET, item.layers.trailing_zeros() as usize);
            self.keep(&track, &Subject::of(item)).foreign >= Some(self.board.classes[0].clearance)
        };
        (setting.is_none() && !(self.resolver.states(constraint) && is_ample())).then_some(margin)
    }
}
