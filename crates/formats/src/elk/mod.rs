//! Routes the edges of a graph in the JSON format of the Eclipse Layout Kernel, as `elkjs` writes it.
//!
//! Nodes stay where they are. Each edge gets `sections`, and its labels and any port without a place
//! get one. The rest of the text is kept byte for byte.
//!
//! ```
//! use blockroute::Options;
//! use blockroute_formats::elk;
//!
//! let graph = br#"{"id": "root",
//!   "children": [{"id": "a", "x": 0, "y": 0, "width": 30, "height": 30},
//!                {"id": "b", "x": 90, "y": 0, "width": 30, "height": 30}],
//!   "edges": [{"id": "ab", "sources": ["a"], "targets": ["b"]}]}"#;
//! let routed = elk::route(graph, &elk::Overrides::default(), &Options::default())?;
//! assert!(routed.drawing.is_complete());
//! assert!(routed.json.contains(r#""startPoint":{"x":30,"y":15},"endPoint":{"x":90,"y":15}"#));
//! # Ok::<(), blockroute_formats::Error>(())
//! ```

mod connections;
mod drawn;
mod graph;
mod options;
mod ports;
mod sections;
mod shapes;
mod splice;
mod syntax;
mod write;

use blockroute::Options;
use blockroute::world::{self, Diagram, Drawing};
use serde_json::Value;

pub use options::Overrides;

use crate::text::decode;
use crate::{Error, json};

/// A routed graph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Routed {
    /// The graph's text with new sections. An unrouted edge has those of its fallback, and its reason
    /// under the key `blockroute.unrouted`.
    pub json: String,
    /// The graph as it was routed, in the root's coordinates.
    pub diagram: Diagram,
    /// The wires in the root's coordinates, and the unrouted edges.
    pub drawing: Drawing,
}

/// Routes a graph given as JSON text.
///
/// # Errors
///
/// If the bytes are not an ELK graph in UTF-8, a node's id is repeated, an id is unknown, or the nodes
/// are not placed.
pub fn route(json: &[u8], overrides: &Overrides, options: &Options) -> Result<Routed, Error> {
    route_with(json, overrides, || options.clone())
}

/// As [`route`], and asks for the options once the graph is read, so that a time limit can count the reading.
///
/// # Errors
///
/// As [`route`].
pub fn route_with(
    json: &[u8],
    overrides: &Overrides,
    options: impl FnOnce() -> Options,
) -> Result<Routed, Error> {
    let text = decode(json)?;
    let root = json::from_str(text)?;
    let graph = graph::Graph::new(text, &root)?;
    let diagram = shapes::diagram(&graph, overrides)?;
    let drawing = world::route(&diagram, &options()).map_err(Error::World)?;
    Ok(Routed { json: write::with_sections(text, &graph, &diagram, &drawing)?, diagram, drawing })
}

/// Reads a graph with the routes that its edges have, in the root's coordinates, to check or draw them.
///
/// An edge with no route is unrouted, for the reason `stopped`.
///
/// # Errors
///
/// As [`route`].
pub fn read(json: &[u8], overrides: &Overrides) -> Result<(Diagram, Drawing), Error> {
    let text = decode(json)?;
    let root = json::from_str(text)?;
    let graph = graph::Graph::new(text, &root)?;
    let diagram = shapes::diagram(&graph, overrides)?;
    let drawing = drawn::drawing(&graph, &diagram);
    Ok((diagram, drawing))
}

/// Routes a graph in place.
///
/// # Errors
///
/// As [`route`], and then the graph is unchanged.
pub fn route_value(graph: &mut Value, overrides: &Overrides, options: &Options) -> Result<Routed, Error> {
    let routed = route(graph.to_string().as_bytes(), overrides, options)?;
    *graph = json::from_str(&routed.json)?;
    Ok(routed)
}
