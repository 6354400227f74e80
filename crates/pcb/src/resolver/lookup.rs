//! Finds the rule that wins.

use blockroute_core::HashSet;

use super::conditions::{Judge, Truth};
use super::subject::{Place, Query, Subject};
use crate::geometry::Rect;
use crate::items::{NO_NET, all_layers, ring_round};
use crate::model::{Board, Class, Condition, Constraint, CustomRule, Labels, Range, Settings, Thing};

/// What any board maker can etch and drill, where no rule or setting says.
const USUAL_WIDTH: f64 = 0.15;
pub(super) const USUAL_HOLE_SPACING: f64 = 0.25;

/// The constraints between two things that bear on where copper may lie.
const SPACINGS: [Constraint; 7] = [
    Constraint::Clearance,
    Constraint::Creepage,
    Constraint::EdgeClearance,
    Constraint::HoleClearance,
    Constraint::HoleSpacing,
    Constraint::PhysicalClearance,
    Constraint::PhysicalHoleClearance,
];
/// Those on one track or via.
const SIZES: [Constraint; 6] = [
    Constraint::Width,
    Constraint::ViaDiameter,
    Constraint::Drill,
    Constraint::Ring,
    Constraint::Tracks,
    Constraint::Vias,
];

/// Says what a board's classes and rules, and the settings, ask of its copper.
pub struct Resolver<'a> {
    pub(crate) board: &'a Board,
    pub(crate) settings: &'a Settings,
    /// For each net, whether it is asked for.
    pub(crate) is_wanted: Vec<bool>,
    /// No spacing reaches further from an item's copper.
    pub(crate) reach: f64,
    /// Sets of layers that no rule tells apart.
    pub(crate) layer_groups: Vec<u32>,
    /// The areas on which a spacing depends.
    pub(crate) spacing_areas: Vec<usize>,
    /// Those on which it depends whether a track or via is allowed.
    pub(crate) size_areas: Vec<usize>,
    /// Whether a rule can forbid a track or via of a size that is allowed elsewhere.
    pub(crate) is_restrictive: bool,
    /// The least width, where no rule or setting gives one.
    pub(super) usual_width: f64,
    /// The rules of each constraint.
    rules: Vec<Vec<&'a CustomRule>>,
    judge: Judge<'a>,
}

fn wanted_nets(board: &Board, settings: &Settings) -> Vec<bool> {
    let wants_all = settings.nets.is_empty() && settings.classes.is_empty();
    let [chosen, skipped] =
        [&settings.nets, &settings.skip_nets].map(|names| names.iter().collect::<HashSet<_>>());
    let is_wanted = |net: &crate::model::Net| {
        let is_in = |classes: &[String]| classes.iter().any(|name| board.classes[net.class].is_named(name));
        (wants_all || chosen.contains(&net.name) || is_in(&settings.classes))
            && !(skipped.contains(&net.name) || is_in(&settings.skip_classes))
    };
    board.nets.iter().map(is_wanted).collect()
}

fn classes_in_use(board: &Board) -> impl Iterator<Item = &Class> {
    board.nets.iter().map(|net| net.class).chain([0]).map(|class| &board.classes[class])
}

