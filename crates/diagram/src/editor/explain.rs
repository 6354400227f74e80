//! The proved cause of a failure.

use blockroute_core::Cause;
use serde::Serialize;

use super::handle::DiagramEditor;
use crate::engine::proofs::{must_cross, walls};

/// Shows that no legal drawing has all of some connections, wherever the wires run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Proof {
    /// [`Cause::WalledIn`] or [`Cause::MustCross`].
    pub cause: Cause,
    /// The connections that cannot all be routed, the unrouted one first.
    pub connections: Vec<String>,
    /// The end that is walled in, counted from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<usize>,
    /// The shapes around that end.
    pub shapes: Vec<String>,
}

impl DiagramEditor {
    /// Why a connection has had no wire since the last [`reroute`](Self::reroute), if that can be proved.
    /// Without a proof, its [`failure`](Self::failure) still names the wires in its way.
    pub fn explain(&mut self, id: &str) -> Option<Proof> {
        let link = self.scene.links.find(id).filter(|_| self.failure(id).is_some())?;
        let stats = self.stats;
        let walled_in = self.with_router(|router| walls(router, link));
        self.stats = stats;
        let (cause, links, end, bodies) = match walled_in {
            Some((end, bodies)) => (Cause::WalledIn, vec![link], end, bodies),
            None => (Cause::MustCross, must_cross(&self.scene, link)?, None, Vec::new()),
        };
        let connections = links.iter().map(|&link| self.scene.links[link].connection.id.clone()).collect();
        let shapes = bodies.iter().map(|&body| self.scene.bodies[body].shape.id.clone()).collect();
        Some(Proof { cause, connections, end, shapes })
    }
}
