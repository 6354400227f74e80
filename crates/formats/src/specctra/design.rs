//! A design that has been read.

use blockroute_pcb::{Board, Plane, Routing};
use serde::Serialize;

use super::classes::Rules;
use super::unit::Unit;

/// A board, with what is needed to write a session for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Design {
    /// The board, with its parts placed.
    pub board: Board,
    /// What the file holds that may change the rules, but is not understood.
    pub warnings: Vec<String>,
    pub(super) name: String,
    /// The unit of a session, and the steps in one.
    pub(super) resolution: (Unit, f64),
    /// How many times longer that unit is than its name says.
    pub(super) stretch: f64,
    /// The millimetres that 1 means in the design.
    pub(super) scale: f64,
    pub(super) rules: Rules,
    /// The planes that the file lists as wiring, which a session has to repeat.
    pub(super) wired_planes: Vec<Plane>,
}

impl Design {
    /// What a program needs to know about a routing of this design: `summary`, `open` (each with its `cause`
    /// and a `message`), `pairs`, `targets`, `necks`, `warnings`, `layers` and `stats`.
    pub fn report<'a>(&'a self, routing: &'a Routing) -> impl Serialize + 'a {
        crate::pcb_report::report(&self.board, &self.warnings, routing)
    }
}
