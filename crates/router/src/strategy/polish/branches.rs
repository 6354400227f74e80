//! Reroutes a wire branch by branch.

use std::sync::Arc;

use blockroute_search::Cost;

use super::wave::Wave;
use crate::geometry::Point;
use crate::rules::STEP;
use crate::search::{Manner, Query, RipUp, Spot, Turn, Worker, as_net, attach, find, plan_net, tree_spots};
use crate::window::{Window, net_price, owner, path_price};
use crate::wire::{Branch, Flags, Form, Pieces};

/// Reroutes each branch that is not kept, of one member after another. `work` gives what a wire of so many cells may take.
pub(crate) fn polish<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    members: Vec<usize>,
    inflation: f32,
    work: impl Fn(usize) -> u64,
) {
    let mut wave = Wave::new(window);
    for member in members {
        window.checkpoint();
        let work = work(window.members[member].wire.wiring.cells());
        worker.within(work, |worker| polish_member(window, worker, member, inflation, &mut wave));
        for (wave, (_, before)) in wave.iter_mut().zip(window.changed()) {
            let (before, now) = (&before.wiring, &window.members[member].wire.wiring);
            before
                .not_in(now)
                .iter()
                .chain(&now.not_in(before))
                .for_each(|it| wave.vacancy.refresh(&window.raster, &it.cells));
        }
    }
}

fn polish_member<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    member: usize,
    inflation: f32,
    wave: &mut Option<Wave>,
) {
    let turn = &mut Turn {
        window,
        worker,
        rip_up: &mut RipUp::default(),
        member,
        manner: Manner::polite(inflation),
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
            let movable: Vec<Arc<[Point]>> = movable.map(|branch| branch.cells.clone()).collect();
            turn.as_tree(|turn| {
                for cells in movable {
                    let branches = &turn.wire().wiring.branches;
                    if let Some(at) = branches.iter().position(|branch| Arc::ptr_eq(&branch.cells, &cells)) {
                        polish_branch(turn, at, wave);
                    }
                }
            });
        }
    }
}

fn polish_branch(turn: &mut Turn<'_, '_>, at: usize, wave: &mut Option<Wave>) -> Option<()> {
    let (signal, wiring, member) = (turn.signal(), &turn.wire().wiring, turn.member);
    let (old, pieces) = (&wiring.branches[at], Pieces::new(signal, wiring, &[at]));
    let stubs = wiring.stubs(signal, old);
    // A stub makes no bend with this branch where another is attached too.
    let stubs = [0, 1].map(|end| stubs[end].filter(|_| !pieces.attached[old.ends[end] as usize]));
    let (price, is_pair) = (path_price(turn.window, member, &old.cells, stubs), signal.sites.len() == 2);
    let least = if is_pair { turn.window.rules.least_price([&signal.sites[0], &signal.sites[1]]) } else { 0 };
    if price <= least || turn.worker.should_stop() || is_pair && is_beyond_help(turn, &old.cells, least) {
        return None;
    }
    // A pair looks wherever a cheaper path can lie, and a tree's branch nearby.
    let steps = (price / Cost::from(STEP)).min(u32::MAX.into()) as u32;
    let area =
        if is_pair { turn.window.area } else { old.bounds.grown(steps / 2 + 2).clip(turn.window.area) };
    let sides = old.ends.map(|node| pieces.of(node));
    let side_of = |piece: u32| sides.iter().position(|&side| side == piece).unwrap_or(2);
    let [from, to, rest] = tree_spots(turn, &pieces, &[at], area, side_of);
    let avoid: Vec<Point> = rest.iter().filter(|spot| spot.anchored).map(|spot| spot.at).collect();
    turn.manner.ceiling = price - 1;
    let query = Query { ends: [&from, &to], avoid: &avoid, area, layers: signal.layers(), is_whole: true };
    let wave = wave.as_mut().filter(|_| signal.nets[0].controls.is_none());
    let path = wave.and_then(|wave| wave.find(turn, &query)).unwrap_or_else(|| find(turn, &query)).ok()?;
    let stub = |spots: &[Spot], tip: Point| spots.iter().find(|spot| spot.at == tip)?.stub;
    if path_price(turn.window, member, &path, [stub(&from, path[0]), stub(&to, path[path.len() - 1])])
        >= price
    {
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
fn is_beyond_help(turn: &Turn<'_, '_>, cells: &[Point], least: Cost) -> bool {
    let (window, rules) = (&turn.window, &turn.window.rules);
    let tolls = |cells: &[Point]| cells.iter().any(|&cell| window.raster.at(cell).toll > 0);
    window.members[turn.member].is_stretch
        && (rules.crossing > 0 && !tolls(cells) || tolls(&[cells[0], cells[cells.len() - 1]]))
        && rules.price(cells) <= least + 2 * rules.bend.max(rules.via * Cost::from(rules.steps.len() > 1))
}

fn polish_net(turn: &mut Turn<'_, '_>, net: usize) -> Option<()> {
    let (branches, member) = (&turn.wire().wiring.branches, turn.member);
    let chosen: Flags = branches.iter().map(|branch| branch.net() == net).collect();
    let old: Vec<_> =
        branches.iter().filter(|branch| branch.net() == net).map(|it| it.cells.clone()).collect();
    let price = net_price(turn.window, member, net, &old);
    turn.manner.ceiling = price.checked_sub(1)?;
    let paths =
        plan_net(turn, net).ok().filter(|paths| net_price(turn.window, member, net, paths) < price)?;
    turn.window.remove(member, &chosen);
    turn.window.edit(member).wiring.add_net(net, &paths);
    paths.iter().for_each(|path| turn.window.raster.lay(path, owner(member), 0));
    Some(())
}
