//! Grows a signal's tree by joining its pieces, the smallest first.

use smallvec::SmallVec;

use super::Window;
use super::aim::Spot;
use super::connect::Failure;
use super::find::{Query, Style};
use crate::board::{PadKind, Signal};
use crate::geometry::{Point, Rect};
use crate::wiring::{Branch, Pieces, Wiring};

/// The most parts of the home piece from which the nearest other part is looked for.
const LOOKOUTS: usize = 64;

/// The pads and branches of a tree, numbered in that order, with their nodes and bounds.
fn parts<'w>(signal: &'w Signal, wiring: &'w Wiring) -> impl Iterator<Item = (u32, Rect)> + Clone + 'w {
    let pads = (0..).zip(&signal.pads).map(|(node, pad)| (node, pad.bounds()));
    pads.chain(wiring.branches.iter().map(|branch| (branch.ends[0], branch.bounds)))
}

impl Window<'_> {
    pub(super) fn connect_tree(&mut self, member: usize, style: Style) -> Result<(), Failure> {
        let signal = self.members[member].signal;
        let mut may_be_walled_in =
            signal.links.len() == 1 && signal.pads.len() > 2 && self.members[member].track.evictions == 0;
        loop {
            let track = &self.members[member].track;
            let pieces = Pieces::new(signal, &track.wiring, &[]);
            let open: SmallVec<[usize; 2]> = (0..signal.links.len())
                .filter(|&at| !track.is_given_up(at) && !pieces.joins(&signal.links[at]))
                .collect();
            let Some((home, focus)) = next_pair(signal, &track.wiring, &pieces, &open) else { return Ok(()) };
            let is_whole =
                |area: Rect, window: &Self| area.covers(window.members[member].track.extent(signal));
            let found = self.in_growing_box(member, focus, style, |window, area| {
                let ends = window.tree_spots(member, &pieces, &[], area, |piece| usize::from(piece != home));
                let is_whole = is_whole(area, window);
                let query = Query {
                    member,
                    ends: [&ends[0], &ends[1]],
                    avoid: &[],
                    area,
                    layers: u64::MAX,
                    is_whole,
                    style,
                };
                Ok((window.find(&query)?, ends))
            });
            let found = found.and_then(|(path, ends)| {
                let victims = if style.victims == 0 { 0 } else { self.count_victims(member, [&path]) };
                // A net that can never be finished must not cost others their wires.
                if victims > 0 && std::mem::take(&mut may_be_walled_in) {
                    self.plan_link(member, 0, Style { inflation: 4.0, ..style })?;
                }
                if victims > style.victims { Err(Failure::Crowded) } else { Ok((path, ends)) }
            });
            match found {
                Ok((path, ends)) => {
                    self.attach(member, &path, [&ends[0], &ends[1]]);
                    self.place(member, &path);
                    if signal.pads.len() == 2 && self.members[member].track.wiring.branches.len() == 1 {
                        return Ok(());
                    }
                }
                Err(failure @ (Failure::Blocked | Failure::Crowded)) => {
                    let cut_off = open
                        .into_iter()
                        .filter(|&link| signal.links[link].pads.iter().any(|&pad| pieces.of(pad) == home));
                    cut_off.for_each(|link| self.give_up(member, link, failure, style));
                }
                Err(failure) => return Err(failure),
            }
        }
    }

    /// The cells in `area` of the tree's pieces, in three lists by `list_of` each piece.
    pub(super) fn tree_spots(
        &self,
        member: usize,
        pieces: &Pieces,
        without: &[usize],
        area: Rect,
        list_of: impl Fn(u32) -> usize,
    ) -> [Vec<Spot>; 3] {
        let (signal, wiring) = (self.members[member].signal, &self.members[member].track.wiring);
        let mut lists: [Vec<Spot>; 3] = Default::default();
        for (node, pad) in (0..).zip(&signal.pads).filter(|(_, pad)| pad.bounds().meets(area)) {
            let anchored = pad.kind == PadKind::Pin;
            if anchored || !pieces.attached[node as usize] {
                let like = Spot { at: Point::new(0, 0, 0), stub: None, anchored, origin: node };
                self.pad_spots(pad, area, u64::MAX, &[], like, &mut lists[list_of(pieces.of(node))]);
            }
        }
        for (at, branch) in wiring.branches.iter().enumerate() {
            if branch.bounds.meets(area) && !without.contains(&at) {
                let (origin, cells) =
                    ((signal.pads.len() + at) as u32, branch.cells.iter().filter(|&&at| area.holds(at)));
                lists[list_of(pieces.of(branch.ends[0]))].extend(cells.map(|&at| Spot {
                    at,
                    stub: None,
                    anchored: true,
                    origin,
                }));
            }
        }
        lists
    }

    /// Adds a path between two lists of spots to the tree, as a branch.
    pub(super) fn attach(&mut self, member: usize, path: &[Point], ends: [&[Spot]; 2]) {
        let signal = self.members[member].signal;
        let wiring = &mut self.edit(member).wiring;
        let nodes = [(ends[0], path[0]), (ends[1], path[path.len() - 1])].map(|(spots, tip)| {
            // What is there already comes first: a loose pad on the same cell joins it later.
            let spot = spots.iter().filter(|spot| spot.at == tip).min_by_key(|spot| !spot.anchored);
            let origin = spot.map_or(0, |spot| spot.origin);
            match (origin as usize).checked_sub(signal.pads.len()) {
                Some(branch) => wiring.node_at(signal, branch, tip),
                None => origin,
            }
        });
        wiring.branches.push(Branch::new(path, nodes));
    }
}

