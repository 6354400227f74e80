//! The stages of a run: lay each wire, rescue those left over, improve, space out, and label.

pub mod audit;
pub mod clock;
pub mod export;
mod fallback;
pub mod improve;
pub mod junctions;
pub mod labels;
pub mod planarity;
pub mod rescue;
pub mod router;
pub mod run;
pub mod walls;
