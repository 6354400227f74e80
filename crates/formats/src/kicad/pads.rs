//! Pads, with their shapes, holes and spokes.

use blockroute_pcb::{Keepout, Pad, Point, Shape, Spoke};

use super::curves::{CHORD_ERROR, Frame, bounds, cut_box, grown};
use super::draft::{Draft, Opening, Origin};
use super::drawings::{figure, is_figure};
use super::layers::{layers_in, names_in, sides};
use super::syntax::Node;
use crate::fault::{Read, brief};

/// A custom pad may keep zones from its whole hull. They are relied on only this far from its box, which is
/// KiCad's default for their clearance.
const HULL_CLEARANCE: f64 = 0.508;

/// A pad's copper on one layer, about its place and before it is turned.
struct Land {
    shapes: Vec<Shape>,
    spokes: Vec<Spoke>,
}

fn plain_shape(form: Node<'_>, kind: &str, half: Point) -> Read<Shape> {
    let (least, corner) = (half.x.min(half.y), half * -1.0);
    let rounded = |radius: f64| {
        let core = half - Point::new(radius, radius);
        grown(Shape::rect(core * -1.0, core), radius)
    };
    Ok(match kind {
        "circle" => Shape::circle((0.0, 0.0), 2.0 * half.x),
        "oval" => rounded(least),
        "trapezoid" => {
            let Point { x, y } = form.one("rect_delta").map_or(Ok(Point::default()), Node::xy)? * 0.5;
            Shape::polygon([
                (-half.x - y, half.y + x),
                (half.x + y, half.y - x),
                (half.x - y, x - half.y),
                (y - half.x, -half.y - x),
            ])
        }
        "rect" | "roundrect" => {
            let share = |head, usual| Ok(2.0 * least * form.optional(head)?.unwrap_or(usual).clamp(0.0, 0.5));
            let radius = if kind == "rect" { 0.0 } else { share("roundrect_rratio", 0.25)? };
            let Some(cut) = form.one("chamfer").filter(|cut| cut.words().next().is_some()) else {
                return Ok(rounded(radius));
            };
            let (names, chamfer) =
                (["top_left", "top_right", "bottom_right", "bottom_left"], share("chamfer_ratio", 0.2)?);
            let cut = |index: usize| if cut.has(names[index]) { (chamfer, false) } else { (radius, true) };
            grown(Shape::polygon(cut_box(corner, half, cut)), if radius > 0.0 { CHORD_ERROR } else { 0.0 })
        }
        _ => return Err(form.fault(format_args!("the shape {:?} is not known", brief(kind)))),
    })
}

/// Four spokes from the middle of a box to its sides, or to a circle's rim.
fn spokes([low, high]: [Point; 2], degrees: f64, is_round: bool, widest: f64) -> Vec<Spoke> {
    let (centre, half) = ((low + high) * 0.5, (high - low) * 0.5);
    let spoke = |quarter: u8| {
        let way = Frame { at: Point::default(), degrees: degrees + 90.0 * f64::from(quarter) }
            .point(Point::new(1.0, 0.0));
        let (across, down) = (1.0 / way.x.abs(), 1.0 / way.y.abs());
        let (run, stretch) = match () {
            () if is_round => (half.x, 1.0),
            () if half.x * across < half.y * down || way.y == 0.0 => (half.x * across, across),
            () => (half.y * down, down),
        };
        let mut spoke = Spoke::new(centre, centre + way * run);
        (spoke.stretch, spoke.widest) = (stretch.min(10.0), widest);
        spoke
    };
    (0..4).map(spoke).collect()
}

