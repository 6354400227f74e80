//! A diagram and its drawing, kept in step through edits.

mod apply;
pub mod edit;
pub mod explain;
pub mod handle;
mod history;
mod keep;
mod mend;
mod publish;
mod shorthands;
mod shown;
mod undo;
mod written;
