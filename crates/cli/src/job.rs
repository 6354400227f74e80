//! What `blockroute route` takes for every kind of input.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::settings::Settings;
use crate::source::Source;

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
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub settings: Settings,
}

impl Job {
    pub fn check_paths(&self) -> Result<()> {
        let outputs = [Some(&*self.output), self.svg.as_deref()];
        files::check_paths(self.source.paths(), outputs.into_iter().flatten())?;
        // The earlier routing may be updated in place, but not drawn over.
        let from: Option<&Path> = self.from.as_deref();
        files::check_paths(self.source.paths().chain(from), self.svg.as_deref())
    }
}
