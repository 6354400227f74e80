//! Negotiated congestion: wires overlap for a price, and history pushes them apart.

mod auction;
mod crowd;
mod part;

pub(crate) use auction::{Auction, auction};
pub(crate) use crowd::can_negotiate;
pub(crate) use part::{Negotiation, negotiate};
