//! `blockroute schema`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use blockroute_formats::schema;

use crate::files;
use crate::outputs::{self, Content};

#[derive(clap::Args)]
pub struct Args {
    /// The kind of file to describe
    #[arg(value_enum, default_value_t = Kind::Problem)]
    kind: Kind,
    /// Where to write the schema; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Problem,
    Routing,
    Diagram,
    Drawing,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    outputs::check([], &[(Some(&args.output), Content::Report)])?;
    let schema = match args.kind {
        Kind::Problem => schema::problem(),
        Kind::Routing => schema::routing(),
        Kind::Diagram => schema::diagram(),
        Kind::Drawing => schema::drawing(),
    };
    files::write(&args.output, &schema)?;
    Ok(ExitCode::SUCCESS)
}
