//! The stages of a run: lay each wire, repair those left over, improve, space out, and label.

pub mod audit;
mod candidates;
pub mod clock;
mod districts;
pub mod export;
mod fallback;
pub mod improve;
pub mod junctions;
pub mod labels;
pub mod repair;
mod replicas;
pub mod router;
pub mod stages;
