//! Finds the parts of a large signal that lie near a window, which would otherwise look at them all.

use crate::geometry::Rect;
use crate::validated::Signal;
use crate::wire::{Gap, Wiring};

/// A shelf holds the parts that reach into this many rows.
const ROWS: i32 = 64;

/// A signal's branches, gaps and sites, each kind by rows.
pub(crate) struct Shelves([Vec<Vec<(Rect, u32)>>; 3]);

fn places<'a>(
    signal: &'a Signal,
    wiring: &'a Wiring,
    gaps: &'a [Gap],
) -> [Box<dyn Iterator<Item = Rect> + 'a>; 3] {
    [
        Box::new(wiring.branches.iter().map(|branch| branch.bounds)),
        Box::new(gaps.iter().map(Gap::area)),
        Box::new(signal.sites.iter().map(|site| site.area)),
    ]
}

fn shelves_of(area: Rect) -> std::ops::Range<usize> {
    (area.y0.max(0) / ROWS) as usize..(area.y1.max(0) / ROWS) as usize + 1
}

impl Shelves {
    pub fn new(signal: &Signal, wiring: &Wiring, gaps: &[Gap]) -> Self {
        Self(places(signal, wiring, gaps).map(|places| {
            let mut shelves = Vec::new();
            for part @ (area, _) in places.zip(0..) {
                shelves.resize(shelves.len().max(shelves_of(area).end), Vec::new());
                shelves[shelves_of(area)].iter_mut().for_each(|shelf| shelf.push(part));
            }
            shelves
        }))
    }

    /// The numbers of the branches, the gaps and the sites that meet an area, in order.
    pub fn near(&self, area: Rect) -> [Vec<u32>; 3] {
        self.0.each_ref().map(|shelves| {
            let parts = shelves_of(area).filter_map(|shelf| shelves.get(shelf)).flatten();
            let mut numbers = Vec::from_iter(parts.filter(|part| part.0.meets(area)).map(|part| part.1));
            numbers.sort_unstable();
            numbers.dedup();
            numbers
        })
    }
}

/// The `items` with their numbers: all of them, or the `chosen`.
pub(super) fn among<'a, T>(items: &'a [T], chosen: Option<&'a [u32]>) -> impl Iterator<Item = (u32, &'a T)> {
    let numbers =
        (0..chosen.map_or(items.len(), <[u32]>::len)).map(move |at| chosen.map_or(at as u32, |it| it[at]));
    numbers.map(|number| (number, &items[number as usize]))
}
