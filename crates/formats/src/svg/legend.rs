//! The caption and the key under the picture, laid out in pixels.

use blockroute::Terminal;

use super::overview::SHADES;
use super::scene::{Scene, Wire};
use super::style::{self, View, put};
use super::trouble::{self, HEAT};

const LINE: f64 = 20.0;
const GLYPH: f64 = 6.4;
const SAMPLE: f64 = 26.0;

/// The legend, wrapped to `width`, and its height.
pub(super) fn draw(scene: &Scene, view: View, has_heat: bool, width: f64) -> (String, f64) {
    let mut svg = format!(r#"<g font-size="12" fill="{}">"#, style::INK);
    let (mut x, mut y) = (0.0, 6.0);
    let figures = caption(scene).into_iter().map(|text| (String::new(), text));
    for (sample, text) in
        figures.chain(key(scene, view, has_heat).into_iter().map(|(sample, text)| (sample, text.into())))
    {
        let indent = if sample.is_empty() { 0.0 } else { SAMPLE };
        let length = indent + GLYPH * text.len() as f64;
        if x > 0.0 && x + length > width {
            (x, y) = (0.0, y + LINE);
        }
        put!(
            svg,
            "\n<g transform=\"translate({x:.0} {y})\">{sample}<text x=\"{indent}\" y=\"4\">{text}</text></g>"
        );
        x += length + 12.0;
    }
    (svg + "</g>", y + LINE)
}

fn caption(scene: &Scene) -> Vec<String> {
    let routed = scene.wires.iter().filter(|wire| !wire.paths.is_empty()).count();
    let mut parts =
        vec![format!("{} of {} nets routed", grouped(routed as u64), grouped(scene.wires.len() as u64))];
    if let Some(it) = scene.routing.summary {
        let counts =
            [("length", it.length), ("bends", it.bends), ("vias", it.vias), ("crossings", it.crossings)];
        let shown = counts.iter().filter(|(_, count)| *count > 0);
        let figures: Vec<_> = shown.map(|(name, count)| format!("{name} {}", grouped(*count))).collect();
        parts.extend((!figures.is_empty()).then(|| figures.join(", ")));
    }
    parts
}

/// A number with commas between its thousands.
fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// A sample and a name for each kind of mark that the picture has.
fn key(scene: &Scene, view: View, has_heat: bool) -> Vec<(String, &'static str)> {
    let line = |colour: &str, more: &str| format!(r#"<path d="M0 0h20" stroke="{colour}" {more}/>"#);
    let patch = |paint: &str| format!(r#"<rect y="-6" width="20" height="12" {paint}/>"#);
    let (problem, detailed, ink) = (scene.problem, view != View::Overview, style::INK);
    let terminals = || problem.nets.iter().flat_map(|net| &net.terminals);
    let entries = [
        (view == View::Stacked, line(view.colour(0, 0), r#"stroke-width="3""#), "layer 0"),
        (view == View::Stacked, line(view.colour(0, 1), r#"stroke-width="3""#), "layer 1"),
        (!detailed, patch(&format!(r#"fill="{}""#, SHADES[0])), "few wires"),
        (!detailed, patch(&format!(r#"fill="{}""#, SHADES[SHADES.len() - 1])), "many wires"),
        (
            detailed && terminals().any(|terminal| matches!(terminal, Terminal::Pin(_))),
            r#"<path d="M12 -4h8v8h-8z"/>"#.into(),
            "pin",
        ),
        (
            detailed && scene.wires.iter().flat_map(Wire::legs).any(|(a, b)| a[2] != b[2]),
            format!(r#"<circle cx="16" r="3.5" fill="none" stroke="{ink}" stroke-width="2"/>"#),
            "via",
        ),
        (problem.obstacles.iter().any(|it| it.open_to.is_empty()), patch(style::OBSTACLE), "obstacle"),
        (
            detailed && problem.obstacles.iter().any(|it| !it.open_to.is_empty()),
            patch(style::OPEN_OBSTACLE),
            "open to some nets",
        ),
        (detailed && !problem.regions.is_empty(), patch(style::REGION), "costs extra"),
        (
            scene.wires.iter().any(|wire| wire.paths.is_empty()),
            line(style::UNROUTED, r#"stroke-width="1.5" stroke-dasharray="5 3""#),
            "unrouted",
        ),
        (trouble::has_places(scene), patch(trouble::PROOF), "proved too tight"),
        (
            detailed && trouble::has_rivals(scene),
            format!(r#"<path d="M0 0h20" {} stroke-width="10"/>"#, trouble::RIVALS),
            "in conflict with an unrouted net",
        ),
        (has_heat, patch(&format!(r#"fill="{}""#, HEAT[0])), "busy"),
        (has_heat, patch(&format!(r#"fill="{}""#, HEAT[HEAT.len() - 1])), "congested"),
    ];
    entries.into_iter().filter(|(shown, ..)| *shown).map(|(_, sample, text)| (sample, text)).collect()
}