/// The smallest piece that an open link needs, and a box that holds its nearest way to another.
fn next_pair(signal: &Signal, wiring: &Wiring, pieces: &Pieces, open: &[usize]) -> Option<(u32, Rect)> {
    // 0 for a piece that no open link needs.
    let mut sizes: SmallVec<[usize; 8]> = smallvec::smallvec![0; pieces.of_node.len()];
    for &pad in open.iter().flat_map(|&link| &signal.links[link].pads) {
        sizes[pieces.of(pad) as usize] = 1 + signal.pads[pad as usize].bounds().span() as usize;
    }
    for branch in &wiring.branches {
        let size = &mut sizes[pieces.of(branch.ends[0]) as usize];
        *size += if *size > 0 { branch.cells.len() } else { 0 };
    }
    let home = (0..sizes.len() as u32)
        .filter(|&piece| sizes[piece as usize] > 0)
        .min_by_key(|&piece| sizes[piece as usize])?;
    let is_loose = |&(at, _): &(usize, (u32, Rect))| {
        signal.pads.get(at).is_none_or(|pad| pad.kind == PadKind::Pin || !pieces.attached[at])
    };
    let parts = parts(signal, wiring)
        .enumerate()
        .filter(is_loose)
        .map(|(_, (node, bounds))| (pieces.of(node), bounds));
    let ours: SmallVec<[Rect; 8]> =
        parts.clone().filter(|&(piece, _)| piece == home).map(|(_, bounds)| bounds).collect();
    let theirs = parts.filter(|&(piece, _)| piece != home && sizes[piece as usize] > 0);
    let (hull, stride) = (Rect::hull(ours.iter().copied()), ours.len().div_ceil(LOOKOUTS));
    let (mut least, mut focus) = (u32::MAX, None);
    for (_, far) in theirs {
        if 4 * hull.distance(far) + far.span() >= least {
            continue;
        }
        for near in ours.iter().step_by(stride) {
            let gap = 4 * near.distance(far) + near.span() + far.span();
            if gap < least {
                (least, focus) = (gap, Some(near.union(far)));
            }
        }
    }
    Some((home, focus?))
}
