//! Routes one net on a grid that it only reads, so that many nets can be routed at once.

mod goal;
mod job;
mod link;
mod memory;
mod parts;
mod prices;
mod rework;
mod route;
mod scratch;
mod space;
mod tree;

pub(crate) use job::Job;
pub(crate) use memory::Memory;
pub(crate) use prices::{Prices, Terrain};
pub(crate) use route::{Hop, Move, Root, Route};
pub(crate) use scratch::Scratch;
pub(crate) use space::turn_between;
pub(crate) use tree::Tree;
