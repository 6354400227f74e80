//! The keys of Graphviz's JSON that routing reads. Attributes are strings, and empty where they are not set.

use blockroute::world::{Label, Point};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(expecting = "a graph as `dot -Tjson` writes it")]
pub struct Graph {
    pub directed: bool,
    #[serde(default)]
    bb: String,
    #[serde(default)]
    pub rankdir: String,
    #[serde(default)]
    pub compound: String,
    /// So many of the objects, the first ones, are subgraphs.
    #[serde(default, rename = "_subgraph_cnt")]
    pub subgraph_count: usize,
    #[serde(default)]
    pub objects: Vec<Object>,
    #[serde(default)]
    pub edges: Vec<Edge>,
}

/// A node or a subgraph.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    #[serde(rename = "_gvid")]
    pub number: Option<usize>,
    pub name: String,
    pub bb: String,
    pub cluster: String,
    pub pos: String,
    pub width: String,
    pub height: String,
    pub shape: String,
    pub style: String,
    pub label: Option<String>,
    #[serde(rename = "_ldraw_")]
    pub drawn_label: Vec<Operation>,
}

#[derive(Deserialize)]
pub struct Edge {
    pub tail: usize,
    pub head: usize,
    #[serde(flatten)]
    pub attributes: EdgeAttributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EdgeAttributes {
    pub pos: String,
    pub style: String,
    pub label: String,
    pub tailport: String,
    pub headport: String,
    pub ltail: String,
    pub lhead: String,
    #[serde(rename = "_ldraw_")]
    pub drawn_label: Vec<Operation>,
    #[serde(rename = "_tldraw_")]
    pub drawn_tail_label: Vec<Operation>,
    #[serde(rename = "_hldraw_")]
    pub drawn_head_label: Vec<Operation>,
}

/// A step in drawing something. `F` sets the font, and `T` writes a line of text.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Operation {
    op: String,
    size: f64,
    pt: Point,
    align: String,
    width: f64,
    text: String,
}

/// Turns Graphviz's y, which runs up, into the diagram's.
pub struct Page {
    top: f64,
}

impl Page {
    pub fn new(graph: &Graph) -> Self {
        Self { top: numbers(&graph.bb).map_or(0.0, |[_, bottom, _, top]| top.max(bottom)) }
    }

    pub fn place(&self, [x, y]: Point) -> Point {
        [x, self.top - y]
    }

    /// Each line of a drawn label, in its box.
    pub fn lines(&self, operations: &[Operation]) -> Vec<Label> {
        let (mut font, mut lines) = (14.0, Vec::new());
        for Operation { op, size, pt, align, width, text } in operations {
            if op == "F" {
                font = *size;
            } else if op == "T" {
                let share = match align.as_str() {
                    "l" => 0.0,
                    "r" => 1.0,
                    _ => 0.5,
                };
                let [x, base] = self.place(*pt);
                let mut line = Label::new(x - share * width, base - 0.85 * font, *width, 1.1 * font);
                line.text = Some(text.clone());
                lines.push(line);
            }
        }
        lines
    }
}

/// The first of some numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let numbers = text.split(',').take(N).map(|word| word.trim().trim_end_matches('!').parse().ok());
    numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()
}

/// A label as its attribute gives it, where the file does not draw it.
pub fn unescaped(label: &str, name: &str) -> String {
    let lines = ["\\n", "\\l", "\\r"].iter().fold(label.to_owned(), |text, end| text.replace(end, "\n"));
    lines.trim_end().replace("\\N", name)
}
