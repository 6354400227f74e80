//! The shortest connections that would finish a net.

use petgraph::unionfind::UnionFind;

use crate::geometry::Point;
use crate::items::Item;
use crate::model::{Board, Cause, Kind, Open};

/// A connection that is not made.
pub(crate) struct Missing {
    pub open: Open,
    pub net: usize,
    /// The pad that is cut off and the one to be reached, if both are placed.
    pub pads: Option<[usize; 2]>,
}

impl Missing {
    pub fn between(board: &Board, net: usize, [from, to]: [usize; 2]) -> Self {
        let (pad, other) = (&board.pads[from], &board.pads[to]);
        let (name, part, pin) = (board.nets[net].name.clone(), pad.part.clone(), pad.pin.clone());
        let open = Open {
            net: name,
            part,
            pin,
            at: pad.at,
            to_pad: other.name(),
            to: other.at,
            cause: Cause::Missing,
        };
        Self { open, net, pads: Some([from, to]) }
    }
}

/// The connection from wiring that reaches no pad to the nearest of some places, each of which has a name.
pub(super) fn from_wiring(
    board: &Board,
    item: &Item,
    places: impl Iterator<Item = (String, Point)>,
) -> Option<Missing> {
    let (net, at) = (item.net as usize, item.shape.points[0]);
    let (to_pad, to) = places.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)))?;
    let (name, pin) = (board.nets[net].name.clone(), wiring_name(item));
    Some(Missing {
        open: Open { net: name, part: String::new(), pin, at, to_pad, to, cause: Cause::Missing },
        net,
        pads: None,
    })
}

pub(super) fn wiring_name(item: &Item) -> String {
    if item.kind == Kind::Via { "via" } else { "track" }.into()
}

/// A place along a curve that keeps most neighbours together: the bits of x and y, taken in turn.
fn z_order(at: Point) -> u64 {
    let [x, y] = [at.x, at.y].map(|value| ((value + 32_768.0) * 16.0) as u64);
    (0..20).fold(0, |code, bit| code | (x >> bit & 1) << (2 * bit) | (y >> bit & 1) << (2 * bit + 1))
}

/// A tree of connections between a net's groups of pads, growing from the largest group. Each pad is tried
/// with as many others as `partners`, which on all but a vast board is every one.
pub(super) fn between_groups(
    board: &Board,
    net: usize,
    groups: &[&[usize]],
    partners: usize,
) -> Vec<Missing> {
    let labelled =
        groups.iter().enumerate().flat_map(|(group, pads)| pads.iter().map(move |&pad| (pad, group)));
    let mut pads: Vec<(usize, usize)> = labelled.collect();
    pads.sort_by_cached_key(|&(pad, _)| z_order(board.pads[pad].at));
    let mut pairs = Vec::new();
    for (index, a) in pads.iter().enumerate() {
        let others = pads[index + 1..].iter().take(partners).filter(|b| b.1 != a.1);
        pairs.extend(others.map(|b| (board.pads[a.0].at.distance(board.pads[b.0].at), a, b)));
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut sets, mut links) = (UnionFind::new(groups.len()), vec![Vec::new(); groups.len()]);
    for (_, a, b) in pairs.into_iter().filter(|(_, a, b)| sets.union(a.1, b.1)) {
        links[a.1].push((a.0, *b));
        links[b.1].push((b.0, *a));
    }
    let largest = (0..groups.len()).max_by_key(|&group| groups[group].len());
    let (mut waiting, mut missing) = (Vec::from_iter(largest), Vec::new());
    while let Some(group) = waiting.pop() {
        for (to, (from, next)) in std::mem::take(&mut links[group]) {
            if !links[next].is_empty() {
                missing.push(Missing::between(board, net, [from, to]));
                waiting.push(next);
            }
        }
    }
    missing
}

/// The connections to a net's pins that no placed part has. `placed` is one of its pads, if it has any.
pub(super) fn to_unplaced(board: &Board, net: usize, placed: Option<usize>) -> Vec<Missing> {
    let mut pins = board.nets[net].unplaced.iter();
    let placed = placed.map(|pad| (board.pads[pad].name(), board.pads[pad].at));
    let first = placed.or_else(|| pins.next().map(|(part, pin)| (format!("{part}-{pin}"), Point::default())));
    let (to_pad, at) = first.unwrap_or_default();
    let missing = |(part, pin): &(String, String)| {
        let (name, part, pin, to_pad) =
            (board.nets[net].name.clone(), part.clone(), pin.clone(), to_pad.clone());
        Missing {
            open: Open { net: name, part, pin, at, to_pad, to: at, cause: Cause::Unplaced },
            net,
            pads: None,
        }
    };
    pins.map(missing).collect()
}
