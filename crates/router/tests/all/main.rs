//! The router, tested through its public interface.

mod boards;
mod generate;
mod oracle;
mod properties;
mod stopping;
mod verify;
