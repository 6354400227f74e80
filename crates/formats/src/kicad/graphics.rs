//! Drawings and text, by what their layers make of them.

use blockroute_core::HashMap;
use blockroute_pcb::{Keepout, Pad, Point, Shape};

use super::curves::{Frame, are_near, bounds, grown};
use super::draft::{Draft, Opening, Origin};
use super::drawings::{dimension, figure, is_figure, kind_of, line_of, stroke_width, text_box};
use super::layers::{layers_in, names_in, sides};
use super::text;
use crate::fault::Read;

/// KiCad keeps everything this far from a barcode.
const QUIET_ZONE: f64 = 1.0;

/// What an item covers, in board coordinates.
fn shapes_of(draft: &Draft<'_>, Origin { node, part }: Origin<'_>) -> Read<Vec<Shape>> {
    let (part, none) = (part.map(|part| &draft.parts[part]), HashMap::default());
    let (frame, variables) =
        (part.map(|part| part.frame), [part.map_or(&none, |part| &part.fields), &draft.variables]);
    let placed = |shape: Shape| frame.unwrap_or_default().shape(&shape);
    Ok(match kind_of(node) {
        _ if is_figure(node) => figure(node)?.map(placed).into_iter().collect(),
        "text" | "property" => text::outline(node, frame, variables)?,
        "text_box" => vec![placed(text_box(node)?)],
        "table" => {
            let cells = node.all("cells").flat_map(|cells| cells.all("table_cell"));
            let border = node.one("border").map_or(Ok(0.0), stroke_width)?;
            cells.map(|cell| Ok(placed(grown(text_box(cell)?, border / 2.0)))).collect::<Read<_>>()?
        }
        "dimension" => {
            let label = node.one("gr_text").map(|label| text::outline(label, None, variables)).transpose()?;
            dimension(node)?.into_iter().chain(label.into_iter().flatten()).collect()
        }
        "target" => {
            let size = node.optional("size")?.unwrap_or(0.0).abs();
            vec![Shape::circle(node.point("at")?, size * std::f64::consts::SQRT_2 + stroke_width(node)?)]
        }
        "barcode" => {
            let half = (node.point("size")?
                + node.one("margins").map_or(Ok(Point::default()), |it| it.xy())? * 2.0)
                * 0.5;
            vec![grown(Frame::of(node)?.shape(&Shape::rect(half * -1.0, half)), QUIET_ZONE)]
        }
        _ => return Err(node.fault("this kind of item is not known, so copper cannot be kept from it")),
    })
}

/// Reads any item but a part, pad, zone, track or via.
pub(super) fn read_graphic<'t>(draft: &mut Draft<'t>, origin: Origin<'t>) -> Read<()> {
    let (node, names) = (origin.node, names_in(origin.node));
    if names.is_empty() || matches!(node.head(), "image" | "point" | "generated" | "group") {
        return Ok(());
    }
    let is_on = |layer: &str| names.iter().any(|name| name == layer);
    let (copper, courtyards) = (draft.layers.copper(&names), sides(&names, "CrtYd"));
    if (is_on("Edge.Cuts") || courtyards.contains(&true)) && is_figure(node) {
        let frame = origin.part.map(|part| draft.parts[part].frame).unwrap_or_default();
        let line = frame.shape(&Shape::path(line_of(node)?, 0.0)).points;
        draft.count(node, line.len())?;
        match origin.part.filter(|_| !is_on("Edge.Cuts")) {
            Some(part) => draft.parts[part].courtyards[usize::from(courtyards[1])].push(line),
            None => draft.edges.extend(is_on("Edge.Cuts").then_some(line)),
        }
        return Ok(());
    }
    if is_on("Edge.Cuts") && node.head().starts_with(['g', 'f']) && !kind_of(node).starts_with("text") {
        return shapes_of(draft, origin).map(drop);
    }
    let (mask, paste) = (sides(&names, "Mask"), sides(&names, "Paste"));
    // Only a via that the mask leaves open can be printed on.
    let checks_silk = draft.settings.severity("silk_over_copper") == Some("error");
    let silk = [0, 1].map(|side| sides(&names, "SilkS")[side] && checks_silk && !draft.is_tented[side]);
    if copper == 0 && !is_on("Margin") && ![mask, paste, silk].as_flattened().contains(&true) {
        return Ok(());
    }
    let shapes = shapes_of(draft, origin)?;
    draft.count(node, shapes.iter().map(|shape| 4 + shape.points.len()).sum())?;
    let Some(first) = shapes.first() else { return Ok(()) };

    if copper != 0 {
        let (net, part) = (draft.net_of(node)?, origin.part.map_or("", |part| &draft.parts[part].reference));
        let copper = shapes.iter().flat_map(|shape| layers_in(copper).map(|layer| (layer, shape.clone())));
        let name = if is_figure(node) { "drawing" } else { "text" };
        let mut pad = Pad::new(part, name, net, first.points[0], copper);
        (pad.is_drawing, pad.is_boxed) = (true, !is_figure(node));
        draft.add_pad(origin, pad)?;
    }
    for shape in shapes.iter().filter(|_| is_on("Margin") && is_figure(node)) {
        let rim: Vec<Point> =
            shape.points.iter().chain(shape.points.first().filter(|_| shape.is_filled)).copied().collect();
        let lines = rim.windows(2).map(|ends| Shape::path(ends.iter().copied(), 2.0 * shape.radius));
        draft.board.cutouts.extend(lines.chain((rim.len() == 1).then(|| shape.clone())));
    }
    for (side, layer) in draft.layers.outer().into_iter().enumerate() {
        for is_mask in [true, false].into_iter().filter(|&is_mask| if is_mask { mask } else { paste }[side]) {
            let margin = node.optional("solder_mask_margin")?.unwrap_or(if copper == 0 {
                0.0
            } else {
                draft.mask_margin
            });
            let shapes = shapes.iter().map(|shape| grown(shape.clone(), margin.max(0.0))).collect();
            draft.openings.push(Opening { origin, shapes, side, is_mask });
        }
        for shape in shapes.iter().filter(|_| silk[side]) {
            let mut keepout = Keepout::new(layer, shape.clone());
            keepout.bars_tracks = false;
            keepout.clearance = (draft.mask_margin + draft.settings.minima().min_silk_clearance).max(0.0);
            draft.add_keepout(origin, keepout)?;
        }
    }
    Ok(())
}

