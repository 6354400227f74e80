//! The memory of one thread's searches.

use blockroute_search::Searcher;

use super::guide::Guide;
use super::overlay::{Node, Overlay};
use crate::geometry::Lattice;
use crate::tuning;

pub(crate) struct Scratch {
    pub(super) searcher: Searcher<Node>,
    pub(super) overlay: Overlay,
    pub(super) guide: Guide,
}

impl Scratch {
    pub fn new(lattice: &Lattice) -> Self {
        let mut searcher = Searcher::new();
        // Marks that grew with the windows would be taken afresh each time. If this fails, they just do.
        _ = searcher.try_reserve(lattice.size().min(tuning::RESERVED_MARKS));
        Self { searcher, overlay: Overlay::new(lattice), guide: Guide::default() }
    }
}
