//! What can be wrong with a problem.

use crate::geometry::Cell;

/// Invalid input, or too little memory for it. An unrouted net is no error: it is part of a [`Routing`](crate::Routing).
///
/// Messages quote ids with their control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The problem is in a format that this release does not know.
    #[error("format version {version} is unknown; this release reads version 1")]
    #[non_exhaustive]
    Version {
        /// The version given.
        version: u32,
    },
    /// A number is outside the [limits](crate::limits).
    #[error("{what} is {value}, outside the limit of {min} to {max}")]
    #[non_exhaustive]
    Limit {
        /// What the number counts.
        what: &'static str,
        /// The number given.
        value: u64,
        /// The least allowed.
        min: u64,
        /// The most allowed.
        max: u64,
    },
    /// A net has to be searched for in a larger area than there is memory for.
    #[error("a net has to be searched for across so much of the board that it needs {} MB of memory, which cannot be had", bytes >> 20)]
    #[non_exhaustive]
    Memory {
        /// About how much was asked for.
        bytes: u64,
    },
    /// The rules contradict each other or the board.
    #[error("rules: {why}")]
    #[non_exhaustive]
    Rules {
        /// The contradiction.
        why: String,
    },
    /// Two things of a kind have one id.
    #[error("the {kind} id {id:?} is used twice")]
    #[non_exhaustive]
    RepeatedId {
        /// `"block"`, `"net"` or `"obstacle"`.
        kind: &'static str,
        /// The id.
        id: String,
    },
    /// An id names nothing.
    #[error("{place} names the {kind} {id:?}, which does not exist")]
    #[non_exhaustive]
    UnknownId {
        /// `"block"`, `"port"`, `"net"` or `"obstacle"`.
        kind: &'static str,
        /// The id.
        id: String,
        /// What uses the id.
        place: String,
    },
    /// A block is empty, off the board, or has a bad port.
    #[error("block {id:?}: {why}")]
    #[non_exhaustive]
    Block {
        /// The block's id.
        id: String,
        /// What is wrong with it.
        why: String,
    },
    /// Two blocks share a cell.
    #[error("blocks {id:?} and {other:?} overlap at ({}, {})", cell[0], cell[1])]
    #[non_exhaustive]
    Overlap {
        /// One block's id.
        id: String,
        /// The other's.
        other: String,
        /// A cell of both.
        cell: Cell,
    },
    /// An obstacle or region is on a layer that the board lacks.
    #[error("{kind} {index} (counted from 0): {why}")]
    #[non_exhaustive]
    Area {
        /// `"obstacle"` or `"region"`.
        kind: &'static str,
        /// Its place in its list.
        index: usize,
        /// What is wrong with it.
        why: String,
    },
    /// A net has too few terminals, or a bad pin, waypoint, layer or locked wire.
    #[error("net {id:?}: {why}")]
    #[non_exhaustive]
    Net {
        /// The net's id.
        id: String,
        /// What is wrong with it.
        why: String,
    },
}

impl Error {
    /// The offending block, port, net or obstacle id, where there is one.
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::RepeatedId { id, .. }
            | Self::UnknownId { id, .. }
            | Self::Block { id, .. }
            | Self::Overlap { id, .. }
            | Self::Net { id, .. } => Some(id),
            Self::Version { .. }
            | Self::Limit { .. }
            | Self::Memory { .. }
            | Self::Rules { .. }
            | Self::Area { .. } => None,
        }
    }
}
