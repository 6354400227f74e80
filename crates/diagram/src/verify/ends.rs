//! Whether a path is at its end, and which shapes its ends let it enter.

use blockroute_core::{HashMap, Side};

use super::boxes::{Bounds, apart, has, key_at, meet, of_shape, spanning};
use crate::model::connection::{Connection, End, Point};
use crate::model::diagram::{Diagram, Sharing};
use crate::model::shape::{Outline, Port, Shape};

/// A port or a free point: by its place, or if it floats by its shape's and its own index.
pub type PortKey = [i64; 3];

pub struct Ends<'a> {
    diagram: &'a Diagram,
    shapes: HashMap<&'a str, usize>,
    /// By shape and id.
    ports: HashMap<(usize, &'a str), usize>,
    /// Distances below this are rounding errors.
    pub slack: f64,
}

impl<'a> Ends<'a> {
    pub fn new(diagram: &'a Diagram) -> Self {
        let shapes = diagram.shapes.iter().map(|shape| shape.id.as_str()).zip(0..).collect();
        let mut ports = HashMap::default();
        for (index, shape) in diagram.shapes.iter().enumerate() {
            ports.extend(shape.ports.iter().map(|port| (index, port.id.as_str())).zip(0..));
        }
        Self { diagram, shapes, ports, slack: diagram.rules.spacing * 5e-5 }
    }

    fn shape(&self, end: &End) -> Option<(usize, &'a Shape)> {
        let index = *self.shapes.get(end.shape.as_str()).filter(|_| end.point.is_none())?;
        Some((index, &self.diagram.shapes[index]))
    }

    fn ports(&self, end: &End) -> Vec<(PortKey, &'a Port)> {
        let Some((index, shape)) = self.shape(end) else { return Vec::new() };
        let numbers = end.port_ids().filter_map(|id| self.ports.get(&(index, id.as_str())).copied());
        let named = numbers.map(|number| (&shape.ports[number], number as i64));
        let key = |port: &Port, number| {
            if port.is_floating { [1, index as i64, number] } else { key_at([port.x, port.y]) }
        };
        named.map(|(port, number)| (key(port, number), port)).collect()
    }

    /// The ports or the free point that an end names.
    pub fn keys(&self, end: &End) -> Vec<PortKey> {
        self.ports(end).into_iter().map(|(key, _)| key).chain(end.point.map(key_at)).collect()
    }

    pub fn is_reached(&self, end: &End, tip: Point) -> bool {
        let Some((_, shape)) = self.shape(end) else {
            return end
                .point
                .is_some_and(|point| apart(point, tip) <= self.slack + self.diagram.rules.straighten);
        };
        let (ports, rules) = (self.ports(end), &self.diagram.rules);
        let is_at = |(_, port): &(PortKey, &Port)| {
            !port.is_floating && apart([port.x, port.y], tip) <= self.slack + rules.straighten
                || (port.is_floating || rules.sharing == Sharing::None)
                    && self.is_on_side(shape, port.side, tip)
        };
        if ports.is_empty() { self.is_on_side(shape, end.side, tip) } else { ports.iter().any(is_at) }
    }

    /// Whether a point is on a side of a shape's rectangle, or on that half of its outline.
    fn is_on_side(&self, shape: &Shape, side: Option<Side>, tip: Point) -> bool {
        let [left, top, right, bottom] = of_shape(shape);
        let [x, y] = [2.0 * (tip[0] - left) / shape.width - 1.0, 2.0 * (tip[1] - top) / shape.height - 1.0];
        let radius = match shape.outline {
            Outline::Rectangle => f64::INFINITY,
            Outline::Ellipse => (x * x + y * y).sqrt(),
            Outline::Diamond => x.abs() + y.abs(),
        };
        let is_on_outline = (radius - 1.0).abs() * shape.width.min(shape.height) <= 2.0 * self.slack;
        let sides = [
            (Side::North, [left, top, right, top], y <= 1e-6),
            (Side::East, [right, top, right, bottom], x >= -1e-6),
            (Side::South, [left, bottom, right, bottom], y >= -1e-6),
            (Side::West, [left, top, left, bottom], x <= 1e-6),
        ];
        let mut allowed = sides.into_iter().filter(|(this, ..)| side.is_none_or(|side| side == *this));
        allowed.any(|(_, edge, is_facing)| has(edge, tip, self.slack) || is_on_outline && is_facing)
    }

    fn is_deep(&self, shape: &Shape, port: &Port) -> bool {
        let [left, top, right, bottom] = of_shape(shape);
        let depths = [port.y - top, right - port.x, bottom - port.y, port.x - left];
        let mut depths =
            Side::ALL.into_iter().zip(depths).filter(|(side, _)| port.side.is_none_or(|it| it == *side));
        !port.is_floating && depths.all(|(_, depth)| depth > self.slack / 10.0)
    }

    /// Whether a connection's ends or waypoints lie so that it may have to enter a shape.
    pub fn may_enter(&self, connection: &Connection, index: usize, is_last_leg: bool) -> bool {
        let shape = &self.diagram.shapes[index];
        let bounds = of_shape(shape);
        let touches = |other: Bounds| meet(bounds, other, self.slack);
        let lets_in = |end: &End| {
            let ports = self.ports(end);
            let mut places =
                ports.iter().filter(|(_, port)| !port.is_floating).map(|(_, port)| [port.x, port.y]);
            match self.shape(end) {
                None => end.point.is_some_and(|point| has(bounds, point, self.slack)),
                Some((own, other)) if own != index => {
                    touches(of_shape(other)) || places.any(|it| touches(spanning(it, it)))
                }
                Some(_) => {
                    let is_rounded = shape.outline != Outline::Rectangle;
                    connection.inside
                        || is_rounded && is_last_leg
                        || ports.iter().any(|(_, port)| self.is_deep(shape, port))
                }
            }
        };
        connection.ends.iter().any(lets_in)
            || connection.waypoints.iter().any(|&point| has(bounds, point, self.slack))
    }
}
