//! Proofs that a link cannot be routed. None looks at a wire's course.

pub mod planarity;
pub mod walls;
