//! A checked diagram with its wires, indexed by id and by place. The polylines are the truth: all
//! else is made from them for one area, and thrown away.

pub mod access;
pub mod body;
mod classes;
mod flow;
mod focus;
pub mod link;
pub mod metrics;
pub mod scene;
mod signals;
pub mod slots;
mod users;
