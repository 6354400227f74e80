//! What a caller hands over and gets back.

mod board;
mod error;
pub mod limits;
mod routing;
mod settings;
mod wiring;

pub use board::{Board, Class, Keepout, Kind, Layer, Net, Pad, Padstack, Plane};
pub use error::Error;
pub(crate) use routing::EDGE;
pub use routing::{Cause, Open, Routing, Summary};
pub use settings::{Direction, Settings};
pub use wiring::{Hold, Track, Via, Wiring};
