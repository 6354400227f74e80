//! What can be wrong with a diagram.

/// Invalid input. An unrouted connection is no error: it is part of a [`Drawing`](crate::Drawing).
///
/// Messages quote ids with their control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A distance or a price is out of range.
    #[error("rules: {why}")]
    #[non_exhaustive]
    Rules {
        /// What is wrong with them.
        why: String,
    },
    /// A shape has a bad number, a bad port or another shape's id.
    #[error("shape {id:?}: {why}")]
    #[non_exhaustive]
    Shape {
        /// The shape's id.
        id: String,
        /// What is wrong with it.
        why: String,
    },
    /// A connection has too few ends, an end that names nothing, or another connection's id.
    #[error("connection {id:?}: {why}")]
    #[non_exhaustive]
    Connection {
        /// The connection's id.
        id: String,
        /// What is wrong with it.
        why: String,
    },
}

impl Error {
    /// The offending shape's or connection's id, where there is one.
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Shape { id, .. } | Self::Connection { id, .. } => Some(id),
            Self::Rules { .. } => None,
        }
    }
}
