//! Turns an expression into a condition.
//!
//! What depends only on which thing one side is becomes a label for each thing. What depends on where a track or
//! via lies, on its size, or on both sides, becomes a test that the router makes.

use blockroute_core::HashMap;
use blockroute_pcb::{Area, Condition, Labels, Shape, Side, Size, Thing};

use super::expression::{Expression, Operator};
use super::facts::{Facts, Value};
use crate::kicad::layers::layers_in;
use crate::kicad::outline::rings;
use crate::kicad::patterns::matches_wildcard;

/// The names whose value varies between the tracks, or between the vias, of one net.
const VARYING: [&str; 5] = ["layer", "width", "hole", "diameter", "existsonlayer"];
/// The labels of all conditions together. Each takes time and memory for every thing on the board.
const MOST_LABELS: usize = 100_000_000;
/// Between a size and the next that KiCad can hold.
const GRAIN: f64 = 5e-7;

fn is_of_place(name: &str) -> bool {
    name.ends_with("area") || name.ends_with("courtyard")
}

/// The side that an expression is about, if it says the same of all tracks of a net, and of all its vias.
fn fixed_side(expression: &Expression) -> Option<Side> {
    let names = expression.names();
    let side = names.first().map_or(Some(Side::A), |first| first.0)?;
    names
        .iter()
        .all(|&(own, name)| own == Some(side) && !VARYING.contains(&name) && !is_of_place(name))
        .then_some(side)
}

