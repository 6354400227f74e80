//! Finds and reads a design.

use std::path::Path;

use anyhow::{Result, ensure};
use blockroute_formats::specctra::{self, Design};

use crate::files::{self, tell};
use crate::source::Source;

pub fn is_design(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dsn"))
}

/// The input, if it is a design. `has_flags` tells whether a flag for circuit boards was given.
pub fn design_of(source: &Source, has_flags: bool) -> Result<Option<&Path>> {
    let design = source.paths().find(|path| is_design(path));
    ensure!(
        design.is_some() || !has_flags,
        "the flags for circuit boards need a Specctra design, named *.dsn"
    );
    ensure!(
        design.is_none()
            || source.paths().count() == 1 && source.crossings_alone().is_ok_and(|given| given.is_none()),
        "a Specctra design has its own size, layers and rules, and takes no tables; --via-price sets the price of a via"
    );
    Ok(design)
}

pub fn read(path: &Path) -> Result<Design> {
    read_with_rules(path, None)
}

/// Reads a design, changed by one of Freerouting's rules files.
pub fn read_with_rules(path: &Path, rules: Option<&Path>) -> Result<Design> {
    let size = path.metadata().map_or(0, |file| file.len());
    ensure!(
        size <= specctra::MOST_BYTES as u64,
        "{} is past the limit of {} MiB",
        files::name(path),
        specctra::MOST_BYTES >> 20
    );
    let mut design = files::parse(path, specctra::read_design)?;
    if let Some(rules) = rules {
        design = files::parse(rules, |bytes| design.with_rules(bytes))?;
    }
    design
        .warnings
        .iter()
        .for_each(|warning| tell(format_args!("warning: {}: {warning}", files::name(path))));
    Ok(design)
}
