//! Where a command's problem comes from.

use std::path::{Path, PathBuf};

use anyhow::Result;
use blockroute::Problem;
use blockroute_formats::json;

use crate::files;

#[derive(clap::Args)]
pub struct Source {
    /// The problem, as JSON; `-` reads standard input
    pub problem: PathBuf,
}

impl Source {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [self.problem.as_path()].into_iter()
    }

    /// The files to blame for an invalid problem.
    pub fn name(&self) -> String {
        self.paths().map(files::name).collect::<Vec<_>>().join(" and ")
    }

    pub fn load(&self) -> Result<Problem> {
        files::parse(&self.problem, json::read_problem)
    }
}
