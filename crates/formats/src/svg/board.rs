//! What stands on the board: regions, obstacles and blocks.

use blockroute::{Block, Problem, Side, Size};

use super::glyphs;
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
    put!(svg, "\"/>\n<g text-anchor=\"middle\" fill=\"{}\" pointer-events=\"none\">", style::INK);
    problem.blocks.iter().for_each(|block| label(svg, block));
    put!(svg, "</g>");
}

/// Writes a block's id as large as fits, upright unless the block is too narrow for that.
fn label(svg: &mut String, block: &Block) {
    let [width, height] = [block.width, block.height].map(|cells| f64::from(cells) * CELL as f64);
    let length = glyphs::width(&block.id);
    let largest = (width.min(height) / 8.0).max(18.0);
    let fit = |along: f64, across: f64| ((along - 12.0).max(7.0) / length).min(0.6 * across).min(largest);
    let turned = fit(height, width) > 1.5 * fit(width, height);
    let size = if turned { fit(height, width) } else { fit(width, height) };
    let [x, y] = on_block(block, None, None);
    put!(svg, "\n<text x=\"{x}\" y=\"{:.0}\" font-size=\"{size:.1}\"", y as f64 + 0.35 * size);
    if turned {
        put!(svg, " transform=\"rotate(-90 {x} {y})\"");
    }
    put!(svg, ">{}</text>", escape(&block.id));
}
