//! What makes nets one signal: a port or a pin that they share.

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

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

/// Labels each of `count` nets with a net of its signal. A use is a place, the one layer there if it is not all, and the net.
pub(crate) fn join<Place: Ord + Send>(count: usize, mut uses: Vec<(Place, Option<u32>, u32)>) -> Vec<u32> {
    let mut signals = UnionFind::new(count);
    uses.par_sort_unstable();
    for alike in uses.chunk_by(|a, b| a.0 == b.0) {
        for pair in alike.windows(2).filter(|pair| alike[0].1.is_none() || pair[0].1 == pair[1].1) {
            signals.union(pair[0].2, pair[1].2);
        }
    }
    signals.into_labeling()
}

impl Problem {
    /// Each net's signal. Signals are numbered from 0 in the order of their first nets.
    pub fn signals(&self) -> Vec<usize> {
        let uses = (0..).zip(&self.nets).flat_map(|(number, net)| {
            net.terminals.iter().filter_map(Joint::of).map(move |joint| match joint {
                Joint::Port(port) => (Ok(port), None, number),
                Joint::Pin(Pin { x, y, layer }) => (Err([x, y]), layer, number),
            })
        });
        let labels = join(self.nets.len(), uses.collect());
        let (mut numbers, mut next) = (vec![None; labels.len()], 0..);
        let number =
            |label: u32| *numbers[label as usize].get_or_insert_with(|| next.next().unwrap_or_default());
        labels.into_iter().map(number).collect()
    }
}
