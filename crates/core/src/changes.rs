//! What the editors of problems and of diagrams tell, and remember, of wires that change.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::hash::HashMap;

/// The nets or connections whose wires differ from those that an editor last told of. Each list has
/// ids in the order of the problem or diagram, and no id is in two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Changes {
    /// Those that have another wire than before, or in a diagram other junctions, labels or fallback.
    pub changed: Vec<String>,
    /// Those that have a wire and had none.
    pub gained: Vec<String>,
    /// Those that had a wire and have none. Removed nets come last, in the order of their ids.
    pub lost: Vec<String>,
}

impl Changes {
    /// Whether every wire is as it was.
    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.gained.is_empty() && self.lost.is_empty()
    }

    /// Lists one that differs.
    pub fn record(&mut self, id: &str, had_wire: bool, has_wire: bool) {
        let list = match (had_wire, has_wire) {
            (true, false) => &mut self.lost,
            (false, true) => &mut self.gained,
            _ => &mut self.changed,
        };
        list.push(id.to_owned());
    }
}

/// The wires that have made way, as they were before, so that each can go back when its way is free.
#[derive(Clone, Debug)]
pub struct Homes<Key, Point>(HashMap<Key, Vec<Vec<Point>>>);

impl<Key, Point> Default for Homes<Key, Point> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<Key: Hash + Eq, Point: Clone + PartialEq> Homes<Key, Point> {
    /// Notes that a wire has changed. The first that it leaves is its home, until it is back there.
    pub fn note(&mut self, key: Key, before: &[Vec<Point>], now: &[Vec<Point>]) {
        match self.0.get(&key) {
            Some(home) if home == now => self.forget(&key),
            None if !before.is_empty() && before != now => drop(self.0.insert(key, before.to_vec())),
            _ => {}
        }
    }

    /// Makes the place where a wire is its home.
    pub fn forget(&mut self, key: &Key) {
        self.0.remove(key);
    }

    /// Forgets the homes that fail the test.
    pub fn retain(&mut self, mut keep: impl FnMut(&Key, &[Vec<Point>]) -> bool) {
        self.0.retain(|key, home| keep(key, home));
    }

    /// A wire's home, if it is away.
    pub fn get(&self, key: &Key) -> Option<&Vec<Vec<Point>>> {
        self.0.get(key)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Vec<Vec<Point>>)> {
        self.0.iter()
    }
}
