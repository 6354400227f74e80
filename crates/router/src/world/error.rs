//! What can be wrong with a diagram.

/// Invalid input. An unrouted connection is no error: it is part of a [`Drawing`](super::Drawing).
///
/// Messages quote ids with their control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The spacing or the margin is out of range.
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
    /// Two shapes overlap, and neither contains the other.
    #[error("shapes {id:?} and {other:?} overlap; move them apart, or put one wholly inside the other")]
    #[non_exhaustive]
    Overlap {
        /// One shape's id.
        id: String,
        /// The other's.
        other: String,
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
    /// Telling all shapes and ports apart takes too many grid lines.
    #[error(
        "the diagram needs a grid of {columns} x {rows} or more, past the limit of {} lines a side and {} \
         cells; align its shapes and ports, or route it in parts",
        crate::limits::SIDE,
        super::MAX_CELLS
    )]
    #[non_exhaustive]
    TooLarge {
        /// The vertical lines needed.
        columns: usize,
        /// The horizontal lines needed.
        rows: usize,
    },
    /// The grid router refused a price, a count or an option.
    #[error(transparent)]
    Router(#[from] crate::Error),
}

impl Error {
    /// The offending shape's or connection's id, where there is one.
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Shape { id, .. } | Self::Overlap { id, .. } | Self::Connection { id, .. } => Some(id),
            Self::Rules { .. } | Self::TooLarge { .. } | Self::Router(_) => None,
        }
    }
}
