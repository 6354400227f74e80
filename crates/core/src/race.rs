//! Runs several tries side by side, so that the winner does not depend on the threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

/// The least work with which a candidate has succeeded so far.
pub struct Record(AtomicU64);

impl Record {
    /// The work at which a candidate can no longer win, and should stop.
    pub fn limit(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// Tells the other candidates that one has succeeded. Those that tie with it still get to finish.
    pub fn finish(&self, work: u64) {
        self.0.fetch_min(work.saturating_add(1), Relaxed);
    }
}

/// Each candidate's result, and the final [`limit`](Record::limit).
///
/// How far a candidate came past that limit depends on timing. So where one has finished, use only the
/// first of those that finished with the least work, and count no candidate's work beyond the limit.
pub fn race<T: Send>(candidates: Range<u32>, run: impl Fn(u32, &Record) -> T + Sync) -> (Vec<T>, u64) {
    let record = Record(AtomicU64::new(u64::MAX));
    let results =
        candidates.into_par_iter().with_max_len(1).map(|candidate| run(candidate, &record)).collect();
    (results, record.limit())
}
