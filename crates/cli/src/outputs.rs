//! Refuses, before any work is done, an output that would destroy a file or bear another format's name.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use blockroute_formats::json::Kind;
use same_file::Handle;

use crate::files::{self, Target, cannot_write, is_standard, name};

/// Endings that promise a format. Any other, such as `.txt`, `.tmp` or none, may hold anything.
const KNOWN_ENDINGS: &str = "json jsonl svg svgz ses dsn rules scr brd sch kicad_pcb kicad_pro kicad_dru kicad_sch net gbr drl \
    csv tsv xls xlsx ods map scen xml yaml yml toml html htm md dot gv graphml drawio bpmn elkt dxf dwg \
    png jpg jpeg gif bmp webp avif tif tiff ico pdf ps eps emf doc docx gz bz2 xz zst zip 7z tar";
/// So much of a file is read to learn what it holds.
const START_BYTES: u64 = 1 << 20;

/// What is written to an output.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Json(Kind),
    /// JSON that no command reads.
    Report,
    Picture,
    Session,
    Board,
}

impl Content {
    /// Its name in a sentence, and the ending of its files.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Json(kind) => (kind.name(), "json"),
            Self::Report => ("JSON", "json"),
            Self::Picture => ("an SVG picture", "svg"),
            Self::Session => ("a Specctra session", "ses"),
            Self::Board => ("a KiCad board", "kicad_pcb"),
        }
    }
}

/// What a file's double ending, such as `.elk.json`, says that it holds.
pub fn kind_by_name(path: &Path) -> Option<Kind> {
    let name = path.to_string_lossy().to_lowercase();
    let endings = [
        (".elk.json", Kind::Graph),
        (".diagram.json", Kind::Diagram),
        (".dot.json", Kind::Graphviz),
        (".gv.json", Kind::Graphviz),
    ];
    endings.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, kind)| kind)
}

/// Checks the files of one command. An output that is `None` was not asked for.
pub fn check<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: &[(Option<&Path>, Content)],
) -> Result<()> {
    let inputs: Vec<&Path> = inputs.into_iter().collect();
    ensure!(
        inputs.iter().filter(|path| is_standard(path)).count() < 2,
        "only one file can come from standard input"
    );
    let inputs: Vec<Handle> = inputs.iter().filter_map(|path| identify(path, Handle::stdin)).collect();
    let mut taken: Vec<(Target, Option<Handle>)> = Vec::new();
    for (path, content) in outputs.iter().filter_map(|&(path, content)| Some((path?, content))) {
        let target = Target::of(path).with_context(|| cannot_write(path))?;
        let file = identify(path, Handle::stdout);
        let place = if is_standard(path) { "standard output".into() } else { name(path) };
        ensure!(
            file.as_ref().is_none_or(|file| !inputs.contains(file)),
            "{place} is an input; write the result to another file{}",
            if content == Content::Board { ", or give --in-place" } else { "" }
        );
        let is_same = |(other, handle): &(Target, Option<Handle>)| {
            *other == target && target != Target::Stream || file.is_some() && *handle == file
        };
        ensure!(
            !taken.iter().any(is_same),
            "two results would both go to {place}; give each a file of its own"
        );
        if let Target::File(resolved) = &target {
            check_name(path, content).and_then(|()| check_name(resolved, content))?;
            check_replaceable(resolved, content).with_context(|| cannot_write(path))?;
        }
        taken.push((target, file));
    }
    Ok(())
}

/// The regular file behind a name, whatever links or redirections lead to it.
fn identify(path: &Path, standard: fn() -> std::io::Result<Handle>) -> Option<Handle> {
    // Opening a pipe would wait for its other end.
    let handle =
        if is_standard(path) { standard() } else { Handle::from_path(Some(path).filter(|it| it.is_file())?) };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()))
}

fn check_name(path: &Path, content: Content) -> Result<()> {
    let (what, ending) = content.words();
    let given = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if let Some(kind) = kind_by_name(path).filter(|&kind| content != Content::Json(kind)) {
        bail!(
            "{} is named as {}, but would hold {what}; give it a plain *.{ending} name",
            name(path),
            kind.name()
        );
    }
    ensure!(
        given == ending || !KNOWN_ENDINGS.split_whitespace().any(|known| known == given),
        "{} would hold {what}, which blockroute does not write as .{given}; name it *.{ending}",
        name(path)
    );
    Ok(())
}

/// What people write is replaced only by its like. A result can be made again, so anything may replace that.
fn check_replaceable(file: &Path, content: Content) -> Result<()> {
    files::scratch_beside(file)?;
    let Ok(found) = fs::metadata(file) else { return Ok(()) };
    ensure!(!found.permissions().readonly(), "it is read-only");
    let mut start = Vec::new();
    File::open(file)?.take(START_BYTES).read_to_end(&mut start)?;
    match Kind::of(&encoding_rs::UTF_8.decode(&start).0) {
        Some(kind @ (Kind::Problem | Kind::Diagram | Kind::Graph | Kind::Graphviz))
            if content != Content::Json(kind) =>
        {
            bail!("it holds {}, which would be lost; write the result to another file", kind.name())
        }
        _ => Ok(()),
    }
}
