//! What fixed things and the rules close to one form of copper.

use super::chart::Place;
use crate::geometry::{Lattice, Rect, Shape, StepRow, inside_rows};
use crate::items::NO_NET;
use crate::resolver;
use crate::tuning;
use crate::validated::{Design, Form, Keep};

/// The owner of what is closed to every net.
pub(crate) const SHARED: u16 = u16::MAX;

/// A net as an owner; 0 is none.
pub(crate) fn owner_of(net: u32) -> u16 {
    if net == NO_NET { SHARED } else { net as u16 + 1 }
}

#[inline(always)]
pub(super) fn claimed_by(owner: u16, by: u16) -> u16 {
    if (owner == 0) | (owner == by) { by } else { SHARED }
}

/// What a place is to one form of copper.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// Open to this owner alone.
    Owner(u16),
    Margin,
}

/// One form of copper on a tile.
pub(super) struct Survey<'a> {
    pub design: &'a Design<'a>,
    /// The lattice with the tile's rows alone.
    pub band: &'a Lattice,
    pub place: Place,
    pub form: Form,
    pub radius: f64,
    pub layers: u32,
}

impl Survey<'_> {
    /// Visits each shape that bears on the tile, with the distance from it within which its claim holds.
    pub fn shapes(&self, mut visit: impl FnMut(&Shape, f64, Claim)) {
        let Self { design, form, layers, .. } = *self;
        let (rules, radius) = (design.rules, self.radius + tuning::ROUNDING);
        let bounds = self.place.bounds.grown(radius);
        let mut visit_near = |shape: &Shape, own: Rect, distance: f64, claim: Claim| {
            if own.grown(distance).meets(bounds) && !design.deadline.is_due() {
                let is_gap = distance > tuning::ROUNDING && matches!(claim, Claim::Owner(_));
                visit(shape, distance + if is_gap { self.radius + self.band.spare } else { radius }, claim);
            }
        };
        for item in design.within(bounds.grown(rules.reach), layers) {
            let Keep { foreign, own } = design.keep(form, item);
            let claims = [(foreign, owner_of(item.owner)), (own.filter(|_| item.owner != NO_NET), SHARED)];
            for (distance, owner) in claims.into_iter().filter_map(|it| Some((it.0?, it.1))) {
                visit_near(&item.shape, item.bounds, distance, Claim::Owner(owner));
            }
        }
        for margin in design.margins.within(bounds, layers) {
            visit_near(&margin.shape, bounds, margin.width, Claim::Margin);
        }
        let is_confined = self.is_confined();
        for (shape, is_permitted) in self.areas() {
            if is_confined && is_permitted {
                for edge in shape.edges() {
                    visit_near(&Shape::path([edge.0, edge.1], 0.0), edge.bounds(), 0.0, Claim::Owner(SHARED));
                }
            } else if !is_confined && !is_permitted {
                visit_near(shape, bounds, 0.0, Claim::Owner(SHARED));
            }
        }
    }

    /// Whether the rules allow its size only within some areas.
    fn is_confined(&self) -> bool {
        !self.design.rules.permits(self.form, self.radius, resolver::Place::Outside)
    }

    /// The areas near the tile that rules on sizes ask about, each with whether they allow this one.
    fn areas(&self) -> impl Iterator<Item = (&Shape, bool)> {
        let (rules, bounds) = (self.design.rules, self.place.bounds.grown(self.radius + tuning::ROUNDING));
        let all = rules.resolver.size_areas.iter().map(|&index| (index, &rules.board.areas[index]));
        all.filter(move |(_, area)| area.layers & self.layers != 0 && area.shape.bounds().meets(bounds)).map(
            |(index, area)| (&area.shape, rules.permits(self.form, self.radius, resolver::Place::In(index))),
        )
    }

    /// Visits the runs of nodes that are closed to all: those beyond the lattice's inner nodes, or beyond the areas to
    /// which the copper is confined. Past the deadline that is every one, since some shapes may have been left out.
    pub fn closed(&self, mut visit: impl FnMut(&StepRow)) {
        let (Self { band, place: Place { corner, .. }, .. }, mut open) = (self, Vec::new());
        let is_due = self.design.deadline.is_due();
        if self.is_confined() && !is_due {
            for (shape, _) in self.areas().filter(|area| area.1) {
                inside_rows(band, shape, |run| open.push(StepRow::of_nodes(band, run)));
            }
            open.sort_by_key(|row| (row.y, row.hull().start));
        } else if !is_due {
            let inner = corner.rows().filter(|y| y + 1 < band.height);
            open.extend(inner.map(|y| StepRow::whole(y, 0..band.width - 1)));
        }
        let (mut open, end) = (open.into_iter().peekable(), corner.x + super::tiles::STRIDE);
        for y in corner.rows() {
            let mut from = 0;
            while let Some(run) = open.next_if(|row| row.y == y).map(|row| row.hull()) {
                if from < run.start {
                    visit(&StepRow::whole(y, from..run.start));
                }
                from = from.max(run.end);
            }
            if from < end {
                visit(&StepRow::whole(y, from..end));
            }
        }
    }
}
