//! A window cut along the edges of what is in it, so that its size follows its contents.

use std::ops::Range;

use tiny_sort::stable::sort;

use super::inquiry::{Budget, LOOK_UP};
use crate::geometry::{Layers, Rect};
use crate::tuning::proofs::{FEW, MOST};
use crate::validated::{Board, Site};

pub(super) struct Tiles {
    pub window: Rect,
    board: Rect,
    /// Where each column and each row starts, and the last one ends.
    lines: [Vec<i32>; 2],
    layers: usize,
    pub is_open: Vec<bool>,
}

impl Tiles {
    /// Each tile lies wholly in or out of each solid and each mark. Refuses a window that would take
    /// more than half the budget at `steps_each` a tile.
    pub fn new(
        board: &Board,
        window: Rect,
        solids: &[(Rect, Layers)],
        marks: &[Rect],
        steps_each: usize,
        budget: &mut Budget<'_>,
    ) -> Option<Self> {
        budget.spend(LOOK_UP * (1 + solids.len() + marks.len()))?;
        let rects = solids.iter().map(|solid| &solid.0).chain(marks).chain([&window]);
        let rects = rects.map(|rect| rect.clip(window)).filter(|rect| !rect.is_empty());
        let edges: [fn(Rect) -> [i32; 2]; 2] = [|it| [it.x0, it.x1 + 1], |it| [it.y0, it.y1 + 1]];
        let coarse = edges.map(|edges| {
            let mut lines: Vec<i32> = rects.clone().flat_map(edges).collect();
            sort(&mut lines);
            lines.dedup();
            lines
        });
        let layers = board.layer_count();
        let count =
            |lines: &[Vec<i32>; 2]| ((lines[0].len() - 1) * (lines[1].len() - 1)).saturating_mul(layers);
        let most = MOST.min(budget.left / 2 / steps_each);
        let mut finer = [16, 4].into_iter().map(|narrow| coarse.each_ref().map(|lines| split(lines, narrow)));
        let lines = finer.find(|lines| count(lines) <= FEW.min(most)).unwrap_or(coarse);
        let count = Some(count(&lines)).filter(|&count| count <= most)?;
        budget.spend(count * steps_each)?;
        let (mut tiles, mut is_open) =
            (Self { window, board: board.area, lines, layers, is_open: Vec::new() }, vec![true; count]);
        for &(area, layers) in solids {
            budget.spend(tiles.meeting(area, layers).map(|tile| is_open[tile] = false).count())?;
        }
        tiles.is_open = is_open;
        Some(tiles)
    }

    pub fn count(&self) -> usize {
        self.is_open.len()
    }

    fn columns(&self) -> usize {
        self.lines[0].len() - 1
    }

    fn bands(&self, axis: usize, from: i32, to: i32) -> Range<usize> {
        let lines = &self.lines[axis];
        lines.partition_point(|&line| line <= from) - 1..lines.partition_point(|&line| line <= to)
    }

    pub fn meeting(&self, area: Rect, layers: Layers) -> impl Iterator<Item = usize> + use<> {
        let (area, width, depth) = (area.clip(self.window), self.columns(), self.layers);
        let [columns, rows] = match area {
            _ if area.is_empty() => [0..0, 0..0],
            Rect { x0, y0, x1, y1 } => [self.bands(0, x0, x1), self.bands(1, y0, y1)],
        };
        let stacks = rows.flat_map(move |row| columns.clone().map(move |column| row * width + column));
        stacks.flat_map(move |stack| layers.iter().map(move |z| stack * depth + usize::from(z)))
    }

    /// The open tiles within `reach` of a site's cells.
    pub fn of_site(&self, site: &Site, reach: u32) -> Vec<usize> {
        let tiles =
            site.strips().into_iter().flat_map(|(strip, _)| self.meeting(strip.grown(reach), site.layers));
        tiles.filter(|&tile| self.is_open[tile]).collect()
    }

    /// Whether some of a site's cells may be on the board but outside the window.
    pub fn lacks_part_of(&self, site: &Site) -> bool {
        let cells = site.bounds().clip(self.board);
        !cells.is_empty() && !self.window.covers(cells)
    }

    pub fn rect(&self, tile: usize) -> Rect {
        let (stack, [xs, ys]) = (tile / self.layers, &self.lines);
        let (column, row) = (stack % self.columns(), stack / self.columns());
        Rect { x0: xs[column], y0: ys[row], x1: xs[column + 1] - 1, y1: ys[row + 1] - 1 }
    }

    pub fn layer(&self, tile: usize) -> Layers {
        Layers::only((tile % self.layers) as u8)
    }

    /// Whether a step leads from the tile out of the window.
    pub fn is_on_rim(&self, tile: usize) -> bool {
        !self.window.covers(self.rect(tile).grown(1).clip(self.board))
    }

    /// The open tiles that a step leads to.
    pub fn neighbours(&self, tile: usize) -> impl Iterator<Item = usize> {
        let row = self.columns() * self.layers;
        let axes = [(1, self.layers), (self.layers, row), (row, self.count())];
        let steps = axes.into_iter().flat_map(move |(stride, period)| {
            let at = tile % period;
            [(at >= stride).then(|| tile - stride), (at + stride < period).then_some(tile + stride)]
        });
        steps.flatten().filter(|&next| self.is_open[next])
    }

    /// The cells of `to` that one step from the neighbouring tile `from` can reach.
    pub fn doorway(&self, from: usize, to: usize) -> Rect {
        self.rect(from).grown(1).clip(self.rect(to))
    }

    /// The steps from the site to each tile, and in the last place to the outside, which joins the rim.
    pub fn distances(&self, site: &Site) -> Vec<Option<u32>> {
        let (outside, mut distances) = (self.count(), vec![None; self.count() + 1]);
        let mut queue = self.of_site(site, 0);
        queue.extend(self.lacks_part_of(site).then_some(outside));
        queue.iter().for_each(|&tile| distances[tile] = Some(0));
        let mut next = 0;
        while let Some(&tile) = queue.get(next) {
            next += 1;
            let distance = distances[tile].map(|steps| steps + 1);
            let mut visit = |tile: usize| {
                if distances[tile].is_none() {
                    distances[tile] = distance;
                    queue.push(tile);
                }
            };
            if tile == outside {
                (0..outside).filter(|&tile| self.is_open[tile] && self.is_on_rim(tile)).for_each(visit);
            } else {
                self.neighbours(tile).for_each(&mut visit);
                self.is_on_rim(tile).then(|| visit(outside));
            }
        }
        distances
    }
}

/// Cuts each band of at most `narrow` cells into single cells.
fn split(lines: &[i32], narrow: i32) -> Vec<i32> {
    let starts = |band: &[i32]| band[0]..if band[1] - band[0] <= narrow { band[1] } else { band[0] + 1 };
    lines.windows(2).flat_map(starts).chain(lines.last().copied()).collect()
}
