//! Every space against a plain Dijkstra.

mod allocation;
mod field;
mod graph;
mod grid;
mod hex;
mod kernel;
mod nodes;
mod oracle;
