//! The check of a drawing from scratch. It shares no code with the router.

mod boxes;
pub mod check;
mod ends;
mod meetings;
pub mod report;
mod strokes;
