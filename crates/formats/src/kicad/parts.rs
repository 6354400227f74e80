//! Footprints.

use blockroute_core::HashMap;
use blockroute_pcb::{Pad, Point, Shape};

use super::curves::{Frame, bounds};
use super::draft::{Draft, Origin, Part};
use super::graphics::read_graphic;
use super::pads::read_pad;
use super::syntax::Node;
use super::zones::{StoredFill, read_zone};
use crate::crystals::is_crystal;
use crate::fault::Read;

/// The last version in which a tag made a net tie.
const TAGGED_TIES: u32 = 20220815;

/// The shorter side of the smallest exposed pad.
const LEAST_EXPOSED: f64 = 1.5;

fn fields_of(node: Node<'_>) -> HashMap<String, String> {
    let mut fields = HashMap::default();
    for field in node.brackets().filter(|field| matches!(field.head(), "property" | "fp_text")) {
        let (name, value) = (field.word(0), field.word(1).into_owned());
        let is_built_in = ["reference", "value"].iter().any(|own| name.eq_ignore_ascii_case(own));
        fields.extend(is_built_in.then(|| (name.to_uppercase(), value.clone())));
        fields.extend((field.head() == "property").then(|| (name.into(), value)));
    }
    fields
}

/// Lets the nets of a net tie touch the copper that ties them.
fn tie_nets(node: Node<'_>, pads: &mut [Pad], version: u32) {
    let lists: Vec<_> = node.all("net_tie_pad_groups").flat_map(Node::words).map(Node::text).collect();
    let is_tagged = version <= TAGGED_TIES && node.value("tags").starts_with("net tie");
    let is_tied = |pad: &&Pad| {
        is_tagged || lists.iter().flat_map(|list| list.split(',')).any(|pin| pin.trim() == pad.pin)
    };
    let tied: Vec<Pad> = pads.iter().filter(|pad| !pad.is_drawing).filter(is_tied).cloned().collect();
    for drawing in pads.iter_mut().filter(|pad| pad.is_drawing && pad.net.is_none()) {
        let touches = |pad: &&Pad| {
            pad.copper.iter().any(|(layer, shape)| {
                drawing.copper.iter().any(|(on, own)| on == layer && own.gap(shape) <= 0.0)
            })
        };
        drawing.tied = tied.iter().filter(touches).filter_map(|pad| pad.net).collect();
    }
}

/// Lets vias into a large surface pad that is marked as a heat sink, or that lies amid much smaller pins.
fn mark_exposed(pads: &mut [Pad], origins: &[Origin<'_>]) {
    let size = |origin: &Origin<'_>| origin.node.point("size").unwrap_or_default();
    let pins = || origins.iter().filter(|origin| origin.node.head() == "pad");
    let mut areas: Vec<f64> = pins().map(size).map(|size| size.x * size.y).collect();
    areas.sort_by(f64::total_cmp);
    let [low, high] = bounds(&Shape::path(pins().filter_map(|pin| pin.node.point("at").ok()), 0.0));
    for (pad, origin) in
        pads.iter_mut().zip(origins).filter(|(pad, it)| !pad.is_drawing && it.node.word(1) == "smd")
    {
        let (at, Point { x, y }) = (origin.node.point("at").unwrap_or_default(), size(origin));
        let is_amid = low.x < at.x
            && at.x < high.x
            && low.y < at.y
            && at.y < high.y
            && x * y > 2.0 * areas[areas.len() / 2];
        pad.takes_vias =
            x.min(y) >= LEAST_EXPOSED && (is_amid || origin.node.value("property") == "pad_prop_heatsink");
    }
}

/// Joins the pads that the part itself joins. `first` is the index of its first pad.
fn join_jumpers(node: Node<'_>, pads: &mut [Pad], first: usize) {
    let mut groups = HashMap::default();
    for group in node.all("jumper_pad_groups").flat_map(Node::brackets) {
        let name = group.head().trim_matches('"');
        groups.extend(
            group.words().map(Node::text).chain([name.into()]).map(|pin| (pin.into_owned(), name.to_owned())),
        );
    }
    let (joins_duplicates, mut firsts) = (node.has("duplicate_pad_numbers_are_jumpers"), HashMap::default());
    for (index, pad) in (first..).zip(pads).filter(|(_, pad)| !pad.is_drawing && !pad.pin.is_empty()) {
        if let Some(group) = groups.get(&pad.pin).or(joins_duplicates.then_some(&pad.pin)) {
            pad.jumper = Some(*firsts.entry((group.clone(), pad.net)).or_insert(index))
                .filter(|&other| other != index);
        }
    }
}

/// Reads a footprint, and gives the stored fills of its zones.
pub(super) fn read_part<'t>(draft: &mut Draft<'t>, node: Node<'t>) -> Read<Vec<StoredFill>> {
    let (part, first, fields) = (draft.parts.len(), draft.board.pads.len(), fields_of(node));
    let reference =
        fields.get("REFERENCE").filter(|name| !name.is_empty()).map_or("?", |name| name).to_owned();
    let is_sensitive = is_crystal(&reference, &node.word(0));
    draft.parts.push(Part {
        node,
        frame: Frame::of(node)?,
        fields,
        reference,
        courtyards: Default::default(),
    });
    let mut fills = Vec::new();
    for inner in node.brackets() {
        let origin = Origin { node: inner, part: Some(part) };
        match inner.head() {
            "pad" => read_pad(draft, inner, part)?,
            "zone" => fills.extend(read_zone(draft, origin)?),
            "stackup" => {}
            _ => read_graphic(draft, origin)?,
        }
    }
    draft.board.pads[first..].iter_mut().for_each(|pad| pad.is_sensitive = is_sensitive);
    tie_nets(node, &mut draft.board.pads[first..], draft.version);
    mark_exposed(&mut draft.board.pads[first..], &draft.pads[first..]);
    join_jumpers(node, &mut draft.board.pads[first..], first);
    Ok(fills)
}
