//! The router, tested through its public interface.

mod boards;
mod controls;
mod digests;
mod editing;
mod exhaustive;
mod generate;
mod large;
mod looks;
mod moves;
mod oracle;
mod ordinary;
mod planted;
mod proofs;
mod properties;
mod reasons;
mod spacing;
mod stages;
mod stopping;
mod verify;
