//! The stages of a run: lay each wire, rescue those left over, improve, space out, and label.

pub mod export;
mod fallback;
pub mod improve;
mod junctions;
pub mod labels;
pub mod proofs;
pub mod rescue;
pub mod router;
pub mod run;
