//! Parallel legs and the edges between which they run: their order, their slack and their places.

mod ends;
pub mod gaps;
pub mod nudge;
pub mod segments;
pub mod sight;
mod wishes;
