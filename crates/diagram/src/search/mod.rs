//! Finds the cheapest branch between two ends, among the shapes and the wires that are there.

pub mod cost_map;
mod exits;
mod field;
pub mod lead;
mod maze;
pub mod price;
pub mod request;
pub mod role;
mod tolls;
mod tracks;
mod trunk;
pub mod worker;
