//! Reads a placed graph, as `dot -Tjson` and Graphviz's other programs write it.
//!
//! ```
//! let json = br#"{"directed": true, "bb": "0,0,54,108",
//!   "objects": [{"_gvid": 0, "name": "a", "pos": "27,90", "width": "0.75", "height": "0.5"},
//!               {"_gvid": 1, "name": "b", "pos": "27,18", "width": "0.75", "height": "0.5"}],
//!   "edges": [{"tail": 0, "head": 1}]}"#;
//! let diagram = blockroute_formats::graphviz::read(json)?;
//! let drawing = blockroute::world::route(&diagram, &Default::default())?;
//! assert_eq!(drawing.paths("a->b").unwrap(), [[[27.0, 36.0], [27.0, 72.0]]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edges;
mod nodes;
mod syntax;

use std::collections::{HashMap, HashSet};

use blockroute::world::{Diagram, Direction, Shape};

use crate::Error;
use crate::text::decode;
use syntax::{Graph, Page};

/// In points: Graphviz leaves 18 between nodes, which has room for one wire at this spacing.
const SPACING: f64 = 8.0;

/// The graph as a diagram in points, with y running down from the top of its bounding box.
///
/// # Errors
///
/// If the bytes are not Graphviz's JSON in UTF-8, or the nodes are not placed.
pub fn read(json: &[u8]) -> Result<Diagram, Error> {
    let mut graph: Graph = serde_json::from_str(decode(json)?)?;
    graph.edges.retain(|edge| !edge.attributes.style.contains("invis"));
    let (page, mut diagram) = (Page::new(&graph), Diagram::new(SPACING));
    let wired: HashSet<usize> = graph.edges.iter().flat_map(|edge| [edge.tail, edge.head]).collect();
    // The place among the shapes of each node, by its number.
    let mut places = HashMap::new();
    for (index, object) in graph.objects.iter().enumerate() {
        let is_subgraph = index < graph.subgraph_count;
        let shape =
            if is_subgraph { nodes::cluster(object, &page) } else { Some(nodes::node(object, &page)?) };
        let number = object.number.unwrap_or(index);
        // What is invisible only steers the layout.
        if let Some(shape) = shape.filter(|_| !object.style.contains("invis") || wired.contains(&number)) {
            places.insert(number, diagram.shapes.len());
            diagram.shapes.push(shape);
        }
    }
    edges::add(&mut diagram, &graph, &places, &page)?;
    diagram.rules.direction = direction(&graph, |node| Some(&diagram.shapes[*places.get(&node)?]));
    Ok(diagram)
}

/// The file does not say which program placed the nodes, so they are taken to be ranked if most edges run that way.
fn direction<'a>(graph: &Graph, shape: impl Fn(usize) -> Option<&'a Shape>) -> Option<Direction> {
    let direction = match graph.rankdir.to_ascii_uppercase().as_str() {
        "LR" => Direction::Right,
        "RL" => Direction::Left,
        "BT" => Direction::Up,
        _ => Direction::Down,
    };
    let ends = graph.edges.iter().filter(|edge| edge.tail != edge.head);
    let ends: Vec<_> = ends.filter_map(|edge| Some((shape(edge.tail)?, shape(edge.head)?))).collect();
    let is_forward = |(from, to): &&(&Shape, &Shape)| match direction {
        Direction::Right => from.x + from.width < to.x,
        Direction::Left => to.x + to.width < from.x,
        Direction::Up => to.y + to.height < from.y,
        Direction::Down => from.y + from.height < to.y,
    };
    (!graph.rankdir.is_empty() || 3 * ends.iter().filter(is_forward).count() > 2 * ends.len())
        .then_some(direction)
}
