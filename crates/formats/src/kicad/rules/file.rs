//! The custom rules (`.kicad_dru`).

use blockroute_pcb::{Condition, Constraint, CustomRule, Joint, Range, Side, Thing};

use super::conditions::{Compiler, outcomes};
use super::expression::{Expression, Operator};
use super::facts::{Facts, Value};
use crate::fault::{Fault, Read, brief};
use crate::kicad::draft::Draft;
use crate::kicad::layers::Layers;
use crate::kicad::syntax::{Node, Tree};
use crate::text::printable;

/// What a constraint is checked on.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// A track, via or zone, and anything else.
    Pairs,
    /// A via, and anything else.
    Holes,
    Tracks,
    Vias,
    /// A zone and a pad.
    Reliefs,
    /// A whole net.
    Nets,
}

const CONSTRAINTS: [(&str, Constraint, Scope); 20] = [
    ("clearance", Constraint::Clearance, Scope::Pairs),
    ("creepage", Constraint::Creepage, Scope::Pairs),
    ("edge_clearance", Constraint::EdgeClearance, Scope::Pairs),
    ("hole_clearance", Constraint::HoleClearance, Scope::Pairs),
    ("hole_to_hole", Constraint::HoleSpacing, Scope::Holes),
    ("physical_clearance", Constraint::PhysicalClearance, Scope::Pairs),
    ("physical_hole_clearance", Constraint::PhysicalHoleClearance, Scope::Pairs),
    ("track_width", Constraint::Width, Scope::Tracks),
    ("via_diameter", Constraint::ViaDiameter, Scope::Vias),
    ("hole_size", Constraint::Drill, Scope::Vias),
    ("annular_width", Constraint::Ring, Scope::Vias),
    ("zone_connection", Constraint::Joint, Scope::Reliefs),
    ("thermal_relief_gap", Constraint::ReliefGap, Scope::Reliefs),
    ("thermal_spoke_width", Constraint::SpokeWidth, Scope::Reliefs),
    ("min_resolved_spokes", Constraint::Spokes, Scope::Reliefs),
    ("length", Constraint::Length, Scope::Nets),
    ("skew", Constraint::Skew, Scope::Nets),
    ("diff_pair_gap", Constraint::PairGap, Scope::Nets),
    ("diff_pair_uncoupled", Constraint::Uncoupled, Scope::Nets),
    ("via_count", Constraint::ViaCount, Scope::Nets),
];
/// Names that earlier versions wrote, and what they are now.
const RENAMED: [(&str, &str); 3] = [
    ("hole", "hole_size"),
    ("mechanical_clearance", "physical_clearance"),
    ("mechanical_hole_clearance", "physical_hole_clearance"),
];
/// The constraints that no track or via can break, or that only allow more.
const HARMLESS: [&str; 11] = [
    "silk_clearance",
    "text_height",
    "text_thickness",
    "courtyard_clearance",
    "solder_mask_expansion",
    "solder_mask_sliver",
    "solder_paste_abs_margin",
    "solder_paste_rel_margin",
    "bridged_mask",
    "via_dangling",
    "track_dangling",
];

fn constant(expression: &Expression) -> Option<f64> {
    match expression {
        Expression::Number(number) => Some(*number),
        Expression::Binary(operator, parts) => Some(
            Value::Number(constant(&parts[0])?)
                .apply(*operator, &Value::Number(constant(&parts[1])?))
                .number(),
        ),
        _ => None,
    }
}

/// A constraint's figures. One that is a time, or no number at all, is NaN.
fn range_of(constraint: Node<'_>) -> Read<Range> {
    let figure = |head| {
        let Some(node) = constraint.one(head) else { return Ok(None) };
        let text = node.source()[1..node.source().len() - 1].trim_start()[3..].replace('"', "");
        let is_count =
            matches!(&*constraint.word(0), "via_count" | "track_angle" | "solder_paste_rel_margin");
        if !is_count && !text.contains(char::is_alphabetic) && text.contains(|c| ('1'..='9').contains(&c)) {
            return Err(node.fault("the unit is missing; write it as in 0.2mm"));
        }
        Ok(Some(constant(&Expression::parse(&text).map_err(|cause| node.fault(cause))?).unwrap_or(f64::NAN)))
    };
    Ok(Range { least: figure("min")?, best: figure("opt")?, most: figure("max")? })
}

fn layers_of(rule: Node<'_>, layers: &Layers) -> u32 {
    match &*rule.value("layer") {
        "" => u32::MAX,
        "outer" => layers.outer_set(),
        "inner" => layers.all() & !layers.outer_set(),
        pattern => layers.matching(pattern),
    }
}

/// One constraint of a rule, before its condition is compiled.
struct Demand {
    constraint: Constraint,
    scope: Scope,
    range: Range,
    joint: Option<Joint>,
    /// What must hold as well.
    also: Option<Expression>,
    /// Why it cannot be evaluated, if it cannot.
    unknown: Option<String>,
}

impl Demand {
    fn new(constraint: Constraint, scope: Scope, range: Range) -> Self {
        Self { constraint, scope, range, joint: None, also: None, unknown: None }
    }