/// Reads the pad itself, or one layer of its padstack.
fn land(pad: Node<'_>, form: Node<'_>, version: u32) -> Read<Land> {
    let kind = if form.head() == "pad" { form.word(2) } else { form.value("shape") };
    let size = form.point("size")?;
    let half = Point::new(size.x.max(0.0), size.y.max(0.0)) * 0.5;
    let anchor =
        form.one("options").map(|options| options.value("anchor")).filter(|anchor| !anchor.is_empty());
    let base = if kind == "custom" { anchor.unwrap_or("circle".into()) } else { kind.clone() };
    let (mut shapes, mut drawn) = (vec![plain_shape(form, &base, half)?], Vec::new());
    for primitive in form.all("primitives").flat_map(Node::brackets).filter(|_| kind == "custom") {
        if is_figure(primitive) {
            shapes.extend(figure(primitive)?);
        } else if primitive.head() == "gr_vector" {
            drawn.push([primitive.point("start")?, primitive.point("end")?]);
        }
    }
    let is_slanted = base == "circle" && (kind != "custom" || version > 20211014);
    let degrees = form.optional("thermal_bridge_angle")?.or(pad.optional("thermal_bridge_angle")?);
    let degrees = degrees.unwrap_or(if is_slanted { 45.0 } else { 90.0 });
    let around = bounds(&Shape::path(shapes.iter().flat_map(bounds), 0.0));
    let (is_round, widest) = (kind == "circle" || kind == "oval" && size.x == size.y, size.x.min(size.y));
    let mut all = if drawn.is_empty() { spokes(around, degrees, is_round, widest) } else { Vec::new() };
    for [from, to] in drawn {
        let is_inside = |point: Point| shapes.iter().any(|shape| shape.covers(point));
        let (from, to) = if is_inside(from) { (from, to) } else { (to, from) };
        let steps = (1..=100).map(|step| from + (to - from) * (f64::from(step) / 100.0));
        all.extend(steps.take_while(|&point| is_inside(point)).last().map(|rim| Spoke::new(from, rim)));
    }

    let offset = form.one("drill").filter(|_| form.head() == "pad").unwrap_or(form).one("offset");
    let offset = offset.map_or(Ok(Point::default()), Node::xy)?;
    all.iter_mut().for_each(|spoke| (spoke.from, spoke.to) = (spoke.from + offset, spoke.to + offset));
    Ok(Land { shapes: shapes.iter().map(|shape| shape.placed(offset, 0.0, false)).collect(), spokes: all })
}

/// A pad's hole about its place, and its two sizes.
pub(super) fn hole_of(pad: Node<'_>) -> Read<Option<(Shape, Point)>> {
    let Some(drill) = pad.one("drill").filter(|_| pad.word(1).ends_with("thru_hole")) else {
        return Ok(None);
    };
    let (first, count) = (usize::from(drill.has("oval")), drill.words().count());
    if count <= first {
        return Ok(None);
    }
    let size = Point::new(drill.number(first)?, drill.number(if first == 1 { count - 1 } else { 0 })?);
    (size.x > 0.0 && size.y > 0.0).then(|| Ok((plain_shape(drill, "oval", size * 0.5)?, size))).transpose()
}

/// The entry of a pad's or via's padstack for a layer, or else the item itself.
pub(super) fn form_on<'t>(item: Node<'t>, name: &str) -> Node<'t> {
    let Some(stack) = item.one("padstack") else { return item };
    let is_inner = name.starts_with("In") && stack.value("mode") == "front_inner_back";
    stack.all("layer").find(|layer| layer.word(0) == if is_inner { "Inner" } else { name }).unwrap_or(item)
}

