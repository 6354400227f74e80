//! A safe outline of text: a box round it, which is also what KiCad keeps zones from.

use blockroute_core::HashMap;
use blockroute_pcb::{Point, Shape};

use super::curves::{Frame, bounds, corners};
use super::syntax::Node;
use super::variables::{expanded, replaced};
use crate::fault::Read;

/// The measures of KiCad's font are in these parts of its size.
const PARTS: f64 = 21.0;
/// How far each ASCII letter from the space on moves the pen, as measured in KiCad 10.
const ADVANCES: [u8; 95] = [
    16, 10, 16, 21, 20, 24, 26, 10, 14, 14, 16, 26, 10, 26, 10, 22, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20,
    10, 10, 26, 26, 26, 18, 27, 18, 21, 21, 21, 19, 18, 21, 22, 10, 16, 21, 17, 24, 22, 22, 21, 22, 21, 20,
    16, 22, 18, 24, 20, 18, 20, 14, 14, 14, 12, 16, 8, 19, 19, 18, 19, 18, 12, 19, 19, 10, 10, 17, 11, 28,
    19, 19, 19, 19, 13, 17, 12, 19, 16, 22, 17, 16, 17, 14, 20, 14, 15,
];
/// That of a tab, and of nearly any other letter.
const TAB_AND_OTHERS: [f64; 2] = [84.0, 36.0];
/// From one line to the next.
const LINE_PITCH: f64 = 33.8;
/// Versions of KiCad place text differently by up to this.
const SPARE: f64 = 1.5;
/// The fewest wide letters that stand for a variable whose value is not known, such as the date.
const UNKNOWN: usize = 16;

fn advance(letter: char) -> f64 {
    let known = ADVANCES.get((letter as usize).wrapping_sub(32));
    known.map_or(TAB_AND_OTHERS[usize::from(letter != '\t')], |&advance| advance.into())
}

/// How far a line reaches above and below its base.
fn extent(line: &str) -> (f64, f64) {
    let is_marked = !line.is_ascii() || line.contains('{');
    let above = if is_marked {
        30.0
    } else if line.contains(|c| "#$()/4[\\]^`|}".contains(c)) {
        24.0
    } else {
        PARTS
    };
    (above, if is_marked || line.contains(|c| "#$(),/;@Q[\\]_gjpqy|}".contains(c)) { 9.0 } else { 0.0 })
}

/// The corners of the letters that KiCad stored with text in another font, as seen from a frame.
fn stored(item: Node<'_>, frame: Frame) -> Read<Vec<Point>> {
    let glyphs = item
        .all("render_cache")
        .flat_map(|cache| cache.all("polygon"))
        .map(corners)
        .collect::<Read<Vec<_>>>()?;
    let moved = Shape::path(glyphs.concat().into_iter().map(|corner| corner - frame.at), 0.0);
    Ok(Frame { at: Point::default(), degrees: -frame.degrees }.shape(&moved).points)
}

/// What covers a text item. `part` is the frame of the part that holds it, if one does.
pub(super) fn outline(
    item: Node<'_>,
    part: Option<Frame>,
    variables: [&HashMap<String, String>; 2],
) -> Read<Vec<Shape>> {
    let Some(effects) = item.one("effects").filter(|effects| !effects.has("hide") && !item.has("hide"))
    else {
        return Ok(Vec::new());
    };
    let font = effects.need("font")?;
    let (height, width) = font
        .one("size")
        .map_or(Ok((1.524, 1.524)), |size| Ok((size.number(0)?.abs(), size.number(1)?.abs())))?;
    let usual = height.max(width) / if font.has("bold") { 5.0 } else { 6.0 };
    let thickness = font.optional("thickness")?.filter(|&thickness| thickness > 0.0).unwrap_or(usual);
    let is_knockout = item.one("layer").is_some_and(|layer| layer.has("knockout"));

    let mut frame = Frame::of(item)?;
    if let Some(part) = part {
        frame.at = part.point(frame.at);
        if !item.has("unlocked") && !item.one("at").is_some_and(|at| at.has("unlocked")) {
            // Such text is turned so that it reads from below or from the right.
            frame.degrees = 90.0 - (90.0 - frame.degrees).rem_euclid(180.0);
        }
    }
    let is = |flag| effects.one("justify").is_some_and(|justify| justify.has(flag));
    let text = expanded(&item.word(usize::from(matches!(item.head(), "fp_text" | "property"))), &variables);
    let text = replaced(&text, |name| Some("W".repeat(name.len().max(UNKNOWN))));
    let lines: Vec<&str> = text.lines().collect();
    let pitch = LINE_PITCH * font.optional("line_spacing")?.unwrap_or(1.0);
    let tall = pitch * lines.len().saturating_sub(1) as f64;
    let first = if is("top") {
        22.0
    } else if is("bottom") {
        -2.6 - tall
    } else {
        9.7 - tall / 2.0
    };
    // Another font may be wider and taller.
    let stretch = if font.one("face").is_some() { 1.3 } else { 1.0 };
    let line_box = |(index, line): (usize, &&str)| {
        let long = stretch * line.chars().map(advance).sum::<f64>();
        let left = if is("left") {
            0.0
        } else if is("right") {
            -long
        } else {
            -long / 2.0
        };
        let ((above, below), base) = (extent(line), first + pitch * index as f64);
        let slant = if font.has("italic") { 4.0 * height / PARTS } else { 0.0 }
            + if is("left") || is("right") { 0.7 * thickness } else { 0.0 };
        let flip = if is("mirror") { -1.0 } else { 1.0 };
        let corner =
            |x: f64, aside: f64, y: f64| Point::new(flip * (x * width / PARTS + aside), y * height / PARTS);
        [
            corner(left, -slant, base - stretch * above - SPARE),
            corner(left + long, slant, base + stretch * below + SPARE),
        ]
    };
    let (mut points, mut margin) = (stored(item, frame)?, 0.0);
    if points.is_empty() {
        points =
            lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()).flat_map(line_box).collect();
        margin = thickness / 2.0;
    }
    margin += if is_knockout { (thickness / 2.0).max(height / 9.0) + thickness / 2.0 } else { 0.0 };
    let is_blank = points.is_empty();
    let [low, high] = bounds(&Shape::path(points, 2.0 * margin));
    Ok(Vec::from_iter((!is_blank).then(|| frame.shape(&Shape::rect(low, high)))))
}
