//! What the caller has been told of a link, with all that it takes to return to that.

use crate::engine::router::Diagnosis;
use crate::model::connection::Point;
use crate::model::drawing::{Failure, Wire};
use crate::validated::link::Branch;

#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    pub outcome: Result<Wire, Failure>,
    pub branches: Vec<Branch>,
    pub diagnosis: Option<Diagnosis>,
}

impl Shown {
    pub fn id(&self) -> &str {
        self.outcome.as_ref().map_or_else(|failure| &failure.connection, |wire| &wire.connection)
    }

    /// None for a link without a wire.
    pub fn paths(&self) -> &[Vec<Point>] {
        self.outcome.as_ref().map_or(&[], |wire| &wire.paths)
    }
}
