//! What a person or a program sees of a long run.

use std::time::{Duration, Instant};

use blockroute::{Options, Stage};
use indicatif::{ProgressBar, ProgressStyle};

use crate::files::tell;

/// A run shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub fn as_json(options: Options) -> Options {
    options.with_progress(|progress| tell(serde_json::to_string(&progress).unwrap_or_default()))
}

/// The bar shows only on a terminal.
pub fn on_bar(options: Options, bar: &ProgressBar) -> Options {
    if bar.is_hidden() {
        return options;
    }
    let (bar, start) = (bar.clone(), Instant::now());
    let style = ProgressStyle::with_template("{msg:10} {wide_bar} {human_pos}/{human_len} nets {elapsed}");
    bar.set_style(style.expect("the template is valid"));
    options.with_progress(move |progress| {
        if start.elapsed() >= PATIENCE {
            bar.update(|state| {
                state.set_len(progress.nets);
                state.set_pos(progress.routed);
            });
            bar.set_message(match progress.stage {
                Stage::Repair => "Repairing",
                Stage::Polish => "Polishing",
                Stage::Explain => "Explaining",
                _ => "Routing",
            });
        }
    })
}
