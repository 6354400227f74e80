//! The caller's progress and cancel.

use blockroute_bindings::Control;
use wasm_bindgen::prelude::*;

// A JavaScript function cannot be shared between threads as a callback must be, so it waits on that side.
#[wasm_bindgen(raw_module = "../common/progress.js")]
extern "C" {
    #[wasm_bindgen(js_name = isWatched)]
    fn is_watched() -> bool;
    /// Tells whether to stop.
    fn report(progress: String) -> bool;
}

/// That of the call which is being made.
pub fn control() -> Control {
    if is_watched() { Control::listening(report) } else { Control::default() }
}
