//! Plain judges of what the editor claims.

use std::collections::{BTreeMap, BTreeSet};

use blockroute_diagram::{
    Access, Cause, Changes, Connection, Crossings, Diagram, Drawing, End, Point, Proof, Shape,
};

type Bounds = [f64; 4];

/// The ids that are changed, gained and lost, each list sorted.
pub fn difference(before: &Drawing, after: &Drawing) -> [Vec<String>; 3] {
    let outcomes = |drawing: &Drawing| -> BTreeMap<_, _> {
        let wires = drawing.wires.iter().map(|it| (it.connection.clone(), Ok(it.clone())));
        wires.chain(drawing.unrouted.iter().map(|it| (it.connection.clone(), Err(it.clone())))).collect()
    };
    let (before, after, mut lists) = (outcomes(before), outcomes(after), <[Vec<String>; 3]>::default());
    for id in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        match (before.get(id), after.get(id)) {
            (old, new) if old == new => {}
            (None | Some(Err(_)), Some(Ok(_))) => lists[1].push(id.clone()),
            (Some(Ok(_)), None | Some(Err(_))) => lists[2].push(id.clone()),
            _ => lists[0].push(id.clone()),
        }
    }
    lists
}

pub fn told(changes: Changes) -> [Vec<String>; 3] {
    let mut lists = [changes.changed, changes.gained, changes.lost];
    lists.iter_mut().for_each(|list| list.sort());
    lists
}

pub fn is_true(diagram: &Diagram, proof: &Proof) -> bool {
    let find = |id: &String| diagram.connections.iter().find(|it| it.id == *id).unwrap();
    let connections: Vec<&Connection> = proof.connections.iter().map(find).collect();
    match proof.cause {
        Cause::WalledIn => is_walled_in(diagram, connections[0], proof),
        _ => diagram.rules.crossings == Crossings::None && must_cross(diagram, &connections),
    }
}

fn shape<'a>(diagram: &'a Diagram, id: &str) -> &'a Shape {
    diagram.shapes.iter().find(|it| it.id == id).unwrap()
}

fn bounds(shape: &Shape) -> Bounds {
    [shape.x, shape.y, shape.x + shape.width, shape.y + shape.height]
}

fn meet(a: Bounds, b: Bounds) -> bool {
    (0..2).all(|k| a[k] <= b[k + 2] + 1e-9 && b[k] <= a[k + 2] + 1e-9)
}

fn holds(outer: Bounds, inner: Bounds) -> bool {
    (0..2).all(|k| outer[k] <= inner[k] + 1e-9 && inner[k + 2] <= outer[k + 2] + 1e-9)
}

fn is_closed(diagram: &Diagram, shape: &Shape) -> bool {
    let is_within = |it: &Shape| holds(bounds(shape), bounds(it)) && !holds(bounds(it), bounds(shape));
    let usual = if diagram.shapes.iter().any(is_within) { diagram.rules.containers } else { Access::Closed };
    shape.access.unwrap_or(usual) == Access::Closed
}

/// The end's fixed ports, or else a point of its shape.
fn places(diagram: &Diagram, end: &End) -> Vec<Point> {
    let Some(shape) = end.point.is_none().then(|| shape(diagram, &end.shape)) else {
        return end.point.into_iter().collect();
    };
    let named =
        shape.ports.iter().filter(|it| end.port.as_ref() == Some(&it.id) || end.ports.contains(&it.id));
    let places: Vec<Point> =
        named.map(|it| if it.is_floating { [shape.x, shape.y] } else { [it.x, it.y] }).collect();
    if places.is_empty() { vec![[shape.x, shape.y]] } else { places }
}

