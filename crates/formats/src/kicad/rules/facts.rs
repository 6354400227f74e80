//! What KiCad's properties and functions give for each thing on a board.

use std::borrow::Cow;

use blockroute_core::HashMap;
use blockroute_pcb::{Point, Thing};

use super::expression::{Expression, Operator};
use crate::fault::brief;
use crate::kicad::draft::{Draft, Origin, Part};
use crate::kicad::drawings::{is_figure, kind_of};
use crate::kicad::layers::names_in;
use crate::kicad::pads::hole_of;
use crate::kicad::patterns::{matches_wildcard, partner_name};
use crate::kicad::syntax::{MOST_DEPTH, Node};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value<'a> {
    /// The thing has no such property. It is then neither equal nor unequal to anything.
    Undefined,
    Number(f64),
    Text(Cow<'a, str>),
    /// A class or layer, which is equal to each of its names.
    Names(Vec<&'a str>),
}

/// A value, or else what cannot be evaluated.
pub(super) type Found<'a> = Result<Value<'a>, String>;

/// Properties that only footprints have, which are never what copper is checked against.
const OF_PARTS: [&str; 6] =
    ["reference", "value", "library_link", "library_description", "keywords", "do_not_populate"];

impl Value<'_> {
    pub fn number(&self) -> f64 {
        if let Self::Number(number) = self { *number } else { 0.0 }
    }

    fn names(&self) -> Vec<&str> {
        match self {
            Self::Text(text) => vec![text],
            Self::Names(names) => names.clone(),
            _ => Vec::new(),
        }
    }

    /// `other` may be a pattern. Letter case does not count.
    fn equals(&self, other: &Self) -> Option<bool> {
        let is_like =
            |name: &str, pattern: &str| matches_wildcard(&pattern.to_lowercase(), &name.to_lowercase());
        match (self, other) {
            (Self::Undefined, _) | (_, Self::Undefined) => None,
            (Self::Number(a), Self::Number(b)) => Some((a - b).abs() < 5e-7),
            _ => Some(
                self.names().iter().any(|name| other.names().iter().any(|pattern| is_like(name, pattern))),
            ),
        }
    }

    pub fn apply(&self, operator: Operator, other: &Self) -> Value<'static> {
        let (a, b, truth) = (self.number(), other.number(), |is: bool| f64::from(u8::from(is)));
        Value::Number(match operator {
            Operator::Equal => truth(self.equals(other) == Some(true)),
            Operator::Unequal => truth(self.equals(other) == Some(false)),
            Operator::Less => truth(a < b),
            Operator::LessOrEqual => truth(a <= b),
            Operator::Greater => truth(a > b),
            Operator::GreaterOrEqual => truth(a >= b),
            Operator::Plus => a + b,
            Operator::Minus => a - b,
            Operator::Times => a * b,
            Operator::Over => a / b,
        })
    }
}

fn truth(is: bool) -> Value<'static> {
    Value::Number(u8::from(is).into())
}

fn translated(word: &str, table: &[(&str, &'static str)], otherwise: &'static str) -> Value<'static> {
    Value::Text(table.iter().find(|entry| entry.0 == word).map_or(otherwise, |entry| entry.1).into())
}

fn pad_property<'t>(pad: Node<'t>, name: &str) -> Option<Value<'t>> {
    let size = |size: Option<Point>| {
        let size = size.unwrap_or_default();
        Value::Number(if name.ends_with('x') { size.x } else { size.y })
    };
    Some(match name {
        "pad_type" => {
            let kinds = [
                ("thru_hole", "Through-hole"),
                ("connect", "Edge connector"),
                ("np_thru_hole", "NPTH, mechanical"),
            ];
            translated(&pad.word(1), &kinds, "SMD")
        }
        "pad_shape" if pad.one("chamfer").is_some() => Value::Text("Chamfered rectangle".into()),
        "pad_shape" if pad.word(2).ends_with("rect") => {
            translated(&pad.word(2), &[("rect", "Rectangle")], "Rounded rectangle")
        }
        "pad_shape" => Value::Text(pad.word(2)),
        "fabrication_property" => {
            let kinds = [
                ("pad_prop_bga", "BGA pad"),
                ("pad_prop_fiducial_glob", "Fiducial, global to board"),
                ("pad_prop_fiducial_loc", "Fiducial, local to footprint"),
                ("pad_prop_testpoint", "Test point pad"),
                ("pad_prop_heatsink", "Heatsink pad"),
                ("pad_prop_castellated", "Castellated pad"),
                ("pad_prop_mechanical", "Mechanical pad"),
                ("pad_prop_pressfit", "Press-fit pad"),
            ];
            translated(&pad.value("property"), &kinds, "None")
        }
        "pad_number" => Value::Text(pad.word(0)),
        "pin_name" => Value::Text(pad.value("pinfunction")),
        "pin_type" => Value::Text(pad.value("pintype")),
        "size_x" | "size_y" => size(pad.point("size").ok()),
        "hole_size_x" | "hole_size_y" => size(hole_of(pad).ok().flatten().map(|(_, size)| size)),
        _ => return None,
    })
}

