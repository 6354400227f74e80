//! Rules that hold on some layers, or between two classes.

use blockroute_pcb::{Board, Condition, Constraint, CustomRule, Kind, Range, Side, Thing};

use super::classes::{Rules, kinds_in};
use super::shapes::layer_named;
use super::syntax::{Node, Read, brief};

/// The rules that one design may have of these kinds. Each has a label for every thing on the board.
const MOST_RULES: usize = 500;

/// A clearance between two sets of classes. A kind that is absent stands for any.
struct Clearance {
    classes: [Vec<bool>; 2],
    kinds: [Option<Kind>; 2],
    length: f64,
    layers: u32,
}

struct Reader<'a> {
    board: &'a Board,
    scale: f64,
    widths: Vec<(Vec<bool>, f64, u32)>,
    clearances: Vec<Clearance>,
}

impl Reader<'_> {
    /// Reads the `(rule ...)` in a bracket.
    fn rule(&mut self, holder: &Node<'_>, classes: [&[bool]; 2], layers: u32) -> Read<()> {
        for node in holder
            .all("rule")
            .flat_map(|rule| &rule.nodes)
            .filter(|it| it.is_any(&["width", "clearance", "clear"]))
        {
            let length = node.number(0)? * self.scale;
            if length < 0.0 || self.widths.len() + self.clearances.len() > MOST_RULES {
                let limit = format!(
                    "the design is past the limit of {MOST_RULES} rules for layers and pairs of classes"
                );
                return Err(node.fault(if length < 0.0 { "it cannot be negative" } else { &limit }));
            }
            if node.is("width") {
                self.widths.push((classes[0].to_vec(), length, layers));
                continue;
            }
            let names: Vec<_> = node.all("type").flat_map(|kind| &kind.words).collect();
            let all =
                names.iter().filter_map(|name| kinds_in(name)).chain(names.is_empty().then_some([None; 2]));
            for kinds in all.flat_map(|[a, b]| [[a, b]].into_iter().chain((a != b).then_some([b, a]))) {
                self.clearances.push(Clearance { classes: classes.map(Vec::from), kinds, length, layers });
            }
        }
        Ok(())
    }

    /// Reads each `(layer_rule ...)` in a bracket.
    fn layer_rules(&mut self, holder: &Node<'_>, classes: [&[bool]; 2]) -> Read<()> {
        for node in holder.all("layer_rule") {
            let layer = |name: &str| {
                layer_named(&self.board.layers, name)
                    .ok_or_else(|| node.fault(format_args!("there is no layer {:?}", brief(name))))
            };
            let layers = node.words.iter().try_fold(0, |set, name| Ok(set | 1 << layer(name)?))?;
            self.rule(node, classes, layers)?;
        }
        Ok(())
    }

    fn class_of(&self, thing: Thing) -> usize {
        self.board.net_of(thing).map_or(0, |net| self.board.nets[net].class)
    }

    /// The kind of copper, and the clearance that it asks for itself.
    fn copper(&self, thing: Thing) -> Option<(Kind, f64)> {
        match thing {
            Thing::Track(_) | Thing::Plane(_) => Some((Kind::Track, 0.0)),
            Thing::Via(_) => Some((Kind::Via, 0.0)),
            Thing::Pad(pad) => {
                let pad = &self.board.pads[pad];
                let is_surface = pad.copper.iter().all(|(layer, _)| *layer == pad.copper[0].0);
                Some((if is_surface { Kind::SurfacePad } else { Kind::ThroughPad }, pad.clearance))
            }
            _ => None,
        }
    }

    /// A rule for the copper whose class `yields` to it.
    fn custom(&self, rule: &Clearance, yields: impl Fn(usize) -> bool) -> CustomRule {
        let side = |side: Side| {
            let is_in = |thing| {
                let is_like =
                    |(kind, own)| rule.kinds[side as usize].is_none_or(|it| it == kind) && own <= rule.length;
                let class = self.class_of(thing);
                self.copper(thing).is_some_and(is_like)
                    && rule.classes[side as usize][class]
                    && (side == Side::A || yields(class))
            };
            Condition::Is(side, self.board.labels(|thing| is_in(thing).into()))
        };
        let condition = Condition::All(vec![side(Side::A), side(Side::B)]);
        let mut custom =
            CustomRule::new("clearance", Constraint::Clearance, Range::at_least(rule.length), condition);
        custom.layers = rule.layers;
        custom
    }
}

