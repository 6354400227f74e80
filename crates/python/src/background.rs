//! Work away from the interpreter.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{panic, process, thread};

use blockroute_bindings::{Control, Refusal};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::refusal::raise;

const SIGNAL_POLL: Duration = Duration::from_millis(30);

/// Python's function that is given any new progress as JSON, and tells whether to stop.
pub type Watch = Option<Py<PyAny>>;

/// Runs a job without the GIL. Python handles signals only on its main thread, so the caller stays free for them
/// and for `watch`. If either raises, the job is cancelled, and `dropped` is called once it has ended.
pub fn watched<T: Send>(
    py: Python<'_>,
    watch: &Watch,
    job: impl FnOnce(&Control) -> PyResult<T> + Send,
    dropped: impl FnOnce() + Send,
) -> PyResult<T> {
    let latest = Arc::new(Mutex::new(None));
    let slot = Arc::clone(&latest);
    let note = move |progress| {
        *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
        false
    };
    let control = &if watch.is_some() { Control::listening(note) } else { Control::default() };
    let poll = |py: Python<'_>| {
        py.check_signals()?;
        let progress = latest.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(watch) = watch
            && watch.call1(py, (progress,))?.is_truthy(py)?
        {
            control.cancel.cancel();
        }
        PyResult::Ok(())
    };
    poll(py)?;
    py.detach(|| {
        thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                job(control)
            })?;
            let (mut polled, mut is_running) = (Ok(()), true);
            while is_running && polled.is_ok() {
                is_running = finished.recv_timeout(SIGNAL_POLL) == Err(RecvTimeoutError::Timeout);
                // The interpreter may be shutting down under a daemon thread.
                polled = Python::try_attach(poll).unwrap_or(Ok(()));
            }
            if polled.is_err() {
                control.cancel.cancel();
            }
            let result = worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            polled.inspect_err(|_| dropped()).and(result)
        })
    })
}

/// A call that is watched, and runs in the pool.
pub fn call<T: Send>(
    py: Python<'_>,
    watch: &Watch,
    job: impl FnOnce(&Control) -> Result<T, Refusal> + Send,
) -> PyResult<T> {
    watched(py, watch, |control| in_pool(|| job(control).map_err(raise)), || {})
}

/// Runs a job in this process's pool. Rayon's global one would hang in a child of `multiprocessing`,
/// as a fork keeps no threads.
pub fn in_pool<T: Send>(job: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    pool()?.install(job)
}

fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = known.filter(|&(owner, _)| owner == process::id()) {
        return Ok(pool);
    }
    let pool =
        ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    Ok(known.insert((process::id(), Box::leak(Box::new(pool)))).1)
}
