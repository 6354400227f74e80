//! A checked diagram with its wires, indexed by id and by place. The polylines are the truth: all
//! else is made from them for one area, and thrown away.

pub mod body;
pub mod gate;
pub mod gauge;
pub mod link;
mod signals;
pub mod slots;
pub mod state;
