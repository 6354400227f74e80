//! The exit code of a command that ran to its end.

use std::process::ExitCode;

/// Exit code 0 for a yes and 1 for a no.
pub fn verdict(good: bool) -> ExitCode {
    if good { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
