//! Replaces wires by cheaper ones that disturb no other.

use std::sync::Arc;

use blockroute_search::Cost;

use super::aim::Spot;
use super::find::Query;
use super::raster::{flag, straight_axis};
use super::{STEP, Style, Window, owner};
use crate::board::Link;
use crate::geometry::{Axis, Point, Rect};
use crate::wiring::{Flags, Pieces};

impl Window<'_> {
    /// The cost of a path's steps, bends, vias and tolls, between stubs along these axes.
    pub(super) fn wire_price(&self, path: &[Point], stubs: [Option<Axis>; 2]) -> Cost {
        let turn = |from: Option<Axis>, to: Option<Axis>| match (from, to) {
            (Some(Axis::X), Some(Axis::Y)) | (Some(Axis::Y), Some(Axis::X)) => self.prices.bend,
            _ => 0,
        };
        let (mut price, mut heading) = (0, stubs[0]);
        let mut here = self.raster.at(path[0]);
        price += if stubs[0].is_some() { Cost::from(here.toll) } else { 0 };
        for step in path.windows(2) {
            let (axis, next) = (step[0].axis_to(step[1]), self.raster.at(step[1]));
            if here.flags & next.flags & flag::TRUNK == 0 {
                let bare = if axis == Axis::Z {
                    self.prices.via
                } else {
                    self.prices.steps[usize::from(step[0].z)][axis as usize]
                };
                price += bare + turn(heading, Some(axis));
            }
            price += Cost::from(next.toll);
            (heading, here) = (Some(axis), next);
        }
        price + turn(heading, stubs[1])
    }

    /// A path's whole cost where it lies or would lie.
    pub(super) fn price(&self, member: usize, path: &[Point], stubs: [Option<Axis>; 2]) -> Cost {
        let crosses = |&at: &usize| {
            straight_axis(path, at).is_some_and(|axis| {
                let other =
                    self.raster.slots[self.raster.grid.cell(path[at]) << 1 | (axis as usize ^ 1)].owner;
                other != 0 && other != owner(member)
            })
        };
        let crossings =
            if self.board.allows_crossings() { (0..path.len()).filter(crosses).count() } else { 0 };
        self.wire_price(path, stubs) + crossings as Cost * self.prices.crossing
    }

    /// The stubs at the ends of a link's path `number`.
    pub(super) fn link_stubs(
        &self,
        member: usize,
        link: &Link,
        number: usize,
        path: &[Point],
    ) -> [Option<Axis>; 2] {
        let stub = |terminal: usize, at: Point| {
            self.members[member].signal.pads[link.pads[terminal] as usize].stub(at)
        };
        [stub(0, path[0]).filter(|_| number == 0), stub(number + 1, path[path.len() - 1])]
    }

    pub(super) fn link_price(&self, member: usize, link: &Link, paths: &[impl AsRef<[Point]>]) -> Cost {
        let price = |(number, path): (usize, &[Point])| {
            self.price(member, path, self.link_stubs(member, link, number, path))
        };
        paths.iter().map(AsRef::as_ref).enumerate().map(price).sum()
    }

    /// Reroutes each of the member's branches that is not kept.
    pub fn polish(&mut self, member: usize, inflation: f32) {
        let (signal, wiring) = (self.members[member].signal, &self.members[member].track.wiring);
        let movable = wiring.branches.iter().filter(|branch| !branch.kept);
        if wiring.by_link {
            let mut links: Vec<usize> =
                movable.map(|branch| branch.link()).filter(|&link| !signal.links[link].is_locked()).collect();
            links.dedup();
            for link in links {
                self.as_link(member, link, |window| window.polish_link(member, link, inflation));
            }
            return;
        }
        let movable: Vec<Arc<[Point]>> = movable.map(|branch| branch.cells.clone()).collect();
        self.with_leads(&signal.pads, |window| {
            for cells in movable {
                let branches = &window.members[member].track.wiring.branches;
                if let Some(at) = branches.iter().position(|branch| Arc::ptr_eq(&branch.cells, &cells)) {
                    window.polish_branch(member, at, inflation);
                }
            }
        });
    }

    /// The stubs at the ends of a tree's branch, where nothing else is attached there.
    pub(super) fn branch_stubs(
        &self,
        member: usize,
        at: usize,
        is_shared: impl Fn(u32) -> bool,
    ) -> [Option<Axis>; 2] {
        let (signal, branch) = (self.members[member].signal, &self.members[member].track.wiring.branches[at]);
        [0, 1].map(|end| {
            signal
                .pads
                .get(branch.ends[end] as usize)
                .filter(|_| !is_shared(branch.ends[end]))?
                .stub(branch.tip(end))
        })
    }

    fn polish_branch(&mut self, member: usize, at: usize, inflation: f32) -> Option<()> {
        let (signal, wiring) = (self.members[member].signal, &self.members[member].track.wiring);
        let old = wiring.branches[at].clone();
        let pieces = Pieces::new(signal, wiring, &[at]);
        let price = self.price(
            member,
            &old.cells,
            self.branch_stubs(member, at, |node| pieces.attached[node as usize]),
        );
        let least = if signal.pads.len() == 2 {
            signal.pads[0].bounds().distance(signal.pads[1].bounds())
        } else {
            0
        };
        if price <= Cost::from(least * STEP) || self.should_stop() {
            return None;
        }
        let (area, sides) =
            (self.polish_area(member, old.bounds, price), old.ends.map(|node| pieces.of(node)));
        let [from, to, rest] = self.tree_spots(member, &pieces, &[at], area, |piece| {
            sides.iter().position(|&side| side == piece).unwrap_or(2)
        });
        let avoid: Vec<Point> = rest.iter().filter(|spot| spot.anchored).map(|spot| spot.at).collect();
        let style = Style { ceiling: price - 1, ..Style::polite(inflation) };
        let path = self
            .find(&Query {
                member,
                ends: [&from, &to],
                avoid: &avoid,
                area,
                layers: u64::MAX,
                is_whole: true,
                style,
            })
            .ok()?;
        let stub = |spots: &[Spot], tip: Point| spots.iter().find(|spot| spot.at == tip)?.stub;
        if self.price(member, &path, [stub(&from, path[0]), stub(&to, path[path.len() - 1])]) >= price {
            return None;
        }
        self.attach(member, &path, [&from, &to]);
        let chosen: Flags =
            (0..self.members[member].track.wiring.branches.len()).map(|branch| branch == at).collect();
        self.raster.lay(&path, owner(member), 0);
        self.remove(member, &chosen);
        Some(())
    }

    /// Where a path cheaper than `price` can lie. For a pair that is exact; a tree's branch looks nearby.
    fn polish_area(&self, member: usize, bounds: Rect, price: Cost) -> Rect {
        let signal = self.members[member].signal;
        let steps = (price / Cost::from(STEP)).min(u32::MAX.into()) as u32;
        let is_pair = signal.pads.len() == 2;
        if is_pair { self.area } else { bounds.grown(steps / 2 + 2).clip(self.area) }
    }

    fn polish_link(&mut self, member: usize, link: usize, inflation: f32) -> Option<()> {
        let (signal, wiring) = (self.members[member].signal, &self.members[member].track.wiring);
        let chosen: Flags = wiring.branches.iter().map(|branch| branch.link() == link).collect();
        let old: Vec<_> = wiring
            .branches
            .iter()
            .filter(|branch| branch.link() == link)
            .map(|branch| branch.cells.clone())
            .collect();
        let price = self.link_price(member, &signal.links[link], &old);
        let style = Style { ceiling: price.checked_sub(1)?, ..Style::polite(inflation) };
        let paths = self.plan_link(member, link, style).ok()?;
        if self.link_price(member, &signal.links[link], &paths) >= price {
            return None;
        }
        self.remove(member, &chosen);
        let wiring = &mut self.edit(member).wiring;
        wiring.by_link = true;
        wiring.add_link(link, &paths);
        paths.iter().for_each(|path| self.raster.lay(path, owner(member), 0));
        Some(())
    }
}
