//! Grows a signal's tree by joining its pieces, the smallest first.

use smallvec::SmallVec;

use super::aim::Spot;
use super::find::{Query, find};
use super::nets::plan_net;
use super::strips::{spots_of, tree_strips};
use super::turn::{Manner, Setback, Turn};
use crate::geometry::Rect;
use crate::tuning::search::LOOKOUTS;
use crate::validated::{Signal, SiteKind};
use crate::wire::{Branch, Path, Pieces, Wiring};

/// The sites and branches of a tree, numbered in that order, with their nodes and bounds.
fn parts<'w>(signal: &'w Signal, wiring: &'w Wiring) -> impl Iterator<Item = (u32, Rect)> + Clone + 'w {
    let sites = (0..).zip(&signal.sites).map(|(node, site)| (node, site.bounds()));
    sites.chain(wiring.branches.iter().map(|branch| (branch.ends[0], branch.bounds)))
}

pub(crate) fn connect_tree(turn: &mut Turn<'_, '_>) -> Result<(), Setback> {
    let signal = turn.signal();
    let mut may_be_walled_in = signal.nets.len() == 1 && signal.sites.len() > 2 && turn.wire().evictions == 0;
    let mut pieces = Pieces::new(signal, &turn.wire().wiring, None);
    loop {
        let wire = turn.wire();
        let open: SmallVec<[usize; 2]> = (0..signal.nets.len())
            .filter(|&at| !wire.is_given_up(at) && !pieces.joins(&signal.nets[at]))
            .collect();
        let Some((home, focus)) = next_pair(signal, &wire.wiring, &pieces, &open) else { return Ok(()) };

        let found = turn.in_growing_box(focus, |turn, area| {
            let [from, to, _] = tree_strips(turn, &pieces, None, area, |piece| usize::from(piece != home));
            let ends = [spots_of(turn, &from), spots_of(turn, &to)];
            let is_whole = area.covers(turn.wire().extent(signal));
            let query =
                Query { ends: [&ends[0], &ends[1]], avoid: &[], area, layers: signal.layers(), is_whole };
            Ok((find(turn, &query)?, ends))
        });
        let found = found.and_then(|(path, ends)| {
            let victims = if turn.manner.victims == 0 { 0 } else { turn.count_victims([&path]) };
            // A net that can never be finished must not cost others their wires.
            if victims > 0 && std::mem::take(&mut may_be_walled_in) {
                turn.in_manner(Manner { inflation: 4.0, ..turn.manner }, |turn| plan_net(turn, 0))?;
            }
            if victims > turn.manner.victims { Err(Setback::Crowded) } else { Ok((path, ends)) }
        });
        match found {
            Ok((path, ends)) => {
                let joined = attach(turn, &path, [&ends[0], &ends[1]]).map(|node| pieces.of(node));
                turn.place(&path);
                if turn.wire().wiring.is_spanning(signal) {
                    return Ok(());
                }
                pieces.join(signal, &turn.wire().wiring, joined);
            }
            Err(failure @ (Setback::Blocked | Setback::Crowded)) => {
                let cut_off = open
                    .into_iter()
                    .filter(|&net| signal.nets[net].sites.iter().any(|&site| pieces.of(site) == home));
                cut_off.for_each(|net| turn.give_up(net, failure));
            }
            Err(failure) => return Err(failure),
        }
    }
}

/// Adds a path between two lists of spots to the tree, as a branch. Returns an earlier node of each piece that it joins.
pub(crate) fn attach(turn: &mut Turn<'_, '_>, path: &Path, ends: [&[Spot]; 2]) -> [u32; 2] {
    let signal = turn.signal();
    let wiring = &mut turn.window.edit(turn.member).wiring;
    let nodes = [0, 1].map(|end| {
        // What is there already comes first: a loose site on the same cell joins it later.
        let spot = ends[end].iter().filter(|spot| spot.at == path.tip(end)).min_by_key(|spot| !spot.anchored);
        let origin = spot.map_or(0, |spot| spot.origin);
        match (origin as usize).checked_sub(signal.sites.len()) {
            Some(branch) => [wiring.branches[branch].ends[0], wiring.node_at(signal, branch, path.tip(end))],
            None => [origin; 2],
        }
    });
    wiring.branches.push(Branch::new(path.clone(), nodes.map(|[_, met]| met)));
    nodes.map(|[earlier, _]| earlier)
}

/// The smallest piece that an open net needs, and a box that holds its nearest way to another.
fn next_pair(signal: &Signal, wiring: &Wiring, pieces: &Pieces, open: &[usize]) -> Option<(u32, Rect)> {
    // 0 for a piece that no open net needs.
    let mut sizes: SmallVec<[usize; 8]> = smallvec::smallvec![0; pieces.of_node.len()];
    for &site in open.iter().flat_map(|&net| &signal.nets[net].sites) {
        sizes[pieces.of(site) as usize] = 1 + signal.sites[site as usize].bounds().span() as usize;
    }
    for branch in &wiring.branches {
        let size = &mut sizes[pieces.of(branch.ends[0]) as usize];
        *size += if *size > 0 { branch.path.len() } else { 0 };
    }
    let home = (0..sizes.len() as u32)
        .filter(|&piece| sizes[piece as usize] > 0)
        .min_by_key(|&piece| sizes[piece as usize])?;
    let is_loose = |&(at, _): &(usize, (u32, Rect))| {
        signal.sites.get(at).is_none_or(|site| site.kind == SiteKind::Pin || !pieces.attached[at])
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