/// The rules of layers, of classes and nets on layers, and between classes. Each of those outranks the last.
pub(super) fn conditional_rules(
    root: &Node<'_>,
    rules: &Rules,
    board: &Board,
    scale: f64,
) -> Read<Vec<CustomRule>> {
    let (structure, network, all) =
        (root.one("structure"), root.one("network"), vec![true; board.classes.len()]);
    let mut reader =
        Reader { board, scale: structure.scale(scale)?, widths: Vec::new(), clearances: Vec::new() };
    for (layer, node) in structure.all("layer").enumerate() {
        reader.rule(node, [&all; 2], 1 << layer)?;
    }
    // What a class states itself outranks a layer's rule.
    for (class, (_, own)) in rules.classes.iter().enumerate() {
        reader.widths.iter_mut().for_each(|rule| rule.0[class] &= own.width.is_none());
        reader.clearances.iter_mut().for_each(|rule| rule.classes[0][class] &= own.clearance.is_none());
    }
    reader.scale = network.scale(scale)?;
    let named = |name: &str| Vec::from_iter(board.classes.iter().map(|class| class.name == name));
    let has_layer_rule = |node: &&Node<'_>| node.all("layer_rule").next().is_some();
    for node in network.all("class").filter(has_layer_rule) {
        reader.layer_rules(node, [&named(node.word(0, "the name")?), &all])?;
    }
    for node in network.all("net").filter(has_layer_rule) {
        let own = board.nets.iter().find(|net| node.words.first().is_some_and(|name| *name == net.name));
        reader.layer_rules(
            node,
            [&Vec::from_iter((0..all.len()).map(|class| own.is_some_and(|net| net.class == class))), &all],
        )?;
    }

    // Two nets keep the larger of their clearances on a layer.
    let (mut found, on_layers) = (Vec::new(), std::mem::take(&mut reader.clearances));
    let asked = |class: usize, layers: u32| {
        let is_own = |rule: &&Clearance| {
            rule.classes[0][class] && rule.layers & layers == layers && rule.kinds == [None; 2]
        };
        on_layers.iter().rfind(is_own).map_or(board.classes[class].clearance, |rule| rule.length)
    };
    let mut rising: Vec<&Clearance> = on_layers.iter().collect();
    rising.sort_by(|a, b| a.length.total_cmp(&b.length));
    found.extend(
        rising.into_iter().map(|rule| reader.custom(rule, |class| asked(class, rule.layers) <= rule.length)),
    );
    for node in network.all("class_class") {
        let names = node.all("classes").flat_map(|classes| &classes.words).chain(&node.words);
        let sets: Vec<Vec<bool>> = names.map(|name| named(name)).collect();
        for (a, b) in sets.iter().enumerate().flat_map(|(index, a)| sets[..index].iter().map(move |b| (a, b)))
        {
            reader.rule(node, [a, b], u32::MAX).and_then(|()| reader.layer_rules(node, [a, b]))?;
        }
    }
    found.extend(reader.clearances.iter().map(|rule| reader.custom(rule, |_| true)));
    for (classes, width, layers) in &reader.widths {
        let labels = board
            .labels(|thing| (matches!(thing, Thing::Track(_)) && classes[reader.class_of(thing)]).into());
        let range = Range { best: Some(*width), ..Range::default() };
        let mut custom = CustomRule::new("width", Constraint::Width, range, Condition::Is(Side::A, labels));
        custom.layers = *layers;
        found.push(custom);
    }
    Ok(found)
}
