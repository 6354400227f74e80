//! The places within parts that tracks cross only for want of room: under a crystal, between the pads of a
//! small part, and between a connector's fingers.

use crate::geometry::{Point, Segment, Shape};
use crate::items::all_layers;
use crate::model::{Board, Pad};
use crate::tuning;

pub(crate) struct Shelter {
    pub shape: Shape,
    pub layers: u32,
}

/// A pad's copper on its first layer.
#[derive(Clone, Copy)]
struct Land<'a> {
    centre: Point,
    shape: &'a Shape,
    layers: u32,
}

impl<'a> Land<'a> {
    fn of(pad: &'a Pad) -> Option<Self> {
        let (_, shape) = pad.copper.first().filter(|(_, shape)| !pad.is_drawing && shape.covers(pad.at))?;
        let layers = pad.copper.iter().fold(0, |mask, (layer, _)| mask | 1 << layer);
        Some(Self { centre: pad.at, shape, layers })
    }

    fn extent(&self, way: Point) -> f64 {
        self.shape.extent(self.centre, way)
    }

    fn is_long(&self) -> bool {
        self.extent(self.shape.axis()) >= tuning::FINGER_ASPECT * self.extent(self.shape.axis().left())
    }
}

/// A strip along a line that is as wide as the narrower of two pads.
fn strip(Segment(from, to): Segment, [a, b]: [Land<'_>; 2], layers: u32) -> Shelter {
    let across = (to - from).unit().left();
    let side = across * a.extent(across).min(b.extent(across));
    Shelter { shape: Shape::polygon([from - side, to - side, to + side, from + side]), layers }
}

/// The gap between two surface pads, if it is narrow.
fn gap([a, b]: [Land<'_>; 2]) -> Option<Shelter> {
    let way = (b.centre - a.centre).unit();
    let line = Segment(a.centre + way * a.extent(way), b.centre - way * b.extent(way * -1.0));
    let is_narrow = tuning::SHELTERED_GAPS.contains(&way.dot(line.1 - line.0));
    (is_narrow && a.layers == b.layers && a.layers.count_ones() == 1).then(|| strip(line, [a, b], a.layers))
}

/// On two layers the far side counts too. On more, a plane mostly lies between.
fn under_crystal(board: &Board, lands: &[Land<'_>], found: &mut Vec<Shelter>) {
    let outer = 1 | 1 << (board.layers.len() - 1);
    for (index, &a) in lands.iter().enumerate() {
        let layers = if board.layers.len() == 2 { all_layers(board) } else { a.layers & outer };
        found.extend(lands[..index].iter().map(|&b| strip(Segment(a.centre, b.centre), [a, b], layers)));
    }
}

/// Fingers are a layer's long pads where they all lie side by side in one row, which those of a chip do not.
fn between_fingers(lands: &[Land<'_>], layer: usize, found: &mut Vec<Shelter>) {
    let mut row: Vec<Land<'_>> =
        lands.iter().filter(|land| land.layers == 1 << layer && land.is_long()).copied().collect();
    let Some(&first) = row.get(row.len() / 2).filter(|_| row.len() > 2) else { return };
    let (axis, reach) = (first.shape.axis(), first.extent(first.shape.axis()));
    let count = row.len();
    row.retain(|land| axis.dot(land.centre - first.centre).abs() < reach);
    // A connector may also have a pad at each end that holds it down.
    if row.len() + 2 >= count && 2 * row.len() > count {
        row.sort_by(|a, b| axis.cross(a.centre).total_cmp(&axis.cross(b.centre)));
        found.extend(row.windows(2).filter_map(|pair| gap([pair[0], pair[1]])));
    }
}

pub(super) fn shelters(board: &Board) -> Vec<Shelter> {
    let mut found = Vec::new();
    for pads in board.pads.chunk_by(|a, b| a.part == b.part) {
        let lands: Vec<Land<'_>> = pads.iter().filter_map(Land::of).collect();
        if pads[0].is_sensitive && lands.len() <= tuning::MOST_CRYSTAL_PADS {
            under_crystal(board, &lands, &mut found);
        } else if let [a, b] = lands[..] {
            found.extend(gap([a, b]));
        } else {
            (0..board.layers.len())
                .filter(|&layer| layer == 0 || layer + 1 == board.layers.len())
                .for_each(|layer| between_fingers(&lands, layer, &mut found));
        }
    }
    found
}