/// Floods the cells between the edges of the proof's shapes, from the end that it names.
fn is_walled_in(diagram: &Diagram, connection: &Connection, proof: &Proof) -> bool {
    let mut stations: Vec<Vec<Point>> = connection.ends.iter().map(|end| places(diagram, end)).collect();
    stations.extend(connection.waypoints.iter().map(|&point| vec![point]));
    let own = connection
        .ends
        .iter()
        .filter(|end| end.point.is_none())
        .map(|end| bounds(shape(diagram, &end.shape)));
    let stakes: Vec<Bounds> = own.chain(stations.iter().flatten().map(|&[x, y]| [x, y, x, y])).collect();
    let shapes: Vec<&Shape> = proof.shapes.iter().map(|id| shape(diagram, id)).collect();
    if !shapes.iter().all(|it| is_closed(diagram, it) && !stakes.iter().any(|&stake| meet(stake, bounds(it))))
    {
        return false;
    }
    let walls: Vec<Bounds> = shapes
        .iter()
        .map(|it| bounds(it))
        .map(|[a, b, c, d]| [a - 1e-7, b - 1e-7, c + 1e-7, d + 1e-7])
        .collect();
    let edges = [0, 1].map(|k| {
        let mut edges: Vec<f64> =
            walls.iter().flat_map(|wall| [wall[k], wall[k + 2]]).chain([-1e9, 1e9]).collect();
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        edges
    });
    let cell = |point: &Point| [0, 1].map(|k| edges[k].partition_point(|&edge| edge <= point[k]) - 1);
    let is_free = |at: [usize; 2]| {
        (0..2).all(|k| at[k] < edges[k].len() - 1)
            && !walls.iter().any(|it| (0..2).all(|k| it[k] <= edges[k][at[k]] && edges[k][at[k]] < it[k + 2]))
    };
    let is_shut_in = |places: &Vec<Point>| {
        let (mut reached, mut open) = (BTreeSet::new(), places.iter().map(cell).collect::<Vec<_>>());
        while let Some(at @ [x, y]) = open.pop() {
            if is_free(at) && reached.insert(at) {
                open.extend([[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]]);
            }
        }
        !reached.contains(&[0, 0])
            && stations.iter().any(|other| other.iter().all(|it| !reached.contains(&cell(it))))
    };
    match proof.end {
        Some(end) => is_shut_in(&stations[end]),
        None => stations[connection.ends.len()..].iter().any(is_shut_in),
    }
}

/// Whether the connections join closed shapes that stand alone, as a subdivision of K5 or K3,3.
fn must_cross(diagram: &Diagram, connections: &[&Connection]) -> bool {
    let mut edges: Vec<[&str; 2]> =
        connections.iter().map(|it| [0, 1].map(|k| it.ends[k].shape.as_str())).collect();
    let mut vertices: BTreeSet<&str> = edges.iter().flatten().copied().collect();
    let stands_alone = |it: &Shape| {
        is_closed(diagram, it)
            && vertices.iter().all(|id| *id == it.id || !meet(bounds(it), bounds(shape(diagram, id))))
    };
    if !vertices.iter().all(|id| stands_alone(shape(diagram, id)))
        || connections.iter().any(|it| !it.locked.is_empty())
    {
        return false;
    }
    for vertex in vertices.clone() {
        let others: Vec<&str> = edges
            .iter()
            .filter(|it| it.contains(&vertex))
            .map(|it| it[usize::from(it[0] == vertex)])
            .collect();
        if let [a, b] = others[..] {
            edges.retain(|edge| !edge.contains(&vertex));
            edges.push([a, b]);
            vertices.remove(vertex);
        }
    }
    let are_joined = |a: &str, b: &str| edges.contains(&[a, b]) || edges.contains(&[b, a]);
    let (near, far): (Vec<&str>, Vec<&str>) = vertices.iter().partition(|it| are_joined(edges[0][0], it));
    vertices.len() == 5 && vertices.iter().all(|a| vertices.iter().all(|b| a == b || are_joined(a, b)))
        || (near.len(), far.len()) == (3, 3) && near.iter().all(|a| far.iter().all(|b| are_joined(a, b)))
}
