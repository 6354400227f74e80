//! Rules, which a net takes from itself, then its class, then the board.

use blockroute_pcb::{Board, Class, Kind};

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
#[derive(Clone, Default, PartialEq)]
pub(super) struct Rule {
    width: Option<f64>,
    clearance: Option<f64>,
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
                // Specctra's -1 turns a rule off.
                let value = node.number(0)?.max(0.0) * scale;
                let names: Vec<_> = node.all("type").flat_map(|kind| &kind.words).collect();
                self.clearance = if names.is_empty() { Some(value) } else { self.clearance };
                self.typed.extend(names.into_iter().filter_map(|name| Some((kinds_in(name)?, value))));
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
        self.vias = if vias.is_empty() { self.vias } else { vias };
        self.layers = if layers.is_empty() { self.layers } else { layers };
        Ok(self)
    }

    pub fn or_width(self, width: Option<f64>) -> Self {
        Self { width: self.width.or(width), ..self }
    }

    fn typed(&self, a: Option<Kind>, b: Option<Kind>) -> Option<f64> {
        self.typed.iter().rfind(|(kinds, _)| *kinds == [a, b] || *kinds == [b, a]).map(|(_, value)| *value)
    }

    fn between(&self, a: Kind, b: Kind) -> Option<f64> {
        let (a, b) = (Some(a), Some(b));
        self.typed(a, b).or(self.typed(None, b)).or(self.typed(a, None)).or(self.clearance)
    }

    /// The class that has this rule, and the board's for the rest.
    pub fn class(&self, name: &str, board: &Self) -> Option<Class> {
        let clearance = self.clearance.or(board.clearance).unwrap_or(0.0);
        let mut class = Class::new(name, self.width.or(board.width)?, clearance);
        for (a, b) in [Kind::Track, Kind::Via].into_iter().flat_map(|a| KINDS.map(|(_, b)| (a, b))) {
            let value = match b {
                Kind::Keepout => board.typed(Some(a), Some(b)),
                _ => self.between(a, b).or(board.between(a, b)).filter(|&value| value != clearance),
            };
            class.exceptions.extend(value.map(|value| (a, b, value)));
        }
        class.vias.clone_from(if self.vias.is_empty() { &board.vias } else { &self.vias });
        class.layers.clone_from(&self.layers);
        Some(class)
    }
}
