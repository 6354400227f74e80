//! What every router tells of its work.

use std::time::Duration;

/// How a run went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Nets that share a port or pin with another net.
    pub joined_nets: u64,
    /// The signals that those nets form.
    pub joined_signals: u64,
    /// Search states expanded.
    pub expansions: u64,
    /// The expansions on the longest chain of work that cannot run side by side.
    pub serial_expansions: u64,
    /// Wires ripped up to make room for others.
    pub evictions: u64,
    /// Wires that failed the last check and were left out. Any is a fault in blockroute.
    pub dropped: u64,
    /// Whether a cancel or the time limit cut the run short.
    pub stopped: bool,
    /// The time that the call took.
    pub elapsed: Duration,
}