    /// No track, and no via, where something holds as well.
    fn forbidding(kinds: [bool; 2], also: Option<&Expression>) -> Vec<Self> {
        let all =
            [(Constraint::Tracks, Scope::Tracks), (Constraint::Vias, Scope::Vias)].into_iter().zip(kinds);
        all.filter(|it| it.1)
            .map(|((kind, scope), _)| Self {
                also: also.cloned(),
                ..Self::new(kind, scope, Range::default())
            })
            .collect()
    }
}

fn demands(node: Node<'_>) -> Read<Vec<Demand>> {
    let word = node.word(0);
    let name = RENAMED.iter().find(|old| old.0 == word).map_or(&*word, |old| old.1);
    if HARMLESS.contains(&name) {
        return Ok(Vec::new());
    }
    let (range, has) = (range_of(node)?, |word: &str| node.words().skip(1).any(|own| own.text() == word));
    let Some(&(_, constraint, scope)) = CONSTRAINTS.iter().find(|known| known.0 == name) else {
        return Ok(match name {
            "disallow" => {
                Demand::forbidding([has("track"), has("via") || has("through_via") || has("hole")], None)
            }
            "assertion" => {
                let asserted = Expression::parse(&node.word(1)).map_err(|cause| node.fault(cause))?;
                Demand::forbidding([true; 2], Some(&Expression::Not(Box::new(asserted))))
            }
            // No track may be narrower than a connection.
            "connection_width" => {
                let width = [
                    Expression::Property(Some(Side::A), "width".into()),
                    Expression::Number(range.least.unwrap_or(0.0)),
                ];
                Demand::forbidding([true, false], Some(&Expression::Binary(Operator::Less, Box::new(width))))
            }
            _ => {
                let unknown = || Some(format!("the constraint {}", brief(name)));
                Demand::forbidding([true, !name.starts_with("track_")], None)
                    .into_iter()
                    .map(|it| Demand { unknown: unknown(), ..it })
                    .collect()
            }
        });
    };
    let mut demand = Demand::new(constraint, scope, range);
    match constraint {
        Constraint::Joint => {
            let kinds = [("solid", Joint::Solid), ("thermal_reliefs", Joint::Thermal), ("none", Joint::None)];
            let joint = kinds.into_iter().find(|kind| has(kind.0)).map(|kind| kind.1);
            demand.joint = Some(joint.ok_or_else(|| node.fault("expected solid, thermal_reliefs or none"))?);
        }
        Constraint::Spokes => demand.range = Range::at_least(node.number(1)?),
        Constraint::Skew if node.has("within_diff_pairs") => demand.constraint = Constraint::PairSkew,
        Constraint::ViaCount if range.most == Some(0.0) => {
            return Ok(Demand::forbidding([false, true], None));
        }
        _ => {}
    }
    if [range.least, range.best, range.most].into_iter().flatten().any(|figure| !figure.is_finite()) {
        demand.unknown = Some("a figure that is no length".into());
    }
    Ok(vec![demand])
}

/// What is left of a demand whose severity is `ignore`. It takes the place of earlier ones, and asks for nothing.
fn ignored(mut demand: Demand) -> Option<Demand> {
    match demand.constraint {
        _ if demand.also.is_some() || demand.unknown.is_some() => return None,
        Constraint::Tracks | Constraint::Vias => demand.range.most = Some(1.0),
        Constraint::Spokes | Constraint::Creepage => demand.range = Range::at_least(0.0),
        // The rest would allow what cannot be made, so their figures still hold.
        _ if demand.scope == Scope::Nets => return None,
        _ => {}
    }
    Some(demand)
}

/// The rules of a file, but for those that the user skips.
pub(in crate::kicad) struct RuleFile<'t> {
    rules: Vec<Node<'t>>,
    skipped: &'t [String],
}

impl<'t> RuleFile<'t> {
    pub fn new(tree: &'t Tree<'t>, skipped: &'t [String]) -> Read<Self> {
        let mut rules = Vec::new();
        for node in tree.top() {
            match node.head() {
                "version" if node.number(0)? > 2.0 => {
                    return Err(node.fault("this version of the rules is later than KiCad 10's"));
                }
                "version" => {}
                "rule" => rules.push(node),
                _ => {
                    let cause = format!("expected (rule ...), but found {:?}", brief(node.source()));
                    return Err(Fault { at: node.span().start, cause });
                }
            }
        }
        if let Some(name) = skipped.iter().find(|name| rules.iter().all(|rule| rule.word(0) != **name)) {
            return Err(Fault { at: 0, cause: format!("there is no rule {:?} to skip", brief(name)) });
        }
        rules.retain(|rule| skipped.iter().all(|name| rule.word(0) != *name));
        let is_known =
            |inner: &Node<'_>| matches!(inner.head(), "constraint" | "condition" | "layer" | "severity");
        match rules.iter().flat_map(|rule| rule.brackets()).find(|inner| !is_known(inner)) {
            Some(inner) => Err(inner.fault("expected constraint, condition, layer or severity")),
            None => Ok(Self { rules, skipped }),
        }
    }

