//! Proves, where that is cheap, that an unrouted net cannot be routed together with some others.
//!
//! Every argument relaxes the rules, so what fails in it fails on the board. None looks at a wire:
//! the routing only suggests where to look.

mod argue;
mod blocks;
mod crossing;
mod fewest;
mod gaps;
mod inquiry;
mod network;
mod room;
mod tiles;
mod walls;

pub(crate) use argue::explain;
pub(crate) use fewest::is_fewest;
pub(crate) use walls::Walls;