const OF_PADS: [&str; 10] = [
    "pad_type",
    "pad_shape",
    "fabrication_property",
    "pad_number",
    "pin_name",
    "pin_type",
    "size_x",
    "size_y",
    "hole_size_x",
    "hole_size_y",
];

pub(super) struct Facts<'d, 't> {
    pub draft: &'d Draft<'t>,
    /// The group that holds each item, by its id.
    groups: HashMap<Cow<'t, str>, Node<'t>>,
}

impl<'d, 't> Facts<'d, 't> {
    pub fn new(draft: &'d Draft<'t>, root: Node<'t>) -> Self {
        let members = |group: Node<'t>| {
            group.all("members").flat_map(Node::words).map(move |member| (member.text(), group))
        };
        Self { draft, groups: root.all("group").flat_map(members).collect() }
    }

    fn origin(&self, thing: Thing) -> Option<Origin<'t>> {
        match thing {
            Thing::Pad(pad) => self.draft.pads.get(pad),
            Thing::Keepout(keepout) => self.draft.keepouts.get(keepout),
            Thing::Plane(plane) => self.draft.planes.get(plane),
            _ => None,
        }
        .copied()
    }

    fn part(&self, thing: Thing) -> Option<&'d Part<'t>> {
        Some(&self.draft.parts[self.origin(thing)?.part?])
    }

    fn kind(&self, thing: Thing) -> &'static str {
        match (thing, self.origin(thing).map(|origin| origin.node)) {
            (Thing::Track(_), _) => "Track",
            (Thing::Via(_), _) => "Via",
            (_, Some(node)) if !is_figure(node) => match kind_of(node) {
                "pad" => "Pad",
                "zone" => "Zone",
                "text" | "property" => "Text",
                "text_box" => "Text Box",
                "dimension" => "Dimension",
                "barcode" => "Barcode",
                "table" => "Table",
                _ => "Graphic",
            },
            _ => "Graphic",
        }
    }

    /// The net of a thing that can have one. A hole has its pad's.
    fn net(&self, thing: Thing) -> Option<Option<usize>> {
        matches!(self.kind(thing), "Track" | "Via" | "Pad" | "Zone" | "Graphic")
            .then(|| self.draft.board.net_of(thing))
    }

    fn class_names(&self, thing: Thing) -> Option<Vec<&'d str>> {
        let board = &self.draft.board;
        let class = &board.classes[self.net(thing)?.map_or(0, |net| board.nets[net].class)];
        Some([&class.name].into_iter().chain(&class.aliases).map(String::as_str).collect())
    }

    fn component_classes(&self, part: &Part<'t>) -> Result<Vec<Cow<'t, str>>, String> {
        if self.draft.settings.has_class_rules() {
            return Err("component classes that the project assigns by rules".into());
        }
        Ok(part
            .node
            .all("component_classes")
            .flat_map(|all| all.all("class"))
            .map(|class| class.word(0))
            .collect())
    }

    /// Whether a part is one of those that a reference, a library's name or `${Class:NAME}` stands for.
    pub fn is_part(&self, part: &Part<'t>, pattern: &str) -> Result<bool, String> {
        let class = pattern
            .strip_suffix('}')
            .and_then(|rest| rest.split_once(':'))
            .filter(|it| it.0.eq_ignore_ascii_case("${class"));
        Ok(match class {
            _ if matches!(pattern, "A" | "B") => return Err(format!("the footprint {pattern:?}")),
            Some((_, name)) => self.component_classes(part)?.iter().any(|class| class == name),
            None => {
                matches_wildcard(pattern, &part.reference)
                    || pattern.contains(':') && matches_wildcard(pattern, &part.node.word(0))
            }
        })
    }

    /// The names of the one layer that a thing is said to be on. Vias and pads through the board have none.
    fn layer(&self, thing: Thing) -> Value<'d> {
        let Some(origin) = self.origin(thing) else {
            return if thing == Thing::Edge { Value::Text("Edge.Cuts".into()) } else { Value::Undefined };
        };
        let (names, layers) = (names_in(origin.node), &self.draft.layers);
        match layers.copper(&names) {
            set if set.count_ones() == 1 => {
                Value::Names(layers.names[set.trailing_zeros() as usize].iter().map(String::as_str).collect())
            }
            0 => names.into_iter().next().map_or(Value::Undefined, |name| Value::Text(name.into())),
            _ => Value::Undefined,
        }
    }

    fn property(&self, thing: Thing, name: &str) -> Found<'d> {
        let (node, kind) = (self.origin(thing).map(|origin| origin.node), self.kind(thing));
        let (of_zone, part) = (node.filter(|_| kind == "Zone"), self.part(thing));
        let found = match name {
            "type" => Some(Value::Text(kind.into())),
            "net" => self.net(thing).map(|net| Value::Number(net.map_or(0.0, |net| net as f64 + 1.0))),
            "netname" | "net_name" => self.net(thing).map(|net| match net {
                Some(net) => {
                    Value::Names(vec![&self.draft.net_names[net].name, &self.draft.board.nets[net].name])
                }
                None => Value::Text("".into()),
            }),
            "netclass" | "net_class" => self.class_names(thing).map(Value::Names),
            "layer" => Some(self.layer(thing)),
            "parent" => Some(Value::Text(part.map_or("", |part| &part.reference).into())),
            "parent.reference" => part.map(|part| Value::Text((&*part.reference).into())),
            "parent.value" => {
                part.and_then(|part| part.fields.get("VALUE")).map(|value| Value::Text(value.as_str().into()))
            }
            "parent.library_link" => part.map(|part| Value::Text(part.node.word(0))),
            "locked" => Some(truth(node.is_some_and(|node| node.has("locked")))),
            "via_type" => (kind == "Via").then(|| Value::Text("Through".into())),
            "layer_top" | "layer_bottom" => (kind == "Via").then(|| {
                let layer = self.draft.layers.outer()[usize::from(name == "layer_bottom")];
                Value::Names(self.draft.layers.names[layer].iter().map(String::as_str).collect())
            }),
            "name" => of_zone.map(|zone| Value::Text(zone.value("name"))),
            "priority" => {
                of_zone.map(|zone| Value::Number(zone.optional("priority").ok().flatten().unwrap_or(0.0)))
            }
            // The sizes of tracks and vias are asked for apart.
            "width" | "hole" | "diameter" => None,
            _ if OF_PADS.contains(&name) => {
                node.filter(|_| kind == "Pad").and_then(|pad| pad_property(pad, name))
            }
            _ if OF_PARTS.contains(&name) => None,
            _ => return Err(format!("the property {}", brief(name))),
        };
        Ok(found.unwrap_or(Value::Undefined))
    }

    fn is_in_group(&self, thing: Thing, pattern: &str) -> bool {
        let ids = self
            .origin(thing)
            .map(|origin| origin.node)
            .into_iter()
            .chain(self.part(thing).map(|part| part.node));
        let holder = |item: &Node<'t>| self.groups.get(&item.id()).copied();
        let mut holders = ids.flat_map(|item| std::iter::successors(holder(&item), holder).take(MOST_DEPTH));
        holders.any(|group| matches_wildcard(pattern, &group.word(0)))
    }

    fn call(&self, thing: Thing, name: &str, argument: &str) -> Found<'d> {
        let (node, part, board) =
            (self.origin(thing).map(|origin| origin.node), self.part(thing), &self.draft.board);
        let sheet = || part.map(|part| part.node.value("sheetname").trim_end_matches('/').to_owned());
        Ok(truth(match name {
            "isplated" => {
                matches!(thing, Thing::Via(_))
                    || node.is_some_and(|pad| pad.head() == "pad" && pad.word(1) == "thru_hole")
            }
            "ismicrovia" | "isblindvia" | "isburiedvia" | "isblindburiedvia" => false,
            "hasnetclass" => self
                .class_names(thing)
                .is_some_and(|names| names[1..].iter().any(|name| matches_wildcard(argument, name))),
            "hasexactnetclass" => self.class_names(thing).is_some_and(|names| names[0] == argument),
            "indiffpair" => {
                board.net_of(thing).filter(|&net| board.nets[net].partner.is_some()).is_some_and(|net| {
                    let base = partner_name(&self.draft.net_names[net].name).map_or("", |(_, base)| base);
                    [Some(base), base.strip_suffix('_')]
                        .into_iter()
                        .flatten()
                        .any(|base| matches_wildcard(argument, base))
                })
            }
            "memberoffootprint" => part.map_or(Ok(false), |part| self.is_part(part, argument))?,
            "memberofgroup" | "memberof" => self.is_in_group(thing, argument),
            "memberofsheet" => {
                sheet().is_some_and(|sheet| matches_wildcard(argument.trim_end_matches('/'), &sheet))
            }
            "memberofsheetorchildren" => sheet().is_some_and(|sheet| {
                let pattern = argument.trim_end_matches('/');
                matches_wildcard(pattern, &sheet) || matches_wildcard(&format!("{pattern}/*"), &sheet)
            }),
            "hascomponentclass" => part
                .map_or(Ok(Vec::new()), |part| self.component_classes(part))?
                .iter()
                .any(|it| it == argument),
            "getfield" => return Ok(Value::Text("".into())),
            "parent.getfield" => {
                return Ok(Value::Text(
                    part.and_then(|part| part.fields.get(argument)).map_or("", |it| it).into(),
                ));
            }
            "existsonlayer" => {
                let names =
                    node.map_or(Vec::from_iter((thing == Thing::Edge).then(|| "Edge.Cuts".into())), names_in);
                let is_it =
                    |name: &String| matches_wildcard(argument, name) || matches_wildcard(name, argument);
                names.iter().any(is_it)
                    || self.draft.layers.copper(&names) & self.draft.layers.matching(argument) != 0
            }
            _ => return Err(format!("the function {}", brief(name))),
        }))
    }

    /// The value of an expression that is about one thing, or about none.
    pub fn evaluate(&self, expression: &'d Expression, thing: Thing) -> Found<'d> {
        let holds = |part| Ok::<_, String>(self.evaluate(part, thing)?.number() != 0.0);
        // One part may settle it, whatever the others are.
        let settle = |parts: &'d [Expression], settles: bool| {
            let results: Vec<_> = parts.iter().map(holds).collect();
            match results.contains(&Ok(settles)) {
                true => Ok(truth(settles)),
                false => results.into_iter().find_map(Result::err).map_or(Ok(truth(!settles)), Err),
            }
        };
        match expression {
            Expression::Number(number) => Ok(Value::Number(*number)),
            Expression::Text(text) => Ok(Value::Text(text.into())),
            Expression::Property(_, name) => self.property(thing, name),
            Expression::Call(_, name, arguments) => {
                self.call(thing, name, arguments.first().map_or("", |first| first))
            }
            Expression::Not(inner) => Ok(truth(!holds(inner)?)),
            Expression::All(parts) => settle(parts, false),
            Expression::Any(parts) => settle(parts, true),
            Expression::Binary(operator, parts) => {
                Ok(self.evaluate(&parts[0], thing)?.apply(*operator, &self.evaluate(&parts[1], thing)?))
            }
        }
    }
}
