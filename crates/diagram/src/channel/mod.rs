//! Parallel legs and the edges between which they run: their order, their slack and their places.

pub mod bars;
pub mod nudge;
pub mod sight;
mod wishes;
