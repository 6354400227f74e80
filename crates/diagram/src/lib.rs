//! Routing in the caller's own units: rectangles and ports in, orthogonal polylines out.
//!
//! ```
//! use blockroute_diagram::{Connection, Diagram, End, Options, Shape, Side, route, verify};
//!
//! let mut diagram = Diagram::new(8.0);
//! diagram.shapes.push(Shape::new("pump", -40.5, 0.0, 60.0, 40.0).with_port("out", Side::East, 12.25));
//! diagram.shapes.push(Shape::new("tank", 120.0, 55.5, 50.0, 80.0));
//! diagram.connections.push(Connection::new("feed", [End::port("pump", "out"), End::shape("tank")]));
//!
//! let drawing = route(&diagram, &Options::default())?;
//! assert_eq!(drawing.wires[0].paths[0][0], [19.5, 12.25]);
//! assert!(verify(&diagram, &drawing)?.is_legal());
//! # Ok::<(), blockroute_diagram::Error>(())
//! ```
//!
//! The `blockroute` crate has all of this as `blockroute::world`.

mod channel;
mod editor;
mod engine;
mod explain;
mod geometry;
mod model;
mod pen;
mod route;
mod search;
mod tuning;
mod validated;
mod verify;

pub use blockroute_core::{
    Cancel, Cause, Changes, Crossings, Effort, Options, Order, Progress, Reason, Side, Stage, Stats,
};
pub use editor::edit::Edit;
pub use editor::explain::Proof;
pub use editor::handle::DiagramEditor;
pub use model::connection::{Arrow, Connection, End, LabelSize, Point};
pub use model::diagram::{Diagram, Direction, Rules, Sharing};
pub use model::drawing::{Drawing, Failure, Wire};
pub use model::error::Error;
pub use model::shape::{Access, Label, Outline, Port, Shape};
pub use model::validate::{MAX_COORDINATE, MAX_WAYPOINTS};
pub use pen::{PathStyle, Pen, path_data};
pub use route::route;
pub use verify::check::verify;
pub use verify::report::{Report, Rule, Violation};
