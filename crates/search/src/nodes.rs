//! A drop-in for the `pathfinding_astar` crate.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use crate::graph::{GraphSearcher, is_valid};
use crate::query::{Algorithm, Query};

/// What [`try_astar_path`] found wrong with its input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NodesError<T> {
    /// The start, the end or a listed neighbour has no entry in the map.
    #[error("node {0:?} is not in the map")]
    MissingNode(T),
    /// A node's weight is negative or NaN.
    #[error("node {node:?} has weight {weight}, which is not zero or more")]
    #[non_exhaustive]
    BadWeight {
        /// The node.
        node: T,
        /// Its weight.
        weight: f32,
    },
    /// A distance is negative or NaN.
    #[error("the distance from {from:?} to {to:?} is {distance}, which is not zero or more")]
    #[non_exhaustive]
    BadDistance {
        /// The node that lists it.
        from: T,
        /// The neighbour.
        to: T,
        /// The distance.
        distance: f32,
    },
}

/// Finds the path with the least sum of distances and weights of the nodes entered.
///
/// `nodes`, by value or by reference, gives for each label its neighbours with their distances, and its
/// own weight; a large weight makes a node hard to cross. The call is that of the `pathfinding_astar`
/// crate. That crate does not add up the weights along a path, so its paths can differ from these.
///
/// Returns `None` if there is no path, or if `start` or `end` is not in the map. A step is not taken if
/// its node is missing, or its distance or weight is negative, NaN or infinite. [`try_astar_path`] names
/// such faults.
///
/// ```
/// use std::collections::HashMap;
///
/// let nodes = HashMap::from([
///     ("S", (vec![("O1", 22.0), ("O2", 5.0)], 1.0)),
///     ("O1", (vec![("E", 4.0)], 4.0)),
///     ("O2", (vec![("E", 20.0)], 1.0)),
///     ("E", (vec![], 2.0)),
/// ]);
/// assert_eq!(blockroute_search::astar_path("S", &nodes, "E"), Some(vec!["S", "O2", "E"]));
/// ```
pub fn astar_path<T: Eq + Hash + Clone, S: BuildHasher>(
    start: T,
    nodes: impl Borrow<HashMap<T, (Vec<(T, f32)>, f32), S>>,
    end: T,
) -> Option<Vec<T>> {
    let nodes = nodes.borrow();
    if !nodes.contains_key(&start) || !nodes.contains_key(&end) {
        return None;
    }
    let successors = |label: &&T| {
        nodes[*label].0.iter().filter_map(|(next, distance)| {
            let weight = nodes.get(next)?.1;
            (is_valid(*distance) && is_valid(weight))
                .then(|| (next, f64::from(*distance) + f64::from(weight)))
        })
    };
    let query = Query::new(Algorithm::Dijkstra);
    let search = GraphSearcher::new().labels(&start, successors, |_| 0.0, |label| **label == end, query);
    Some(search.into_path()?.nodes.into_iter().cloned().collect())
}

/// Checks the whole map, then calls [`astar_path`]. `Ok(None)` means that there is no path.
///
/// # Errors
/// A missing node, or a negative or NaN number. If there are several faults, any one of them.
pub fn try_astar_path<T: Eq + Hash + Clone, S: BuildHasher>(
    start: T,
    nodes: impl Borrow<HashMap<T, (Vec<(T, f32)>, f32), S>>,
    end: T,
) -> Result<Option<Vec<T>>, NodesError<T>> {
    let nodes = nodes.borrow();
    let require = |label: &T| nodes.get(label).ok_or_else(|| NodesError::MissingNode(label.clone()));
    require(&start)?;
    require(&end)?;
    for (label, (neighbours, weight)) in nodes {
        if !is_valid(*weight) {
            return Err(NodesError::BadWeight { node: label.clone(), weight: *weight });
        }
        for (next, distance) in neighbours {
            require(next)?;
            if !is_valid(*distance) {
                return Err(NodesError::BadDistance {
                    from: label.clone(),
                    to: next.clone(),
                    distance: *distance,
                });
            }
        }
    }
    Ok(astar_path::<T, S>(start, nodes, end))
}
