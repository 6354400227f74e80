//! Reroutes a wire branch by branch.

use blockroute_search::Cost;
use smallvec::SmallVec;

use super::wave::Wave;
use crate::geometry::Point;
use crate::rules::STEP;
use crate::search::{
    Manner, Query, RipUp, Spot, Turn, Worker, as_net, attach, find, plan_net, spots_of, tree_strips,
    within_reach,
};
use crate::tuning::improve::STRAY;
use crate::window::{Window, net_price, owner, path_price};
use crate::wire::{Branch, Flags, Form, Path, Pieces};

#[derive(Clone, Copy)]
pub(crate) struct Polish {
    pub inflation: f32,
    /// Whether a new path is looked for only near the old one, where nearly all gains lie.
    pub is_local: bool,
}

/// Reroutes each branch that is not kept, of one member after another. `work` gives what a wire of so many cells may take.
pub(crate) fn polish<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    members: &[usize],
    terms: Polish,
    work: impl Fn(usize) -> u64,
) {
    let mut wave = Wave::new(window);
    for &member in members {
        window.checkpoint();
        let work = work(window.members[member].wire.wiring.cells());
        worker.within(work, |worker| polish_member(window, worker, member, terms, &mut wave));
        for (wave, (_, before)) in wave.iter_mut().zip(window.changed()) {
            let (before, now) = (&before.wiring, &window.members[member].wire.wiring);
            before
                .not_in(now)
                .iter()
                .chain(&now.not_in(before))
                .for_each(|it| wave.vacancy.refresh(&window.raster, &it.path));
        }
    }
}

fn polish_member<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    member: usize,
    terms: Polish,
    wave: &mut Option<Wave>,
) {
    let turn = &mut Turn {
        window,
        worker,
        rip_up: &mut RipUp::default(),
        member,
        manner: Manner::polite(terms.inflation),
    };
    let (signal, wiring) = (turn.signal(), &turn.wire().wiring);
    let movable = wiring.branches.iter().filter(|branch| !branch.kept && !wiring.is_locked(signal, branch));
    match wiring.form() {
        Form::ByNet => {
            let mut nets: Vec<usize> = movable.map(Branch::net).collect();
            nets.dedup();
            for net in nets {
                as_net(turn, net, |turn| polish_net(turn, net));
            }
        }
        Form::Tree => {
            let movable: SmallVec<[Path; 2]> = movable.map(|branch| branch.path.clone()).collect();
            turn.as_tree(|turn| {
                // Branches keep their order, so each is looked for from where the last was.
                let mut last = 0;
                for path in movable {
                    let branches = &turn.wire().wiring.branches;
                    let is_it = |&at: &usize| branches[at].path.identity() == path.identity();
                    if let Some(at) =
                        (last.min(branches.len())..branches.len()).chain(0..branches.len()).find(is_it)
                    {
                        last = if polish_branch(turn, at, terms.is_local, wave).is_some() {
                            at.saturating_sub(4)
                        } else {
                            at
                        };
                    }
                }
            });
        }
    }
}

fn polish_branch(turn: &mut Turn<'_, '_>, at: usize, is_local: bool, wave: &mut Option<Wave>) -> Option<()> {
    let (signal, wiring, member) = (turn.signal(), &turn.wire().wiring, turn.member);
    let (old, pieces) = (&wiring.branches[at], Pieces::new(signal, wiring, Some(at)));
    let stubs = wiring.stubs(signal, old);
    // A stub makes no bend with this branch where another is attached too.
    let stubs = [0, 1].map(|end| stubs[end].filter(|_| !pieces.attached[old.ends[end] as usize]));
    let (price, is_pair) = (path_price(turn.window, member, &old.path, stubs), signal.sites.len() == 2);
    let least = if is_pair { turn.window.rules.least_price([&signal.sites[0], &signal.sites[1]]) } else { 0 };
    if price <= least || turn.worker.should_stop() || is_pair && is_beyond_help(turn, &old.path, least) {
        return None;
    }
    // Unless it is local, a pair looks wherever a cheaper path can lie, and a tree's branch nearby.
    let steps = (price / Cost::from(STEP)).min(u32::MAX.into()) as u32;
    let stray =
        if is_local { STRAY[0] * turn.window.rules.footprint.pitch() + steps / STRAY[1] } else { u32::MAX };
    let area = old
        .bounds
        .grown(if is_pair && !is_local { stray } else { stray.min(steps / 2 + 2) })
        .clip(turn.window.area);
    let sides = old.ends.map(|node| pieces.of(node));
    let side_of = |piece: u32| sides.iter().position(|&side| side == piece).unwrap_or(2);
    let [from, to, rest] = tree_strips(turn, &pieces, Some(at), area, side_of);
    let from =
        Some(within_reach(&from, &to, &turn.window.rules, price - 1)).filter(|from| !from.is_empty())?;
    let to = within_reach(&to, &from, &turn.window.rules, price - 1);
    let [from, to, rest] = [from, to, rest].map(|strips| spots_of(turn, &strips));
    let avoid: Vec<Point> = rest.iter().filter(|spot| spot.anchored).map(|spot| spot.at).collect();
    turn.manner.ceiling = price - 1;
    let query = Query { ends: [&from, &to], avoid: &avoid, area, layers: signal.layers(), is_whole: true };
    let wave = wave.as_mut().filter(|_| signal.nets[0].controls.is_none());
    let path = wave.and_then(|wave| wave.find(turn, &query)).unwrap_or_else(|| find(turn, &query)).ok()?;
    let stub = |spots: &[Spot], tip: Point| spots.iter().find(|spot| spot.at == tip)?.stub;
    if path_price(turn.window, member, &path, [stub(&from, path.tip(0)), stub(&to, path.tip(1))]) >= price {
        return None;
    }
    attach(turn, &path, [&from, &to]);
    let chosen: Flags = (0..turn.wire().wiring.branches.len()).map(|branch| branch == at).collect();
    turn.window.raster.lay(&path, owner(member), 0);
    turn.window.remove(member, &chosen);
    Some(())
}

/// Whether a stretch is as short as can be, and pays only for what it could not avoid within one window:
/// crossings, and a region that it ends in. A search would flood the window to find that out.
fn is_beyond_help(turn: &Turn<'_, '_>, path: &Path, least: Cost) -> bool {
    let (window, rules) = (&turn.window, &turn.window.rules);
    let is_tolled = |cell: Point| window.raster.at(cell).toll > 0;
    window.members[turn.member].is_stretch
        && (rules.crossing > 0 && !path.cells().any(is_tolled) || path.tips().into_iter().any(is_tolled))
        && rules.price(path) <= least + 2 * rules.bend.max(rules.via * Cost::from(rules.steps.len() > 1))
}

fn polish_net(turn: &mut Turn<'_, '_>, net: usize) -> Option<()> {
    let (branches, member) = (&turn.wire().wiring.branches, turn.member);
    let chosen: Flags = branches.iter().map(|branch| branch.net() == net).collect();
    let old: Vec<_> =
        branches.iter().filter(|branch| branch.net() == net).map(|it| it.path.clone()).collect();
    let price = net_price(turn.window, member, net, &old);
    turn.manner.ceiling = price.checked_sub(1)?;
    let paths =
        plan_net(turn, net).ok().filter(|paths| net_price(turn.window, member, net, paths) < price)?;
    turn.window.remove(member, &chosen);
    turn.window.edit(member).wiring.add_net(net, paths.iter().cloned());
    paths.iter().for_each(|path| turn.window.raster.lay(path, owner(member), 0));
    Some(())
}
