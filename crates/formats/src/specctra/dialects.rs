//! What one CAD tool means, where Specctra says otherwise or nothing.

use std::cmp::Reverse;

use super::shapes::shape_nodes;
use super::syntax::Node;

/// In mils, a via below this is under 0.2 mm across, which nobody makes.
const LEAST_VIA_MILS: f64 = 8.0;

/// How many times longer the design's unit is than it says.
///
/// EasyEDA counts in steps of 10 mil and calls them `mil`, though later versions of EasyEDA Pro write true
/// mils. Both export a board as one part `u1`, with a via `via0`, whose size tells which is meant.
pub(super) fn stretch(root: &Node<'_>) -> f64 {
    let is_named = |node: &Node<'_>, name: &str| node.words.first().is_some_and(|word| word == name);
    let mut parts = root.one("placement").all("component");
    let is_one_part = parts.next().is_some_and(|part| is_named(part, "u1")) && parts.next().is_none();
    let vias = root.one("library").all("padstack").filter(|padstack| is_named(padstack, "via0"));
    let mut shapes = vias.flat_map(|via| via.all("shape")).flat_map(shape_nodes);
    let is_tiny = shapes.next().is_some_and(|shape| shape.number(1).is_ok_and(|size| size < LEAST_VIA_MILS));
    let says_mil = root.has("resolution", "mil") && root.value("unit").is_none();
    if is_one_part && says_mil && is_tiny { 10.0 } else { 1.0 }
}

/// LibrePCB joins copper only at equal vertices, and at the centres of pads and vias.
pub(super) fn joins_at_vertices(root: &Node<'_>) -> bool {
    root.one("parser").has("host_cad", "LibrePCB")
}

/// Orders a list of vias. LibrePCB lists them by drill, and marks the sizes of its default one `auto`.
pub(super) fn via_rank(name: &str) -> Reverse<usize> {
    Reverse(name.strip_prefix("via-").map_or(0, |sizes| sizes.matches("auto").count()))
}

/// What KiCad's user calls a class. It exports `Default` as `kicad_default`, and a class that inherits
/// from others under all their names, as in `Power,Default`.
pub(super) fn class_aliases(name: &str) -> Vec<String> {
    if name == "kicad_default" {
        return vec!["Default".into()];
    }
    name.split(',').filter(|&part| part != name && part != "Default").map(String::from).collect()
}
