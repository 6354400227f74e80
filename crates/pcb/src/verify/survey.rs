//! A board with the wiring under test, as items that can be looked up by place.

use crate::geometry::{Boxes, Rect};
use crate::items::{Item, copper_of, fixtures_of};
use crate::model::Wiring;
use crate::resolver::Resolver;

/// CAD tools write six significant digits.
pub(super) const TOLERANCE: f64 = 0.002;
/// Copper that is no further apart is joined.
pub(super) const TOUCH: f64 = 1e-6;

pub(super) struct Indexed {
    pub items: Vec<Item>,
    index: Boxes,
}

impl Indexed {
    pub fn new(items: Vec<Item>) -> Self {
        Self { index: Boxes::new(items.iter().map(|item| item.bounds)), items }
    }

    /// Visits the places of the items on any of `layers` whose boxes meet `bounds`.
    pub fn visit(&self, bounds: Rect, layers: u32, mut visit: impl FnMut(usize)) {
        self.index.meeting(bounds, |other| {
            if self.items[other].layers & layers != 0 {
                visit(other);
            }
        });
    }

    /// The same places, in order.
    pub fn meeting(&self, bounds: Rect, layers: u32) -> Vec<usize> {
        let mut found = Vec::new();
        self.visit(bounds, layers, |other| found.push(other));
        found.sort_unstable();
        found
    }

    /// The items of an item's net on its layers whose boxes come within `reach` of its own.
    pub fn beside(&self, item: &Item, reach: f64) -> impl Iterator<Item = &Item> + use<'_> {
        let (near, net) = (self.meeting(item.bounds.grown(reach), item.layers), item.net);
        near.into_iter().map(|other| &self.items[other]).filter(move |other| other.net == net)
    }
}

pub(crate) struct Survey<'a> {
    pub rules: &'a Resolver<'a>,
    pub wiring: &'a Wiring,
    /// Pads, keepouts and edges, then the wiring under test.
    pub(super) now: Indexed,
    /// The board's own wiring.
    pub(super) before: Indexed,
    /// For each track, whether the board has the very same at that place in its list.
    pub is_unchanged: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(rules: &'a Resolver<'a>, wiring: &'a Wiring) -> Self {
        let board = rules.board;
        let (mut items, (after, before)) = rayon::join(
            || fixtures_of(board),
            || (copper_of(board, wiring), copper_of(board, &board.wiring)),
        );
        items.extend(after);
        let (now, before) = rayon::join(|| Indexed::new(items), || Indexed::new(before));
        let is_unchanged = wiring.tracks.iter().zip(&board.wiring.tracks).map(|(a, b)| a == b).collect();
        Self { rules, wiring, now, before, is_unchanged }
    }
}
