//! `blockroute completions`

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap_complete::Shell;

use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "blockroute", &mut script);
    files::write_with(Path::new("-"), |out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}
