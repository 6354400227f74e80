//! The well-formed paths of a drawing, and which of them are joined through ports.

use blockroute_core::HashMap;

use super::boxes::{Bounds, spanning};
use super::ends::{Ends, PortKey};
use crate::model::connection::{Connection, Point};
use crate::model::diagram::Diagram;

pub struct Stroke<'a> {
    pub connection: &'a Connection,
    pub points: &'a [Point],
    /// What each of its two ends names.
    pub keys: [Vec<PortKey>; 2],
    pub signal: usize,
}

/// A straight piece of a stroke.
#[derive(Clone, Copy)]
pub struct Piece {
    pub stroke: usize,
    pub bounds: Bounds,
    /// Whether it is the stroke's first or last.
    pub is_outermost: bool,
}

/// The pieces that are neither points nor, as a locked wire's may be, slanted.
pub fn pieces(strokes: &[Stroke]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (stroke, Stroke { points, .. }) in strokes.iter().enumerate() {
        for (index, pair) in points.windows(2).enumerate() {
            if (pair[0][0] == pair[1][0]) != (pair[0][1] == pair[1][1]) {
                let is_outermost = index == 0 || index == points.len() - 2;
                pieces.push(Piece { stroke, bounds: spanning(pair[0], pair[1]), is_outermost });
            }
        }
    }
    pieces
}

/// For each connection, the first of those that are joined to it through ports.
pub fn signals(diagram: &Diagram, ends: &Ends) -> Vec<usize> {
    let mut leaders: Vec<usize> = (0..diagram.connections.len()).collect();
    let mut first_users = HashMap::<PortKey, usize>::default();
    for (index, connection) in diagram.connections.iter().enumerate() {
        for key in connection.ends.iter().flat_map(|end| ends.keys(end)) {
            let [a, b] = [*first_users.entry(key).or_insert(index), index].map(|it| leader(&mut leaders, it));
            leaders[a.max(b)] = a.min(b);
        }
    }
    (0..leaders.len()).map(|index| leader(&mut leaders, index)).collect()
}

fn leader(leaders: &mut [usize], mut index: usize) -> usize {
    while leaders[index] != index {
        leaders[index] = leaders[leaders[index]];
        index = leaders[index];
    }
    index
}
