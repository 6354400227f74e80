//! The proved cause of a failure.

use blockroute_core::{Cause, Stage};
use serde::Serialize;

use super::handle::DiagramEditor;
use crate::engine::clock::Clock;
use crate::explain::planarity::must_cross;
use crate::explain::walls::{Ring, ring};

/// Shows that no legal drawing has all of some connections, wherever the wires run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Proof {
    /// [`Cause::WalledIn`] or [`Cause::MustCross`].
    pub cause: Cause,
    /// The connections that cannot all be routed, the unrouted one first.
    pub connections: Vec<String>,
    /// The end that is walled in, counted from 0; none if that is a waypoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<usize>,
    /// The shapes around that end: a ring in which each touches the next.
    pub shapes: Vec<String>,
}

impl DiagramEditor {
    /// Why a connection has had no wire since the last [`reroute`](Self::reroute), if that can be proved.
    /// Without a proof, its [`failure`](Self::failure) still names the wires in its way.
    pub fn explain(&mut self, id: &str) -> Option<Proof> {
        let link = self.scene.links.find(id).filter(|_| self.failure(id).is_some())?;
        let clock = Clock::new(&self.options, self.scene.links.len());
        clock.monitor.set_routed(self.scene.routed);
        clock.monitor.enter(Stage::Explain);
        let must_stop = &|| clock.is_overdue();
        self.scene.classify_rest(must_stop);
        let (cause, links, end, bodies) = match ring(&self.scene, link, must_stop) {
            Some(Ring { end, bodies }) => (Cause::WalledIn, vec![link], end, bodies),
            None => (Cause::MustCross, must_cross(&self.scene, link, must_stop)?, None, Vec::new()),
        };
        let connections = links.iter().map(|&link| self.scene.links[link].connection.id.clone()).collect();
        let shapes = bodies.iter().map(|&body| self.scene.bodies[body].shape.id.clone()).collect();
        Some(Proof { cause, connections, end, shapes })
    }
}
