//! The cells of one window: what is solid, who owns what, and what each cell costs.

use blockroute_core::Side;
use bytemuck::Zeroable;
use smallvec::{SmallVec, smallvec};

use crate::geometry::{Axis, Layers, Point, Rect};
use crate::limits::REGION_COST;
use crate::rules::{Lattice, RuleSet, STEP};
use crate::tuning::windows::{HOLLOW_ABOVE, MOST_WIPED_SLOTS};
use crate::validated::{Board, Shape, ShapeKind, Site, beside};
use crate::wire::Path;

/// A cell's flags.
pub(crate) mod flag {
    pub const SOLID: u16 = 1;
    /// An obstacle that is open to some nets, but not to the current one.
    pub const FENCE: u16 = 1 << 1;
    /// No step along x starts or ends here: a block's margin. Shifted by one for y.
    pub const BAR_X: u16 = 1 << 2;
    /// The same for the current net alone: its lead-out. Shifted by one for y, by two for vias.
    pub const LEAD_X: u16 = 1 << 4;
    /// A pin or a locked wire.
    pub const FIXED: u16 = 1 << 7;
    /// Kept for a port until its net is given up.
    pub const RESERVED: u16 = 1 << 8;
    /// The current search may start here, but not step here.
    pub const HOME: u16 = 1 << 9;
    /// The current search may step here, but not on from here.
    pub const STOP: u16 = 1 << 10;
    /// The current search may end here, with no bend if it comes along x. Shifted by one for y.
    pub const GOAL_X: u16 = 1 << 11;
    /// Wire of the current signal, which costs nothing to follow.
    pub const TRUNK: u16 = 1 << 13;

    pub const HARD: u16 = FIXED | RESERVED;
    pub const GOAL: u16 = GOAL_X * 3;
    pub const LEAD: u16 = LEAD_X * 7;
}

#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Slot {
    /// The owning member's number plus one, or 0.
    pub owner: u32,
    /// The price of entering: regions, history and present congestion.
    pub toll: u16,
    pub flags: u16,
}

impl Slot {
    #[inline(always)]
    pub fn is_foreign(self, owner: u32) -> bool {
        self.owner != 0 && self.owner != owner
    }
}

/// A cell of wire that cannot move, with the axis along which it runs straight through, if it does.
pub(crate) type Fixed = (Point, Option<Axis>);

pub(crate) struct Raster {
    pub lattice: Lattice,
    /// Zeroed memory is an empty board, so a large window costs only the pages that are touched.
    pub slots: Vec<Slot>,
    /// The solids whose cells may lack the `SOLID` flag: fences, and hollow ones.
    unmarked: Vec<Shape>,
    /// Whether some solid fills every layer.
    pub has_walls: bool,
    /// The cells that two owners' claims share.
    shared: i64,
}

impl Raster {
    /// It takes over the memory of `spare`, unless so much is needed that only the pages in use should count.
    pub fn new(board: &Board, rules: &RuleSet, area: Rect, mut spare: Vec<Slot>) -> Option<Self> {
        let lattice = Lattice::new(area, board.layer_count(), rules.footprint);
        spare.clear();
        let slots = match lattice.slot_count() {
            count @ ..=MOST_WIPED_SLOTS => {
                spare.try_reserve(count).ok()?;
                spare.resize(count, Slot::zeroed());
                spare
            }
            count => bytemuck::try_zeroed_vec(count).ok()?,
        };
        let mut raster = Self { lattice, slots, unmarked: Vec::new(), has_walls: false, shared: 0 };
        board.shapes.meeting(area.grown(rules.margin)).for_each(|shape| raster.draw(shape, rules.margin));
        Some(raster)
    }

    fn draw(&mut self, shape: &Shape, margin: u32) {
        let Shape { kind, area, layers, .. } = *shape;
        if let ShapeKind::Region(cost) = kind {
            let toll = |slot: &Slot| (u32::from(slot.toll) + cost * STEP).min(REGION_COST * STEP) as u16;
            return self.update(area, layers, |slot| slot.toll = toll(slot));
        }
        self.has_walls |= kind != ShapeKind::Fence && layers.iter().len() == self.lattice.layers;
        let flags = if kind == ShapeKind::Fence { flag::FENCE } else { flag::SOLID };
        if kind == ShapeKind::Fence || self.is_hollow(shape) {
            self.unmarked.push(*shape);
        }
        for part in self.drawn_parts(shape) {
            self.update(part, layers, |slot| slot.flags |= flags);
        }
        if kind == ShapeKind::Block && margin > 0 {
            let outer = area.grown(margin);
            let (wide, tall) =
                (Rect { x0: outer.x0, x1: outer.x1, ..area }, Rect { y0: outer.y0, y1: outer.y1, ..area });
            for (core, side, axis) in
                [(wide, Side::North, 0), (wide, Side::South, 0), (tall, Side::West, 1), (tall, Side::East, 1)]
            {
                self.update(beside(core, side, margin), layers, |slot| slot.flags |= flag::BAR_X << axis);
            }
        }
    }

