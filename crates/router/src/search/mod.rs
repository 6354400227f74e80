//! One signal's searches in a window.

mod aim;
mod find;
mod lookahead;
mod maze;
mod member;
mod nets;
mod reach;
mod rip_up;
mod strips;
mod tree;
mod turn;
mod worker;

pub(crate) use aim::Spot;
pub(crate) use find::{Query, find};
pub(crate) use maze::FROZEN;
pub(crate) use member::connect;
pub(crate) use nets::{as_net, connect_net, plan_net};
pub(crate) use reach::is_unreachable;
pub(crate) use rip_up::{History, RipUp};
pub(crate) use strips::{spots_of, tree_strips, within_reach};
pub(crate) use tree::attach;
pub(crate) use turn::{Manner, Miss, Setback, Turn};
pub(crate) use worker::{Memory, Work, Worker};
