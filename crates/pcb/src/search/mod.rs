//! Routes one net on a grid that it only reads, so that many nets can be routed at once.

mod attempt;
mod field;
mod goal;
mod guide;
mod link;
mod maze;
mod overlay;
mod parts;
mod prices;
mod rework;
mod route;
mod scratch;
mod state;
mod tree;
mod turn;
mod vectors;

pub(crate) use maze::turn_between;
pub(crate) use prices::{LayerUse, Prices};
pub(crate) use route::{Hop, Move, Root, Route};
pub(crate) use scratch::Scratch;
pub(crate) use state::{Cut, NetState};
pub(crate) use tree::Tree;
pub(crate) use turn::Turn;
