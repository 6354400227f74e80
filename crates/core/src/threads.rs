//! The threads that the options ask for.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::limits::THREADS;
use super::options::Options;

/// A pool of its own, or rayon's current one.
#[derive(Clone, Debug)]
pub struct Threads(Option<Arc<rayon::ThreadPool>>);

impl Threads {
    /// Where threads cannot be started, as in a browser, the result is the same without them.
    pub fn new(options: &Options) -> Self {
        let current = rayon::current_thread_index().map(|_| rayon::current_num_threads());
        Self(options.threads.filter(|&threads| Some(threads) != current).and_then(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads.min(THREADS)).build().ok().map(Arc::new)
        }))
    }

    /// Enters the pool once, where each parallel step from outside would wait for a thread to wake.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => rayon::scope(|_| work()),
        }
    }
}

/// Each item's result, in their order. A thread that comes free takes the heaviest that is left, so that all end at about the same time.
pub fn heaviest_first<T: Sync, R: Send>(
    items: &[T],
    weight: impl Fn(&T) -> u64,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let mut order = Vec::from_iter(items.iter().map(|item| Reverse(weight(item))).zip(0..));
    order.sort_unstable();
    let next = AtomicUsize::new(0);
    let take = |_| {
        let at: usize = order[next.fetch_add(1, Relaxed)].1;
        (at, work(&items[at]))
    };
    let mut results: Vec<(usize, R)> = (0..items.len()).into_par_iter().with_max_len(1).map(take).collect();
    results.sort_unstable_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}
