//! Rules, which a net takes from itself, then its class, then the board.

use blockroute_core::HashMap;
use blockroute_pcb::{Board, Class, Kind};

use super::dialects;
use super::parts::Library;
use super::shapes::layer_named;
use super::syntax::{Node, Read, brief};

/// Specctra's names for the kinds that clearances are between.
pub(super) const KINDS: [(&str, Kind); 6] = [
    ("wire", Kind::Track),
    ("via", Kind::Via),
    ("smd", Kind::SurfacePad),
    ("pin", Kind::ThroughPad),
    ("boundary", Kind::Edge),
    ("area", Kind::Keepout),
];

/// What one bracket says. The rest is inherited.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Rule {
    pub width: Option<f64>,
    pub clearance: Option<f64>,
    /// A kind that is absent stands for any.
    typed: Vec<([Option<Kind>; 2], f64)>,
    vias: Vec<usize>,
    layers: Vec<usize>,
}

/// The two kinds in a name such as `wire_via` or `default_smd`.
pub(super) fn kinds_in(name: &str) -> Option<[Option<Kind>; 2]> {
    let kind = |name: &str| {
        let found = KINDS.iter().find(|kind| kind.0.eq_ignore_ascii_case(name)).map(|kind| kind.1);
        (found.is_some() || name.eq_ignore_ascii_case("default")).then_some(found)
    };
    let (a, b) = name.split_once(['_', '-'])?;
    Some([kind(a)?, kind(b)?])
}

impl Rule {
    /// This rule, changed by what a bracket says.
    pub fn with(
        mut self,
        holder: &Node<'_>,
        library: &Library<'_>,
        board: &mut Board,
        scale: f64,
    ) -> Read<Self> {
        for node in holder.all("rule").flat_map(|rule| &rule.nodes) {
            if node.is("width") {
                self.width = Some(node.number(0)? * scale).filter(|&width| width != 0.0);
            } else if node.is_any(&["clearance", "clear"]) {
                let names: Vec<_> = node.all("type").flat_map(|kind| &kind.words).collect();
                let kinds: Vec<_> = names.iter().filter_map(|name| kinds_in(name)).collect();
                let value = node.number(0)? * scale;
                if value < 0.0 && (names.is_empty() || !kinds.is_empty()) {
                    return Err(node.fault("a clearance cannot be negative"));
                }
                self.clearance = if names.is_empty() { Some(value) } else { self.clearance };
                self.typed.extend(kinds.into_iter().map(|kinds| (kinds, value)));
            }
        }
        let circuit = holder.one("circuit");
        let (mut vias, mut layers) = (Vec::new(), Vec::new());
        for node in if holder.is("structure") { holder.all("via") } else { circuit.all("use_via") } {
            for name in &node.words {
                vias.push(library.via(board, name, node)?);
            }
        }
        for (node, name) in
            circuit.all("use_layer").flat_map(|node| node.words.iter().map(move |name| (node, name)))
        {
            layers.push(
                layer_named(&board.layers, name)
                    .ok_or_else(|| node.fault(format_args!("there is no layer {:?}", brief(name))))?,
            );
        }
        vias.sort_by_key(|&via| dialects::via_rank(&board.padstacks[via].name));
        self.vias = if vias.is_empty() { self.vias } else { vias };
        self.layers = if layers.is_empty() { self.layers } else { layers };
        Ok(self)
    }

    pub fn with_clearance(self, clearance: Option<f64>) -> Self {
        Self { clearance, ..self }
    }

    pub fn with_vias(self, vias: Vec<usize>) -> Self {
        Self { vias, ..self }
    }

    fn typed(&self, a: Option<Kind>, b: Option<Kind>) -> Option<f64> {
        self.typed.iter().rfind(|(kinds, _)| *kinds == [a, b] || *kinds == [b, a]).map(|(_, value)| *value)
    }

    fn between(&self, a: Kind, b: Kind) -> Option<f64> {
        let (a, b) = (Some(a), Some(b));
        self.typed(a, b).or(self.typed(None, b)).or(self.typed(a, None)).or(self.clearance)
    }

    /// The class that has this rule, and the board's for the rest.
    fn class(&self, name: &str, board: &Self, (width, clearance): (f64, f64)) -> Class {
        let clearance = self.clearance.unwrap_or(clearance);
        let mut class = Class::new(name, self.width.unwrap_or(width), clearance);
        class.aliases = dialects::class_aliases(name);
        for (a, b) in [Kind::Track, Kind::Via].into_iter().flat_map(|a| KINDS.map(|(_, b)| (a, b))) {
            let value = match b {
                Kind::Keepout => [self, board].into_iter().find_map(|rule| rule.typed(Some(a), Some(b))),
                _ => self.between(a, b).or(board.between(a, b)).filter(|&value| value != clearance),
            };
            class.exceptions.extend(value.map(|value| (a, b, value)));
        }
        class.vias.clone_from(if self.vias.is_empty() { &board.vias } else { &self.vias });
        class.layers.clone_from(&self.layers);
        class
    }
}

/// The rules as a design states them, from which the board's classes are worked out.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rules {
    pub general: Rule,
    /// The first is for nets of no class.
    pub classes: Vec<(String, Rule)>,
    /// The class that lists each net.
    members: HashMap<String, usize>,
}

impl Rules {
    pub fn new(general: Rule) -> Self {
        Self { general, classes: vec![("default".into(), Rule::default())], members: HashMap::default() }
    }

    pub fn add_class(&mut self, node: &Node<'_>, rule: Rule) {
        self.members.extend(node.words.iter().skip(1).map(|net| (net.to_string(), self.classes.len())));
        self.classes.push((node.words.first().map_or("", |name| name).into(), rule));
    }

    pub fn class_of(&self, net: &str) -> usize {
        self.members.get(net).copied().unwrap_or(0)
    }

    /// The classes. A board may state its width or its clearance in classes alone.
    pub fn resolve(&self, holder: &Node<'_>) -> Read<Vec<Class>> {
        let (general, own) = (&self.general, || self.classes.iter().map(|(_, rule)| rule));
        let width = general.width.or_else(|| own().find_map(|rule| rule.width));
        let width = width.ok_or_else(|| holder.fault("no (rule (width ...)) gives the tracks a width"))?;
        let between_tracks = |rule: &Rule| rule.between(Kind::Track, Kind::Track).or(rule.typed(None, None));
        let largest = || own().chain([general]).filter_map(between_tracks).reduce(f64::max);
        let clearance = general.clearance.or_else(largest);
        let clearance =
            clearance.ok_or_else(|| holder.fault("no (rule (clearance ...)) keeps the nets apart"))?;
        Ok(self.classes.iter().map(|(name, rule)| rule.class(name, general, (width, clearance))).collect())
    }
}
