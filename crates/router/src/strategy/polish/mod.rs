//! Replaces wires by cheaper ones that disturb no other.

mod bits;
mod branches;
mod wave;

pub(crate) use branches::{Polish, polish};
