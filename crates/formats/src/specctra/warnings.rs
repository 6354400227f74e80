//! Names what a design holds that may change the rules, but is not understood.

use super::classes::kinds_in;
use super::syntax::{Node, brief};
use crate::text::printable;

const MOST_WARNINGS: usize = 50;

/// For each bracket that can hold rules, the keywords that are understood in it or change nothing.
const KNOWN: [(&str, &str); 20] = [
    ("pcb", "parser resolution unit structure placement library network wiring color set_color part_library"),
    (
        "structure",
        "unit resolution layer boundary place_boundary plane keepout wire_keepout via_keepout place_keepout via rule \
         control grid snap_angle place_control place_rule",
    ),
    ("rules", "rule padstack via via_rule class snap_angle autoroute_settings"),
    ("layer", "type property direction rule"),
    ("control", "via_at_smd off_grid"),
    ("placement", "unit resolution place_control component"),
    ("component", "place"),
    ("place", "pn lock_type property logical_part status place_rule rule pin"),
    ("library", "unit resolution image padstack"),
    (
        "image",
        "unit side outline pin keepout wire_keepout via_keepout place_keepout property place_rule clearance_class",
    ),
    ("padstack", "unit shape attach rotate absolute"),
    ("network", "unit resolution net class class_class via via_rule"),
    ("class_class", "classes rule layer_rule"),
    ("layer_rule", "rule"),
    ("net", "pins order rule layer_rule circuit property net_number"),
    ("class", "rule layer_rule circuit clearance_class via_rule"),
    ("circuit", "use_via use_layer"),
    ("rule", "width clearance clear"),
    ("wiring", "unit resolution wire via"),
    ("keepout", "circle circ rect polygon poly path window rule clearance_class sequence_number"),
];

fn unknown(node: &Node<'_>, is_rules_file: bool, found: &mut Vec<(String, usize)>) {
    let Some((_, known)) = KNOWN.iter().find(|(head, _)| node.is(head)) else { return };
    for inner in &node.nodes {
        let mut note = |what: String| {
            let what = format!("{what} in ({} ...)", node.head);
            if found.len() < MOST_WARNINGS && found.iter().all(|(other, _)| *other != what) {
                found.push((what, inner.at));
            }
        };
        let first = inner.words.first().map_or("", |word| brief(word));
        let is_special = inner.is("snap_angle") && first.eq_ignore_ascii_case("ninety_degree")
            || inner.is("layer_rule") && is_rules_file
            || inner.is("clearance_class") && node.is("class") && first != "default" && !is_rules_file;
        if !known.split(' ').any(|head| inner.is(head)) {
            note(format!("({} ...)", brief(inner.head)));
            continue;
        } else if is_special {
            note(format!("({} {first})", inner.head));
        } else if node.is("rule") && inner.number(0).is_ok_and(|value| value > 0.0) {
            let types = inner.all("type").flat_map(|kind| &kind.words);
            types
                .filter(|name| kinds_in(name).is_none())
                .for_each(|name| note(format!("the clearance type {}", brief(name))));
        }
        unknown(inner, is_rules_file, found);
    }
}

pub(super) fn warnings(root: &Node<'_>, text: &str) -> Vec<String> {
    let mut found = Vec::new();
    unknown(root, root.is("rules"), &mut found);
    let line = |at: usize| text.as_bytes()[..at].iter().filter(|&&byte| byte == b'\n').count() + 1;
    found
        .into_iter()
        .map(|(what, at)| printable(&format!("line {}: {what} is not understood, and is ignored", line(at))))
        .collect()
}
