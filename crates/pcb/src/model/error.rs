//! What can be wrong with a board.

/// A board or a setting that cannot be routed. An open connection is no error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is out of range, or an index names nothing.
    #[error("{item}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// What is at fault, such as `pad "U1-3"`.
        item: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A setting names a net, class or layer that the board lacks.
    #[error("the board has no {kind} {name:?}")]
    #[non_exhaustive]
    Unknown {
        /// `"net"`, `"class"` or `"layer"`.
        kind: &'static str,
        /// The name given.
        name: String,
    },
    /// The board is past one of the [`limits`](crate::limits).
    #[error("the board has {found} {what}; the limit is {limit}")]
    #[non_exhaustive]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The count.
        found: usize,
        /// The most allowed.
        limit: usize,
    },
}
