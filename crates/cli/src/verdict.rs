//! The verdict of a command that ran to its end.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

use crate::files::{self, tell};
use crate::words::{counted, list};

/// Exit code 0 for a yes and 1 for a no.
pub fn verdict(good: bool) -> ExitCode {
    if good { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// What `blockroute verify` takes for every kind of input.
#[derive(clap::Args)]
pub struct Demands {
    /// Also exit with 1 if anything is unrouted
    #[arg(long)]
    complete: bool,
    /// Also print the counts and every violation as JSON, on standard output
    #[arg(long)]
    pub json: bool,
}

impl Demands {
    pub fn print(&self, report: &impl Serialize) -> Result<()> {
        if self.json {
            files::write(Path::new("-"), &(serde_json::to_string(report)? + "\n"))
        } else {
            Ok(())
        }
    }

    pub fn verdict(&self, is_legal: bool, unrouted: u64, noun: &str) -> ExitCode {
        let falls_short = self.complete && unrouted > 0;
        if falls_short {
            tell(format_args!("Incomplete, with {} unrouted.", counted(unrouted, noun)));
        }
        verdict(is_legal && !falls_short)
    }
}

/// Lists the violations, or gives the figures where there are none.
pub fn tell_legality(violations: &[impl Display], figures: &str) {
    if violations.is_empty() {
        tell(format_args!("Legal, with {figures}."));
    } else {
        tell(format_args!("Illegal, with {}:", counted(violations.len() as u64, "violation")));
        list(violations.iter());
    }
}

pub fn warn_of_violations(count: usize) {
    if count > 0 {
        let violations = counted(count as u64, "violation");
        tell(format_args!(
            "warning: the routing is illegal, with {violations}; `blockroute verify` lists them"
        ));
    }
}
