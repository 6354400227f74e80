//! A diagram and its drawing, kept in step through edits.

mod apply;
pub mod edit;
pub mod explain;
pub mod handle;
mod history;
mod mend;
mod publish;
mod shorthands;
mod undo;
mod written;
