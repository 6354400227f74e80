use std::collections::HashMap;

use blockroute_search::{NodesError, astar_path, try_astar_path};

type Nodes = HashMap<usize, (Vec<(usize, f32)>, f32)>;

fn two_way(weights: &[u8], roads: impl IntoIterator<Item = (usize, usize, u8)>) -> Nodes {
    let mut nodes: Nodes = weights.iter().map(|&weight| (Vec::new(), weight.into())).enumerate().collect();
    for (a, b, distance) in roads {
        nodes.get_mut(&a).unwrap().0.push((b, distance.into()));
        nodes.get_mut(&b).unwrap().0.push((a, distance.into()));
    }
    nodes
}

#[test]
fn weights_add_up_along_the_path() {
    let across = (0..16).filter(|n| n % 4 < 3).map(|n| (n, n + 1, 1));
    let down = (0..12).map(|n| (n, n + 4, 1));
    let grid = two_way(&[1, 7, 3, 7, 1, 9, 14, 6, 1, 1, 4, 3, 5, 8, 9, 4], across.chain(down));
    assert_eq!(astar_path(0, grid, 15), Some(vec![0, 4, 8, 9, 10, 11, 15]));

    let west = [(0, 1, 15), (0, 2, 20), (0, 3, 40), (1, 2, 10), (1, 4, 8), (2, 5, 9), (2, 6, 5), (3, 5, 2)];
    let east = [(4, 6, 13), (6, 7, 9), (6, 8, 1), (7, 8, 7), (8, 9, 4)];
    let roads = two_way(&[1, 3, 2, 3, 7, 1, 9, 3, 3, 6], west.into_iter().chain(east));
    assert_eq!(try_astar_path(0, &roads, 9), Ok(Some(vec![0, 2, 6, 8, 9])));
}

#[test]
fn free_cycles_and_missing_ends_are_harmless() {
    let nodes = two_way(&[0; 4], [(0, 0, 0), (0, 1, 0), (1, 2, 0), (2, 0, 0)]);
    assert_eq!(astar_path(1, &nodes, 1), Some(vec![1]));
    assert_eq!(try_astar_path(0, &nodes, 3), Ok(None));
    for (start, end) in [(9, 0), (0, 9), (9, 9)] {
        assert_eq!(astar_path(start, &nodes, end), None);
        assert_eq!(try_astar_path(start, &nodes, end), Err(NodesError::MissingNode(9)));
    }
}

#[test]
fn faults_are_avoided_or_named() {
    let faults = [
        ((vec![(2, 1.0)], -1.0), "node 1 has weight -1, which is not zero or more"),
        ((vec![(2, f32::NAN)], 0.0), "the distance from 1 to 2 is NaN, which is not zero or more"),
        ((vec![(7, 1.0)], 0.0), "node 7 is not in the map"),
    ];
    for (entry, message) in faults {
        let mut nodes = two_way(&[0; 3], [(0, 1, 1), (0, 2, 9)]);
        nodes.insert(1, entry);
        assert_eq!(astar_path(0, &nodes, 2), Some(vec![0, 2]));
        assert_eq!(try_astar_path(0, &nodes, 2).unwrap_err().to_string(), message);
    }
}