fn reach(board: &Board, settings: &Settings) -> f64 {
    let by_rules = |wanted: &[Constraint]| {
        let rules = board.rules.iter().filter(|rule| wanted.contains(&rule.constraint));
        rules.filter_map(|rule| rule.range.least).fold(0.0, f64::max)
    };
    // A hole may be wider than the copper on some layer.
    let via_holes = board
        .padstacks
        .iter()
        .filter_map(|via| Some((crate::Shape::circle((0.0, 0.0), via.drill?), &via.copper)));
    let holes = via_holes.chain(board.pads.iter().filter_map(|pad| Some((pad.hole.clone()?, &pad.copper))));
    let rings = holes
        .map(|(hole, copper)| copper.iter().map(|(_, shape)| ring_round(&hole, shape)).fold(0.0, f64::min));
    let holes = [Constraint::HoleClearance, Constraint::HoleSpacing, Constraint::PhysicalHoleClearance];
    let stated = [settings.hole_spacing, settings.hole_clearance].into_iter().flatten();
    let from_holes =
        stated.fold(by_rules(&holes).max(USUAL_HOLE_SPACING), f64::max) - 2.0 * rings.fold(0.0, f64::min);

    let widest =
        |margins: &mut dyn Iterator<Item = [Option<f64>; 2]>| margins.flatten().flatten().fold(0.0, f64::max);
    let of_vias = widest(&mut board.padstacks.iter().map(|via| via.mask_margins));
    let of_pads = widest(&mut board.pads.iter().map(|pad| pad.mask_margins));
    let mask = board.mask.map(|mask| mask.clearance.max(mask.web) + of_vias + of_vias.max(of_pads));

    classes_in_use(board)
        .flat_map(|class| class.exceptions.iter().map(|exception| exception.2).chain([class.clearance]))
        .chain(board.pads.iter().map(|pad| pad.clearance))
        .chain(board.keepouts.iter().map(|keepout| keepout.clearance))
        .chain([settings.edge_clearance, mask].into_iter().flatten())
        .fold(by_rules(&SPACINGS).max(from_holes), f64::max)
}

/// The parts of the conditions of the rules on some constraints.
fn tests<'a>(board: &'a Board, constraints: &[Constraint]) -> Vec<&'a Condition> {
    let mut found = Vec::new();
    for rule in board.rules.iter().filter(|rule| constraints.contains(&rule.constraint)) {
        rule.condition.visit(&mut |part| found.push(part));
    }
    found
}

