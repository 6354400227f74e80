//! An ELK graph with its nesting flattened, its coordinates made absolute and its ids resolved.

use std::collections::HashMap;

use blockroute::world::{self, Point};
use tiny_sort::stable::sort_by_key;

use super::syntax::{EdgeKeys, Element, Id, offset};
use crate::Error;

pub struct Graph<'a> {
    /// The root, then each node after its parent.
    pub nodes: Vec<Node<'a>>,
    /// In the order of the text.
    pub edges: Vec<Edge<'a>>,
}

pub struct Node<'a> {
    pub element: &'a Element<'a>,
    /// Empty for a root without one.
    pub id: &'a str,
    parent: Option<usize>,
    /// Its top left corner, from the root's.
    pub corner: Point,
    /// Whether its children's and ports' coordinates count from the root, not from `corner`.
    pub flat: bool,
    edge_origin: EdgeOrigin,
}

/// What the points of the edges listed in a node count from.
#[derive(Clone, Copy, PartialEq)]
enum EdgeOrigin {
    Container,
    Parent,
    Root,
}

pub struct Edge<'a> {
    pub text: &'a str,
    pub id: Id,
    /// The sources, then the targets.
    pub ends: Vec<EdgeEnd>,
    /// What its points count from.
    pub origin: Point,
    /// The `container` to add, where the points count from one that the edge does not name.
    pub container: Option<&'a Id>,
}

pub struct EdgeEnd {
    /// The port's id, or else the node's.
    pub id: Id,
    pub node: usize,
    pub is_port: bool,
    pub is_source: bool,
}

/// Ports may share an id with a node, or with a port of another node that no `sources` or `targets` names.
#[derive(Default)]
struct Names<'a> {
    nodes: HashMap<&'a str, usize>,
    port_owners: HashMap<&'a str, Vec<usize>>,
}

pub fn refuse(kind: &'static str, id: &str, cause: impl Into<String>) -> Error {
    Error::Element { kind, id: id.into(), cause: cause.into() }
}

impl<'a> Graph<'a> {
    pub fn new(text: &'a str, root: &'a Element<'a>) -> Result<Self, Error> {
        let mut graph = Self { nodes: Vec::new(), edges: Vec::new() };
        let mut names = Names::default();
        graph.add_node(root, None, &mut names)?;
        if root.children.is_none() && root.edges.is_none() && root.id.is_none() {
            return Err(Error::Syntax {
                line: 1,
                column: 1,
                cause: "not an ELK graph: it has no `id`, `children` or `edges`".into(),
            });
        }
        for parent in 0..graph.nodes.len() {
            for raw in graph.nodes[parent].element.edges.iter().flatten() {
                let keys = serde_json::from_str(raw.get()).map_err(|error| within(text, raw.get(), error))?;
                let edge = graph.edge(raw.get(), keys, parent, &names)?;
                graph.edges.push(edge);
            }
        }
        sort_by_key(&mut graph.edges, |edge| offset(text, edge.text));
        Ok(graph)
    }

    /// Says why nodes overlap, where that is because nothing has placed them.
    pub fn explain(&self, error: world::Error) -> Error {
        if let world::Error::Overlap { id, other, .. } = &error {
            let unplaced = |node: &&Node| node.element.x.is_none() && node.element.y.is_none();
            if let Some(node) = self.nodes[1..].iter().filter(unplaced).find(|n| n.id == id || n.id == other)
            {
                return refuse("node", node.id, "it has no `x` and `y`; place the nodes before routing");
            }
        }
        Error::World(error)
    }

    /// The parser's limit on nesting bounds the recursion.
    fn add_node(
        &mut self,
        element: &'a Element,
        parent: Option<usize>,
        names: &mut Names<'a>,
    ) -> Result<(), Error> {
        let (index, above) = (self.nodes.len(), parent.map(|parent| &self.nodes[parent]));
        let id = match (&element.id, above) {
            (Some(id), _) => id.text.as_str(),
            (None, None) => "",
            (None, Some(above)) => return Err(refuse("node", above.id, "one of its children has no `id`")),
        };
        if element.id.is_some() && names.nodes.insert(id, index).is_some() {
            return Err(refuse("node", id, "its id is used twice"));
        }
        for port in element.ports.iter().flatten() {
            let port = port.id.as_ref().ok_or_else(|| refuse("node", id, "one of its ports has no `id`"))?;
            names.port_owners.entry(&port.text).or_default().push(index);
        }
        let mode = |key: &str| element.option(key, 1).map(|mode| mode.to_ascii_uppercase());
        let unknown =
            |key: &str, mode: &str| refuse("node", id, format!("{mode:?} is no value of elk.{key}"));
        let flat = match mode("json.shapeCoords").as_deref() {
            None | Some("INHERIT") => above.is_some_and(|above| above.flat),
            Some("PARENT") => false,
            Some("ROOT") => true,
            Some(other) => return Err(unknown("json.shapeCoords", other)),
        };
        let edge_origin = match mode("json.edgeCoords").as_deref() {
            None | Some("INHERIT") => above.map_or(EdgeOrigin::Container, |above| above.edge_origin),
            Some("CONTAINER") => EdgeOrigin::Container,
            Some("PARENT") => EdgeOrigin::Parent,
            Some("ROOT") => EdgeOrigin::Root,
            Some(other) => return Err(unknown("json.edgeCoords", other)),
        };
        let corner = above.map_or([0.0; 2], |above| above.place(element));
        self.nodes.push(Node { element, id, parent, corner, flat, edge_origin });
        element.children.iter().flatten().try_for_each(|child| self.add_node(child, Some(index), names))
    }

