//! The new copper, with the changes to it that some map has yet to count.

use blockroute_core::HashMap;

use super::copper::{Copper, Piece};
use crate::geometry::Rect;

/// A piece that has come, with 1, or gone, with -1.
pub(super) type Change = (Piece, i8);

pub(crate) struct Ledger<'a> {
    pub copper: Copper<'a>,
    pub(super) changes: Vec<Change>,
}

impl Ledger<'_> {
    pub fn insert(&mut self, piece: &Piece) {
        self.copper.insert(piece);
        self.changes.push((*piece, 1));
    }

    pub fn remove(&mut self, piece: &Piece) {
        self.copper.remove(piece);
        self.changes.push((*piece, -1));
    }

    /// The changes from the one at `first` on, but for pieces that have both come and gone.
    pub(super) fn since(&self, first: usize) -> Vec<Change> {
        let changes = &self.changes[first..];
        let mut places = HashMap::with_capacity_and_hasher(changes.len(), Default::default());
        let mut sums: Vec<Change> = Vec::with_capacity(changes.len());
        for &(piece, change) in changes {
            let place = *places.entry((piece.key(), piece.net)).or_insert(sums.len());
            sums.extend((place == sums.len()).then_some((piece, 0)));
            sums[place].1 += change;
        }
        sums.retain(|sum| sum.1 != 0);
        sums
    }

    /// What adds up to the copper in a box on some layers, as it was before the change at `first`.
    pub(super) fn before(&self, first: usize, bounds: Rect, layers: u32) -> impl Iterator<Item = Change> {
        let later = self.changes[first..].iter().filter(move |(piece, _)| piece.lies_in(bounds, layers));
        let now = self.copper.within(bounds, layers).into_iter().map(|piece| (piece, 1));
        now.chain(later.map(|&(piece, change)| (piece, -change)))
    }
}