fn areas_in(tests: &[&Condition]) -> Vec<usize> {
    let mut found = Vec::new();
    for test in tests {
        if let Condition::Touches(_, areas) | Condition::Inside(_, areas) = test {
            found.extend(areas);
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn layer_groups(board: &Board) -> Vec<u32> {
    let mut masks: Vec<u32> = board.areas.iter().map(|area| area.layers).collect();
    masks.extend(board.mask.iter().flat_map(|_| [1, 1 << (board.layers.len() - 1)]));
    for rule in &board.rules {
        masks.push(rule.layers);
        rule.condition.visit(&mut |part| {
            if let Condition::On(_, layers) = part {
                masks.push(*layers);
            }
        });
    }
    let split = |groups: Vec<u32>, mask: u32| {
        groups
            .into_iter()
            .flat_map(|group| [group & mask, group & !mask])
            .filter(|&group| group != 0)
            .collect()
    };
    masks.into_iter().fold(vec![all_layers(board)], split)
}

impl<'a> Resolver<'a> {
    /// The rules of a board and settings that have been validated.
    pub(crate) fn new(board: &'a Board, settings: &'a Settings) -> Self {
        let mut rules = vec![Vec::new(); Constraint::COUNT];
        board.rules.iter().for_each(|rule| rules[rule.constraint as usize].push(rule));
        let (size_tests, bounds) =
            (tests(board, &SIZES), board.areas.iter().map(|area| area.shape.bounds()).collect());
        let size_areas = areas_in(&size_tests);
        let is_restrictive = !size_areas.is_empty()
            || size_tests.iter().any(|test| matches!(test, Condition::Sized(..)))
            || [Constraint::Tracks, Constraint::Vias].iter().any(|&kind| !rules[kind as usize].is_empty());
        let best_widths = rules[Constraint::Width as usize]
            .iter()
            .filter_map(|rule| rule.range.best)
            .filter(|&best| best > 0.0);
        Self {
            board,
            settings,
            is_wanted: wanted_nets(board, settings),
            reach: reach(board, settings),
            layer_groups: layer_groups(board),
            spacing_areas: areas_in(&tests(board, &SPACINGS)),
            size_areas,
            is_restrictive,
            usual_width: classes_in_use(board)
                .map(|class| class.width)
                .chain(best_widths)
                .fold(USUAL_WIDTH, f64::min),
            rules,
            judge: Judge { areas: &board.areas, bounds },
        }
    }

    /// What the rules ask of a net's tracks on a layer, or of its vias if no layer is given, outside every
    /// area. Where a rule depends on their size, it is taken to hold.
    pub fn range(&self, constraint: Constraint, net: usize, layer: Option<usize>) -> Range {
        self.range_of(constraint, Query::about(&self.wiring(net, layer)))
    }

    /// The least that they allow anywhere.
    pub fn least_anywhere(&self, constraint: Constraint, net: usize, layer: Option<usize>) -> f64 {
        let subject = self.wiring(net, layer);
        let least = |place| self.least(constraint, Query::about(&subject.at(place)), None).unwrap_or(0.0);
        self.places().map(least).fold(f64::MAX, f64::min)
    }

    fn wiring(&self, net: usize, layer: Option<usize>) -> Subject<'a> {
        let net = if net < self.board.nets.len() { net as u32 } else { NO_NET };
        let layer = layer.map(|layer| layer.min(self.board.layers.len() - 1));
        layer.map_or(Subject::any_via(self.board, net), |layer| Subject::track(net, layer))
    }

    /// The places that differ in what they allow of one track or via.
    pub(crate) fn places(&self) -> impl Iterator<Item = Place<'a>> {
        std::iter::once(Place::Outside).chain(self.size_areas.iter().map(|&area| Place::In(area)))
    }

    /// Whether a spacing of something in a box may depend on its place.
    #[inline]
    pub(crate) fn is_near_area(&self, bounds: Rect) -> bool {
        self.spacing_areas.iter().any(|&area| self.judge.bounds[area].meets(bounds))
    }

    /// Whether any rule is on a constraint.
    pub(crate) fn states(&self, constraint: Constraint) -> bool {
        !self.rules[constraint as usize].is_empty()
    }

    /// For each net and then for no net, figures that are equal where no rule tells their wiring apart.
    pub(crate) fn signatures(&self) -> Vec<Vec<u32>> {
        let mut labels: Vec<&Labels> = Vec::new();
        for test in [&SPACINGS[..], &SIZES].into_iter().flat_map(|kinds| tests(self.board, kinds)) {
            match test {
                Condition::Is(_, own) => labels.push(own),
                Condition::Alike(both) => labels.extend(&**both),
                _ => {}
            }
        }
        let signature =
            |net| labels.iter().flat_map(|it| [it.of(Thing::Track(net)), it.of(Thing::Via(net))]).collect();
        (0..self.board.nets.len()).map(Some).chain([None]).map(signature).collect()
    }

    /// The class of a net, or the first for copper of none.
    pub(crate) fn class(&self, net: u32) -> &'a Class {
        &self.board.classes[self.board.nets.get(net as usize).map_or(0, |net| net.class)]
    }

    /// What the last rule that holds says, or else `base`. Of several that may be the last, `stricter` picks.
    #[inline]
    pub(super) fn find<T: Copy>(
        &self,
        constraint: Constraint,
        query: Query<'_>,
        said: impl Fn(&CustomRule) -> Option<T>,
        base: Option<T>,
        stricter: impl Fn(T, T) -> T,
    ) -> Option<T> {
        let mut found = None;
        for rule in
            self.rules[constraint as usize].iter().rev().filter(|rule| rule.layers & query.layers != 0)
        {
            let Some(value) = said(rule) else { continue };
            let truth = self.judge.judge(&rule.condition, query);
            if truth != Truth::No {
                found = Some(found.map_or(value, |found| stricter(found, value)));
            }
            if truth == Truth::Yes {
                return found;
            }
        }
        found.into_iter().chain(base).reduce(stricter)
    }

    #[inline]
    pub(crate) fn least(&self, constraint: Constraint, query: Query<'_>, base: Option<f64>) -> Option<f64> {
        self.find(constraint, query, |rule| rule.range.least, base, f64::max)
    }

    pub(crate) fn range_of(&self, constraint: Constraint, query: Query<'_>) -> Range {
        Range {
            least: self.least(constraint, query, None),
            best: self.find(constraint, query, |rule| rule.range.best, None, f64::max),
            most: self.find(constraint, query, |rule| rule.range.most, None, f64::min),
        }
    }
}