    fn edge(&self, text: &'a str, keys: EdgeKeys, parent: usize, names: &Names) -> Result<Edge<'a>, Error> {
        let fault = |cause: String| refuse("edge", &keys.id.text, cause);
        let mut ends: Vec<EdgeEnd> = Vec::new();
        for (list, node, port, is_source) in [
            (keys.sources, keys.source, keys.source_port, true),
            (keys.targets, keys.target, keys.target_port, false),
        ] {
            let mut found = names.ends(list.unwrap_or_default(), node, port, is_source).map_err(fault)?;
            ends.append(&mut found);
        }
        let mode = self.nodes[parent].edge_origin;
        let origin = match (mode, &keys.container) {
            (EdgeOrigin::Root, _) => 0,
            (EdgeOrigin::Parent, _) => parent,
            (EdgeOrigin::Container, Some(id)) => {
                names.node(id).map_err(|cause| fault(format!("`container`: {cause}")))?
            }
            (EdgeOrigin::Container, None) => self.container(&ends),
        };
        let unnamed = mode == EdgeOrigin::Container && keys.container.is_none();
        let container = self.nodes[origin].element.id.as_ref().filter(|_| unnamed);
        Ok(Edge { text, id: keys.id, ends, origin: self.nodes[origin].corner, container })
    }

    /// The innermost node that holds every end, which may be an end itself unless it is the only one.
    fn container(&self, ends: &[EdgeEnd]) -> usize {
        let up = |node: usize| self.nodes[node].parent.unwrap_or(0);
        let common = |mut a: usize, mut b: usize| {
            while a != b {
                (a, b) = (a.min(b), up(a.max(b)));
            }
            a
        };
        let lowest = ends.iter().map(|end| end.node).reduce(common).unwrap_or(0);
        if ends.iter().all(|end| end.node == lowest) { up(lowest) } else { lowest }
    }
}

impl Node<'_> {
    /// The top left corner of one of its children or ports.
    pub fn place(&self, element: &Element) -> Point {
        let [x, y] = if self.flat { [0.0; 2] } else { self.corner };
        [x + element.x.unwrap_or(0.0), y + element.y.unwrap_or(0.0)]
    }
}

impl Names<'_> {
    fn node(&self, id: &Id) -> Result<usize, String> {
        self.nodes.get(&*id.text).copied().ok_or_else(|| format!("the node {:?} does not exist", id.text))
    }

    /// An edge's sources or targets, from its list or else from its legacy keys.
    fn ends(
        &self,
        list: Vec<Id>,
        node: Option<Id>,
        port: Option<Id>,
        is_source: bool,
    ) -> Result<Vec<EdgeEnd>, String> {
        let end = |id: Id| {
            let (node, is_port) = match (self.node(&id), self.port_owners.get(&*id.text).map(Vec::as_slice)) {
                (Ok(node), _) => (node, false),
                (_, Some(&[owner])) => (owner, true),
                (_, Some(_)) => return Err(format!("several ports have the id {:?}", id.text)),
                (_, None) => return Err(format!("the node or port {:?} does not exist", id.text)),
            };
            Ok(EdgeEnd { id, node, is_port, is_source })
        };
        match (list.is_empty(), node, port) {
            (false, ..) => list.into_iter().map(end).collect(),
            (true, Some(node), Some(id)) => {
                Ok(vec![EdgeEnd { id, node: self.node(&node)?, is_port: true, is_source }])
            }
            (true, Some(id), None) | (true, None, Some(id)) => Ok(vec![end(id)?]),
            (true, None, None) => {
                Err(format!("it has no `{}`", if is_source { "sources" } else { "targets" }))
            }
        }
    }
}

/// An error in `part`, with its place in all of `text`.
fn within(text: &str, part: &str, error: serde_json::Error) -> Error {
    let before = &text[..offset(text, part)];
    let mut error = Error::from(error);
    if let Error::Syntax { line, column, .. } = &mut error {
        if *line == 1 {
            *column += before.len() - before.rfind('\n').map_or(0, |newline| newline + 1);
        }
        *line += before.matches('\n').count();
    }
    error
}
