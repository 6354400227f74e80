//! The tracks and vias that a board already has.

use blockroute_pcb::{Hold, Padstack, Shape, Track, Via};

use super::curves::{arc, grown};
use super::draft::{Draft, Opening, Origin};
use super::layers::{names_in, sides};
use super::pads::form_on;
use super::syntax::Node;
use crate::fault::Read;

fn hold_of(item: Node<'_>) -> Hold {
    if item.has("locked") { Hold::Protected } else { Hold::Free }
}

/// What a `(tenting ...)` says of the front and the back, in the form of KiCad 9 or of KiCad 10.
pub(super) fn tenting(holder: Node<'_>, otherwise: [bool; 2]) -> [bool; 2] {
    let Some(node) = holder.one("tenting") else { return otherwise };
    let is_listed = node.brackets().next().is_none();
    let side = |(name, usual): (&'static str, bool)| match &*node.value(name) {
        _ if is_listed => node.has(name),
        "yes" => true,
        "no" => false,
        _ => usual,
    };
    [("front", otherwise[0]), ("back", otherwise[1])].map(side)
}

/// Reads a segment or an arc, and tells whether it lies on a copper layer.
pub(super) fn read_track<'t>(draft: &mut Draft<'t>, node: Node<'t>) -> Read<bool> {
    let names = names_in(node);
    let Some(layer) = names.iter().find_map(|name| draft.layers.index(name)) else { return Ok(false) };
    let points =
        if node.head() == "arc" { arc(node)? } else { vec![node.point("start")?, node.point("end")?] };
    draft.count(node, points.len())?;
    let mut track = Track::new(draft.net_of(node)?, layer, node.need("width")?.number(0)?, points);
    track.hold = hold_of(node);
    for side in (0..2).filter(|&side| sides(&names, "Mask")[side]) {
        let margin = node.optional("solder_mask_margin")?.unwrap_or(draft.mask_margin);
        let shapes = vec![grown(Shape::path(track.points.iter().copied(), track.width), margin)];
        draft.openings.push(Opening { origin: Origin { node, part: None }, shapes, side, is_mask: true });
    }
    draft.board.wiring.tracks.push(track);
    Ok(true)
}

/// The index of a via's padstack, which is added if it is new.
pub(super) fn padstack(
    draft: &mut Draft<'_>,
    diameters: &[(usize, f64)],
    drill: f64,
    is_tented: [bool; 2],
) -> usize {
    let copper = diameters.iter().map(|&(layer, diameter)| (layer, Shape::circle((0.0, 0.0), diameter)));
    let mut padstack = Padstack::new(format!("{}/{drill}", diameters[0].1), copper);
    padstack.drill = Some(drill);
    padstack.mask_margins = is_tented.map(|is_tented| (!is_tented).then_some(draft.mask_margin));
    let all = &mut draft.board.padstacks;
    all.iter()
        .rev()
        .take(64)
        .position(|other| *other == padstack)
        .map(|back| all.len() - 1 - back)
        .unwrap_or_else(|| {
            all.push(padstack);
            all.len() - 1
        })
}

pub(super) fn read_via<'t>(draft: &mut Draft<'t>, node: Node<'t>) -> Read<()> {
    let mut ends: Vec<usize> = names_in(node).iter().filter_map(|name| draft.layers.index(name)).collect();
    ends.sort_unstable();
    let [first, last] = match ends[..] {
        [first, last] if ["blind", "buried", "micro"].into_iter().any(|kind| node.has(kind)) => [first, last],
        _ => draft.layers.outer(),
    };
    let diameter = |layer: usize| {
        let size = form_on(node, &draft.layers.names[layer][0]).one("size");
        Ok((layer, size.map_or_else(|| node.need("size"), Ok)?.number(0)?))
    };
    let diameters = (first..=last).map(diameter).collect::<Read<Vec<_>>>()?;
    // A via with no drill has its class's, which is at most as wide as itself.
    let drill = node.optional("drill")?.filter(|&drill| drill > 0.0).unwrap_or(diameters[0].1);
    draft.count(node, diameters.len())?;
    let padstack = padstack(draft, &diameters, drill, tenting(node, draft.is_tented));
    let mut via = Via::new(draft.net_of(node)?, padstack, node.point("at")?);
    via.hold = hold_of(node);
    draft.board.wiring.vias.push(via);
    Ok(())
}
