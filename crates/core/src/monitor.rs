//! The clock, the cancel token and the progress callback of one run.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::options::{Options, Progress, Stage};
use super::stats::Stats;

const REPORT_EVERY: Duration = Duration::from_millis(50);

/// Tells a run when to stop, and its caller how far it has come.
pub struct Monitor<'a> {
    options: &'a Options,
    started: Instant,
    nets: u64,
    routed: AtomicI64,
    stopped: AtomicBool,
    /// The bytes that could not be had, or 0.
    lacking: AtomicU64,
    /// How much of the time limit may be used by the end of this stage.
    percent: AtomicU32,
    /// The stage, and when progress is next due.
    report: Mutex<(Stage, Duration)>,
}

impl<'a> Monitor<'a> {
    /// Starts the clock for a run on this many nets.
    pub fn new(options: &'a Options, nets: usize) -> Self {
        Self {
            options,
            started: Instant::now(),
            nets: nets as u64,
            routed: AtomicI64::new(0),
            stopped: AtomicBool::new(false),
            lacking: AtomicU64::new(0),
            percent: AtomicU32::new(100),
            report: Mutex::new((Stage::Draft, Duration::ZERO)),
        }
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Makes [`poll`](Self::poll) say to stop at this share of the time limit, which keeps the
    /// rest for later stages.
    pub fn allow(&self, percent: u32) {
        self.percent.store(percent, Relaxed);
    }

    /// Reports that a stage begins.
    pub fn enter(&self, stage: Stage) {
        if let Ok(mut report) = self.report.lock() {
            *report = (stage, Duration::ZERO);
        }
        self.report_if_due();
    }

    /// Notes how many nets have a wire.
    pub fn set_routed(&self, routed: usize) {
        self.routed.store(routed as i64, Relaxed);
    }

    /// Notes that so many more nets have a wire.
    pub fn add_routed(&self, change: i64) {
        if self.options.progress.is_some() {
            self.routed.fetch_add(change, Relaxed);
        }
    }

    /// Stops the run, because it cannot have this much memory.
    pub fn lack(&self, bytes: u64) {
        self.lacking.fetch_max(bytes, Relaxed);
    }

    /// The bytes for want of which the run has stopped.
    pub fn lacking(&self) -> Option<u64> {
        Some(self.lacking.load(Relaxed)).filter(|&bytes| bytes > 0)
    }

    /// Whether some earlier [`poll`](Self::poll) said to stop.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// The counts, with the time so far and whether the run was cut short.
    pub fn stamp(&self, counts: Stats) -> Stats {
        Stats { stopped: self.is_stopped(), elapsed: self.elapsed(), ..counts }
    }

    /// Reports progress if that is due, and tells whether to stop.
    pub fn poll(&self) -> bool {
        self.report_if_due();
        let Options { cancel, time_limit, .. } = self.options;
        let must_stop = self.lacking().is_some()
            || cancel.as_ref().is_some_and(|cancel| cancel.is_cancelled())
            || time_limit.is_some_and(|limit| self.elapsed() >= limit / 100 * self.percent.load(Relaxed));
        if must_stop {
            self.stopped.store(true, Relaxed);
        }
        must_stop
    }

    /// How far on a task that began at `start` should be, where its work says `progress`, from 0 to 1.
    /// One that would overrun the stage's time is sped up, and the run then counts as stopped.
    pub fn paced(&self, start: Duration, progress: f32) -> f32 {
        let Some(limit) = self.options.time_limit else { return progress };
        let allowed = (limit / 100 * self.percent.load(Relaxed)).saturating_sub(start);
        // The clock counts from a quarter of the time, and leaves the last fifth.
        let by_clock = (self.elapsed().saturating_sub(start).div_duration_f32(allowed) - 0.25) / 0.55;
        self.stopped.fetch_or(by_clock > progress, Relaxed);
        progress.max(by_clock)
    }

    fn report_if_due(&self) {
        let Some(callback) = &self.options.progress else { return };
        let Ok(mut report) = self.report.try_lock() else { return };
        let now = self.elapsed();
        if now >= report.1 {
            report.1 = now + REPORT_EVERY;
            let routed = (self.routed.load(Relaxed).max(0) as u64).min(self.nets);
            callback(Progress { stage: report.0, routed, nets: self.nets });
        }
    }
}
