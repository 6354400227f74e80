//! What the rules are asked about.

use crate::geometry::Shape;
use crate::items::{Item, NO_NET, all_layers, net_index};
use crate::model::{Board, Kind, Padstack, Thing};

/// Where copper is, as far as that is known.
#[derive(Clone, Copy)]
pub(crate) enum Place<'a> {
    /// It has this shape.
    At(&'a Shape),
    /// It lies somewhere within this distance of a shape.
    Near(&'a Shape, f64),
    /// It lies within this area, and within those that hold all of that.
    In(usize),
    /// It lies in no area.
    Outside,
}

#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub thing: Thing,
    /// A plane counts as a track.
    pub kind: Kind,
    pub net: u32,
    pub layers: u32,
    pub place: Place<'a>,
    /// A track's width or a via's diameter, if that is known.
    pub width: Option<f64>,
    /// A via's hole, if that is known.
    pub drill: Option<f64>,
    /// The least copper round its hole, or 0 if that is not known.
    pub ring: f64,
    pub mask_margins: [Option<f64>; 2],
}

impl<'a> Subject<'a> {
    pub fn of(item: &'a Item) -> Self {
        let &Item { kind, net, layers, drill, ring, mask_margins, .. } = item;
        let (place, width) = (Place::At(&item.shape), item.is_wiring().then_some(2.0 * item.shape.radius));
        Self { thing: item.thing(), kind, net, layers, place, width, drill, ring, mask_margins }
    }

    /// A track of any width.
    pub fn track(net: u32, layer: usize) -> Self {
        Self {
            thing: Thing::Track(net_index(net)),
            kind: Kind::Track,
            net,
            layers: 1 << layer,
            place: Place::Outside,
            width: None,
            drill: None,
            ring: 0.0,
            mask_margins: [None; 2],
        }
    }

    /// A via of any size.
    pub fn any_via(board: &Board, net: u32) -> Self {
        Self {
            thing: Thing::Via(net_index(net)),
            kind: Kind::Via,
            layers: all_layers(board),
            ..Self::track(net, 0)
        }
    }

    pub fn via(board: &Board, net: u32, padstack: &Padstack) -> Self {
        let (radius, &Padstack { drill, mask_margins, .. }) = (padstack.radius(), padstack);
        let ring = drill.map_or(0.0, |drill| radius - drill / 2.0);
        Self { width: Some(2.0 * radius), drill, ring, mask_margins, ..Self::any_via(board, net) }
    }

    pub fn plane(board: &'a Board, index: usize) -> Self {
        let plane = &board.planes[index];
        let place = Place::At(&plane.shape);
        Self { thing: Thing::Plane(index), place, ..Self::track(plane.net as u32, plane.layer) }
    }

    pub fn at<'b>(self, place: Place<'b>) -> Subject<'b> {
        let Self { thing, kind, net, layers, width, drill, ring, mask_margins, .. } = self;
        Subject { thing, kind, net, layers, place, width, drill, ring, mask_margins }
    }

    pub fn wide(self, width: f64) -> Self {
        Self { width: Some(width), ..self }
    }
}

/// How the nets of two things stand to each other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Relation {
    Same,
    /// They are a differential pair.
    Partners,
    Strangers,
    /// One of the last two.
    Different,
}

impl Relation {
    /// Of a track, via or plane to an item. Wiring of no net counts as one net.
    pub fn between(board: &Board, &Subject { net, kind, .. }: &Subject<'_>, other: &Item) -> Self {
        let partner = board.nets.get(net as usize).and_then(|net| net.partner);
        if other.is_open_to(board, net, kind) || net == NO_NET && other.net == NO_NET && other.is_wiring() {
            Self::Same
        } else if partner.is_some() && partner == net_index(other.net) {
            Self::Partners
        } else {
            Self::Strangers
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    /// A track, via or plane.
    pub a: &'a Subject<'a>,
    pub b: Option<&'a Subject<'a>>,
    /// The rules of any of these layers hold.
    pub layers: u32,
    pub relation: Relation,
}

impl<'a> Query<'a> {
    pub fn about(a: &'a Subject<'a>) -> Self {
        Self { a, b: None, layers: a.layers, relation: Relation::Strangers }
    }

    pub fn between(a: &'a Subject<'a>, b: &'a Subject<'a>, layer: usize, relation: Relation) -> Self {
        Self { a, b: Some(b), layers: 1 << layer, relation }
    }
}
