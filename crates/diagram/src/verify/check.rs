//! Goes through a drawing: its listing, each path, the shapes that it passes, and then all meetings.

use blockroute_core::HashMap;

use super::boxes::{Bounds, Index, common, has, holds, key_at, meet, of_shape, spanning};
use super::ends::Ends;
use super::meetings;
use super::report::{Report, Rule};
use super::strokes::{Piece, Stroke, pieces, signals};
use crate::model::connection::{Connection, Point};
use crate::model::diagram::Diagram;
use crate::model::drawing::Drawing;
use crate::model::error::Error;
use crate::model::shape::Access;
use crate::model::validate::{self, MAX_COORDINATE};

/// Checks anyone's drawing of a diagram, and counts its figures.
///
/// The spacing, the margin and labels are aims, not rules, and are not judged.
///
/// # Errors
///
/// If the diagram is invalid. Nothing in the drawing is an error.
pub fn verify(diagram: &Diagram, drawing: &Drawing) -> Result<Report, Error> {
    validate::diagram(diagram).map(|_| check(diagram, drawing))
}

/// The same for a diagram that is known to be valid.
pub fn check(diagram: &Diagram, drawing: &Drawing) -> Report {
    let (ends, mut report) = (Ends::new(diagram), Report::default());
    let signals = signals(diagram, &ends);
    let mut unseen: HashMap<&str, usize> =
        diagram.connections.iter().map(|it| it.id.as_str()).zip(0..).collect();
    let (mut strokes, mut bends) = (Vec::new(), HashMap::<_, usize>::default());
    let wires = drawing.wires.iter().map(|wire| (&wire.connection, Some(&wire.paths)));
    for (id, paths) in wires.chain(drawing.unrouted.iter().map(|failure| (&failure.connection, None))) {
        let Some(index) = unseen.remove(id.as_str()) else {
            report.add(Rule::Listing, id, None, None);
            continue;
        };
        let connection = &diagram.connections[index];
        let Some(paths) = paths.filter(|paths| are_well_formed(connection, paths, &mut report)) else {
            continue;
        };
        for (points, last) in paths.iter().zip(&connection.ends[1..]) {
            let keys = [&connection.ends[0], last].map(|end| ends.keys(end));
            strokes.push(Stroke { connection, points, keys, signal: signals[index] });
            let turns = points.windows(3).filter(|it| it[0][0] != it[2][0] && it[0][1] != it[2][1]);
            bends.extend(turns.map(|three| (key_at(three[1]), 0)));
            for (end, tip) in [(&connection.ends[0], points[0]), (last, points[points.len() - 1])] {
                if connection.locked.is_empty() && !ends.is_reached(end, tip) {
                    report.add(Rule::End, id, None, Some(tip));
                }
            }
            if let Some(point) = missed_waypoint(connection, points, ends.slack) {
                report.add(Rule::Waypoint, id, None, Some(point));
            }
        }
    }
    for connection in diagram.connections.iter().filter(|it| unseen.contains_key(it.id.as_str())) {
        report.add(Rule::Listing, &connection.id, None, None);
    }
    let pieces = pieces(&strokes);
    check_shapes(diagram, &ends, &strokes, &pieces, &mut report);
    meetings::check(&diagram.rules, &strokes, &pieces, ends.slack, &mut report);

    let rules = &diagram.rules;
    report.bends = bends.len() as u64;
    let fees = report.bends * u64::from(rules.bend_cost) + report.crossings * u64::from(rules.crossing_cost);
    Report { cost: report.length + fees as f64 * rules.spacing, ..report }
}

fn are_well_formed(connection: &Connection, paths: &[Vec<Point>], report: &mut Report) -> bool {
    let is_sound = |path: &Vec<Point>| {
        path.len() >= 2
            && path.iter().flatten().all(|number| number.abs() <= 1e3 * MAX_COORDINATE)
            && path.windows(2).all(|leg| leg[0][0] == leg[1][0] || leg[0][1] == leg[1][1])
    };
    let fault = match connection.locked.is_empty() {
        true => {
            (paths.len() + 1 != connection.ends.len() || !paths.iter().all(is_sound)).then_some(Rule::Path)
        }
        false => (*paths != *connection.locked).then_some(Rule::Lock),
    };
    fault.inspect(|&rule| report.add(rule, &connection.id, None, None)).is_none()
}

fn missed_waypoint(connection: &Connection, path: &[Point], slack: f64) -> Option<Point> {
    let mut legs = path.windows(2).peekable();
    connection.waypoints.iter().copied().filter(|_| connection.locked.is_empty()).find(|&point| {
        while legs.next_if(|leg| !has(spanning(leg[0], leg[1]), point, slack)).is_some() {}
        legs.peek().is_none()
    })
}

fn check_shapes(diagram: &Diagram, ends: &Ends, strokes: &[Stroke], pieces: &[Piece], report: &mut Report) {
    let boxes: Vec<Bounds> = diagram.shapes.iter().map(of_shape).collect();
    let (index, slack) = (Index::new(&boxes), ends.slack);
    let is_container = |outer: usize| {
        let is_within = |inner: &usize| {
            holds(boxes[outer], boxes[*inner], slack) && !holds(boxes[*inner], boxes[outer], slack / 10.0)
        };
        index.near(boxes[outer], slack).iter().any(is_within)
    };
    let is_cell = |shape: usize| {
        let (own, play) = (boxes[shape], diagram.rules.spacing / 10.0 + slack);
        (0..4).any(|side| {
            let depth = |bounds: Bounds| bounds[side % 2 + 2] - bounds[side % 2];
            let mut reached = vec![shape];
            (0..4).any(|_| {
                let mut next = Vec::new();
                for wall in reached.iter().map(|&it| boxes[it]) {
                    let is_level =
                        |other: usize, k: usize, own: usize| (boxes[other][k] - wall[own]).abs() <= play;
                    for other in index.near(wall, play) {
                        if is_level(other, side ^ 2, side)
                            && [side ^ 1, side ^ 3].iter().all(|&k| is_level(other, k, k))
                            && !next.contains(&other)
                        {
                            next.push(other);
                        }
                    }
                }
                reached = next;
                reached.iter().any(|&it| 2.0 * depth(own) + slack >= depth(boxes[it]) && is_container(it))
            })
        })
    };
    let is_open = |index: usize| match diagram.shapes[index].access {
        Some(access) => access == Access::Open,
        None => {
            diagram.rules.containers == Access::Open
                && (is_container(index) || diagram.rules.empty_cells == Access::Open && is_cell(index))
        }
    };
    let mut open = vec![None; boxes.len()];
    for piece in pieces.iter().filter(|piece| strokes[piece.stroke].connection.locked.is_empty()) {
        let connection = strokes[piece.stroke].connection;
        for shape in index.near(piece.bounds, 0.0) {
            let enters = meet(boxes[shape], piece.bounds, -slack)
                && !*open[shape].get_or_insert_with(|| is_open(shape));
            if enters && !ends.may_enter(connection, shape, piece.is_outermost) {
                let [x, y, ..] = common(boxes[shape], piece.bounds);
                report.add(Rule::Shape, &connection.id, Some(&diagram.shapes[shape].id), Some([x, y]));
            }
        }
    }
}
