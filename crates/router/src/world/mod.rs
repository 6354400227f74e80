//! Routing in the caller's own units: rectangles and ports in, orthogonal polylines out.
//!
//! ```
//! use blockroute::world::{self, Connection, Diagram, End, Shape};
//! use blockroute::{Options, Side};
//!
//! let mut diagram = Diagram::new(8.0);
//! diagram.shapes.push(Shape::new("pump", -40.5, 0.0, 60.0, 40.0).with_port("out", Side::East, 12.25));
//! diagram.shapes.push(Shape::new("tank", 120.0, 55.5, 50.0, 80.0));
//! diagram.connections.push(Connection::new("feed", [End::port("pump", "out"), End::shape("tank")]));
//!
//! let drawing = world::route(&diagram, &Options::default())?;
//! assert_eq!(drawing.wires[0].paths[0][0], [19.5, 12.25]);
//! assert!(world::verify(&diagram, &drawing)?.is_legal());
//! # Ok::<(), world::Error>(())
//! ```

mod channel;
mod editor;
mod engine;
mod geometry;
mod model;
mod pen;
mod scene;
mod search;
mod verify;

pub use editor::edit::Edit;
pub use editor::explain::Proof;
pub use editor::handle::DiagramEditor;
pub use engine::run::route;
pub use model::connection::{Connection, End, LabelSize, Point};
pub use model::diagram::{Diagram, Rules, Sharing};
pub use model::drawing::{Drawing, Failure, Wire};
pub use model::error::Error;
pub use model::shape::{Access, Label, Outline, Port, Shape};
pub use model::validate::{MAX_COORDINATE, MAX_WAYPOINTS};
pub use pen::{PathStyle, Pen, path_data};
pub use verify::check::verify;
pub use verify::report::{Report, Rule, Violation};

/// No longer a limit: diagrams are not routed on a grid.
#[doc(hidden)]
pub const MAX_CELLS: u64 = 1 << 28;
