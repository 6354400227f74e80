//! A picture of a problem and its routing.

mod board;
mod caption;
mod diagram;
mod glyphs;
mod junctions;
mod legend;
mod net_texts;
mod overview;
mod palette;
#[cfg(feature = "pcb")]
mod pcb;
mod scene;
mod search;
mod style;
mod trouble;
mod wires;

use blockroute::{Problem, Routing};

pub use diagram::draw_diagram;
#[cfg(feature = "pcb")]
pub use pcb::draw_pcb;
use scene::Scene;
pub use search::draw_searches;
use style::{CELL, View, put};

/// Past this many bytes, by estimate, browsers struggle and the picture becomes an overview.
const MOST_BYTES: usize = 8 << 20;
/// The longer side's size on screen is kept between these, in pixels.
const PIXELS: (f64, f64) = (480.0, 1200.0);

/// Draws a routing as SVG; pass an empty one to see the problem alone.
///
/// One or two layers share one view, and more get a panel each. A board with too much on it for a
/// browser is drawn as a map of wiring density, so the result stays within about 10 MB.
///
/// The routing need not be legal: what names no net or lies off the board is left out.
pub fn draw(problem: &Problem, routing: &Routing) -> String {
    let scene = Scene::new(problem, routing);
    let layers = problem.board.layers.min(blockroute::limits::LAYERS);
    let views: Vec<View> = match layers {
        _ if scene.estimated_bytes(if layers > 2 { layers as usize } else { 1 }) > MOST_BYTES => {
            vec![View::Overview]
        }
        ..=1 => vec![View::Flat],
        2 => vec![View::Stacked],
        _ => (0..layers).map(View::Layer).collect(),
    };

    let [width, height] =
        [problem.board.width, problem.board.height].map(|cells| f64::from(cells.max(1)) * CELL as f64);
    // Panels fill a page about half again as wide as it is high.
    let columns = (1.5 * views.len() as f64 * height / width).sqrt().round().clamp(1.0, views.len() as f64);
    let rows = (views.len() as f64 / columns).ceil();
    let columns = (views.len() as f64 / rows).ceil();
    let longer = (width * columns).max(height * rows);
    let pixel = longer / longer.clamp((PIXELS.0 * columns.max(rows)).min(PIXELS.1), PIXELS.1);
    let (gap, heading) = (14.0 * pixel, if views.len() > 1 { 18.0 * pixel } else { 0.0 });
    let page_width = (gap + columns * (width + gap)).max(PIXELS.0 * pixel);
    let legend_top = gap + rows * (heading + height + gap);
    let heat = if views[0] == View::Overview { String::new() } else { trouble::heat_map(&scene) };
    let (legend, legend_height) =
        legend::draw(&scene, views[0], !heat.is_empty(), (page_width - 2.0 * gap) / pixel);
    let page_height = legend_top + legend_height * pixel;

    let mut svg = String::new();
    put!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="blockroute" width="{:.0}" height="{:.0}" viewBox="0 0 {page_width:.0} {page_height:.0}" font-family="Helvetica,Arial,sans-serif">"#,
        page_width / pixel,
        page_height / pixel,
    );
    put!(svg, "\n<style>.blockroute .net:hover{{stroke:#000;stroke-width:8}}</style>\n");
    put!(svg, r##"<rect width="100%" height="100%" fill="#fff"/>"##);
    style::define_patterns(&mut svg);
    for (place, &view) in views.iter().enumerate() {
        let left = gap + (place as f64 % columns) * (width + gap);
        let top = gap + heading + (place as f64 / columns).floor() * (heading + height + gap);
        put!(svg, "\n<g transform=\"translate({left:.0} {top:.0})\">");
        if let View::Layer(layer) = view {
            put!(
                svg,
                r#"<text y="{:.1}" font-size="{:.1}" fill="{}">"#,
                -6.0 * pixel,
                13.0 * pixel,
                style::INK
            );
            put!(svg, "Layer {layer}</text>");
        }
        put!(
            svg,
            r##"<rect width="{width}" height="{height}" fill="#fcfcfd" stroke="#cbd2dc" stroke-width="{pixel:.2}"/>"##
        );
        if view == View::Overview {
            overview::draw(&mut svg, &scene);
        } else {
            svg += &heat;
            board::draw_areas(&mut svg, problem, view);
            trouble::draw_rivals(&mut svg, &scene, view, views.len(), pixel);
            wires::draw(&mut svg, &scene, view);
            board::draw_blocks(&mut svg, problem, view);
            net_texts::draw(&mut svg, &scene, view);
        }
        wires::draw_unrouted(&mut svg, &scene, view, pixel);
        trouble::draw_places(&mut svg, &scene, views.len(), pixel);
        put!(svg, "</g>");
    }
    put!(
        svg,
        "\n<g transform=\"translate({gap:.0} {legend_top:.0}) scale({pixel:.3})\">{legend}</g>\n</svg>\n"
    );
    svg
}
