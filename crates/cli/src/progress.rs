//! What a person sees of, and can do to, a long run.

use std::time::{Duration, Instant};

use blockroute::{Cancel, Options, Stage};
use indicatif::{ProgressBar, ProgressStyle};

use crate::files::tell;

/// A run shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Calls `work` with a progress bar on a terminal. Ctrl-C ends the work early, and a second one the process.
pub fn watch<T>(options: Options, work: impl FnOnce(&Options) -> T) -> T {
    let cancel = Cancel::new();
    let options = options.with_cancel(&cancel);
    let bar = ProgressBar::no_length();
    let interrupted = bar.clone();
    // Without a handler Ctrl-C just ends the process, which is no reason not to route.
    let _ = ctrlc::set_handler(move || {
        if cancel.is_cancelled() {
            std::process::exit(INTERRUPTED);
        }
        interrupted.suspend(|| tell("Interrupted. Press Ctrl-C again to quit without writing the result."));
        cancel.cancel();
    });

    if bar.is_hidden() {
        return work(&options);
    }
    let style = ProgressStyle::with_template("{msg:10} {wide_bar} {human_pos}/{human_len} nets {elapsed}");
    bar.set_style(style.expect("the template is valid"));
    let (shown, start) = (bar.clone(), Instant::now());
    let result = work(&options.with_progress(move |progress| {
        if start.elapsed() >= PATIENCE {
            shown.update(|state| {
                state.set_len(progress.nets);
                state.set_pos(progress.routed);
            });
            shown.set_message(match progress.stage {
                Stage::Repair => "Repairing",
                Stage::Polish => "Polishing",
                Stage::Explain => "Explaining",
                _ => "Routing",
            });
        }
    }));
    bar.finish_and_clear();
    result
}
