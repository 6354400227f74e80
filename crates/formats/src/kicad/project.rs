//! A project that has been read.

use std::ops::Range;

use blockroute_pcb::{Board, Routing, Wiring};
use serde::Serialize;

use super::zones::StoredFill;
use crate::Error;

/// The files of a project.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Files<'a> {
    /// The `.kicad_pcb`.
    pub board: &'a [u8],
    /// The `.kicad_pro`. Without it, KiCad's defaults hold, and a warning says so.
    pub project: Option<&'a [u8]>,
    /// The `.kicad_dru`.
    pub rules: Option<&'a [u8]>,
    /// The names of rules in that which are to be left out.
    pub skip_rules: &'a [String],
}

impl<'a> Files<'a> {
    /// A board, and the two files that may lie beside it.
    pub fn new(board: &'a [u8], project: Option<&'a [u8]>, rules: Option<&'a [u8]>) -> Self {
        Self { board, project, rules, skip_rules: &[] }
    }
}

/// What is wrong with one of a project's files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProjectError {
    /// With the board.
    #[error(transparent)]
    Board(Error),
    /// With the `.kicad_pro`.
    #[error(transparent)]
    Project(Error),
    /// With the `.kicad_dru`.
    #[error(transparent)]
    Rules(Error),
    /// A figure in any of them is out of range.
    #[error(transparent)]
    Invalid(blockroute_pcb::Error),
}

impl ProjectError {
    /// The ending of the file at fault.
    pub fn ending(&self) -> &'static str {
        match self {
            Self::Board(_) | Self::Invalid(_) => "kicad_pcb",
            Self::Project(_) => "kicad_pro",
            Self::Rules(_) => "kicad_dru",
        }
    }
}

/// A board under its project's rules, with what is needed to write it back.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Project {
    /// The board, in KiCad's coordinates.
    pub board: Board,
    /// What the user should know about the rules that hold.
    pub warnings: Vec<String>,
    pub(super) text: String,
    pub(super) version: u32,
    /// The byte of the board's closing bracket.
    pub(super) end: usize,
    /// What a track says to be of each net.
    pub(super) net_tokens: Vec<String>,
    /// The wiring as the file has it, with the bytes of each track and of each via.
    pub(super) wiring: (Wiring, [Vec<Range<usize>>; 2]),
    pub(super) fills: Vec<StoredFill>,
}

impl Project {
    /// What a program needs to know about a routing of this board: `summary`, `open` (each with its `cause`
    /// and a `message`), `pairs`, `targets`, `necks`, `warnings`, `layers` and `stats`.
    pub fn report<'a>(&'a self, routing: &'a Routing) -> impl Serialize + 'a {
        crate::pcb_report::report(&self.board, &self.warnings, routing)
    }
}
