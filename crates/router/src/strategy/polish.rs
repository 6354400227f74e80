//! Replaces wires by cheaper ones that disturb no other.

use std::sync::Arc;

use blockroute_search::Cost;

use crate::base::Point;
use crate::connect::{Manner, Query, RipUp, Spot, Turn, Worker, as_net, attach, find, plan_net, tree_spots};
use crate::rules::STEP;
use crate::window::{Window, net_price, owner, path_price};
use crate::wire::{Branch, Flags, Form, Pieces};

/// Reroutes each of the member's branches that is not kept.
pub(crate) fn polish<'a>(window: &mut Window<'a>, worker: &mut Worker<'a>, member: usize, inflation: f32) {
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
            turn.with_leads(&signal.sites, |turn| {
                for cells in movable {
                    let branches = &turn.wire().wiring.branches;
                    if let Some(at) = branches.iter().position(|branch| Arc::ptr_eq(&branch.cells, &cells)) {
                        polish_branch(turn, at);
                    }
                }
            });
        }
    }
}

fn polish_branch(turn: &mut Turn<'_, '_>, at: usize) -> Option<()> {
    let (signal, wiring, member) = (turn.signal(), &turn.wire().wiring, turn.member);
    let (old, pieces) = (&wiring.branches[at], Pieces::new(signal, wiring, &[at]));
    let stubs = wiring.stubs(signal, old);
    // A stub makes no bend with this branch where another is attached too.
    let stubs = [0, 1].map(|end| stubs[end].filter(|_| !pieces.attached[old.ends[end] as usize]));
    let (price, is_pair) = (path_price(turn.window, member, &old.cells, stubs), signal.sites.len() == 2);
    if price <= Cost::from(if is_pair { signal.length() * STEP } else { 0 }) || turn.worker.should_stop() {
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
    let query = Query { ends: [&from, &to], avoid: &avoid, area, layers: u64::MAX, is_whole: true };
    let path = find(turn, &query).ok()?;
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
