//! An ELK graph with its nesting flattened, its coordinates made absolute and its ids resolved.

use blockroute::world::Point;
use blockroute_core::HashMap;
use tiny_sort::stable::sort_by_key;

use super::options::refuse;
use super::splice::offset;
use super::syntax::{EdgeKeys, Element, Id};
use crate::{Error, json};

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
    /// Each with its text.
    pub ports: Vec<(Element<'a>, &'a str)>,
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
    pub keys: EdgeKeys<'a>,
    /// Its id, with a number after it if an earlier edge has the same.
    pub name: String,
    /// The node that lists it.
    pub parent: usize,
    /// The sources, then the targets.
    pub ends: Vec<EdgeEnd>,
    /// What its points count from.
    pub origin: Point,
    /// The node from which its points count, where its `container` is missing or names no node.
    pub new_container: Option<usize>,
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
    port_owners: HashMap<String, Vec<usize>>,
}

impl<'a> Graph<'a> {
    pub fn new(text: &'a str, root: &'a Element<'a>) -> Result<Self, Error> {
        let mut graph = Self { nodes: Vec::new(), edges: Vec::new() };
        let mut names = Names::default();
        graph.add_node(text, root, None, &mut names)?;
        if root.children.is_none() && root.edges.is_none() && root.id.is_none() {
            return Err(Error::Syntax {
                line: 1,
                column: 1,
                cause: "not an ELK graph: it has no `id`, `children` or `edges`".into(),
            });
        }
        for parent in 0..graph.nodes.len() {
            for raw in graph.nodes[parent].element.edges.iter().flatten() {
                let keys = json::from_str(raw.get()).map_err(|error| within(text, raw.get(), error))?;
                let edge = graph.edge(raw.get(), keys, parent, &names)?;
                graph.edges.push(edge);
            }
        }
        sort_by_key(&mut graph.edges, |edge| offset(text, edge.text));
        graph.name_edges();
        graph.check_placed()?;
        Ok(graph)
    }

    /// Unlike ELK, a diagram needs a name for each edge that no other has.
    fn name_edges(&mut self) {
        let mut uses: HashMap<String, Vec<usize>> = HashMap::default();
        for (index, edge) in self.edges.iter().enumerate() {
            uses.entry(edge.name.clone()).or_default().push(index);
        }
        for (index, edge) in self.edges.iter_mut().enumerate() {
            let earlier = uses[&edge.name].partition_point(|&other| other < index);
            while earlier > 0 && uses.contains_key(&edge.name) {
                edge.name += &format!("#{}", earlier + 1);
            }
        }
    }

    /// ELK may leave out a place of 0, but not that of two nodes side by side.
    fn check_placed(&self) -> Result<(), Error> {
        for parent in &self.nodes {
            let sized = parent.element.children.iter().flatten().filter(|child| child.size() != [0.0; 2]);
            let at_origin: Vec<&Element> =
                sized.filter(|child| parent.place(child) == parent.origin()).collect();
            if let Some(node) = at_origin.iter().find(|child| at_origin.len() > 1 && !child.is_placed()) {
                return Err(refuse(
                    "node",
                    node.name(),
                    "it has no `x` and `y`; place the nodes before routing",
                ));
            }
        }
        Ok(())
    }

    /// The parser's limit on nesting bounds the recursion.
    fn add_node(
        &mut self,
        text: &str,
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
        let mut ports = Vec::new();
        for raw in element.ports.iter().flatten().map(|raw| raw.get()) {
            let port: Element = json::from_str(raw).map_err(|error| within(text, raw, error))?;
            let name = port.id.as_ref().ok_or_else(|| refuse("node", id, "one of its ports has no `id`"))?;
            names.port_owners.entry(name.text.clone()).or_default().push(index);
            ports.push((port, raw));
        }
        let mode = |key: &str| element.settings("node").text(key).map(|mode| mode.to_ascii_uppercase());
        let unknown = |key: &str, mode: &str| refuse("node", id, format!("{mode:?} is no value of {key}"));
        let flat = match mode("elk.json.shapeCoords").as_deref() {
            None | Some("INHERIT") => above.is_some_and(|above| above.flat),
            Some("PARENT") => false,
            Some("ROOT") => true,
            Some(other) => return Err(unknown("elk.json.shapeCoords", other)),
        };
        let edge_origin = match mode("elk.json.edgeCoords").as_deref() {
            None | Some("INHERIT") => above.map_or(EdgeOrigin::Container, |above| above.edge_origin),
            Some("CONTAINER") => EdgeOrigin::Container,
            Some("PARENT") => EdgeOrigin::Parent,
            Some("ROOT") => EdgeOrigin::Root,
            Some(other) => return Err(unknown("elk.json.edgeCoords", other)),
        };
        let corner = above.map_or([0.0; 2], |above| above.place(element));
        self.nodes.push(Node { element, id, ports, parent, corner, flat, edge_origin });
        element.children.iter().flatten().try_for_each(|child| self.add_node(text, child, Some(index), names))
    }

    fn edge(
        &self,
        text: &'a str,
        mut keys: EdgeKeys<'a>,
        parent: usize,
        names: &Names,
    ) -> Result<Edge<'a>, Error> {
        let fault = |cause: String| refuse("edge", &keys.id.text, cause);
        let mut ends: Vec<EdgeEnd> = Vec::new();
        for (list, node, port, is_source) in [
            (keys.sources.take(), keys.source.take(), keys.source_port.take(), true),
            (keys.targets.take(), keys.target.take(), keys.target_port.take(), false),
        ] {
            let mut found = names.ends(list.unwrap_or_default(), node, port, is_source).map_err(fault)?;
            ends.append(&mut found);
        }
        let named = keys.container.as_ref().and_then(|id| names.node(id).ok());
        let (origin, new_container) = match (self.nodes[parent].edge_origin, named) {
            (EdgeOrigin::Root, _) => (0, None),
            (EdgeOrigin::Parent, _) => (parent, None),
            (EdgeOrigin::Container, Some(named)) => (named, None),
            (EdgeOrigin::Container, None) => (self.container(&ends), Some(self.container(&ends))),
        };
        let (name, origin) = (keys.id.text.clone(), self.nodes[origin].corner);
        Ok(Edge { text, keys, name, parent, ends, origin, new_container })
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
    /// What the places of its children, ports and labels count from.
    pub fn origin(&self) -> Point {
        if self.flat { [0.0; 2] } else { self.corner }
    }

    /// The top left corner of one of its children or ports.
    pub fn place(&self, element: &Element) -> Point {
        let [x, y] = self.origin();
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
