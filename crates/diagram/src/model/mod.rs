//! The user's words: a diagram, its drawing, and what can be wrong with them.

pub mod connection;
pub mod diagram;
pub mod drawing;
pub mod error;
pub mod shape;
pub mod validate;
