//! What a caller hands over and gets back.

mod board;
mod custom;
mod error;
pub mod limits;
mod pour;
mod routing;
mod rule;
mod settings;
mod signals;
mod wiring;

pub use board::{Board, Class, Keepout, Kind, Layer, Mask, Net, Pad, Padstack};
pub use custom::{Area, Condition, Constraint, CustomRule, Labels, Range, Side, Size, Thing};
pub use error::Error;
pub use pour::{Joint, Neck, Plane, Pour, Spoke};
pub(crate) use routing::EDGE;
pub use routing::{Cause, Open, Routing, Summary};
pub use rule::Rule;
pub use settings::{Direction, Settings};
pub use signals::{Measure, PairFigures, Target};
pub use wiring::{Hold, Track, Via, Wiring};
