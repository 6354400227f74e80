//! The crate's behaviour, through its public interface.

mod assembly;
mod boards;
mod causes;
mod check;
mod dense;
mod digests;
mod invalid;
mod joints;
mod margins;
mod planes;
mod random;
mod rules;
mod settings;
mod signals;
mod stopping;
mod sweep;
