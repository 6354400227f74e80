//! What makes nets one signal: a port or a pin that they share.

use std::hash::Hash;

use blockroute_core::HashMap;
use petgraph::unionfind::UnionFind;

use super::problem::Problem;
use super::terminal::{Pin, Terminal};

/// A terminal that nets can share. `P` tells ports apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Joint<P> {
    Port(P),
    Pin(Pin),
}

impl<'a> Joint<(&'a str, &'a str)> {
    pub fn of(terminal: &'a Terminal) -> Option<Self> {
        match terminal {
            Terminal::Block { .. } => None,
            Terminal::Port { block, port } => Some(Self::Port((block, port))),
            Terminal::Pin(pin) => Some(Self::Pin(*pin)),
        }
    }
}

impl<P> Joint<P> {
    /// The same on every layer. Where a net names this, it joins the nets of each single layer too.
    pub fn through(self) -> Self {
        match self {
            Self::Pin(pin) => Self::Pin(Pin::new(pin.x, pin.y)),
            port => port,
        }
    }
}

/// Labels each net with a net of its signal, given each net's joints.
pub(crate) fn join<P: Copy + Eq + Hash>(
    nets: impl ExactSizeIterator<Item = impl Iterator<Item = Joint<P>>>,
) -> Vec<u32> {
    let mut signals = UnionFind::new(nets.len());
    let mut first_users = HashMap::with_capacity_and_hasher(2 * nets.len(), Default::default());
    let mut has_through_pins = false;
    for (net, joints) in (0..).zip(nets) {
        for joint in joints {
            has_through_pins |= matches!(joint, Joint::Pin(Pin { layer: None, .. }));
            signals.union(*first_users.entry(joint).or_insert(net), net);
        }
    }
    for (joint, &net) in first_users.iter().take_while(|_| has_through_pins) {
        signals.union(first_users.get(&joint.through()).copied().unwrap_or(net), net);
    }
    signals.into_labeling()
}

impl Problem {
    /// Each net's signal. Signals are numbered from 0 in the order of their first nets.
    pub fn signals(&self) -> Vec<usize> {
        let labels = join(self.nets.iter().map(|net| net.terminals.iter().filter_map(Joint::of)));
        let (mut numbers, mut next) = (vec![None; labels.len()], 0..);
        let number =
            |label: u32| *numbers[label as usize].get_or_insert_with(|| next.next().unwrap_or_default());
        labels.into_iter().map(number).collect()
    }
}
