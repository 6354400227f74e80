//! Zones and rule areas.

use std::ops::Range;

use blockroute_pcb::{Joint, Keepout, Net, Plane, Point, Pour, Shape};

use super::curves::{corners, cross, length, unit};
use super::draft::{Draft, NetName, Opening, Origin};
use super::layers::{layers_in, names_in, sides};
use super::syntax::Node;
use crate::fault::Read;

/// KiCad fills a little further from things than their clearance, beyond the error of its polygons.
const EXTRA_CLEARANCE: f64 = 0.002;

/// A piece of a zone's fill, as the file stores it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct StoredFill {
    pub span: Range<usize>,
    pub net: Option<usize>,
    pub layer: usize,
    pub shape: Shape,
    pub clearance: f64,
}

/// An outline with its outer corners cut off as a chamfer or fillet of some size cuts them.
fn smoothed(ring: &[Point], size: f64, is_fillet: bool) -> Vec<Point> {
    let at = |index: usize| ring[index % ring.len()];
    let area: f64 = (0..ring.len()).map(|index| cross(at(index), at(index + 1))).sum();
    let corner = |index: usize| {
        let (tip, back, on) = (at(index + 1), at(index) - at(index + 1), at(index + 2) - at(index + 1));
        let (sin, cos) = (cross(unit(on), unit(back)), unit(on).x * unit(back).x + unit(on).y * unit(back).y);
        if sin * area <= 1e-9 {
            return vec![tip];
        }
        let cut = if is_fillet { size * (1.0 + cos) / sin.abs() } else { size }
            .min(length(back).min(length(on)) / 2.0);
        let (from, to) = (tip + unit(back) * cut, tip + unit(on) * cut);
        // A fillet is the curve of this weight between the two points of contact.
        let weight = if is_fillet { ((1.0 - cos) / 2.0).sqrt() } else { 0.0 };
        let point = |step: u8| {
            let t = f64::from(step) / 6.0;
            let [a, b, c] = [(1.0 - t) * (1.0 - t), 2.0 * weight * t * (1.0 - t), t * t];
            (from * a + tip * b + to * c) * (1.0 / (a + b + c))
        };
        (0..=6).step_by(if is_fillet { 1 } else { 6 }).map(point).collect()
    };
    (0..ring.len()).flat_map(corner).collect()
}

fn pour_of(draft: &Draft<'_>, zone: Node<'_>) -> Read<Pour> {
    let (pads, fill) = (zone.one("connect_pads").unwrap_or(zone), zone.one("fill").unwrap_or(zone));
    let size = |node: Node<'_>, head, usual: f64| Ok(node.optional(head)?.unwrap_or(usual).max(0.0));
    let mut pour = Pour::new(size(pads, "clearance", 0.5)?, size(zone, "min_thickness", 0.25)?);
    (pour.gap, pour.spoke) = (size(fill, "thermal_gap", 0.5)?, size(fill, "thermal_bridge_width", 0.5)?);
    pour.priority = size(zone, "priority", 0.0)? as u32;
    pour.is_hatched = !matches!(&*fill.value("mode"), "" | "polygon" | "segment");
    pour.hatch_width = size(fill, "hatch_thickness", 1.0)?;
    pour.tolerance = draft.settings.minima().max_error.clamp(0.0, 0.1) + EXTRA_CLEARANCE;
    pour.joint = match &*zone.value("connect_pads") {
        "yes" => Joint::Solid,
        "no" => Joint::None,
        "thru_hole_only" => Joint::ThermalIfDrilled,
        _ => Joint::Thermal,
    };
    Ok(pour)
}

/// Reads a zone, which is in board coordinates even within a part. Gives its stored fill.
pub(super) fn read_zone<'t>(draft: &mut Draft<'t>, origin: Origin<'t>) -> Read<Vec<StoredFill>> {
    let (zone, names) = (origin.node, names_in(origin.node));
    let mut rings =
        zone.all("polygon").map(|ring| Ok(Shape::polygon(corners(ring)?))).collect::<Read<Vec<_>>>()?;
    rings.retain(|ring| ring.is_filled);
    draft.count(zone, rings.iter().map(|ring| ring.points.len() * (1 + draft.layers.names.len())).sum())?;
    let Some((mut shape, layers)) = rings.first().cloned().map(|shape| (shape, draft.layers.copper(&names)))
    else {
        return Ok(Vec::new());
    };
    shape.windows = rings.into_iter().skip(1).map(|ring| ring.points).collect();
    draft.zones.push((zone, shape.clone(), layers));

    if let Some(rules) = zone.one("keepout") {
        let [tracks, vias, planes] =
            ["tracks", "vias", "copperpour"].map(|kind| rules.value(kind) == "not_allowed");
        for layer in layers_in(layers).filter(|_| tracks || vias || planes) {
            let mut keepout = Keepout::new(layer, shape.clone());
            (keepout.bars_tracks, keepout.bars_vias, keepout.bars_planes) = (tracks, vias, Some(planes));
            draft.add_keepout(origin, keepout)?;
        }
        return Ok(Vec::new());
    }
    for (kind, side) in [("Mask", 0), ("Mask", 1), ("Paste", 0), ("Paste", 1)] {
        let opening = || Opening { origin, shapes: vec![shape.clone()], side, is_mask: kind == "Mask" };
        draft.openings.extend(sides(&names, kind)[side].then(opening));
    }
    if layers == 0 {
        return Ok(Vec::new());
    }

    let (net, pour, first) = (draft.net_of(zone)?, pour_of(draft, zone)?, draft.board.planes.len());
    if zone.one("attr").is_some_and(|attributes| attributes.one("teardrop").is_some()) {
        for layer in layers_in(layers) {
            let mut keepout = Keepout::new(layer, shape.clone());
            keepout.net = net;
            draft.add_keepout(origin, keepout)?;
        }
    } else {
        if let Some(fill) =
            zone.one("fill").filter(|fill| matches!(&*fill.value("smoothing"), "chamfer" | "fillet"))
        {
            let size = fill.optional("radius")?.unwrap_or(0.0).max(0.0);
            shape.points =
                Shape::polygon(smoothed(&shape.points, size, fill.value("smoothing") == "fillet")).points;
        }
        // A zone of no net joins nothing, but takes room from lower ones.
        let net = net.unwrap_or_else(|| {
            *draft.nets_by_name.entry(String::new()).or_insert_with(|| {
                draft.board.nets.push(Net::new("", 0));
                draft.net_names.push(NetName { name: String::new(), token: "0".into() });
                draft.board.nets.len() - 1
            })
        });
        for layer in layers_in(layers) {
            let mut plane = Plane::new(net, layer, shape.clone());
            plane.pour = Some(pour);
            draft.board.planes.push(plane);
            draft.planes.push(origin);
        }
    }
    let mut stored = Vec::new();
    for piece in zone.all("filled_polygon") {
        let layer = draft.layers.index(&piece.value("layer")).unwrap_or(layers.trailing_zeros() as usize);
        let shape = Shape::polygon(corners(piece)?);
        draft.count(piece, shape.points.len())?;
        let plane =
            draft.board.planes[first..].iter_mut().find(|plane| plane.layer == layer && shape.is_filled);
        plane.into_iter().for_each(|plane| plane.stored.push(shape.clone()));
        stored.extend(shape.is_filled.then(|| StoredFill {
            span: piece.span(),
            net,
            layer,
            shape,
            clearance: pour.clearance,
        }));
    }
    Ok(stored)
}