    /// An outline keeps wires out only where no via leads in from above or below.
    fn is_hollow(&self, shape: &Shape) -> bool {
        shape.area.area() > HOLLOW_ABOVE && shape.layers.iter().len() == self.lattice.layers
    }

    fn drawn_parts(&self, shape: &Shape) -> SmallVec<[Rect; 4]> {
        if self.is_hollow(shape) { shape.area.outline().into() } else { smallvec![shape.area] }
    }

    /// Changes every slot of a rectangle.
    pub fn update(&mut self, area: Rect, layers: Layers, change: impl Fn(&mut Slot)) {
        let (area, lattice) = (area.clip(self.lattice.extent), self.lattice);
        if area.is_empty() {
            return;
        }
        if layers.iter().len() < lattice.layers {
            return area
                .points(layers)
                .for_each(|point| self.slots[lattice.slots(point)].iter_mut().for_each(&change));
        }
        for y in area.y0..=area.y1 {
            let start = lattice.slots(Point::new(area.x0, y, 0)).start;
            self.slots[start..][..(area.width() as usize * lattice.layers) << lattice.slot_bits]
                .iter_mut()
                .for_each(&change);
        }
    }

    /// Sets flags on a cell of the window.
    #[inline]
    pub fn mark(&mut self, point: Point, flags: u16) {
        self.slots[self.lattice.slots(point)].iter_mut().for_each(|slot| slot.flags |= flags);
    }

    #[inline]
    pub fn unmark(&mut self, point: Point, flags: u16) {
        self.slots[self.lattice.slots(point)].iter_mut().for_each(|slot| slot.flags &= !flags);
    }

    #[inline]
    pub fn at(&self, point: Point) -> Slot {
        self.slots[self.lattice.slots(point).start]
    }

    /// Whether a cell of the window is in no solid, given the obstacles that are open.
    pub fn is_open(&self, point: Point, fences: &[u32]) -> bool {
        self.at(point).flags & flag::SOLID == 0
            && !self.unmarked.iter().any(|shape| {
                shape.area.holds(point)
                    && shape.layers.holds(point.z)
                    && !(shape.kind == ShapeKind::Fence && fences.contains(&shape.index))
            })
    }

    /// Takes down `fences`, or with `open` false puts them up again.
    pub fn set_fences(&mut self, fences: &[u32], open: bool) {
        if fences.is_empty() {
            return;
        }
        let all = self.unmarked.iter().filter(|shape| shape.kind == ShapeKind::Fence);
        let (chosen, others): (Vec<Shape>, Vec<Shape>) = all.partition(|shape| fences.contains(&shape.index));
        for shape in &chosen {
            for part in self.drawn_parts(shape) {
                self.update(part, shape.layers, |slot| {
                    slot.flags = slot.flags & !flag::FENCE | if open { 0 } else { flag::FENCE }
                });
                for other in others.iter().filter(|other| open && other.area.meets(part)) {
                    for kept in self.drawn_parts(other) {
                        self.update(kept.clip(part), other.layers, |slot| slot.flags |= flag::FENCE);
                    }
                }
            }
        }
    }

    /// Bars turns and vias in front of the ports among `sites`, or with `barred` false allows them again.
    pub fn set_leads(&mut self, rules: &RuleSet, sites: &[Site], barred: bool) {
        for site in sites.iter().take_while(|_| rules.lead_out > 0) {
            let Some((lead, axis)) = rules.lead(site) else { continue };
            let bars = flag::LEAD & !(flag::LEAD_X << axis as u8);
            self.update(lead, site.layers, |slot| {
                slot.flags = if barred { slot.flags | bars } else { slot.flags & !flag::LEAD };
            });
        }
    }

