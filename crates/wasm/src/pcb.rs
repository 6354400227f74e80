//! The module of `blockroute/pcb`.

use blockroute::{Cancel, Progress};
use blockroute_formats::bindings;
use wasm_bindgen::prelude::*;

use crate::error::Reply;

// A JavaScript function cannot be shared between threads as a callback must be, so it waits on that side.
#[wasm_bindgen(raw_module = "./progress.js")]
extern "C" {
    /// Tells whether to stop.
    fn report(stage: &str, routed: f64, nets: f64) -> bool;
}

/// See [`bindings::route_dsn`].
#[wasm_bindgen]
pub fn route_dsn(design: &[u8], settings: &str, options: &str) -> Reply {
    let cancel = Cancel::new();
    let stop = cancel.clone();
    let progress = move |Progress { stage, routed, nets, .. }| {
        if report(&format!("{stage:?}").to_ascii_lowercase(), routed as f64, nets as f64) {
            stop.cancel();
        }
    };
    Ok(bindings::route_dsn(design, settings, options, &cancel, progress)?)
}
