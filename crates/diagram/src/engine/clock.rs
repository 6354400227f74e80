//! When a call must stop searching, and when it must stop altogether.

use std::sync::OnceLock;
use std::time::Duration;

use blockroute_core::{Monitor, Options};

use crate::tuning::GRACE;

pub struct Clock<'a> {
    pub monitor: Monitor<'a>,
    stopped_at: OnceLock<Duration>,
}

impl<'a> Clock<'a> {
    pub fn new(options: &'a Options, links: usize) -> Self {
        Self { monitor: Monitor::new(options, links), stopped_at: OnceLock::new() }
    }

    /// Whether the time limit or a cancel has ended the searches.
    pub fn must_stop(&self) -> bool {
        self.time_since_stop().is_some()
    }

    /// Whether there is no time left to finish off either.
    pub fn is_overdue(&self) -> bool {
        self.time_since_stop().is_some_and(|time| time > GRACE)
    }

    fn time_since_stop(&self) -> Option<Duration> {
        let now = self.monitor.poll().then(|| self.monitor.elapsed())?;
        Some(now.saturating_sub(*self.stopped_at.get_or_init(|| now)))
    }
}
