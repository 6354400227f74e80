//! Turns nodes and clusters into shapes.

use blockroute::world::{Outline, Shape};

use super::syntax::{Object, Page, numbers, unescaped};
use crate::Error;

const POINTS_PER_INCH: f64 = 72.0;

pub fn node(object: &Object, page: &Page) -> Result<Shape, Error> {
    let (Some(centre), Some([width]), Some([height])) =
        (numbers(&object.pos), numbers(&object.width), numbers(&object.height))
    else {
        let cause = "it has no `pos`, `width` and `height`; place the nodes, as `dot -Tjson` does";
        return Err(Error::Element { kind: "node", id: object.name.clone(), cause: cause.into() });
    };
    let ([x, y], [width, height]) =
        (page.place(centre), [width, height].map(|inches| inches * POINTS_PER_INCH));
    let mut shape =
        labelled(Shape::new(&object.name, x - width / 2.0, y - height / 2.0, width, height), object, page);
    shape.outline = match object.shape.to_ascii_lowercase().as_str() {
        "" | "ellipse" | "oval" | "circle" | "doublecircle" | "mcircle" | "point" | "egg" => Outline::Ellipse,
        "diamond" | "mdiamond" => Outline::Diamond,
        _ => Outline::Rectangle,
    };
    Ok(shape)
}

/// None for a subgraph that is not drawn.
pub fn cluster(object: &Object, page: &Page) -> Option<Shape> {
    // A plain subgraph inherits the graph's box.
    let is_cluster = object.name.to_ascii_lowercase().starts_with("cluster") || object.cluster == "true";
    let [left, bottom, right, top] = numbers(&object.bb).filter(|_| is_cluster)?;
    let [x, y] = page.place([left, top.max(bottom)]);
    let mut shape =
        labelled(Shape::new(&object.name, x, y, right - left, (top - bottom).abs()), object, page);
    shape.text.get_or_insert_default();
    Some(shape)
}

fn labelled(mut shape: Shape, object: &Object, page: &Page) -> Shape {
    shape.labels = page.lines(&object.drawn_label);
    if shape.labels.is_empty() {
        let is_blank = object.style.contains("invis") || object.shape == "point";
        shape.text = if is_blank {
            Some(String::new())
        } else {
            object.label.as_ref().map(|it| unescaped(it, &object.name))
        };
    }
    shape
}
