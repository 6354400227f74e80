//! Finds the rectangles in an area, in a time that follows the area and not their number.

use blockroute_core::HashMap;

use super::rect::Rect;
use crate::tuning::{TESTS_PER_TILE, TILE_GROWTH};

/// Numbered rectangles, each filed under the tile of its top left corner, on the lowest level whose
/// tiles are as large as it is.
#[derive(Clone, Debug)]
pub struct RectIndex {
    finest: f64,
    rects: Vec<Rect>,
    /// How many rectangles each level holds.
    levels: Vec<usize>,
    tiles: HashMap<[i64; 3], Vec<usize>>,
}

impl RectIndex {
    /// An index whose smallest tiles are `finest` wide.
    pub fn new(finest: f64) -> Self {
        Self { finest, rects: Vec::new(), levels: Vec::new(), tiles: HashMap::default() }
    }

    pub fn rect(&self, item: usize) -> Rect {
        self.rects.get(item).copied().unwrap_or(Rect::NOWHERE)
    }

    /// Adds or moves an item, or with an empty rectangle removes it.
    pub fn set(&mut self, item: usize, rect: Rect) {
        if self.rects.len() <= item {
            self.rects.resize(item + 1, Rect::NOWHERE);
        }
        let old = std::mem::replace(&mut self.rects[item], rect);
        if let Some(tile) = self.tile(&old)
            && let Some(items) = self.tiles.get_mut(&tile)
        {
            self.levels[tile[0] as usize] -= 1;
            items.retain(|&other| other != item);
            if items.is_empty() {
                self.tiles.remove(&tile);
            }
        }
        if let Some(tile) = self.tile(&rect) {
            self.levels.resize(self.levels.len().max(tile[0] as usize + 1), 0);
            self.levels[tile[0] as usize] += 1;
            self.tiles.entry(tile).or_default().push(item);
        }
    }

    /// The items that meet an area, ascending.
    pub fn find(&self, area: &Rect) -> Vec<usize> {
        let mut found = Vec::new();
        self.any(area, &mut |item| {
            found.push(item);
            false
        });
        if found.is_sorted() { found } else { super::order::distinct(&found) }
    }

    /// Whether an item that meets an area passes a test.
    pub fn any(&self, area: &Rect, test: &mut dyn FnMut(usize) -> bool) -> bool {
        let mut passes =
            |item: usize| self.rects[item].meets(area) && !self.rects[item].is_empty() && test(item);
        let (mut tiles, mut size) = (0.0, self.finest);
        for &count in &self.levels {
            tiles += if count > 0 { (area.size(0) / size + 2.0) * (area.size(1) / size + 2.0) } else { 0.0 };
            size *= TILE_GROWTH;
        }

        if area.is_empty() || TESTS_PER_TILE * tiles > self.rects.len() as f64 {
            return (0..self.rects.len()).any(passes);
        }
        size = self.finest;
        for (level, &count) in self.levels.iter().enumerate() {
            let range = |axis: usize| place(area.lo[axis], size) - 1..=place(area.hi[axis], size);
            for column in range(0).take_while(|_| count > 0) {
                let tiles = range(1).filter_map(|row| self.tiles.get(&[level as i64, column, row]));
                if tiles.flatten().any(|&item| passes(item)) {
                    return true;
                }
            }
            size *= TILE_GROWTH;
        }
        false
    }

    fn tile(&self, rect: &Rect) -> Option<[i64; 3]> {
        let (mut level, mut size) = (0, self.finest);
        while size < rect.longer_side() {
            (level, size) = (level + 1, size * TILE_GROWTH);
        }
        (!rect.is_empty()).then(|| [level, place(rect.lo[0], size), place(rect.lo[1], size)])
    }
}

fn place(coordinate: f64, size: f64) -> i64 {
    (coordinate / size).floor() as i64
}
