//! What ends a run early: the time limit and Ctrl-C. Both count from the start of the command.
//!
//! A read cannot be called off, so while the input is being read they end the process. Nothing is written by then.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use blockroute::{Cancel, Options};

use crate::files::tell;

/// Reading may always take this long, so that a limit of 0 still gives a small problem a result.
const LEAST_READING: Duration = Duration::from_millis(750);
/// `timeout` and `npm run` pass a signal on, so one Ctrl-C can arrive twice within this time.
const ECHO: Duration = Duration::from_millis(100);
/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

#[derive(Clone)]
pub struct Stop {
    start: Instant,
    is_reading: Arc<Mutex<bool>>,
    cancel: Cancel,
}

impl Default for Stop {
    fn default() -> Self {
        Self { start: Instant::now(), is_reading: Arc::new(Mutex::new(true)), cancel: Cancel::new() }
    }
}

impl Stop {
    /// Starts to watch the time and Ctrl-C. `say` prints a message during the routing.
    pub fn arm(&self, limit: Option<Duration>, say: impl Fn(&str) + Send + 'static) {
        let (stop, mut first) = (self.clone(), None::<Instant>);
        // Without a handler Ctrl-C just ends the process, which is no reason not to route.
        let _ = ctrlc::set_handler(move || {
            stop.quit_if_reading("Interrupted", INTERRUPTED);
            match first {
                Some(first) if first.elapsed() < ECHO => return,
                Some(_) => std::process::exit(INTERRUPTED),
                None => first = Some(Instant::now()),
            }
            say("Interrupted. Press Ctrl-C again to quit without writing the result.");
            stop.cancel.cancel();
        });
        if let Some(limit) = limit {
            let stop = self.clone();
            thread::spawn(move || {
                thread::sleep(stop.left_of(limit.max(LEAST_READING)));
                stop.quit_if_reading("error: the time limit passed", 2);
            });
        }
    }

    /// Ends the reading, and leaves the stopping to the router, with the time that is left.
    pub fn hand_over(&self, mut options: Options) -> Options {
        *self.is_reading.lock().unwrap_or_else(PoisonError::into_inner) = false;
        options.time_limit = options.time_limit.map(|limit| self.left_of(limit));
        options.with_cancel(&self.cancel)
    }

    fn quit_if_reading(&self, cause: &str, code: i32) {
        // The lock keeps the routing from starting meanwhile.
        let is_reading = self.is_reading.lock().unwrap_or_else(PoisonError::into_inner);
        if *is_reading {
            tell(format_args!("{cause} while the input was being read; nothing was written"));
            std::process::exit(code);
        }
    }

    fn left_of(&self, limit: Duration) -> Duration {
        limit.saturating_sub(self.start.elapsed())
    }
}
