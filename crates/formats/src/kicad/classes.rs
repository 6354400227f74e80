//! The class of each net.

use blockroute_core::HashMap;
use blockroute_pcb::Class;

use super::draft::Draft;
use super::patterns::{NetPattern, partner_name};
use super::settings::{Assigned, NetClass, ViaPreset, rounded};

const DEFAULT: &str = "Default";

/// The class that some make together, each giving what those before it leave out, and its via.
fn combined(own: &[&NetClass], default: &NetClass, least_clearance: f64) -> (Class, ViaPreset) {
    let mut inherits = own.is_empty();
    let mut find = |field: fn(&NetClass) -> Option<f64>, usual: f64| {
        let found = own.iter().find_map(|class| field(class));
        inherits |= found.is_none();
        rounded(found.or(field(default)).unwrap_or(usual))
    };
    let width = find(|class| class.track_width.filter(|&width| width > 0.0), 0.2);
    let clearance = find(|class| class.clearance, 0.2).max(least_clearance).max(0.0);
    let via = ViaPreset {
        diameter: find(|class| class.via_diameter, 0.6),
        drill: find(|class| class.via_drill, 0.3),
    };
    let pair = (find(|class| class.diff_pair_width, 0.2), find(|class| class.diff_pair_gap, 0.25));
    let mut names: Vec<String> = own.iter().map(|class| class.name.clone()).collect();
    let mut class =
        Class::new(if own.is_empty() { DEFAULT.into() } else { names.join(",") }, width, clearance);
    names.extend(inherits.then(|| DEFAULT.into()));
    (class.pair, class.aliases) = (Some(pair), names);
    (class, via)
}

/// Gives each net its class and its partner, and gives each class's via. A class's aliases are the names of all
/// that it is made of.
pub(super) fn assign_classes(draft: &mut Draft<'_>) -> Vec<ViaPreset> {
    let (settings, least) = (&draft.settings.net_settings, rounded(draft.settings.minima().min_clearance));
    let mut listed: Vec<&NetClass> = settings.classes.iter().flatten().collect();
    let default =
        listed.iter().find(|class| class.name == DEFAULT).map(|&class| class.clone()).unwrap_or_default();
    listed.retain(|class| class.name != DEFAULT);
    // Before KiCad 9 there were no priorities, and a net had the first class that it matched.
    let has_priorities = listed.iter().any(|class| class.priority.is_some());
    listed.sort_by_key(|class| class.priority);
    let place = |name: &str| listed.iter().position(|class| class.name == name);
    let patterns = settings.netclass_patterns.iter().flatten();
    let patterns: Vec<_> =
        patterns.filter_map(|it| Some((NetPattern::new(&it.pattern), place(&it.netclass)?))).collect();
    let mut assigned: HashMap<&str, Vec<usize>> = HashMap::default();
    for (net, classes) in settings.netclass_assignments.iter().flatten() {
        let names = match classes {
            Assigned::One(name) => std::slice::from_ref(name),
            Assigned::Several(names) => names,
        };
        assigned.entry(net).or_default().extend(names.iter().filter_map(|name| place(name)));
    }
    for (index, class) in listed.iter().enumerate() {
        class.nets.iter().flatten().for_each(|net| assigned.entry(net).or_default().push(index));
    }

    let (mut known, mut all) = (HashMap::default(), Vec::new());
    let mut class_of = |members: Vec<usize>| {
        *known.entry(members).or_insert_with_key(|members| {
            let mut sorted = members.clone();
            sorted.sort_unstable();
            sorted.dedup();
            let with = |members: &[usize]| {
                combined(&Vec::from_iter(members.iter().map(|&it| listed[it])), &default, least)
            };
            let (mut class, via) = with(&sorted);
            let first = &members[..if has_priorities { 0 } else { members.len().min(1) }];
            class.clearance =
                class.clearance.max(if first.is_empty() { 0.0 } else { with(first).0.clearance });
            all.push((class, via));
            all.len() - 1
        })
    };
    class_of(Vec::new());
    (0..listed.len()).for_each(|class| _ = class_of(vec![class]));
    for (net, written) in draft.board.nets.iter_mut().zip(&draft.net_names) {
        let names = [&written.name, &net.name];
        let mut members =
            names.iter().find_map(|name| assigned.get(name.as_str())).cloned().unwrap_or_default();
        let matched = patterns
            .iter()
            .filter(|(pattern, _)| !net.name.is_empty() && names.iter().any(|name| pattern.matches(name)));
        members.extend(matched.map(|(_, class)| class));
        members.dedup();
        net.class = class_of(members);
        net.partner =
            partner_name(&written.name).and_then(|(name, _)| draft.nets_by_name.get(&name).copied());
    }
    let vias;
    (draft.board.classes, vias) = all.into_iter().unzip();
    vias
}
