//! Everything on a board as one flat list of shapes.

use blockroute_core::HashSet;

use crate::geometry::{Point, Rect, Segment, Shape};
use crate::model::{Board, EDGE, Keepout, Kind, Thing, Wiring};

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
    /// The least copper round its hole, or 0 if that is not known.
    pub ring: f64,
    pub mask_margins: [Option<f64>; 2],
    /// The one net that need not keep away: its own, or the one that a keepout is open to.
    pub owner: u32,
    /// Its row in the router's table of distances.
    pub row: u32,
}

impl Item {
    pub fn new(shape: Shape, layers: u32, net: Option<usize>, kind: Kind, source: Source) -> Self {
        Self {
            bounds: shape.bounds(),
            shape,
            layers,
            net: net.map_or(NO_NET, |net| net as u32),
            kind,
            source,
            drill: None,
            ring: 0.0,
            mask_margins: [None; 2],
            owner: net.map_or(NO_NET, |net| net as u32),
            row: 0,
        }
    }

    pub fn thing(&self) -> Thing {
        match self.source {
            Source::Pad(pad) => Thing::Pad(pad),
            Source::Track(..) => Thing::Track(net_index(self.net)),
            Source::Via(_) => Thing::Via(net_index(self.net)),
            Source::Keepout(keepout) => Thing::Keepout(keepout),
            Source::Edge => Thing::Edge,
        }
    }

    /// Whether a net's track or via may touch it.
    #[inline]
    pub fn is_open_to(&self, board: &Board, net: u32, kind: Kind) -> bool {
        match self.source {
            Source::Pad(pad) if self.owner == NO_NET && kind != Kind::Via => {
                board.pads[pad].tied.contains(&(net as usize))
            }
            _ => self.owner == net && net != NO_NET,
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
            Source::Pad(pad) if board.pads[pad].is_drawing => format!("copper {:?}", board.pads[pad].name()),
            Source::Pad(pad) => format!("pad {:?}", board.pads[pad].name()),
            Source::Track(..) => format!("a track of {net}"),
            Source::Via(_) => format!("a via of {net}"),
            Source::Keepout(_) if self.is_mounting_hole(board) => "a hole".into(),
            Source::Keepout(area) if board.keepouts[area].is_opening => {
                "an opening in the mask or paste".into()
            }
            Source::Keepout(_) => "a keepout".into(),
            Source::Edge => EDGE.into(),
        }
    }
}

pub(crate) fn net_index(net: u32) -> Option<usize> {
    (net != NO_NET).then_some(net as usize)
}

/// The least copper round a hole. A shape that lies beside the hole has none, since another covers it.
pub(crate) fn ring_round(hole: &Shape, copper: &Shape) -> f64 {
    let depth = copper.depth(Segment(hole.points[0], hole.points[hole.points.len() - 1]));
    if depth > 0.0 { depth - hole.radius } else { 0.0 }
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
            let ring = pad.hole.as_ref().map_or(0.0, |hole| ring_round(hole, shape));
            let item = Item::new(shape.clone(), layers, pad.net, kind, Source::Pad(index));
            items.push(Item { ring, mask_margins: pad.mask_margins, ..item });
        }
    }
    for (index, keepout) in board.keepouts.iter().enumerate() {
        let Keepout { shape, layer, net, is_opening, bars_tracks, .. } = keepout;
        let item = Item::new(shape.clone(), 1 << layer, *net, Kind::Keepout, Source::Keepout(index));
        items.push(Item {
            net: NO_NET,
            mask_margins: [(*is_opening && *bars_tracks).then_some(0.0); 2],
            ..item
        });
    }
    let outline = outline_of(board);
    let rim = outline.iter().flat_map(Shape::edges).map(|edge| Shape::path([edge.0, edge.1], 0.0));
    let edges = rim.chain(board.cutouts.iter().cloned());
    items.extend(edges.map(|shape| Item::new(shape, all_layers(board), None, Kind::Edge, Source::Edge)));
    items
}

/// The first items of pads that are joined within their part.
pub(crate) fn jumpers<'a>(board: &'a Board, items: &'a [Item]) -> impl Iterator<Item = [usize; 2]> + 'a {
    let first =
        |pad: usize| items.partition_point(|item| matches!(item.source, Source::Pad(other) if other < pad));
    let pairs = board.pads.iter().enumerate().filter_map(|(pad, own)| Some([pad, own.jumper?]));
    pairs.filter(|&[a, b]| board.pads[a].net == board.pads[b].net).map(move |pair| pair.map(first))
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
            let (drill, mask_margins) =
                (board.padstacks[via.padstack].drill, board.padstacks[via.padstack].mask_margins);
            let ring = drill.map_or(0.0, |drill| ring_round(&Shape::circle((0.0, 0.0), drill), shape));
            let item =
                Item::new(shape.placed(via.at, 0.0, false), layers, via.net, Kind::Via, Source::Via(index));
            items.push(Item { drill, ring, mask_margins, ..item });
        }
    }
    items
}
