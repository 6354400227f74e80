//! Where the ends of wires look best on their sides: one in the middle, and several spread evenly.

use crate::geometry::order::sorted;
use crate::geometry::rect::{Span, clamped, common, greater, lesser, middle};
use crate::validated::link::{Branch, Link};
use crate::validated::scene::Scene;

/// The first end (0) or the last (1) of a branch.
#[derive(Clone, Copy)]
pub struct BranchEnd<'a> {
    pub link: &'a Link,
    pub branch: &'a Branch,
    pub end: usize,
}

/// Where an end would like to be.
#[derive(Clone, Copy)]
pub struct Slot {
    pub place: f64,
    /// Whether nothing else would do: it has its side or its corner to itself.
    pub is_firm: bool,
}

/// The place for a segment that runs along `axis` and has these ends on it, if any of them cares.
pub fn slot_of_ends(scene: &Scene, ends: &[BranchEnd], axis: usize, range: Span) -> Option<Slot> {
    let clear = ends.iter().fold(range, |span, it| common(span, it.branch.attachments[it.end].clear));
    let clear = if clear[0] <= clear[1] { clear } else { range };
    let rank = |slot: &Slot| (!slot.is_firm, (slot.place - middle(clear)).abs());
    // Ends that lie on each other from one port have one slot.
    let slots = (0..2).filter_map(|end| ends.iter().find(|it| it.end == end)?.slot(scene, axis));
    let slot = slots.reduce(|a, b| match a.is_firm || b.is_firm {
        true if rank(&b) < rank(&a) => b,
        true => a,
        false => Slot { place: middle([a.place, b.place]), ..a },
    })?;
    Some(Slot { place: clamped(slot.place, clear), ..slot })
}

impl BranchEnd<'_> {
    fn slot(&self, scene: &Scene, axis: usize) -> Option<Slot> {
        let attachment = &self.branch.attachments[self.end];
        let (ideal, at) = (attachment.ideal?, self.branch.tip(self.end)[1 - axis]);
        let index = self.link.bodies[self.end * self.branch.end];
        let Some(index) = index.filter(|_| attachment.is_free() && !attachment.is_corner) else {
            return Some(Slot { place: ideal, is_firm: attachment.is_corner && at == ideal });
        };
        // Ends that cannot make way divide the side. Those between two of them share that stretch.
        let (body, mut others) = (&scene.bodies[index], Vec::new());
        let mut stretch = body.rect.span(1 - axis);
        for link in body.links.iter().map(|&link| &scene.links[link]) {
            for (branch, end) in link.branches.iter().flat_map(|branch| [(branch, 0), (branch, 1)]) {
                let (other, place) = (BranchEnd { link, branch, end }, branch.tip(end)[1 - axis]);
                if link.bodies[end * branch.end] != Some(index)
                    || place == at
                    || !self.shares_side(&other, axis)
                {
                    continue;
                }
                if branch.attachments[end].is_free()
                    && (branch.points.len() > 2 || self.branch.points.len() == 2)
                {
                    others.push(place);
                } else if place < at {
                    stretch[0] = greater(stretch[0], place);
                } else {
                    stretch[1] = lesser(stretch[1], place);
                }
            }
        }
        let mut others = sorted(&others, |&place| [place, 0.0]);
        others.dedup();
        let count =
            |[from, to]: Span| others.iter().filter(|&&place| from < place && place < to).count() as f64;
        let (before, after) = (count([stretch[0], at]), count([at, stretch[1]]));
        let is_firm = others.is_empty() && stretch == body.rect.span(1 - axis);
        let place = stretch[0] + (stretch[1] - stretch[0]) * (before + 1.0) / (before + after + 2.0);
        Some(Slot { place: if is_firm { ideal } else { place }, is_firm })
    }

    fn shares_side(&self, other: &Self, axis: usize) -> bool {
        let step = |it: &Self| {
            let next = it.branch.points[if it.end == 0 { 1 } else { it.branch.points.len() - 2 }];
            next[axis].total_cmp(&it.branch.tip(it.end)[axis])
        };
        step(self) == step(other)
            && (self.branch.tip(self.end)[axis] == other.branch.tip(other.end)[axis]
                || !other.branch.attachments[other.end].is_free())
    }
}
