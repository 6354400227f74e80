//! What `blockroute route` takes for every kind of input.

use std::path::{Path, PathBuf};

use anyhow::Result;
use blockroute::Options;
use indicatif::ProgressBar;

use crate::files::tell;
use crate::outputs::{self, Content};
use crate::progress;
use crate::settings::Settings;
use crate::source::Source;
use crate::stop::Stop;

#[derive(clap::Args)]
pub struct Job {
    /// Where to write the routing; `-` is standard output
    #[arg(short, long, value_name = "ROUTING", default_value = "-")]
    pub output: PathBuf,
    /// Also draw the result
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Keep each wire of an earlier routing that is still legal
    #[arg(long, value_name = "ROUTING")]
    pub from: Option<PathBuf>,
    /// Also print how much work the run took
    #[arg(long)]
    pub stats: bool,
    /// Print no summary
    #[arg(short, long)]
    pub quiet: bool,
    /// Print progress on standard error as lines of JSON, for a program to read
    #[arg(long)]
    progress: bool,
    #[arg(skip)]
    stop: Stop,
    #[arg(skip = ProgressBar::no_length())]
    bar: ProgressBar,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    settings: Settings,
}

impl Job {
    /// Starts the threads and the watch on the time and Ctrl-C, and refuses outputs that would do harm. `result` is what `--output` will hold.
    pub fn prepare(&self, result: Content, report: Option<&Path>) -> Result<()> {
        // Files are read and written on the routing's threads. This one is among them, so that no step waits for another to wake.
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(self.settings.options().threads.unwrap_or(0));
        let _ = threads.use_current_thread().build_global();
        let bar = self.bar.clone();
        self.stop.arm(self.settings.options().time_limit, move |message| bar.suspend(|| tell(message)));
        let all = [
            (Some(&*self.output), result),
            (self.svg.as_deref(), Content::Picture),
            (report, Content::Report),
        ];
        outputs::check(self.source.paths(), &all)?;
        // The earlier routing may be updated in place, but not drawn over.
        outputs::check(self.source.paths().chain(self.from.as_deref()), &all[1..])
    }

    /// Ends the reading, and calls `route` with options that show progress and can be stopped.
    pub fn watch<T>(&self, route: impl FnOnce(&Options) -> T) -> T {
        self.read_and_watch(|start| route(&start()))
    }

    /// The same for work that reads on, until it asks for the options.
    pub fn read_and_watch<T>(&self, work: impl FnOnce(&dyn Fn() -> Options) -> T) -> T {
        let result = work(&|| {
            let options = self.stop.hand_over(self.settings.options());
            if self.progress { progress::as_json(options) } else { progress::on_bar(options, &self.bar) }
        });
        self.bar.finish_and_clear();
        result
    }
}
