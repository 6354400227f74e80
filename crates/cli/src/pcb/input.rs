//! Finds and reads a circuit board.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use blockroute_formats::kicad::{self, Files, Project};
use blockroute_formats::specctra::{self, Design};
use blockroute_pcb::Board;

use super::flags::Limits;
use crate::files::{self, tell};
use crate::source::Source;

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}

pub fn is_design(path: &Path) -> bool {
    has_ending(path, "dsn")
}

pub fn is_kicad(path: &Path) -> bool {
    has_ending(path, "kicad_pcb")
}

/// The input, if it is a circuit board. `has_flags` tells whether a flag for circuit boards was given.
pub fn design_of(source: &Source, has_flags: bool) -> Result<Option<&Path>> {
    if let Some(path) = source
        .paths()
        .find(|path| ["kicad_pro", "kicad_dru", "kicad_sch"].iter().any(|it| has_ending(path, it)))
    {
        anyhow::bail!(
            "name the project's board, {}; its rules are read from beside it",
            files::name(&path.with_extension("kicad_pcb"))
        );
    }
    let design = source.paths().find(|path| is_design(path) || is_kicad(path));
    ensure!(
        design.is_some() || !has_flags,
        "the flags for circuit boards need a KiCad board, named *.kicad_pcb, or a Specctra design, named *.dsn"
    );
    ensure!(
        design.is_none()
            || source.paths().count() == 1 && source.crossings_alone().is_ok_and(|given| given.is_none()),
        "a circuit board has its own size, layers and rules, and takes no tables; --via-price sets the price of a via"
    );
    Ok(design)
}

fn check_size(path: &Path, most: usize) -> Result<()> {
    let size = path.metadata().map_or(0, |file| file.len());
    ensure!(size <= most as u64, "{} is past the limit of {} MiB", files::name(path), most >> 20);
    Ok(())
}

fn warn(path: &Path, warnings: &[String]) {
    warnings.iter().for_each(|warning| tell(format_args!("warning: {}: {warning}", files::name(path))));
}

pub fn read(path: &Path, limits: &Limits) -> Result<Design> {
    ensure!(
        limits.project.is_none() && limits.skip_rule.is_empty(),
        "--project and --skip-rule are for KiCad boards"
    );
    read_with_rules(path, None)
}

/// Reads either kind of board under its own rules.
pub fn read_board(path: &Path) -> Result<Board> {
    let limits = Limits::default();
    Ok(if is_kicad(path) { read_project(path, path, &limits)?.board } else { read(path, &limits)?.board })
}

/// Reads a design, changed by one of Freerouting's rules files.
pub fn read_with_rules(path: &Path, rules: Option<&Path>) -> Result<Design> {
    check_size(path, specctra::MOST_BYTES)?;
    let mut design = files::parse(path, specctra::read_design)?;
    if let Some(rules) = rules {
        design = files::parse(rules, |bytes| design.with_rules(bytes))?;
    }
    warn(path, &design.warnings);
    Ok(design)
}

/// The `.kicad_pro` and the `.kicad_dru` whose rules hold for a board, whether they exist or not.
pub fn rule_files(board: &Path, limits: &Limits) -> [PathBuf; 2] {
    ["kicad_pro", "kicad_dru"].map(|ending| limits.project.as_deref().unwrap_or(board).with_extension(ending))
}

/// Reads a KiCad board under the rules of another, or its own.
pub fn read_project(path: &Path, ruled_as: &Path, limits: &Limits) -> Result<Project> {
    ensure!(
        limits.settings().plane_clearance.or(limits.settings().plane_neck).is_none(),
        "--plane-clearance and --plane-neck are for Specctra designs; a KiCad zone has its own"
    );
    let read = |path: &Path| check_size(path, kicad::MOST_BYTES).and_then(|()| files::read(path));
    let [project, rules] = rule_files(ruled_as, limits);
    // A link that leads nowhere is an error, not a file that is absent.
    let optional = |path: &Path, is_named: bool| {
        (is_named || path.symlink_metadata().is_ok()).then(|| read(path)).transpose()
    };
    let (board, settings, custom) =
        (read(path)?, optional(&project, limits.project.is_some())?, optional(&rules, false)?);
    let mut all = Files::new(&board, settings.as_deref(), custom.as_deref());
    all.skip_rules = &limits.skip_rule;
    let found = kicad::read_project(all).map_err(|error| {
        let file = [&project, &rules].into_iter().find(|file| has_ending(file, error.ending()));
        let hint = if error.to_string().ends_with("skip it by name") { ", with --skip-rule" } else { "" };
        anyhow::anyhow!("{}: {error}{hint}", files::name(file.map_or(path, |file| file)))
    })?;
    warn(path, &found.warnings);
    Ok(found)
}
