//! Routes printed circuit boards in exact geometry, with tracks at 45 degrees.
//!
//! ```
//! use blockroute_pcb::{Board, Class, Options, Settings, Shape};
//!
//! let mut board = Board::new(20.0, 10.0, &["F.Cu", "B.Cu"], Class::new("default", 0.25, 0.2));
//! board.add_via("via", 0.6, 0.3);
//! let (net, land) = (board.add_net("LED"), Shape::rect((-0.5, -0.6), (0.5, 0.6)));
//! board.add_pad(("R1", "2"), Some(net), (3.0, 3.0), &land, [0]);
//! board.add_pad(("D1", "A"), Some(net), (16.0, 7.0), &land, [1]);
//!
//! let routing = blockroute_pcb::route(&board, &Settings::default(), &Options::default())?;
//! assert!(routing.is_complete());
//! assert_eq!(routing.summary.vias, 1);
//! assert!(blockroute_pcb::verify(&board, &routing.wiring, &Settings::default())?.is_clean());
//! # Ok::<(), blockroute_pcb::Error>(())
//! ```
//!
//! Lengths are in millimetres, and y runs upward unless the board [says otherwise](Board::is_y_down). The
//! `blockroute-formats` crate reads a [`Board`] from a KiCad project or a Specctra design, writes the result and
//! draws SVG.

mod deadline;
mod engine;
mod explain;
mod fill;
mod finish;
mod geometry;
mod grid;
mod items;
mod lengths;
mod model;
mod pairs;
mod power;
mod resolver;
mod route;
mod search;
mod tuning;
mod validated;
mod verify;

pub use blockroute_core::{Cancel, Effort, Options, Order, Progress, Stage, Stats};
pub use geometry::{Point, Shape};
pub use model::{
    Area, Board, Cause, Class, Condition, Constraint, CustomRule, Direction, Error, Hold, Joint, Keepout,
    Kind, Labels, Layer, Mask, Measure, Neck, Net, Open, Pad, Padstack, PairFigures, Plane, Pour, Range,
    Routing, Rule, Settings, Side, Size, Spoke, Summary, Target, Thing, Track, Via, Wiring, limits,
};
pub use resolver::Resolver;
pub use route::route;
pub use verify::{Report, Violation};

/// What a board's rules and the settings ask of its copper.
///
/// # Errors
/// If the board or a setting is invalid.
pub fn resolve<'a>(board: &'a Board, settings: &'a Settings) -> Result<Resolver<'a>, Error> {
    validated::validate(board, settings).map(|()| Resolver::new(board, settings))
}

/// Checks anyone's wiring from scratch. `wiring` takes the place of the board's own.
///
/// Copper of one net that touches is joined, unless the board [says otherwise](Board::joins_at_vertices), and
/// planes are filled as [`route()`] fills them. Copper that lies within its net's pads or the board's own wiring
/// is never at fault, and a gap may fall short by 2 micrometres.
///
/// # Errors
/// If the board, the wiring or a setting is invalid.
pub fn verify(board: &Board, wiring: &Wiring, settings: &Settings) -> Result<Report, Error> {
    let rules = resolve(board, settings)?;
    validated::validate_wiring(board, wiring)?;
    let report = verify::Inspection::new(&verify::Survey::new(&rules, wiring), &|| false).report();
    let (pairs, targets) = lengths::figures(&rules, wiring);
    Ok(Report { pairs, targets, ..report })
}
