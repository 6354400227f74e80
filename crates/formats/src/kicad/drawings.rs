//! Lines, arcs, polygons and dimensions, as shapes.

use std::f64::consts::TAU;

use blockroute_pcb::{Point, Shape};

use super::curves::{CHORD_ERROR, Frame, arc, bezier, corners, cut_box, grown, length, sweep, unit};
use super::syntax::Node;
use crate::fault::Read;

/// The kind of a `gr_` or `fp_` item.
pub(super) fn kind_of<'t>(item: Node<'t>) -> &'t str {
    let head = item.head();
    head.strip_prefix("gr_").or_else(|| head.strip_prefix("fp_")).unwrap_or(head)
}

pub(super) fn is_figure(item: Node<'_>) -> bool {
    item.head() != "arc" && matches!(kind_of(item), "line" | "arc" | "circle" | "rect" | "poly" | "curve")
}

pub(super) fn stroke_width(item: Node<'_>) -> Read<f64> {
    Ok(item.one("stroke").unwrap_or(item).optional("width")?.unwrap_or(0.0).max(0.0))
}

/// The middle line of a figure. One that is closed ends where it starts.
pub(super) fn line_of(item: Node<'_>) -> Read<Vec<Point>> {
    let closed = |mut points: Vec<Point>| {
        points.extend(points.first().copied());
        points
    };
    Ok(match kind_of(item) {
        "line" => vec![item.point("start")?, item.point("end")?],
        "arc" => arc(item)?,
        "circle" => sweep(item.point("center")?, item.point("end")?, TAU),
        "rect" => {
            let radius = item.optional("radius")?.unwrap_or(0.0);
            closed(cut_box(item.point("start")?, item.point("end")?, |_| (radius, true)))
        }
        "curve" => bezier(corners(item)?.try_into().map_err(|_| item.fault("a curve takes four points"))?),
        _ => closed(corners(item)?),
    })
}

/// What a figure covers, unless it has no points.
pub(super) fn figure(item: Node<'_>) -> Read<Option<Shape>> {
    let (kind, width) = (kind_of(item), stroke_width(item)?);
    let is_filled = match &*item.value("fill") {
        "" => kind == "poly" || width == 0.0,
        fill => !matches!(fill, "no" | "none"),
    } && matches!(kind, "circle" | "rect" | "poly");
    if is_filled && kind == "circle" {
        let centre = item.point("center")?;
        return Ok(Some(Shape::circle(centre, 2.0 * centre.distance(item.point("end")?) + width)));
    }
    let shape = if is_filled { Shape::polygon(line_of(item)?) } else { Shape::path(line_of(item)?, 0.0) };
    let error = if shape.points.len() > 5 { CHORD_ERROR } else { 0.0 };
    Ok((!shape.points.is_empty()).then(|| grown(shape, width / 2.0 + error)))
}

/// The box of a text box or of a table's cell.
pub(super) fn text_box(item: Node<'_>) -> Read<Shape> {
    let shape = match item.one("pts") {
        Some(_) => Shape::polygon(corners(item)?),
        None => Shape::rect(item.point("start")?, item.point("end")?),
    };
    if shape.points.is_empty() {
        Err(item.fault("it has no corners"))
    } else {
        Ok(grown(shape, stroke_width(item)? / 2.0))
    }
}

/// What covers the lines and arrows of a dimension.
pub(super) fn dimension(item: Node<'_>) -> Read<Vec<Shape>> {
    let [from, to] = corners(item)?[..] else { return Err(item.fault("a dimension takes two points")) };
    let style = |head| {
        item.one("style").map_or(Ok(None), |style| style.optional(head)).map(|it| it.unwrap_or(0.0).abs())
    };
    let (width, arrow, height) =
        (style("thickness")?, style("arrow_length")?, item.optional("height")?.unwrap_or(0.0));
    let way = unit(to - from);
    let bar = match &*item.value("type") {
        "aligned" => [from, to].map(|end| end + Point::new(-way.y, way.x) * height),
        "orthogonal" if item.optional("orientation")? == Some(1.0) => {
            [from, to].map(|end| Point::new(from.x + height, end.y))
        }
        "orthogonal" => [from, to].map(|end| Point::new(end.x, from.y + height)),
        "center" => return Ok(vec![Shape::circle(from, 2.0 * length(to - from) + width)]),
        _ => {
            let knee = to + way * item.optional("leader_length")?.unwrap_or(0.0);
            let text = item.one("gr_text").map_or(Ok(knee), |text| text.point("at"))?;
            let heads = [from, to].map(|end| Shape::circle(end, 2.0 * arrow + width));
            return Ok([Shape::path([from, knee, text], width)].into_iter().chain(heads).collect());
        }
    };
    let beyond = style("extension_height")?;
    let ends = [from, to].into_iter().zip(bar).flat_map(|(foot, end)| {
        [Shape::path([foot, end + unit(end - foot) * beyond], width), Shape::circle(end, 2.0 * arrow + width)]
    });
    // KiCad writes a dimension's text anew when it reads one, and then a stored text that is out of date moves.
    let mut labels = Vec::new();
    if let Some(text) = item.one("gr_text").filter(|_| item.one("format").is_none()) {
        let size = text.need("effects")?.need("font")?.need("size")?.number(0)?.abs();
        let (half, across) = (Point::new(3.8 * size, 0.8 * size), unit(bar[1] - bar[0]) * (1.2 * size));
        for side in [-1.0, 1.0] {
            let at = (bar[0] + bar[1]) * 0.5 + Point::new(-across.y, across.x) * side;
            labels.push(Frame { at, ..Frame::of(text)? }.shape(&Shape::rect(half * -1.0, half)));
        }
    }
    Ok(ends.chain([Shape::path(bar, width)]).chain(labels).collect())
}
