//! Makes wires look drawn with care: centred in their channels, evenly spaced and clear of blocks.

mod sketch;
mod slide;

pub(crate) use slide::space_out;
