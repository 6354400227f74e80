//! What can be wrong with a file.

/// A file that cannot be read. Messages have the file's control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A table has no header, or a bad row or cell.
    #[error("row {row}{}: {cause}", column.map(|name| format!(", column `{name}`")).unwrap_or_default())]
    #[non_exhaustive]
    Table {
        /// The row, from 1, as a spreadsheet numbers it.
        row: usize,
        /// The column's name, if one cell is at fault.
        column: Option<&'static str>,
        /// What is wrong there.
        cause: String,
    },
    /// The text is malformed, or has a key or value that does not belong.
    #[error("line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// The byte within the line, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A problem is in a later format, with keys that this release does not know.
    #[error("format version {version} is unknown; this release reads version 1")]
    #[non_exhaustive]
    Version {
        /// The version given.
        version: u32,
    },
    /// The file is well-formed, but holds something else than was asked for.
    #[error("missing key `{key}`: expected {expected}, but this is {found}")]
    #[non_exhaustive]
    Kind {
        /// The key that it lacks.
        key: &'static str,
        /// What was asked for, such as "a problem".
        expected: &'static str,
        /// What the file holds, such as "an ELK graph".
        found: &'static str,
    },
    /// A part of an ELK or Graphviz graph lacks a key, has a bad layout option, or names nothing.
    #[error("{kind} {id:?}: {cause}")]
    #[non_exhaustive]
    Element {
        /// `"node"`, `"port"` or `"edge"`.
        kind: &'static str,
        /// Its id.
        id: String,
        /// What is wrong with it.
        cause: String,
    },
    /// An ELK graph's geometry cannot be routed.
    #[error(transparent)]
    World(blockroute::world::Error),
}
