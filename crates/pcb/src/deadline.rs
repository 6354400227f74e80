//! When a run has to end, whatever it is doing.

use std::sync::OnceLock;
use std::time::Duration;

use blockroute_core::{Monitor, Options};

/// The monitor stops a stage at its share of the time, and lets the next one run. This is the end of all.
pub(crate) struct Deadline<'a> {
    pub monitor: &'a Monitor<'a>,
    options: &'a Options,
    passed: OnceLock<Duration>,
}

impl<'a> Deadline<'a> {
    pub fn new(monitor: &'a Monitor<'a>, options: &'a Options) -> Self {
        Self { monitor, options, passed: OnceLock::new() }
    }

    /// Whether the run is cancelled or out of time. From then on it always is, and no search runs.
    pub fn is_due(&self) -> bool {
        self.is_past(Duration::ZERO)
    }

    /// Whether that has been so for as long as `grace`.
    pub fn is_past(&self, grace: Duration) -> bool {
        let Options { cancel, time_limit, .. } = self.options;
        let is_cancelled = cancel.as_ref().is_some_and(|cancel| cancel.is_cancelled());
        if !is_cancelled && time_limit.is_none() {
            return false;
        }
        let now = self.monitor.elapsed();
        if !is_cancelled && time_limit.is_some_and(|limit| now < limit) {
            return false;
        }
        self.monitor.poll();
        now.saturating_sub(*self.passed.get_or_init(|| time_limit.map_or(now, |limit| limit.min(now))))
            >= grace
    }
}
