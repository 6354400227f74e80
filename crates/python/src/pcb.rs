//! Circuit boards.

use std::sync::{Arc, Mutex, PoisonError};

use blockroute::Progress;
use blockroute_formats::bindings::{self, Reply};
use pyo3::prelude::*;

use crate::background::{in_pool, watched};

/// Calls `watch` on the caller's thread with any new progress as JSON, and cancels when it answers true.
pub fn route_dsn(
    py: Python<'_>,
    design: &[u8],
    settings: &str,
    options: &str,
    watch: &Py<PyAny>,
) -> PyResult<Reply> {
    let latest = Arc::new(Mutex::new(None::<Progress>));
    let slot = latest.clone();
    let note = move |progress| *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
    let report = |py: Python<'_>| {
        let progress = latest.lock().unwrap_or_else(PoisonError::into_inner).take();
        let json = progress.map(|Progress { stage, routed, nets, .. }| {
            format!(
                r#"{{"stage": "{}", "routed": {routed}, "nets": {nets}}}"#,
                format!("{stage:?}").to_lowercase()
            )
        });
        watch.call1(py, (json,))?.is_truthy(py)
    };
    let reply = watched(py, report, |cancel| {
        in_pool(|| Ok(bindings::route_dsn(design, settings, options, cancel, note)))
    })?;
    report(py).map(|_| reply)
}
