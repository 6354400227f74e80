//! Turns edges into connections.

use std::collections::{HashMap, HashSet};

use blockroute::Side;
use blockroute::world::{Arrow, Connection, Diagram, End, Label, LabelSize, Point, Shape};

use super::syntax::{Edge, Graph, Page, numbers, unescaped};
use crate::Error;

/// `places` has the place among the shapes of each node, by its number.
pub fn add(
    diagram: &mut Diagram,
    graph: &Graph,
    places: &HashMap<usize, usize>,
    page: &Page,
) -> Result<(), Error> {
    let names: HashSet<String> = diagram.shapes.iter().map(|shape| shape.id.clone()).collect();
    let mut uses = HashMap::<String, usize>::new();
    for (index, Edge { tail, head, attributes: it }) in graph.edges.iter().enumerate() {
        let (Some(&tail), Some(&head)) = (places.get(tail), places.get(head)) else {
            let cause = "its `tail` or `head` is no node's `_gvid`".into();
            return Err(Error::Element { kind: "edge", id: index.to_string(), cause });
        };
        let mut id = [tail, head].map(|place| &*diagram.shapes[place].id).join(if graph.directed {
            "->"
        } else {
            "--"
        });
        while let Some(count) = uses.get_mut(&id) {
            *count += 1;
            id += &format!("#{count}");
        }
        uses.insert(id.clone(), 1);
        let spline = Spline::new(&it.pos, page);
        let ends = [(tail, &it.tailport, &it.ltail, 0), (head, &it.headport, &it.lhead, 1)];
        let ends = ends.map(|(place, port, cluster, end)| {
            match graph.compound == "true" && names.contains(cluster) {
                true => End::shape(cluster),
                false => end_on(&mut diagram.shapes[place], port, spline.tips[end]),
            }
        });
        let mut connection = Connection::new(id, ends);
        connection.arrow = Some(match spline.arrows {
            _ if it.pos.is_empty() && graph.directed => Arrow::End,
            [false, false] => Arrow::None,
            [true, false] => Arrow::Start,
            [false, true] => Arrow::End,
            [true, true] => Arrow::Both,
        });
        let labels =
            [(&it.drawn_label, None), (&it.drawn_tail_label, Some(0.0)), (&it.drawn_head_label, Some(1.0))];
        connection
            .labels
            .extend(labels.into_iter().filter_map(|(drawn, along)| label(&page.lines(drawn), along)));
        connection.text =
            (connection.labels.is_empty() && !it.label.is_empty()).then(|| unescaped(&it.label, ""));
        diagram.connections.push(connection);
    }
    Ok(())
}

/// Where Graphviz's own curve starts and stops, and whether it has an arrowhead there.
#[derive(Default)]
struct Spline {
    tips: [Option<Point>; 2],
    arrows: [bool; 2],
}

impl Spline {
    fn new(pos: &str, page: &Page) -> Self {
        let (mut spline, words) = (Self::default(), || pos.split([' ', ';']));
        for (end, mark) in ["s,", "e,"].into_iter().enumerate() {
            let (arrow, mut points) =
                (words().find_map(|word| word.strip_prefix(mark)), words().filter_map(numbers));
            let tip =
                arrow.and_then(numbers).or_else(|| if end == 0 { points.next() } else { points.next_back() });
            (spline.tips[end], spline.arrows[end]) = (tip.map(|tip| page.place(tip)), arrow.is_some());
        }
        spline
    }
}

/// A compass point names a side. A field of a record or a table becomes a port, on the side nearest to the curve's tip.
fn end_on(shape: &mut Shape, port: &str, tip: Option<Point>) -> End {
    let compass = |word: &str| match word {
        "n" | "ne" | "nw" => Some(Side::North),
        "s" | "se" | "sw" => Some(Side::South),
        "e" => Some(Side::East),
        "w" => Some(Side::West),
        _ => None,
    };
    let Some([x, y]) = tip.filter(|_| !["", "c", "_", "center"].contains(&port) && compass(port).is_none())
    else {
        return compass(port).map_or_else(|| End::shape(&shape.id), |side| End::side(&shape.id, side));
    };
    let [x, y] = [(x - shape.x).min(shape.width).max(0.0), (y - shape.y).min(shape.height).max(0.0)];
    let sides = [
        (Side::West, x, y),
        (Side::East, shape.width - x, y),
        (Side::North, y, x),
        (Side::South, shape.height - y, x),
    ];
    let (side, _, offset) =
        sides.into_iter().fold(sides[0], |best, next| if next.1 < best.1 { next } else { best });
    let id = format!("{port} {}", format!("{side:?}").to_lowercase());
    if shape.ports.iter().all(|known| known.id != id) {
        *shape = std::mem::replace(shape, Shape::new("", 0.0, 0.0, 0.0, 0.0)).with_port(&id, side, offset);
    }
    End::port(&shape.id, id)
}

/// One label for the lines of a text.
fn label(lines: &[Label], along: Option<f64>) -> Option<LabelSize> {
    let width = lines.iter().map(|line| line.width).reduce(f64::max)?;
    let mut label = LabelSize::new(width, lines.iter().map(|line| line.height).sum());
    label.text = Some(lines.iter().filter_map(|line| line.text.as_deref()).collect::<Vec<_>>().join("\n"));
    label.along = along;
    Some(label)
}
