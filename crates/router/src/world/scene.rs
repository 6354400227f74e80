//! A checked diagram, with indexes for ids. Shapes, ports and connections are sorted by id, so that
//! nothing later depends on the input's order.

use tiny_sort::stable::sort_by_key;

use super::geometry::{Rect, for_meeting_pairs, normal};
use super::{Connection, Diagram, Error, MAX_COORDINATE, Point, Rules, Shape};
use crate::Side;

/// Differences below this share of the largest coordinate are rounding noise.
const NOISE: f64 = 1e-12;
/// The least spacing, as a share of the largest coordinate.
const FINEST: f64 = 1e-9;

pub struct Scene<'a> {
    pub rules: &'a Rules,
    pub spacing: f64,
    pub margin: f64,
    pub noise: f64,
    pub bodies: Vec<Body<'a>>,
    pub links: Vec<Link<'a>>,
}

/// A shape.
pub struct Body<'a> {
    pub id: &'a str,
    pub rect: Rect<f64>,
    /// `rect` less the noise, so that shapes that touch are apart.
    pub core: Rect<f64>,
    pub tips: Vec<Tip<'a>>,
    /// The smallest shape around it.
    pub parent: Option<usize>,
    /// The links with an end strictly inside it. A shape that has any is a frame, not a solid.
    pub entered_by: Vec<usize>,
    /// Whether it lies in a solid, where no wire comes.
    pub hidden: bool,
}

/// A port.
pub struct Tip<'a> {
    id: &'a str,
    pub point: Point,
    pub side: Side,
    pub used: bool,
    pub protrudes: bool,
}

/// A connection.
pub struct Link<'a> {
    pub connection: &'a Connection,
    /// Its place in the diagram's list.
    pub listed: usize,
    pub ends: Vec<Anchor>,
}

/// An end of a connection.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub body: usize,
    pub tip: Option<usize>,
    pub side: Option<Side>,
}

impl<'a> Scene<'a> {
    pub fn new(diagram: &'a Diagram) -> Result<Self, Error> {
        let mut shapes: Vec<&Shape> = diagram.shapes.iter().collect();
        sort_by_key(&mut shapes, |shape| &shape.id);
        if let Some(pair) = shapes.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return Err(Error::Shape { id: pair[0].id.clone(), why: "its id is used twice".into() });
        }
        let largest =
            shapes.iter().try_fold(0.0, |most: f64, shape| magnitude(shape).map(|m| most.max(m)))?;
        let rules = &diagram.rules;
        let (spacing, margin) = (rules.spacing, rules.margin.unwrap_or(rules.spacing));
        let least = (largest * FINEST).max(1.0 / MAX_COORDINATE);
        for (name, value, least) in [("spacing", spacing, least), ("margin", margin, 0.0)] {
            if !(least..=MAX_COORDINATE).contains(&value) {
                let why = format!("the {name} is {value:?}, outside {least:.1e} to {MAX_COORDINATE:e}");
                return Err(Error::Rules { why });
            }
        }
        let noise = largest.max(spacing) * NOISE;
        let bodies = shapes.iter().map(|shape| Body::new(shape, noise)).collect::<Result<_, _>>()?;
        // A wire that touched a shape would read as attached to it.
        let margin = margin.max(spacing / 16.0);
        let mut scene = Self { rules, spacing, margin, noise, bodies, links: Vec::new() };
        scene.nest()?;
        scene.connect(&diagram.connections)?;
        for index in 0..scene.bodies.len() {
            let hidden = scene.ancestors(index).any(|outer| !scene.bodies[outer].is_frame());
            scene.bodies[index].hidden = hidden;
        }
        Ok(scene)
    }

    /// The shapes that wires can meet, with their indexes.
    pub fn visible(&self) -> impl Iterator<Item = (usize, &Body<'a>)> {
        self.bodies.iter().enumerate().filter(|(_, body)| !body.hidden)
    }

    /// The shapes around one, from the inside out.
    pub fn ancestors(&self, body: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.bodies[body].parent, |&outer| self.bodies[outer].parent)
    }

    pub fn encloses(&self, outer: usize, inner: usize) -> bool {
        self.ancestors(inner).any(|body| body == outer)
    }

    fn nest(&mut self) -> Result<(), Error> {
        let cores: Vec<_> = self.bodies.iter().map(|body| body.core).collect();
        let bodies = &mut self.bodies;
        let girth = |body: &Body| (0..2).map(|axis| body.rect.hi[axis] - body.rect.lo[axis]).sum::<f64>();
        for_meeting_pairs(&cores, |a, b| {
            let (outer, inner) = match (bodies[a].rect.holds(&cores[b]), bodies[b].rect.holds(&cores[a])) {
                (true, false) => (a, b),
                (false, true) => (b, a),
                _ => return Err(Error::Overlap { id: bodies[a].id.into(), other: bodies[b].id.into() }),
            };
            // Parents are strictly larger, so their chain ends.
            let fits = girth(&bodies[inner]) < girth(&bodies[outer]);
            if fits && bodies[inner].parent.is_none_or(|old| girth(&bodies[outer]) < girth(&bodies[old])) {
                bodies[inner].parent = Some(outer);
            }
            Ok(())
        })
    }

    fn connect(&mut self, connections: &'a [Connection]) -> Result<(), Error> {
        let mut sorted: Vec<_> = connections.iter().enumerate().collect();
        sort_by_key(&mut sorted, |(_, connection)| &connection.id);
        for (index, (listed, connection)) in sorted.into_iter().enumerate() {
            let refuse = |why: String| Error::Connection { id: connection.id.clone(), why };
            if self.links.last().is_some_and(|last| last.connection.id == connection.id) {
                return Err(refuse("its id is used twice".into()));
            }
            if connection.ends.len() < 2 {
                return Err(refuse(format!("it needs two or more ends, and has {}", connection.ends.len())));
            }
            let ends: Vec<Anchor> = connection
                .ends
                .iter()
                .map(|end| self.anchor(end))
                .collect::<Result<_, _>>()
                .map_err(refuse)?;
            for end in &ends {
                if let Some(tip) = end.tip {
                    self.bodies[end.body].tips[tip].used = true;
                }
                for outer in self.ancestors(end.body).collect::<Vec<_>>() {
                    let entered_by = &mut self.bodies[outer].entered_by;
                    if entered_by.last() != Some(&index) {
                        entered_by.push(index);
                    }
                }
            }
            self.links.push(Link { connection, listed, ends });
        }
        Ok(())
    }

    fn anchor(&self, end: &super::End) -> Result<Anchor, String> {
        let body = (self.bodies.binary_search_by_key(&end.shape.as_str(), |body| body.id))
            .map_err(|_| format!("the shape {:?} does not exist", end.shape))?;
        let Some(port) = &end.port else { return Ok(Anchor { body, tip: None, side: end.side }) };
        if end.side.is_some() {
            return Err("an end with a `port` takes its `side` from that port".into());
        }
        let tips = &self.bodies[body].tips;
        let tip = (tips.binary_search_by_key(&port.as_str(), |tip| tip.id))
            .map_err(|_| format!("the shape {:?} has no port {port:?}", end.shape))?;
        Ok(Anchor { body, tip: Some(tip), side: Some(tips[tip].side) })
    }
}

