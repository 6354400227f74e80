//! What makes rules, a shape or a connection invalid.

use blockroute_core::{HashMap, HashSet, Side, limits};

use super::connection::{Connection, End, Point};
use super::diagram::{Diagram, Rules};
use super::error::Error;
use super::shape::Shape;

/// The largest coordinate, size, spacing or margin. The spacing must also be at least a billionth
/// of the largest coordinate or size in the diagram.
pub const MAX_COORDINATE: f64 = 1e12;
/// The most waypoints of one connection.
pub const MAX_WAYPOINTS: usize = 100;
/// The least spacing, as a share of the largest coordinate.
const FINEST: f64 = 1e-9;

/// Whether there is a shape with an id, and whether it has a port.
pub type Exists<'a> = &'a dyn Fn(&str, Option<&str>) -> bool;

/// Checks a diagram, and gives its largest number.
pub fn diagram(diagram: &Diagram) -> Result<f64, Error> {
    let (mut shapes, mut connections) = (HashMap::default(), HashMap::default());
    let mut ports = HashSet::default();
    let mut largest = 0.0_f64;
    for (index, this) in diagram.shapes.iter().enumerate() {
        if shapes.insert(this.id.as_str(), index).is_some() {
            return Err(repeated_shape(&this.id));
        }
        largest = largest.max(shape(this)?);
        ports.extend(this.ports.iter().map(|port| (index, port.id.as_str())));
    }
    let exists = |id: &str, port: Option<&str>| {
        shapes.get(id).is_some_and(|&index| port.is_none_or(|port| ports.contains(&(index, port))))
    };
    for (index, this) in diagram.connections.iter().enumerate() {
        if connections.insert(this.id.as_str(), index).is_some() {
            return Err(repeated_connection(&this.id));
        }
        largest = largest.max(connection(this, &exists)?);
    }
    rules(&diagram.rules, largest).map(|()| largest)
}

/// Checks the rules of a diagram whose largest number is `largest`.
pub fn rules(rules: &Rules, largest: f64) -> Result<(), Error> {
    let finest = (largest * FINEST).max(1.0 / MAX_COORDINATE);
    let dearest = f64::from(limits::PRICE);
    for (name, value, least, most) in [
        ("spacing", rules.spacing, finest, MAX_COORDINATE),
        ("margin", rules.margin.unwrap_or(0.0), 0.0, MAX_COORDINATE),
        ("min_spacing", rules.min_spacing.unwrap_or(0.0), 0.0, rules.spacing),
        ("straighten", rules.straighten, 0.0, MAX_COORDINATE),
        ("bend_cost", rules.bend_cost.into(), 0.0, dearest),
        ("crossing_cost", rules.crossing_cost.into(), 0.0, dearest),
        ("container_cost", rules.container_cost.into(), 0.0, dearest),
    ] {
        if !(least..=most).contains(&value) {
            return Err(Error::Rules { why: format!("the {name} is {value}, outside {least} to {most}") });
        }
    }
    Ok(())
}

/// Checks a shape, and gives its largest number.
pub fn shape(shape: &Shape) -> Result<f64, Error> {
    check_shape(shape).map_err(|why| Error::Shape { id: shape.id.clone(), why })
}

/// Checks a connection among the shapes that exist, and gives its largest number.
pub fn connection(connection: &Connection, exists: Exists) -> Result<f64, Error> {
    check_connection(connection, exists).map_err(|why| Error::Connection { id: connection.id.clone(), why })
}

pub fn repeated_shape(id: &str) -> Error {
    Error::Shape { id: id.into(), why: "its id is used twice".into() }
}

pub fn repeated_connection(id: &str) -> Error {
    Error::Connection { id: id.into(), why: "its id is used twice".into() }
}

/// Checks numbers, and remembers the largest.
#[derive(Default)]
struct Numbers {
    largest: f64,
}

impl Numbers {
    fn check(
        &mut self,
        name: &str,
        value: f64,
        least: f64,
        owner: &dyn Fn() -> String,
    ) -> Result<(), String> {
        if !(least..=MAX_COORDINATE).contains(&value) {
            let owner = owner();
            return Err(format!(
                "the {name}{owner} is {value}, not a number from {least} to {MAX_COORDINATE}"
            ));
        }
        self.largest = self.largest.max(value.abs());
        Ok(())
    }

    fn point(&mut self, [x, y]: Point, owner: &dyn Fn() -> String) -> Result<(), String> {
        self.check("x", x, -MAX_COORDINATE, owner)?;
        self.check("y", y, -MAX_COORDINATE, owner)
    }

    fn size(&mut self, width: f64, height: f64, owner: &dyn Fn() -> String) -> Result<(), String> {
        self.check("width", width, 0.0, owner)?;
        self.check("height", height, 0.0, owner)
    }
}

