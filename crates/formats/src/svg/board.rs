//! What stands on the board: regions, obstacles and blocks.

use blockroute::{Problem, Side, Size};

use super::caption::{self, Room};
use super::scene::on_block;
use super::style::{self, CELL, View, escape, put};

/// The part of a rectangle that is on the board, as left, top, right and bottom cell edges.
pub(super) fn clip(board: Size, x: i32, y: i32, width: u32, height: u32) -> Option<[i64; 4]> {
    let span = |start: i32, size: u32, most: u32| {
        [i64::from(start), i64::from(start) + i64::from(size)].map(|edge| edge.clamp(0, most.into()))
    };
    let ([left, right], [top, bottom]) = (span(x, width, board.width), span(y, height, board.height));
    (left < right && top < bottom).then_some([left, top, right, bottom])
}

fn rectangle(svg: &mut String, edges: Option<[i64; 4]>, attributes: &str, title: &str) {
    let Some([left, top, right, bottom]) = edges.map(|edges| edges.map(|edge| edge * CELL)) else { return };
    put!(
        svg,
        "\n<rect x=\"{left}\" y=\"{top}\" width=\"{}\" height=\"{}\"{attributes}",
        right - left,
        bottom - top
    );
    if title.is_empty() { put!(svg, "/>") } else { put!(svg, "><title>{}</title></rect>", escape(title)) }
}

pub(super) fn draw_areas(svg: &mut String, problem: &Problem, view: View) {
    // Where layers share a view, what fills only one of them is fainter.
    let faint =
        |layer: Option<u32>| if view == View::Stacked && layer.is_some() { r#" opacity=".5""# } else { "" };
    put!(svg, "\n<g {}>", style::REGION);
    for it in problem.regions.iter().filter(|region| view.shows(region.layer)) {
        let title = format!("costs {} more a cell", it.cost);
        rectangle(svg, clip(problem.board, it.x, it.y, it.width, it.height), faint(it.layer), &title);
    }
    for (open, paint) in [(true, style::OPEN_OBSTACLE), (false, style::OBSTACLE)] {
        put!(svg, "</g>\n<g {paint}>");
        for it in problem.obstacles.iter().filter(|it| it.open_to.is_empty() != open && view.shows(it.layer))
        {
            let title = it.id.as_deref().unwrap_or_default();
            rectangle(svg, clip(problem.board, it.x, it.y, it.width, it.height), faint(it.layer), title);
        }
    }
    put!(svg, "</g>");
}

pub(super) fn draw_blocks(svg: &mut String, problem: &Problem, view: View) {
    put!(svg, "\n<g {}>", style::BLOCK);
    for it in &problem.blocks {
        rectangle(svg, clip(problem.board, it.x, it.y, it.width, it.height), r#" rx="3""#, &it.id);
    }
    put!(svg, "</g>\n<path fill=\"none\" stroke=\"#475569\" stroke-width=\"6\" d=\"M0 0");
    for block in &problem.blocks {
        for port in block.ports.iter().filter(|port| view.shows(port.layer)) {
            let [x, y] = on_block(block, Some(port.side), Some(port.offset));
            let inwards = match port.side {
                Side::North => "v4",
                Side::East => "h-4",
                Side::South => "v-4",
                Side::West => "h4",
            };
            put!(svg, "M{x} {y}{inwards}");
        }
    }
    put!(svg, "\"/>");
    for block in &problem.blocks {
        let size = [block.width, block.height].map(|cells| f64::from(cells) * CELL as f64);
        let room = Room {
            centre: on_block(block, None, None).map(|at| at as f64),
            size: size.map(|side| (side - 12.0).max(0.7 * side)),
            largest_font: (size[0].min(size[1]) / 8.0).max(18.0),
        };
        caption::draw(svg, block.text.as_ref().unwrap_or(&block.id), &room, "");
    }
}