impl<'a> Body<'a> {
    fn new(shape: &'a Shape, noise: f64) -> Result<Self, Error> {
        let refuse = |why: String| Error::Shape { id: shape.id.clone(), why };
        let rect = Rect { lo: [shape.x, shape.y], hi: [shape.x + shape.width, shape.y + shape.height] };
        let mut tips = Vec::with_capacity(shape.ports.len());
        for port in &shape.ports {
            let point = [port.x, port.y];
            let further = |a, b| if rect.beyond(b, point) > rect.beyond(a, point) { b } else { a };
            let side = (port.side).unwrap_or_else(|| {
                [Side::West, Side::North, Side::South].into_iter().fold(Side::East, further)
            });
            let astray = |other: Side| other != side && rect.beyond(other, point) > noise;
            if Side::ALL.into_iter().any(astray) {
                let [from, to] = rect.span(1 - normal(side));
                return Err(refuse(format!(
                    "its port {:?} at ({}, {}) is not in line with its {} side, which runs from {from} to {to}",
                    port.id,
                    port.x,
                    port.y,
                    format!("{side:?}").to_lowercase(),
                )));
            }
            tips.push(Tip {
                id: &port.id,
                point,
                side,
                used: false,
                protrudes: rect.beyond(side, point) > noise,
            });
        }
        sort_by_key(&mut tips, |tip| tip.id);
        if let Some(pair) = tips.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return Err(refuse(format!("its port id {:?} is used twice", pair[0].id)));
        }
        let core = rect.grown(-noise);
        Ok(Self { id: &shape.id, rect, core, tips, parent: None, entered_by: Vec::new(), hidden: false })
    }

    pub fn is_frame(&self) -> bool {
        !self.entered_by.is_empty()
    }

    /// The ports that take up room.
    pub fn solid_tips(&self) -> impl Iterator<Item = &Tip<'a>> {
        self.tips.iter().filter(|tip| tip.used || tip.protrudes)
    }

    /// The rectangle around the shape and its protruding ports.
    pub fn hull(&self) -> Rect<f64> {
        self.tips
            .iter()
            .filter(|tip| tip.protrudes)
            .fold(self.core, |hull, tip| hull.joined(&Rect::at(tip.point)))
    }
}

/// The largest of a shape's numbers, if all are in range.
fn magnitude(shape: &Shape) -> Result<f64, Error> {
    let any = -MAX_COORDINATE;
    let own = [
        ("x", shape.x, any),
        ("y", shape.y, any),
        ("width", shape.width, 0.0),
        ("height", shape.height, 0.0),
    ];
    let ports = shape
        .ports
        .iter()
        .flat_map(|port| [(Some(port), ("x", port.x, any)), (Some(port), ("y", port.y, any))]);
    let mut largest = 0.0_f64;
    for (port, (name, value, least)) in own.into_iter().map(|number| (None, number)).chain(ports) {
        if !(least..=MAX_COORDINATE).contains(&value) {
            let owner = port.map_or(String::new(), |port| format!(" of its port {:?}", port.id));
            let why =
                format!("the {name}{owner} is {value:?}, not a number from {least} to {MAX_COORDINATE}");
            return Err(Error::Shape { id: shape.id.clone(), why });
        }
        largest = largest.max(value.abs());
    }
    Ok(largest)
}
