//! Work away from the interpreter.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{panic, process, thread};

use blockroute::Cancel;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const SIGNAL_POLL: Duration = Duration::from_millis(30);

/// Runs a job without the GIL. Python handles signals only on its main thread, so the caller stays
/// free for them, and cancels the job if a handler raises.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    job: impl FnOnce(&Cancel) -> PyResult<T> + Send,
) -> PyResult<T> {
    watched(py, |_| Ok(false), job)
}

/// The same, and asks `wants_cancel` on the caller's thread, at the start and then as often as it polls.
pub fn watched<T: Send>(
    py: Python<'_>,
    wants_cancel: impl Fn(Python<'_>) -> PyResult<bool> + Sync,
    job: impl FnOnce(&Cancel) -> PyResult<T> + Send,
) -> PyResult<T> {
    let cancel = &Cancel::new();
    let poll =
        |py: Python<'_>| py.check_signals().and_then(|()| Ok(wants_cancel(py)?.then(|| cancel.cancel())));
    poll(py)?;
    py.detach(|| {
        thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                job(cancel)
            })?;
            while finished.recv_timeout(SIGNAL_POLL) == Err(RecvTimeoutError::Timeout) {
                // The interpreter may be shutting down under a daemon thread.
                let signals = Python::try_attach(poll).unwrap_or(Ok(None));
                signals.inspect_err(|_| cancel.cancel())?;
            }
            worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    })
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
