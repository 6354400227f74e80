//! A user's text, fitted into a box.

use super::glyphs;
use super::style::{self, escape, put};

/// The height of a line, in font sizes.
const LINE: f64 = 1.15;
/// A text is turned upright only if that makes it this many times as large.
const TURNING_GAIN: f64 = 1.8;

/// Where a text may stand.
pub(super) struct Room {
    pub centre: [f64; 2],
    pub size: [f64; 2],
    pub largest_font: f64,
}

/// Writes a text in the middle of its room, as large as fits. Lines are broken at spaces where that helps.
pub(super) fn draw(svg: &mut String, text: &str, room: &Room, attributes: &str) {
    let [width, height] = room.size;
    let [level, upright] =
        [[width, height], [height, width]].map(|size| fitted(text, size, room.largest_font));
    let is_turned = upright.0 > TURNING_GAIN * level.0;
    let ((font, lines), [x, y]) = (if is_turned { upright } else { level }, room.centre);
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        let base = y + font * (0.35 + LINE * (index as f64 - (lines.len() - 1) as f64 / 2.0));
        put!(svg, "\n<text x=\"{x:.1}\" y=\"{base:.1}\" font-size=\"{font:.1}\" text-anchor=\"middle\"");
        if is_turned {
            put!(svg, " transform=\"rotate(-90 {x:.1} {y:.1})\"");
        }
        put!(svg, r#" fill="{}" pointer-events="none"{attributes}>{}</text>"#, style::INK, escape(line));
    }
}

/// The largest font at which a text fits, and its lines.
fn fitted(text: &str, [width, height]: [f64; 2], largest: f64) -> (f64, Vec<String>) {
    let mut best = (-1.0, Vec::new());
    // Each try allows longer lines than the last.
    for step in 0..8 {
        let lines = wrapped(text, width / (largest * 0.8_f64.powi(step)));
        let longest = lines.iter().map(|line| glyphs::width(line)).fold(0.0, f64::max);
        let font = largest.min(width / longest).min(height / (LINE * lines.len() as f64));
        if font > best.0 {
            best = (font, lines);
        }
    }
    best
}

fn wrapped(text: &str, most: f64) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let (mut line, mut width) = (String::new(), 0.0);
        for word in paragraph.split(' ') {
            let length = glyphs::width(word);
            if width > 0.0 && width + length > most {
                lines.push(std::mem::take(&mut line));
                width = 0.0;
            }
            line.extend([if width > 0.0 { " " } else { "" }, word]);
            width += length + glyphs::width(" ");
        }
        lines.push(line);
    }
    lines
}
