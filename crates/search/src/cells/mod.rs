//! The searches on a square grid's cells, and the bitmaps that they read.

pub(crate) mod buckets;
pub(crate) mod jump;
pub(crate) mod lines;
pub(crate) mod steps;
pub(crate) mod tiles;

/// The memory of the searches that a grid chooses from.
#[derive(Default)]
pub(crate) struct FastPaths {
    pub tiles: tiles::TileSearch,
    pub jump: jump::JumpSearch,
    pub buckets: buckets::BucketSearch,
}
