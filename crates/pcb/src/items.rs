//! Everything on a board as one flat list of shapes.

use blockroute_core::HashSet;

use crate::geometry::{Point, Rect, Shape};
use crate::model::{Board, EDGE, Kind, Wiring};

pub(crate) const NO_NET: u32 = u32::MAX;

/// Where in the board, or in its wiring, an item comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Pad(usize),
    /// A track, and a segment of it.
    Track(usize, usize),
    Via(usize),
    Keepout(usize),
    Edge,
}

/// One shape, on one or more layers.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub shape: Shape,
    pub bounds: Rect,
    /// One bit a layer.
    pub layers: u32,
    pub net: u32,
    pub kind: Kind,
    pub source: Source,
    /// The diameter of a via's hole, if that is known.
    pub drill: Option<f64>,
}

impl Item {
    fn new(shape: Shape, layers: u32, net: Option<usize>, kind: Kind, source: Source) -> Self {
        Self {
            bounds: shape.bounds(),
            shape,
            layers,
            net: net.map_or(NO_NET, |net| net as u32),
            kind,
            source,
            drill: None,
        }
    }

    pub fn is_pad(&self) -> bool {
        matches!(self.source, Source::Pad(_))
    }

    pub fn is_mounting_hole(&self, board: &Board) -> bool {
        matches!(self.source, Source::Keepout(keepout) if board.keepouts[keepout].is_hole)
    }

    pub fn is_wiring(&self) -> bool {
        matches!(self.kind, Kind::Track | Kind::Via)
    }

    /// Its centre, or the ends of a segment.
    pub fn anchors<'a>(&'a self, board: &'a Board, wiring: &'a Wiring) -> &'a [Point] {
        match self.source {
            Source::Pad(pad) => std::slice::from_ref(&board.pads[pad].at),
            Source::Via(via) => std::slice::from_ref(&wiring.vias[via].at),
            _ => &self.shape.points,
        }
    }

    /// What a designer would call it.
    pub fn describe(&self, board: &Board) -> String {
        let net = board.nets.get(self.net as usize).map_or("no net".into(), |net| format!("{:?}", net.name));
        match self.source {
            Source::Pad(pad) => format!("pad {:?}", board.pads[pad].name()),
            Source::Track(..) => format!("a track of {net}"),
            Source::Via(_) => format!("a via of {net}"),
            Source::Keepout(_) if self.is_mounting_hole(board) => "a hole".into(),
            Source::Keepout(_) => "a keepout".into(),
            Source::Edge => EDGE.into(),
        }
    }
}

pub(crate) fn all_layers(board: &Board) -> u32 {
    u32::MAX >> (32 - board.layers.len())
}

pub(crate) fn layers_in(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let layer = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        layer
    })
}

/// Each different shape once, with all the layers that have it.
fn stacked(copper: &[(usize, Shape)]) -> Vec<(&Shape, u32)> {
    let mut stacks: Vec<(&Shape, u32)> = Vec::new();
    for (layer, shape) in copper {
        match stacks.last_mut().filter(|stack| stack.0 == shape) {
            Some(stack) => stack.1 |= 1 << layer,
            None => stacks.push((shape, 1 << layer)),
        }
    }
    stacks
}

/// The board's area, before its cut-outs.
pub(crate) fn outline_of(board: &Board) -> Option<Shape> {
    let (mut rings, mut seen) = (Vec::new(), HashSet::default());
    for ring in board.outline.iter().map(|ring| Shape::polygon(ring.iter().copied())) {
        if ring.is_filled && seen.insert(ring.points.iter().map(|point| point.key()).collect::<Vec<_>>()) {
            rings.push(ring.points);
        }
    }
    Some(Shape { points: rings.pop()?, radius: 0.0, is_filled: true, windows: rings })
}

/// Pads, keepouts and edges.
pub(crate) fn fixtures_of(board: &Board) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, pad) in board.pads.iter().enumerate() {
        let is_surface = pad.copper.iter().all(|(layer, _)| *layer == pad.copper[0].0);
        let kind = if is_surface { Kind::SurfacePad } else { Kind::ThroughPad };
        for (shape, layers) in stacked(&pad.copper) {
            items.push(Item::new(shape.clone(), layers, pad.net, kind, Source::Pad(index)));
        }
    }
    for (index, keepout) in board.keepouts.iter().enumerate() {
        items.push(Item::new(
            keepout.shape.clone(),
            1 << keepout.layer,
            None,
            Kind::Keepout,
            Source::Keepout(index),
        ));
    }
    let outline = outline_of(board);
    let rim = outline.iter().flat_map(Shape::edges).map(|edge| Shape::path([edge.0, edge.1], 0.0));
    let edges = rim.chain(board.cutouts.iter().cloned());
    items.extend(edges.map(|shape| Item::new(shape, all_layers(board), None, Kind::Edge, Source::Edge)));
    items
}

/// Each segment and via.
pub(crate) fn copper_of(board: &Board, wiring: &Wiring) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, track) in wiring.tracks.iter().enumerate() {
        for (place, ends) in track.points.windows(2).enumerate() {
            let shape = Shape::path(ends.iter().copied(), track.width);
            items.push(Item::new(
                shape,
                1 << track.layer,
                track.net,
                Kind::Track,
                Source::Track(index, place),
            ));
        }
    }
    for (index, via) in wiring.vias.iter().enumerate() {
        for (shape, layers) in stacked(&board.padstacks[via.padstack].copper) {
            let item =
                Item::new(shape.placed(via.at, 0.0, false), layers, via.net, Kind::Via, Source::Via(index));
            items.push(Item { drill: board.padstacks[via.padstack].drill, ..item });
        }
    }
    items
}
