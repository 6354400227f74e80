//! Finds the cheapest line between two ends, among the shapes and the wires that are there.

pub mod errand;
mod exits;
pub mod find;
mod lanes;
mod maze;
pub mod price;
pub mod role;
pub mod survey;
mod tolls;
mod trunk;
