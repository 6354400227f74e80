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
//! # Ok::<(), world::Error>(())
//! ```

mod axis;
mod diagram;
mod drawing;
mod error;
mod geometry;
mod grid;
mod junctions;
mod nudge;
mod pinches;
mod plan;
mod run;
mod scene;
mod spread;
mod tolls;
mod trace;
mod tracks;

pub use diagram::{Connection, Diagram, End, Point, Port, Rules, Shape};
pub use drawing::{Drawing, Failure, Wire};
pub use error::Error;
pub use run::route;

/// The largest coordinate, size, spacing or margin. The spacing must also be at least a billionth
/// of the largest coordinate or size in the diagram.
pub const MAX_COORDINATE: f64 = 1e12;
/// The most cells in the grid that is chosen for a diagram.
pub const MAX_CELLS: u64 = 1 << 28;
