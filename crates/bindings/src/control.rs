//! How the caller watches and stops one call.

use std::sync::Arc;

use blockroute::{Cancel, Options, Progress};

use crate::exchange::write;

/// The cancel and the progress of one call.
#[derive(Default)]
pub struct Control {
    /// Stops the call, which then gives the best result so far.
    pub cancel: Cancel,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Control {
    /// Gives `listener` each progress as JSON, from any routing thread. Where it answers true, the call is cancelled.
    pub fn listening(listener: impl Fn(String) -> bool + Send + Sync + 'static) -> Self {
        let cancel = Cancel::new();
        let stop = cancel.clone();
        let listener = move |progress: Progress| {
            if listener(write(&progress)) {
                stop.cancel();
            }
        };
        Self { cancel, listener: Some(Arc::new(listener)) }
    }

    pub(crate) fn over(&self, options: &Options) -> Options {
        let options = options.clone().with_cancel(&self.cancel);
        match self.listener.clone() {
            Some(listener) => options.with_progress(move |progress| listener(progress)),
            None => options,
        }
    }
}
