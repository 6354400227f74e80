//! Takes stretches out of a wire.

use smallvec::SmallVec;

use super::raster::Slot;
use super::view::{Window, owner};
use crate::geometry::{Point, Rect};
use crate::wire::{Cutout, Path};

/// Takes off the stretch of each branch in which a claimed slot `is_hit`, given the cell that claims
/// it, and `slack` cells more each way. Every hit lies in `near`.
pub(crate) fn cut(
    window: &mut Window<'_>,
    member: usize,
    near: Rect,
    slack: u32,
    is_hit: impl Fn(Slot, Point) -> bool,
) {
    let (signal, wiring) = (window.members[member].signal, &window.members[member].wire.wiring);
    let mut cutouts: SmallVec<[(usize, Cutout); 4]> = SmallVec::new();
    for (at, branch) in wiring.branches.iter().enumerate().filter(|(_, branch)| branch.bounds.meets(near)) {
        let mut hits: Option<[usize; 2]> = None;
        window.raster.lattice.claims(&branch.path, |slot, leg, number| {
            if is_hit(window.raster.slots[slot], leg.cell(number)) {
                hits = Some([hits.map_or(number, |[first, _]| first), number]);
            }
        });
        cutouts.extend(hits.map(|hits| (at, cutout(window, member, &branch.path, hits, slack as usize))));
    }
    if !cutouts.is_empty() {
        let removed = window.edit(member).wiring.cut(signal, &cutouts);
        window.erase(member, &removed);
    }
}

/// The stretch to take out for the first and the last cell hit. A stub stays where it is long
/// enough to save a search, and can end on a cell of the window that nothing crosses.
fn cutout(
    window: &Window<'_>,
    member: usize,
    path: &Path,
    [first, last]: [usize; 2],
    slack: usize,
) -> Cutout {
    let is_tip = |&at: &usize| {
        Some(path.cell(at))
            .is_some_and(|cell| window.area.holds(cell) && window.raster.has_room(cell, owner(member)))
    };
    let (least, slack) = (slack.max(2) / 2, slack.max(1));
    Cutout {
        after: (least..(first + 1).saturating_sub(slack)).rev().find(is_tip),
        before: (last.saturating_add(slack)..path.len().saturating_sub(least)).find(is_tip),
    }
}