pub(super) fn read_pad<'t>(draft: &mut Draft<'t>, node: Node<'t>, part: usize) -> Read<()> {
    let (origin, names) = (Origin { node, part: Some(part) }, names_in(node));
    let own = Frame::of(node)?;
    // A pad's place is within its part, and its angle is not.
    let frame = Frame { at: draft.parts[part].frame.point(own.at), ..own };
    let (hole, front) = (hole_of(node)?, land(node, node, draft.version)?);
    let is_bare = node.word(1) == "np_thru_hole";
    let is_all_hole = |land: &Land| match (&hole, &land.shapes[..]) {
        (Some((hole, _)), [shape]) if is_bare && !shape.is_filled => {
            shape.points.iter().all(|&point| hole.gap(&Shape::circle(point, 0.0)) + shape.radius <= 1e-6)
        }
        _ => false,
    };

    let net = if is_bare { None } else { draft.net_of(node)? };
    let mut pad = Pad::new(&*draft.parts[part].reference, node.word(0), net, frame.at, []);
    let (mut layers, mut all_spokes) = (0, Vec::<Spoke>::new());
    let mut by_form: Vec<(Node<'t>, u32)> = Vec::new();
    for layer in layers_in(draft.layers.copper(&names)) {
        let form = form_on(node, &draft.layers.names[layer][0]);
        match by_form.iter_mut().find(|other| other.0.span() == form.span()) {
            Some(other) => other.1 |= 1 << layer,
            None => by_form.push((form, 1 << layer)),
        }
    }
    for (form, set) in by_form {
        let land = land(node, form, draft.version)?;
        if is_all_hole(&land) {
            continue;
        }
        layers |= set;
        let placed = land.shapes.iter().map(|shape| frame.shape(shape));
        pad.copper.extend(placed.flat_map(|shape| layers_in(set).map(move |layer| (layer, shape.clone()))));
        all_spokes.extend(land.spokes.into_iter().map(|mut spoke| {
            (spoke.from, spoke.to, spoke.layers) = (frame.point(spoke.from), frame.point(spoke.to), set);
            spoke
        }));
    }

    let margin = draft.inherited(origin, "solder_mask_margin")?.unwrap_or(draft.mask_margin);
    for (side, layer) in draft.layers.outer().into_iter().enumerate() {
        for (kind, is_mask) in [("Mask", true), ("Paste", false)] {
            if !sides(&names, kind)[side] || is_all_hole(&front) {
                continue;
            }
            if layers >> layer & 1 == 0 {
                let margin = if is_mask {
                    draft.own(node, "solder_mask_margin")?.unwrap_or(0.0).max(0.0)
                } else {
                    0.0
                };
                let shapes = front.shapes.iter().map(|shape| grown(frame.shape(shape), margin)).collect();
                draft.openings.push(Opening { origin, shapes, side, is_mask });
            } else if is_mask && !draft.parts[part].allows_bridges() {
                pad.mask_margins[side] = Some(margin);
            }
        }
    }
    pad.hole = hole.map(|(hole, _)| frame.shape(&hole));
    if let Some(hole) = &pad.hole {
        for layer in layers_in(draft.layers.all() & !layers) {
            let mut keepout = Keepout::new(layer, hole.clone());
            keepout.is_hole = true;
            draft.add_keepout(origin, keepout)?;
        }
        // A slot is milled, and copper keeps from it as from the edge.
        draft.board.cutouts.extend((is_bare && hole.points.len() > 1).then(|| hole.clone()));
    }
    if let Some((_, first)) =
        pad.copper.first().filter(|(_, first)| pad.hole.is_none() && !first.covers(pad.at))
    {
        let [low, high] = bounds(first);
        pad.at = (low + high) * 0.5;
    }
    if node.one("options").is_some_and(|options| options.value("clearance") == "convexhull") {
        let [low, high] = bounds(&Shape::path(front.shapes.iter().flat_map(bounds), 0.0));
        for layer in layers_in(layers) {
            let mut keepout = Keepout::new(layer, frame.shape(&Shape::rect(low, high)));
            (keepout.bars_tracks, keepout.bars_vias, keepout.bars_planes) = (false, false, Some(true));
            (keepout.net, keepout.clearance) = (net, HULL_CLEARANCE);
            draft.add_keepout(origin, keepout)?;
        }
    }
    pad.spokes = Some(all_spokes);
    if pad.copper.is_empty() { Ok(()) } else { draft.add_pad(origin, pad) }
}
