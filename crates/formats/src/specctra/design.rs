//! A design that has been read.

use blockroute_pcb::{Board, Plane};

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
    /// The planes that the file lists as wiring, which a session has to repeat.
    pub(super) wired_planes: Vec<Plane>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Unit {
    pub name: &'static str,
    pub millimetres: f64,
}

impl Unit {
    pub const INCH: Self = Self { name: "inch", millimetres: 25.4 };

    pub fn named(name: &str) -> Option<Self> {
        let units = [("um", 0.001), ("mm", 1.0), ("cm", 10.0), ("mil", 0.0254), ("inch", 25.4)];
        let (name, millimetres) = units.into_iter().find(|unit| unit.0.eq_ignore_ascii_case(name))?;
        Some(Self { name, millimetres })
    }
}