fn check_shape(shape: &Shape) -> Result<f64, String> {
    let mut numbers = Numbers::default();
    numbers.point([shape.x, shape.y], &String::new)?;
    numbers.size(shape.width, shape.height, &String::new)?;
    for (index, label) in shape.labels.iter().enumerate() {
        let owner = || format!(" of its label {index}");
        numbers.point([label.x, label.y], &owner)?;
        numbers.size(label.width, label.height, &owner)?;
    }
    let mut ids = HashMap::default();
    for (index, port) in shape.ports.iter().enumerate() {
        if ids.insert(port.id.as_str(), index).is_some() {
            return Err(format!("its port id {:?} is used twice", port.id));
        }
        if port.is_floating {
            port.side.ok_or_else(|| format!("its port {:?} has neither a place nor a side", port.id))?;
            continue;
        }
        numbers.point([port.x, port.y], &|| format!(" of its port {:?}", port.id))?;
        let side = port.side.unwrap_or_else(|| nearest_side(shape, [port.x, port.y]));
        let (name, value, from, size) = match side {
            Side::North => ("north", port.x, shape.x, shape.width),
            Side::East => ("east", port.y, shape.y, shape.height),
            Side::South => ("south", port.x, shape.x, shape.width),
            Side::West => ("west", port.y, shape.y, shape.height),
        };
        let (to, noise) = (from + size, numbers.largest.max(1.0) * FINEST);
        if !(from - noise..=to + noise).contains(&value) {
            return Err(format!(
                "its port {:?} at ({}, {}) is not in line with its {name} side, which runs from {from} to {to}",
                port.id, port.x, port.y,
            ));
        }
    }
    Ok(numbers.largest)
}

/// The side from which a point stands out most, or lies least deep.
pub fn nearest_side(shape: &Shape, [x, y]: Point) -> Side {
    let east = (Side::East, x - (shape.x + shape.width));
    let others =
        [(Side::West, shape.x - x), (Side::North, shape.y - y), (Side::South, y - (shape.y + shape.height))];
    others.into_iter().fold(east, |best, next| if next.1 > best.1 { next } else { best }).0
}

fn check_connection(connection: &Connection, exists: Exists) -> Result<f64, String> {
    let Connection { ends, waypoints, locked, labels, .. } = connection;
    if ends.len() < 2 {
        return Err(format!("it needs two or more ends, and has {}", ends.len()));
    }
    if ends.len() > 2 && !waypoints.is_empty() {
        return Err(format!("waypoints are for a connection of two ends, and it has {}", ends.len()));
    }
    if waypoints.len() > MAX_WAYPOINTS {
        return Err(format!("it has {} waypoints, past the limit of {MAX_WAYPOINTS}", waypoints.len()));
    }
    if !locked.is_empty() && (locked.len() != ends.len() - 1 || locked.iter().any(|path| path.len() < 2)) {
        return Err("`locked` needs one path of two or more points for each end after the first".into());
    }
    let mut numbers = Numbers::default();
    for (index, end) in ends.iter().enumerate() {
        match end.point {
            Some(_) if !end.shape.is_empty() || end.port_ids().next().is_some() => {
                return Err("an end at a `point` has no `shape` and no port".into());
            }
            Some(point) => numbers.point(point, &|| format!(" of its end {index}"))?,
            None => check_end(end, exists)?,
        }
    }
    for (index, &point) in waypoints.iter().enumerate() {
        numbers.point(point, &|| format!(" of its waypoint {index}"))?;
    }
    for &point in locked.iter().flatten() {
        numbers.point(point, &|| " of a point in `locked`".into())?;
    }
    for (index, label) in labels.iter().enumerate() {
        numbers.size(label.width, label.height, &|| format!(" of its label {index}"))?;
        if let Some(along) = label.along.filter(|along| !(0.0..=1.0).contains(along)) {
            return Err(format!("the `along` of its label {index} is {along}, not a number from 0 to 1"));
        }
    }
    Ok(numbers.largest)
}

fn check_end(end: &End, exists: Exists) -> Result<(), String> {
    match end.shape.as_str() {
        id if exists(id, None) => {}
        "" => return Err("an end needs a `shape` or a `point`".into()),
        id => return Err(format!("the shape {id:?} does not exist")),
    }
    if end.port.is_some() && !end.ports.is_empty() {
        return Err("an end has a `port` or `ports`, not both".into());
    }
    if end.side.is_some() && end.port_ids().next().is_some() {
        return Err("an end with a `port` takes its `side` from that port".into());
    }
    match end.port_ids().find(|&id| !exists(&end.shape, Some(id))) {
        Some(port) => Err(format!("the shape {:?} has no port {port:?}", end.shape)),
        None => Ok(()),
    }
}
