//! A checked shape.

use blockroute_core::Side;

use crate::geometry::order::by_id;
use crate::geometry::rect::{Rect, middle, normal, oriented, outward};
use crate::model::connection::Point;
use crate::model::shape::{Label, Outline, Port, Shape};
use crate::model::validate::nearest_side;

#[derive(Clone, Debug)]
pub struct Body {
    pub shape: Shape,
    pub rect: Rect,
    /// One for each of the shape's ports.
    pub tips: Vec<Tip>,
    /// Their indexes, in the order of their ids.
    tips_by_id: Vec<usize>,
    /// Whether wires with no end inside it may cross it.
    pub is_open: bool,
    /// Whether another shape lies within it.
    pub is_container: bool,
    /// The links that end on it, once for each end.
    pub links: Vec<usize>,
}

/// A port.
#[derive(Clone, Copy, Debug)]
pub struct Tip {
    /// The middle of the side, if it floats.
    pub point: Point,
    pub side: Side,
    pub is_floating: bool,
    /// How far it stands out from its side; negative inside the shape.
    pub lead: f64,
    /// The ends that name it.
    pub uses: usize,
}

impl Body {
    pub fn new(shape: Shape) -> Self {
        let rect = Rect::sized(shape.x, shape.y, shape.width, shape.height);
        let tip = |port: &Port| {
            let side = port.side.unwrap_or_else(|| nearest_side(&shape, [port.x, port.y]));
            let (axis, edge) = (normal(side), rect.edge(side));
            let point = if port.is_floating {
                oriented(axis, edge, middle(rect.span(1 - axis)))
            } else {
                [port.x, port.y]
            };
            Tip {
                point,
                side,
                is_floating: port.is_floating,
                lead: (point[axis] - edge) * outward(side),
                uses: 0,
            }
        };
        let tips = shape.ports.iter().map(tip).collect();
        let tips_by_id =
            by_id(shape.ports.iter().map(|port| port.id.as_str())).iter().map(|it| it.1).collect();
        Self { shape, rect, tips, tips_by_id, is_open: false, is_container: false, links: Vec::new() }
    }

    pub fn tip(&self, id: &str) -> Option<usize> {
        let place = self.tips_by_id.binary_search_by(|&tip| self.shape.ports[tip].id.as_str().cmp(id));
        place.ok().map(|place| self.tips_by_id[place])
    }

    pub fn labels(&self) -> impl Iterator<Item = Rect> {
        self.shape.labels.iter().map(label_rect).filter(|label| label.size(0) > 0.0 && label.size(1) > 0.0)
    }

    /// The rectangle around the shape, its ports and its labels.
    pub fn hull(&self) -> Rect {
        let parts = self.tips.iter().map(|tip| Rect::at(tip.point)).chain(self.labels());
        parts.fold(self.rect, |hull, part| hull.joined(&part))
    }

    /// Whether `inner` lies within it and is smaller.
    pub fn contains(&self, inner: &Rect, noise: f64) -> bool {
        self.rect.grown(noise).holds(inner) && !inner.grown(noise).holds(&self.rect)
    }

    /// The line from a port to its side.
    pub fn stem(&self, tip: &Tip) -> Rect {
        let axis = normal(tip.side);
        Rect::between(tip.point, oriented(axis, self.rect.edge(tip.side), tip.point[1 - axis]))
    }

    /// Where a wire that comes in through a side at `point` meets the outline.
    pub fn on_outline(&self, point: Point, side: Side) -> Point {
        let axis = normal(side);
        let half = |axis: usize| self.rect.size(axis) / 2.0;
        let aside = ((point[1 - axis] - middle(self.rect.span(1 - axis))).abs() / half(1 - axis)).min(1.0);
        let depth = match self.shape.outline {
            _ if half(1 - axis) == 0.0 => 0.0,
            Outline::Rectangle => 0.0,
            Outline::Ellipse => 1.0 - (1.0 - aside * aside).sqrt(),
            Outline::Diamond => aside,
        };
        oriented(axis, point[axis] - outward(side) * depth * half(axis), point[1 - axis])
    }
}

pub fn label_rect(label: &Label) -> Rect {
    Rect::sized(label.x, label.y, label.width, label.height)
}