    /// The most by which any rule opens the solder mask beyond a pad.
    pub fn mask_margin(&self) -> Read<Option<f64>> {
        let constraints = self.rules.iter().flat_map(|rule| rule.all("constraint"));
        let ranges = constraints
            .filter(|it| it.word(0) == "solder_mask_expansion")
            .map(range_of)
            .collect::<Read<Vec<_>>>()?;
        Ok(ranges.iter().filter_map(|range| range.best).reduce(f64::max))
    }

    /// The rules that bear on tracks, vias or zones. It gives the board the areas that they ask about.
    pub fn compile(
        &self,
        draft: &mut Draft<'t>,
        root: Node<'t>,
        warnings: &mut Vec<String>,
    ) -> Read<Vec<CustomRule>> {
        warnings.extend(
            self.skipped
                .iter()
                .map(|name| format!("the rule {:?} is skipped, and may be broken", brief(name))),
        );
        let (mut compiler, mut found, mut things) =
            (Compiler::new(Facts::new(draft, root)), Vec::new(), Vec::new());
        draft.board.labels(|thing| {
            things.push(thing);
            0
        });
        let kinds: Vec<&[Thing]> =
            things.chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b)).collect();
        for &rule in &self.rules {
            let (name, layers) = (rule.word(0), layers_of(rule, &draft.layers));
            let all = rule.all("constraint").map(demands).collect::<Read<Vec<_>>>()?.into_iter().flatten();
            let all: Vec<Demand> = if rule.value("severity") == "ignore" {
                all.filter_map(ignored).collect()
            } else {
                all.collect()
            };
            let refusal = |what: String| Fault {
                at: rule.span().start,
                cause: format!(
                    "the rule {:?} cannot be evaluated: {what}; change it, or skip it by name",
                    brief(&name)
                ),
            };
            let mut is_unmet = false;
            for Demand { constraint, scope, range, joint, also, unknown } in
                all.into_iter().filter(|_| layers != 0)
            {
                let expression = Expression::parse(&rule.value("condition")).map_err(refusal)?;
                let condition = compiler.compile(
                    &also.into_iter().fold(expression, |it, also| Expression::All(vec![it, also])),
                    true,
                );
                let unknown = compiler.unknown.take().or(unknown);
                // A negative clearance allows a short circuit, which is no reason to make one.
                if !may_hold(&condition, constraint, scope, &kinds)
                    || constraint == Constraint::Clearance && range.least < Some(0.0)
                {
                    continue;
                }
                let is_limit =
                    range.most.is_some() || range.least.is_some() && constraint != Constraint::PairGap;
                is_unmet |= scope == Scope::Nets && is_limit && unknown.is_some();
                match unknown {
                    Some(_) if scope == Scope::Nets => continue,
                    Some(what) => return Err(refusal(format!("{what} is not supported"))),
                    None => {}
                }
                let mut custom = CustomRule::new(&*name, constraint, range, condition);
                // KiCad checks these with no regard to a rule's layer.
                let is_flat = matches!(scope, Scope::Holes | Scope::Vias) && constraint != Constraint::Vias;
                (custom.joint, custom.layers) = (joint, if is_flat { u32::MAX } else { layers });
                if constraint == Constraint::EdgeClearance && layers != u32::MAX {
                    let wiring =
                        [Side::A, Side::B].map(|side| compiler.kind(side, super::conditions::is_wiring));
                    let condition =
                        Condition::All(vec![Condition::Any(wiring.into()), custom.condition.clone()]);
                    found.push(CustomRule::new(&*name, constraint, range, condition));
                }
                found.push(custom);
            }
            let warning = || {
                format!(
                    "the rule {:?} limits lengths, pairs or the number of vias under a condition that is not supported, and is left out",
                    brief(&name)
                )
            };
            warnings.extend(is_unmet.then(warning).map(|warning| printable(&warning)));
        }
        draft.board.areas = compiler.areas;
        Ok(found)
    }
}

/// Whether a condition may hold for anything that the router adds or fills. `kinds` has the things of each kind.
fn may_hold(condition: &Condition, constraint: Constraint, scope: Scope, kinds: &[&[Thing]]) -> bool {
    let is_own = |kind: &&&[Thing]| match kind[0] {
        Thing::Track(_) => matches!(scope, Scope::Pairs | Scope::Tracks | Scope::Nets),
        Thing::Via(_) => matches!(scope, Scope::Pairs | Scope::Holes | Scope::Vias | Scope::Nets),
        Thing::Plane(_) => matches!(scope, Scope::Pairs | Scope::Reliefs),
        _ => false,
    };
    let is_other = |kind: &&&[Thing]| match scope {
        Scope::Reliefs => matches!(kind[0], Thing::Pad(_)),
        _ => constraint != Constraint::EdgeClearance || kind[0] == Thing::Edge,
    };
    let holds = |a: &[Thing], b: &[Thing]| outcomes(condition, [a, b])[0];
    kinds.iter().filter(is_own).any(|own| match scope {
        Scope::Tracks | Scope::Vias => holds(own, &[]),
        _ => kinds.iter().filter(is_other).any(|other| holds(own, other) || holds(other, own)),
    })
}
