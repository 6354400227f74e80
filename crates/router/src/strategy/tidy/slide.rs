//! Slides straight pieces of wire sideways, to the middle of the room that they have.
//!
//! A piece passes nothing as it slides, so every bend, via and crossing stays.

use std::cmp::Reverse;

use smallvec::SmallVec;
use tiny_sort::stable::sort_by_key;

use super::sketch::{Bar, Play, Room, Sketch};
use crate::rules::STEP;
use crate::search::Worker;
use crate::tuning::tidy::{MOST_PATHS, PASSES};
use crate::window::{Window, flag, owner};
use crate::wire::{Branch, Path};

type Sketches<'a> = [(usize, Sketch<'a>)];

/// Tidies members whose wirings are by net, and adds at most `allowance` to their cost.
pub(crate) fn space_out<'a>(
    window: &mut Window<'a>,
    worker: &Worker<'_>,
    members: impl Iterator<Item = usize>,
    allowance: u64,
) {
    let sketch = |member: usize| {
        let (signal, wiring) = (window.members[member].signal, &window.members[member].wire.wiring);
        (wiring.branches.len() <= MOST_PATHS).then(|| (member, Sketch::new(signal, wiring)))
    };
    let mut sketches: Vec<(usize, Sketch<'a>)> = members.filter_map(sketch).collect();
    for pass in 1..=PASSES {
        if worker.should_stop() {
            return;
        }
        if pass == PASSES && allowance > 0 {
            clear_solids(window, &mut sketches, allowance);
        }
        sketches.iter_mut().for_each(|(member, sketch)| centre(window, *member, sketch, pass < PASSES));
    }
}

/// Centres the bars that slide for nothing.
///
/// One that `gives_way` leaves a near wire even for a place that is no better, which frees the
/// wires of a channel that are all stuck behind each other's ties.
fn centre(window: &mut Window<'_>, member: usize, sketch: &mut Sketch<'_>, gives_way: bool) {
    let (mut bars, mut next) = (sketch.bars(), 0);
    while let Some(&bar) = bars.get(next) {
        next += 1;
        let Some(play) = sketch.play(bar).filter(|play| play.slope() == 0) else { continue };
        let [low, high] = look(window, member, bar, play).rooms;
        let rounding = if gives_way && matches!(low.gap.min(high.gap), 2 | 4) { 2 } else { 1 };
        let excess = high.gap - low.gap;
        let by = ((excess + rounding * excess.signum()) / 4).clamp(-low.free, high.free);
        if by != 0 {
            sketch.slide(bar, by);
            bars = sketch.bars();
        }
    }
    if sketch.strokes.iter().any(|stroke| stroke.has_moved) {
        redraw(window, member, sketch);
    }
}

/// Pays for a cell of air between bars and the solids that they hug, first where it shows most.
fn clear_solids(window: &mut Window<'_>, sketches: &mut Sketches<'_>, mut allowance: u64) {
    let mut huggers = Vec::new();
    for (at, (_, sketch)) in sketches.iter().enumerate() {
        for bar in sketch.bars() {
            let ([low, high], play) = ([-1, 1].map(|by| solids_beside(window, bar, by)), || sketch.play(bar));
            if let Some(play) = ((low == 0) != (high == 0)).then(play).flatten() {
                let by = if low > 0 { 1 } else { -1 };
                // A wire that turns in its port's cell looks worse than one that only passes a block.
                let turns = play.rooms[usize::from(by < 0)].gap == 1;
                let worth = 12 * (low + high + 8 * usize::from(turns));
                huggers.push((Reverse(worth / play.slope().unsigned_abs().max(1) as usize), at, bar, by));
            }
        }
    }
    sort_by_key(&mut huggers, |hugger| hugger.0);
    for (_, at, bar, by) in huggers {
        let (member, sketch) = &mut sketches[at];
        // An earlier slide may have stretched the bar.
        let is_same = |now: &Bar| {
            Bar { span: bar.span, ..*now } == bar && now.span[0] < bar.span[1] && bar.span[0] < now.span[1]
        };
        let Some(bar) = sketch.bars().into_iter().find(is_same) else { continue };
        let Some(play) = sketch.play(bar) else { continue };
        let step = window.rules.steps[bar.layer as usize][bar.across()] + u64::from(least_toll(window, bar));
        let price = (play.slope() * by).max(0) as u64 * step.div_ceil(STEP.into());
        let has_room = |room: Room| room.free > 0 && room.gap > 3;
        if price <= allowance && has_room(look(window, *member, bar, play).rooms[usize::from(by > 0)]) {
            allowance -= price;
            sketch.slide(bar, by);
            redraw(window, *member, sketch);
        }
    }
}

fn solids_beside(window: &Window<'_>, bar: Bar, by: i32) -> usize {
    let [first, last] = bar.range(window.area);
    let is_solid = |&column: &i32| window.raster.at(bar.point(column, by)).flags & flag::SOLID != 0;
    if (first..=last).contains(&(bar.at + by)) {
        (bar.span[0]..=bar.span[1]).filter(is_solid).count()
    } else {
        0
    }
}

fn least_toll(window: &Window<'_>, bar: Bar) -> u16 {
    (bar.span[0]..=bar.span[1]).map(|column| window.raster.at(bar.point(column, 0)).toll).min().unwrap_or(0)
}

/// Narrows a bar's play to what solids, controls, regions and other wires leave of it.
fn look(window: &mut Window<'_>, member: usize, bar: Bar, mut play: Play) -> Play {
    let ([first, last], toll) = (bar.range(window.area), least_toll(window, bar));
    let sites = &window.members[member].signal.sites;
    window.raster.set_leads(&window.rules, sites, true);
    for (side, sign, edge) in [(0, -1, bar.at - first), (1, 1, last - bar.at)] {
        play.rooms[side].limit(edge, 2 * edge + 1);
        for distance in 1..=edge.min(play.rooms[side].free + 1) {
            if let Some(gap) = obstruction(window, member, bar, &play, sign * distance, toll) {
                play.rooms[side].limit(distance - 1, gap);
                break;
            }
        }
    }
    window.raster.set_leads(&window.rules, sites, false);
    play
}

/// The gap to what keeps a bar from sliding its last cell of `by`, if anything does.
fn obstruction(window: &Window<'_>, member: usize, bar: Bar, play: &Play, by: i32, toll: u16) -> Option<i32> {
    let (lattice, slots) = (window.raster.lattice, &window.raster.slots);
    let barred = |axis: usize| flag::SOLID | flag::FENCE | (flag::BAR_X | flag::LEAD_X) << axis;
    let is_taken = |slot: usize| slots[slot].is_foreign(owner(member));
    let stride = [lattice.layers, lattice.row][bar.along] << lattice.slot_bits;
    let row = |by: i32, more: i32| {
        let start =
            lattice.slots(bar.point(bar.span[0], by)).start + (bar.along & lattice.slot_bits as usize);
        (0..=(bar.span[1] - bar.span[0] + more) as usize).map(move |cell| start + cell * stride)
    };
    let at = |column: i32| bar.point(column, by);
    if row(by, 0).any(|slot| slots[slot].flags & barred(bar.along) != 0 || slots[slot].toll != toll)
        || (play.joints.iter().filter(|joint| joint.legs.contains(&true)))
            .any(|joint| window.raster.at(at(joint.column)).flags & barred(bar.across()) != 0)
    {
        return Some(2 * by.abs() - 1);
    }
    // With a clearance, only the leading edge of the bar's claims is new.
    let is_blocked = row(by + if by > 0 { lattice.reach } else { 0 }, lattice.reach).any(is_taken)
        || play.joints.iter().any(|joint| !window.raster.has_room(at(joint.column), owner(member)));
    is_blocked.then_some(2 * by.abs())
}

fn redraw(window: &mut Window<'_>, member: usize, sketch: &mut Sketch<'_>) {
    let mut old: SmallVec<[Branch; 1]> = SmallVec::new();
    for (branch, stroke) in window.edit(member).wiring.branches.iter_mut().zip(&mut sketch.strokes) {
        if std::mem::take(&mut stroke.has_moved) {
            old.push(std::mem::replace(branch, Branch::new(Path::from_listed(&stroke.corners), branch.ends)));
        }
    }
    old.iter().for_each(|branch| window.raster.lift(&branch.path, owner(member)));
    window.lay(member);
}
