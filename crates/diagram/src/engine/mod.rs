//! The stages of a run: lay each wire, repair those left over, improve, space out, and label.

pub mod audit;
mod candidates;
pub mod clock;
pub mod export;
mod fallback;
pub mod improve;
pub mod junctions;
pub mod labels;

pub mod repair;
pub mod router;
pub mod stages;