    /// Calls `visit` with each slot that a path claims and another owner has, and that owner's member.
    pub fn rivals(&self, path: &Path, owner: u32, mut visit: impl FnMut(usize, usize)) {
        self.lattice.claims(path, |at, _, _| {
            if self.slots[at].is_foreign(owner) {
                visit(at, self.slots[at].owner as usize - 1);
            }
        });
    }

    /// How often wires have crossed each other.
    pub fn crossings(&self) -> i64 {
        self.shared / i64::from(self.lattice.reach + 1).pow(2)
    }

    /// Whether `owner` could end or turn in a cell of the window.
    pub fn has_room(&self, point: Point, owner: u32) -> bool {
        let mut has_room = true;
        self.lattice.claims_at(point, |at| has_room &= !self.slots[at].is_foreign(owner));
        has_room
    }

    /// Gives `owner` the slots that a path claims, whoever had them.
    pub fn lay(&mut self, path: &Path, owner: u32, flags: u16) {
        let (lattice, slots, mut shared) = (self.lattice, &mut self.slots[..], self.shared);
        lattice.claims(path, |at, _, _| shared += take(slots, at, lattice.slot_bits, owner, flags));
        self.shared = shared;
    }

    /// The same for a pin or port.
    pub fn lay_cell(&mut self, cell: Point, owner: u32, flags: u16) {
        let lattice = self.lattice;
        lattice
            .claims_at(cell, |at| self.shared += take(&mut self.slots, at, lattice.slot_bits, owner, flags));
    }

    /// Gives `owner` what a fixed cell claims. Within `area`, not even the wire that it belongs to may enter it.
    pub fn fix(&mut self, (cell, axis): Fixed, owner: u32, area: Rect) {
        let lattice = self.lattice;
        let is_held = |at: usize| lattice.slot_bits == 0 || axis.is_none_or(|axis| at & 1 == axis as usize);
        lattice.claims_at(cell, |at| {
            if is_held(at) {
                self.slots[at].flags = self.slots[at].flags & !flag::RESERVED | flag::FIXED;
                self.shared += hand_over(&mut self.slots, at, lattice.slot_bits, owner);
            }
        });
        if area.holds(cell) {
            lattice.slots(cell).filter(|&at| is_held(at)).for_each(|at| self.slots[at].flags |= flag::SOLID);
        }
    }

    /// Frees what `owner` still has of a path's cells, but for its pins and ports.
    pub fn lift(&mut self, path: &Path, owner: u32) {
        let (lattice, slots, mut shared) = (self.lattice, &mut self.slots[..], self.shared);
        lattice.claims(path, |at, _, _| {
            shared += free(slots, at, lattice.slot_bits, owner);
            // A cell that was once a tip has both slots taken, even where the wire now runs straight.
            if lattice.slot_bits > 0 {
                shared += free(slots, at ^ 1, 1, owner);
            }
        });
        self.shared = shared;
    }

    /// Ends the reservation of a port's cell.
    pub fn unreserve(&mut self, port: Point, owner: u32) {
        let lattice = self.lattice;
        lattice.claims_at(port, |at| {
            if self.slots[at].owner == owner {
                self.slots[at].flags &= !flag::RESERVED;
            }
            self.shared += free(&mut self.slots, at, lattice.slot_bits, owner);
        });
    }
}

/// Gives a slot to `owner`. Like the next two, it returns the change in the cells that two owners share.
#[inline(always)]
fn hand_over(slots: &mut [Slot], at: usize, slot_bits: u32, owner: u32) -> i64 {
    let former = std::mem::replace(&mut slots[at].owner, owner);
    if slot_bits == 0 {
        return 0;
    }
    let across = slots[at ^ 1].owner;
    let crosses = |owner: u32| i64::from(owner != 0 && across != 0 && owner != across);
    crosses(owner) - crosses(former)
}

#[inline(always)]
fn take(slots: &mut [Slot], at: usize, slot_bits: u32, owner: u32, flags: u16) -> i64 {
    let slot = &mut slots[at];
    slot.flags = slot.flags & if slot.owner == owner { u16::MAX } else { !flag::RESERVED } | flags;
    hand_over(slots, at, slot_bits, owner)
}

#[inline(always)]
fn free(slots: &mut [Slot], at: usize, slot_bits: u32, owner: u32) -> i64 {
    if slots[at].owner == owner && slots[at].flags & flag::HARD == 0 {
        hand_over(slots, at, slot_bits, 0)
    } else {
        0
    }
}
