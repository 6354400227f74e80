//! Freerouting's rules files (`.rules`), which change a design's rules.

use blockroute_pcb::{Board, Direction};

use super::classes::Rule;
use super::design::Design;
use super::parts::Library;
use super::shapes::layer_named;
use super::syntax::{Node, Read, brief, parse};
use super::warnings::warnings;
use super::wiring::nets_by_name;
use crate::Error;

/// The first inner bracket with a keyword and a name.
fn named<'n, 'a>(root: &'n Node<'a>, head: &'static str, name: &str) -> Option<&'n Node<'a>> {
    root.all(head).find(|node| node.words.first().is_some_and(|word| word == name))
}

/// The padstacks that a `(via_rule ...)` offers, each through a `(via NAME PADSTACK ...)`.
fn offered(root: &Node<'_>, rule: &Node<'_>, library: &Library<'_>, board: &mut Board) -> Read<Vec<usize>> {
    let padstack = |name: &str| {
        named(root, "via", name).map_or(Ok(name.into()), |via| via.word(1, "the padstack").map(String::from))
    };
    rule.words.iter().skip(1).map(|name| library.via(board, &padstack(name)?, rule)).collect()
}

/// The largest clearance whose type names a clearance class, as in `Power`, `Power_Power` or `Power-default`.
fn clearance_of(root: &Node<'_>, class: &str) -> Option<f64> {
    let names_it = |kind: &str| {
        let other = kind.strip_prefix(class).map(|rest| rest.trim_start_matches(['_', '-']));
        other.is_some_and(|other| ["", class, "default"].contains(&other))
    };
    let rules = root.all("rule").flat_map(|rule| &rule.nodes);
    let own = rules.filter(|rule| rule.one("type").words.iter().any(|kind| names_it(kind)));
    own.filter_map(|rule| rule.number(0).ok()).reduce(f64::max)
}

/// Takes up each layer's direction, and closes to tracks the layers that are not active.
fn apply_layer_rules(settings: &Node<'_>, board: &mut Board) -> Read<()> {
    let mut active: Vec<usize> = (0..board.layers.len()).collect();
    for node in settings.all("layer_rule") {
        let name = node.word(0, "the layer")?;
        let layer = layer_named(&board.layers, name)
            .ok_or_else(|| node.fault(format_args!("there is no layer {:?}", brief(name))))?;
        for (word, direction) in [("horizontal", Direction::Horizontal), ("vertical", Direction::Vertical)] {
            if node.has("preferred_direction", word) {
                board.layers[layer].direction = Some(direction);
            }
        }
        active.retain(|&other| other != layer || !node.has("active", "off"));
    }
    for class in board.classes.iter_mut().filter(|_| active.len() < board.layers.len()) {
        let is_own = |layer: &usize| class.layers.is_empty() || class.layers.contains(layer);
        class.layers = active.iter().copied().filter(is_own).collect();
        if class.layers.is_empty() {
            return Err(settings.fault(format_args!("no layer of class {:?} is active", brief(&class.name))));
        }
    }
    Ok(())
}

impl Design {
    /// The design with the widths, clearances, classes, vias and layers of one of Freerouting's rules files.
    ///
    /// # Errors
    /// If the file is malformed, or names a layer or padstack that neither it nor the design has.
    pub fn with_rules(mut self, bytes: &[u8]) -> Result<Self, Error> {
        parse(bytes, "rules", |root, text| {
            let (board, rules, scale) = (&mut self.board, &mut self.rules, self.scale);
            let (library, nets) = (Library::read(root, &board.layers, scale)?, nets_by_name(board));
            rules.general = rules.general.clone().with(root, &library, board, scale)?;
            for node in root.all("class") {
                let name = node.word(0, "the name")?;
                if rules.classes.iter().all(|class| class.0 != name) {
                    rules.add_class(node, Rule::default());
                }
                // A net with a rule of its own has a class of its own, under the same name.
                let class = rules.classes.iter().position(|class| class.0 == name).unwrap_or(0);
                let mut rule = rules.classes[class].1.clone();
                match node.value("clearance_class") {
                    Some("default") => rule = rule.with_clearance(None),
                    Some(own) => {
                        if let Some(clearance) = clearance_of(root, own) {
                            rule = rule.with_clearance(Some(clearance * scale));
                        }
                    }
                    None => {}
                }
                if let Some(vias) = node.value("via_rule").and_then(|name| named(root, "via_rule", name)) {
                    rule = rule.with_vias(offered(root, vias, &library, board)?);
                }
                rules.classes[class].1 = rule.with(node, &library, board, scale)?;
                for &net in node.words.iter().skip(1).filter_map(|net| nets.get(&**net)) {
                    let own = &mut board.nets[net].class;
                    *own = if rules.classes[*own].0 == name { *own } else { class };
                }
            }
            board.classes = rules.resolve(root)?;
            apply_layer_rules(root.one("autoroute_settings"), board)?;
            self.warnings
                .extend(warnings(root, text).into_iter().map(|warning| format!("the rules file, {warning}")));
            Ok(())
        })?;
        Ok(self)
    }
}
