//! The threads that the options ask for.

use std::sync::Arc;

use super::limits::THREADS;
use super::options::Options;

/// A pool of its own, or rayon's current one.
#[derive(Clone, Debug)]
pub struct Threads(Option<Arc<rayon::ThreadPool>>);

impl Threads {
    /// Where threads cannot be started, as in a browser, the result is the same without them.
    pub fn new(options: &Options) -> Self {
        Self(options.threads.and_then(|threads| {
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