fn not(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

pub(super) struct Compiler<'d, 't> {
    pub facts: Facts<'d, 't>,
    pub areas: Vec<Area>,
    /// The first thing in the last expression that could not be evaluated.
    pub unknown: Option<String>,
    /// The areas of each function and argument.
    known_areas: HashMap<(String, String), Vec<usize>>,
    labels: usize,
}

impl<'d, 't> Compiler<'d, 't> {
    pub fn new(facts: Facts<'d, 't>) -> Self {
        Self { facts, areas: Vec::new(), unknown: None, known_areas: HashMap::default(), labels: 0 }
    }

    fn label(
        &mut self,
        mut label: impl FnMut(&Facts<'d, 't>, Thing) -> Result<u32, String>,
        doubt: bool,
    ) -> Labels {
        let (facts, unknown, count) = (&self.facts, &mut self.unknown, &mut self.labels);
        if *count > MOST_LABELS {
            *unknown = Some("so many conditions".into());
            return facts.draft.board.labels(|_| doubt.into());
        }
        facts.draft.board.labels(|thing| {
            *count += 1;
            label(facts, thing).unwrap_or_else(|what| {
                unknown.get_or_insert(what);
                doubt.into()
            })
        })
    }

    pub fn kind(&mut self, side: Side, is_it: fn(Thing) -> bool) -> Condition {
        Condition::Is(side, self.label(|_, thing| Ok(is_it(thing).into()), false))
    }

    /// Where an expression holds, among the things for which `is_asked`.
    fn fixed(
        &mut self,
        side: Side,
        expression: &Expression,
        is_asked: fn(Thing) -> bool,
        doubt: bool,
    ) -> Condition {
        let holds = |facts: &Facts<'_, '_>, thing| {
            Ok((is_asked(thing) && facts.evaluate(expression, thing)?.number() != 0.0).into())
        };
        Condition::Is(side, self.label(holds, doubt))
    }

    fn give_up(&mut self, what: impl Into<String>, doubt: bool) -> Condition {
        self.unknown.get_or_insert(what.into());
        if doubt { Condition::ALWAYS } else { Condition::Any(Vec::new()) }
    }

    fn areas_of(&mut self, function: &str, pattern: &str) -> Result<Vec<usize>, String> {
        let (draft, key) = (
            self.facts.draft,
            (function.trim_start_matches("inside").trim_start_matches("intersects").into(), pattern.into()),
        );
        if let Some(known) = self.known_areas.get(&key) {
            return Ok(known.clone());
        }
        let first = self.areas.len();
        if function.ends_with("area") {
            if matches!(pattern, "A" | "B") {
                return Err(format!("the area {pattern:?}"));
            }
            let named = draft
                .zones
                .iter()
                .filter(|(zone, ..)| zone.id() == pattern || matches_wildcard(pattern, &zone.value("name")));
            self.areas.extend(named.map(|(_, shape, layers)| Area::new(shape.clone(), *layers)));
        }
        for part in draft.parts.iter().filter(|_| function.ends_with("courtyard")) {
            if self.facts.is_part(part, pattern)? {
                // The front of a part that lies on the back is the board's back.
                let is_flipped = part.node.value("layer") == "B.Cu";
                let is_asked = |&side: &usize| {
                    !function.contains(if (side == 1) == is_flipped { "back" } else { "front" })
                };
                let found = (0..2)
                    .filter(is_asked)
                    .flat_map(|side| rings(part.courtyards[side].clone()).0)
                    .map(Shape::polygon);
                self.areas
                    .extend(found.filter(|shape| shape.is_filled).map(|shape| Area::new(shape, u32::MAX)));
            }
        }
        Ok(self.known_areas.entry(key).or_insert((first..self.areas.len()).collect()).clone())
    }

    fn call(
        &mut self,
        whole: &Expression,
        side: Option<Side>,
        name: &str,
        argument: &str,
        doubt: bool,
    ) -> Condition {
        let kind =
            name.strip_prefix("inside").or(name.strip_prefix("intersects")).filter(|_| is_of_place(name));
        match (side, name, kind) {
            (_, "iscoupleddiffpair", _) => Condition::Partners,
            (Some(side), "existsonlayer", _) => {
                let wiring = self.kind(side, is_wiring);
                let on = Condition::All(vec![
                    wiring,
                    Condition::On(side, self.facts.draft.layers.matching(argument)),
                ]);
                Condition::Any(vec![on, self.fixed(side, whole, |thing| !is_wiring(thing), doubt)])
            }
            (Some(side), "enclosedbyarea", _)
            | (Some(side), _, Some("area" | "courtyard" | "frontcourtyard" | "backcourtyard")) => {
                match self.areas_of(name, argument) {
                    Ok(areas) if kind.is_none() => Condition::Inside(side, areas),
                    Ok(areas) => Condition::Touches(side, areas),
                    Err(what) => self.give_up(what, doubt),
                }
            }
            _ => self.give_up(format!("the function {}", crate::fault::brief(name)), doubt),
        }
    }

    /// Compares a property that varies with a constant. `test` says whether a value passes.
    fn varying(
        &mut self,
        whole: &Expression,
        (side, name): (Option<Side>, &str),
        test: &dyn Fn(&Value<'_>) -> bool,
        limit: f64,
        doubt: bool,
    ) -> Condition {
        let names = &self.facts.draft.layers.names;
        let passes = |layer: &usize| test(&Value::Names(names[*layer].iter().map(String::as_str).collect()));
        let layers = (0..names.len()).filter(passes).fold(0, |set, layer| set | 1 << layer);
        let Some(side) = side else {
            // `L` is the layer on which the two meet, and so that of any track among them.
            let on = |side| {
                Condition::All(vec![
                    self.kind(side, |thing| !matches!(thing, Thing::Via(_))),
                    Condition::On(side, layers),
                ])
            };
            let is_inner = |side| not(Condition::On(side, !layers));
            return Condition::Any(
                [Side::A, Side::B]
                    .map(on)
                    .into_iter()
                    .zip([Side::A, Side::B])
                    .map(|(on, side)| Condition::All(vec![on, is_inner(side)]))
                    .collect(),
            );
        };
        let [has_it, lacks_it]: [fn(Thing) -> bool; 2] = match name {
            "layer" => [|it| matches!(it, Thing::Track(_)), |it| !matches!(it, Thing::Track(_))],
            "width" => [is_wiring, |it| !is_wiring(it)],
            _ => [|it| matches!(it, Thing::Via(_)), |it| !matches!(it, Thing::Via(_))],
        };
        let size = if name == "hole" { Size::Drill } else { Size::Width };
        let spans = [
            (f64::MIN, limit - GRAIN, limit - 1.0),
            (limit - GRAIN, limit + GRAIN, limit),
            (limit + GRAIN, f64::MAX, limit + 1.0),
        ];
        let spans = spans
            .into_iter()
            .filter(|span| test(&Value::Number(span.2)))
            .map(|span| Condition::Sized(side, size, span.0, span.1));
        let own = if name == "layer" { Condition::On(side, layers) } else { Condition::Any(spans.collect()) };
        Condition::Any(vec![
            Condition::All(vec![self.kind(side, has_it), own]),
            self.fixed(side, whole, lacks_it, doubt),
        ])
    }

    /// Whether two expressions, of A and of B, are equal, and whether both are defined.
    fn alike(&mut self, parts: [&Expression; 2], doubt: bool) -> [Condition; 2] {
        let mut known: HashMap<String, u32> = HashMap::default();
        let labels = parts.map(|part| {
            let label = |facts: &Facts<'_, '_>, thing| {
                let (next, key) = (
                    known.len() as u32 + 1,
                    match facts.evaluate(part, thing)? {
                        Value::Undefined => return Ok(0),
                        Value::Number(number) => number.to_string(),
                        Value::Text(text) => text.to_lowercase(),
                        Value::Names(names) => names[0].to_lowercase(),
                    },
                );
                Ok(*known.entry(key).or_insert(next))
            };
            self.label(label, doubt)
        });
        let board = &self.facts.draft.board;
        let defined = [Side::A, Side::B]
            .map(|side| Condition::Is(side, board.labels(|thing| labels[side as usize].of(thing).min(1))));
        [Condition::Alike(Box::new(labels)), Condition::All(defined.into())]
    }

    fn between_sides(&mut self, parts: [&Expression; 2], is_equal: bool, doubt: bool) -> Condition {
        let name = |part: &Expression| {
            if let Expression::Property(_, name) = part { name.clone() } else { String::new() }
        };
        let [same, defined] = match parts.map(name).each_ref().map(String::as_str) {
            ["net", "net"] | ["netname", "netname"] => [Condition::SameNet, Condition::ALWAYS],
            ["layer", "layer"] => {
                let layers = &self.facts.draft.layers;
                let on = |layer: usize, side| {
                    let parts = [
                        Expression::Property(Some(side), "layer".into()),
                        Expression::Text(layers.names[layer][0].clone()),
                    ];
                    Expression::Binary(Operator::Equal, Box::new(parts))
                };
                let both = layers_in(layers.all())
                    .map(|layer| Expression::All(vec![on(layer, Side::A), on(layer, Side::B)]));
                let defined =
                    [Side::A, Side::B].map(|side| self.kind(side, |thing| !matches!(thing, Thing::Via(_))));
                [self.compile(&Expression::Any(both.collect()), doubt), Condition::All(defined.into())]
            }
            _ if parts.map(fixed_side) == [Some(Side::A), Some(Side::B)] => self.alike(parts, doubt),
            _ => return self.give_up("this comparison of A with B", doubt),
        };
        if is_equal { same } else { Condition::All(vec![defined, not(same)]) }
    }

    fn comparison(
        &mut self,
        whole: &Expression,
        operator: Operator,
        [left, right]: &[Expression; 2],
        doubt: bool,
    ) -> Condition {
        let sides = [left, right].map(|part| part.names().first().map(|first| first.0));
        let constant = |part| self.facts.evaluate(part, Thing::Edge).unwrap_or(Value::Undefined);
        let is_varying = |name: &str| VARYING.contains(&name);
        match (left, right, sides) {
            (Expression::Property(side, name), _, [_, None]) if is_varying(name) => {
                let limit = constant(right);
                self.varying(
                    whole,
                    (*side, name),
                    &|own| own.apply(operator, &limit).number() != 0.0,
                    limit.number(),
                    doubt,
                )
            }
            (_, Expression::Property(side, name), [None, _]) if is_varying(name) => {
                let limit = constant(left);
                self.varying(
                    whole,
                    (*side, name),
                    &|own| limit.apply(operator, own).number() != 0.0,
                    limit.number(),
                    doubt,
                )
            }
            (.., [Some(Some(first)), Some(Some(second))])
                if first != second && matches!(operator, Operator::Equal | Operator::Unequal) =>
            {
                self.between_sides(
                    if first == Side::A { [left, right] } else { [right, left] },
                    operator == Operator::Equal,
                    doubt,
                )
            }
            _ => self.give_up("this comparison", doubt),
        }
    }

    /// The parts of `&&` or `||`. Those about one side share labels, so that fewer nets differ in them.
    fn parts(
        &mut self,
        parts: &[Expression],
        join: fn(Vec<Expression>) -> Expression,
        doubt: bool,
    ) -> Vec<Condition> {
        let of = |side| parts.iter().filter(move |part| fixed_side(part) == side).cloned();
        let fixed = [Side::A, Side::B]
            .map(|side| Vec::from_iter(of(Some(side))))
            .into_iter()
            .filter(|parts| !parts.is_empty());
        fixed.map(join).chain(of(None)).map(|part| self.compile(&part, doubt)).collect()
    }

    /// What cannot be evaluated counts as `doubt`, and is noted.
    pub fn compile(&mut self, expression: &Expression, doubt: bool) -> Condition {
        match (expression, fixed_side(expression)) {
            (Expression::All(parts), _) if parts.is_empty() => Condition::ALWAYS,
            (_, Some(side)) if !expression.names().iter().any(|name| name.1 == "iscoupleddiffpair") => {
                self.fixed(side, expression, |_| true, doubt)
            }
            (Expression::All(parts), None) => Condition::All(self.parts(parts, Expression::All, doubt)),
            (Expression::Any(parts), None) => Condition::Any(self.parts(parts, Expression::Any, doubt)),
            (Expression::Not(inner), _) => not(self.compile(inner, !doubt)),
            (Expression::Call(side, name, arguments), _) => {
                self.call(expression, *side, name, arguments.first().map_or("", |it| it), doubt)
            }
            (Expression::Binary(operator, parts), _) => self.comparison(expression, *operator, parts, doubt),
            _ => self.give_up("this value as a condition", doubt),
        }
    }
}

pub(super) fn is_wiring(thing: Thing) -> bool {
    matches!(thing, Thing::Track(_) | Thing::Via(_))
}

/// Whether a condition may hold, and whether it may fail, for some of the things that each side may be.
pub(super) fn outcomes(condition: &Condition, sides: [&[Thing]; 2]) -> [bool; 2] {
    let each = |parts: &[Condition]| Vec::from_iter(parts.iter().map(|part| outcomes(part, sides)));
    match condition {
        Condition::All(parts) => {
            each(parts).into_iter().fold([true, false], |all, it| [all[0] && it[0], all[1] || it[1]])
        }
        Condition::Any(parts) => {
            each(parts).into_iter().fold([false, true], |all, it| [all[0] || it[0], all[1] && it[1]])
        }
        Condition::Not(inner) => {
            let [holds, fails] = outcomes(inner, sides);
            [fails, holds]
        }
        Condition::Is(side, labels) => {
            let things = sides[*side as usize];
            [
                things.iter().any(|&it| labels.of(it) != 0),
                things.is_empty() || things.iter().any(|&it| labels.of(it) == 0),
            ]
        }
        Condition::Touches(_, areas) | Condition::Inside(_, areas) => [!areas.is_empty(), true],
        _ => [true; 2],
    }
}