/// Closes each opening to vias, and one in the mask to all nets but the one that it already bares.
pub(super) fn close_openings(draft: &mut Draft<'_>) -> Read<()> {
    let outer = draft.layers.outer();
    let pads = draft
        .board
        .pads
        .iter()
        .flat_map(|pad| pad.copper.iter().map(|(layer, shape)| (pad.net, *layer, shape)));
    let planes = draft.board.planes.iter().map(|plane| (Some(plane.net), plane.layer, &plane.shape));
    let tracks: Vec<_> = draft
        .board
        .wiring
        .tracks
        .iter()
        .map(|it| (it.net, it.layer, Shape::path(it.points.iter().copied(), it.width)))
        .collect();
    let boxed = |all: &mut dyn Iterator<Item = (Option<usize>, usize, &Shape)>| -> Vec<_> {
        all.filter(|it| outer.contains(&it.1))
            .map(|(net, layer, shape)| (net, layer, bounds(shape), shape.clone()))
            .collect()
    };
    if draft.openings.is_empty() {
        return Ok(());
    }
    let fixed = boxed(&mut pads.chain(tracks.iter().map(|it| (it.0, it.1, &it.2))));
    let poured = boxed(&mut planes.into_iter());
    let exposed: Vec<_> =
        draft.board.pads.iter().filter(|pad| pad.takes_vias).flat_map(|pad| pad.copper.clone()).collect();
    let heeds_mask = draft.settings.severity("solder_mask_bridge") != Some("ignore");
    for Opening { origin, shapes, side, is_mask } in std::mem::take(&mut draft.openings) {
        let around = bounds(&Shape::path(shapes.iter().flat_map(bounds), 0.0));
        let bared = |all: &[(Option<usize>, usize, [Point; 2], Shape)]| {
            let near = all.iter().filter(|it| is_mask && it.1 == outer[side] && are_near(around, it.2, 0.0));
            let mut nets: Vec<_> =
                near.filter(|it| shapes.iter().any(|shape| it.3.gap(shape) <= 0.0)).map(|it| it.0).collect();
            nets.sort_unstable();
            nets.dedup();
            nets
        };
        let of_fixed = bared(&fixed);
        let is_allowed = origin.part.is_some_and(|part| draft.parts[part].allows_bridges());
        // An opening over the pads of several nets is meant to be so, unless KiCad takes it for an error.
        if of_fixed.len() > 1 && (is_allowed || !draft.checks_mask()) {
            continue;
        }
        let nets = if of_fixed.is_empty() { bared(&poured) } else { of_fixed };
        let is_exposed = exposed
            .iter()
            .any(|(layer, pad)| *layer == outer[side] && pad.covers((around[0] + around[1]) * 0.5));
        for shape in shapes.iter().filter(|_| is_mask || !is_exposed) {
            let mut keepout = Keepout::new(outer[side], shape.clone());
            (keepout.is_opening, keepout.bars_planes) = (!is_exposed, Some(false));
            keepout.bars_tracks = is_mask && heeds_mask && !is_allowed;
            keepout.bars_vias = keepout.bars_tracks;
            keepout.net = if let [only] = nets[..] { only } else { None };
            draft.add_keepout(origin, keepout)?;
        }
    }
    Ok(())
}
