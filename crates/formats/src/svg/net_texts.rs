//! The texts of nets, each on a stretch of its wire where it covers least.

use std::collections::{HashMap, HashSet};

use super::glyphs;
use super::scene::{Scene, Wire};
use super::style::{self, CELL, View, escape, middle, put};

const FONT: f64 = 11.0;
/// The most legs of one wire that are tried, the longest first, and the places along each as shares of it.
const MOST_LEGS: usize = 6;
const STATIONS: [f64; 5] = [0.5, 0.3, 0.7, 0.15, 0.85];

pub(super) fn draw(svg: &mut String, scene: &Scene, view: View) {
    let (mut taken, mut uses) = (HashSet::new(), HashMap::<_, usize>::new());
    // Legs that start alike lie on each other, and a text there could be either net's.
    for (a, b) in scene.wires.iter().filter(|wire| wire.net.text.is_some()).flat_map(Wire::legs) {
        *uses.entry((a, b[0].cmp(&a[0]), b[1].cmp(&a[1]))).or_default() += 1;
    }
    for wire in &scene.wires {
        let Some(text) = wire.net.text.as_deref().filter(|text| !text.is_empty()) else { continue };
        let mut legs: Vec<_> =
            wire.legs().filter(|(a, b)| a[2] == b[2] && view.shows(Some(a[2] as u32))).collect();
        tiny_sort::stable::sort_by_key(&mut legs, |(a, b)| {
            -i64::from(a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]))
        });
        let half = (glyphs::width(text) * FONT / CELL as f64 / 2.0).min(100.0) as i32;
        let places = legs.iter().take(MOST_LEGS).flat_map(|&(a, b)| {
            let (axis, is_shared) =
                (usize::from(a[0] == b[0]), uses[&(a, b[0].cmp(&a[0]), b[1].cmp(&a[1]))] > 1);
            STATIONS.map(|share| {
                let mut centre = [a[0], a[1]];
                centre[axis] += (f64::from(b[axis] - a[axis]) * share) as i32;
                let overhang = (2 * half + 1 - (b[axis] - a[axis]).abs()).max(0) as usize;
                (
                    centre,
                    axis,
                    overhang + usize::from(is_shared) * half as usize + usize::from(is_shared) + axis,
                )
            })
        });
        let cells = |[x, y]: [i32; 2], axis: usize| {
            (-half - 1..=half + 1).map(move |step| if axis == 0 { [x + step, y] } else { [x, y + step] })
        };
        let cost = |&(centre, axis, doubt): &_| {
            doubt + 4 * cells(centre, axis).filter(|cell| taken.contains(cell)).count()
        };
        let Some((centre, axis, _)) = places.min_by_key(cost) else { continue };
        // A text is taller than its cells.
        taken.extend(
            cells(centre, axis).flat_map(|[x, y]| [[x, y], [x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]),
        );
        let ([x, y], turn) = (centre.map(middle), -90 * axis as i32);
        put!(
            svg,
            "\n<g transform=\"translate({x} {y}) rotate({turn})\" font-size=\"{FONT}\" text-anchor=\"middle\" pointer-events=\"none\">"
        );
        let width = (glyphs::width(text) * FONT).round();
        put!(
            svg,
            r##"<rect x="{}" y="-5" width="{width}" height="10" rx="3" fill="#fff" opacity=".9"/>"##,
            -width / 2.0
        );
        put!(svg, r#"<text y="4" fill="{}">{}</text></g>"#, style::INK, escape(text));
    }
}
