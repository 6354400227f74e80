//! Gives one member all the wire that it lacks.

use tiny_sort::stable::sort_by_key;

use super::nets::{connect_net, port_cell};
use super::rip_up::RipUp;
use super::tree::connect_tree;
use super::turn::{Manner, Setback, Turn};
use super::worker::Worker;
use crate::window::Window;
use crate::wire::Form;

/// Routes the member's pending nets, and gives up those that are blocked.
pub(crate) fn connect<'a>(
    window: &mut Window<'a>,
    worker: &mut Worker<'a>,
    rip_up: &mut RipUp,
    member: usize,
    manner: Manner,
) -> Result<(), Setback> {
    let turn = &mut Turn { window, worker, rip_up, member, manner };
    let signal = turn.signal();
    match turn.wire().wiring.form() {
        Form::Tree => turn.as_tree(connect_tree)?,
        Form::ByNet => connect_nets(turn)?,
    }
    let wire = turn.wire();
    if (0..signal.nets.len()).any(|net| wire.is_given_up(net)) {
        window.abandon(member);
    } else if wire.wiring.has_junctions() {
        let dangling = window.edit(member).wiring.simplify(signal);
        window.erase(member, &dangling);
    }
    Ok(())
}

fn connect_nets(turn: &mut Turn<'_, '_>) -> Result<(), Setback> {
    let signal = turn.signal();
    let mut nets = turn.wire().pending(signal);
    sort_by_key(&mut nets, |&net| signal.nets[net].rank);
    for net in nets {
        let outcome = match connect_net(turn, net) {
            Err(Setback::Blocked) => move_ports(turn, net),
            outcome => outcome,
        };
        match outcome {
            Err(setback @ (Setback::Blocked | Setback::Crowded)) => turn.give_up(net, setback),
            other => other?,
        }
    }
    Ok(())
}

/// The signal's other nets may have met a port on a layer that a blocked net cannot use. So this
/// tries them all again on each other layer, and keeps the first on which every one is routed.
fn move_ports(turn: &mut Turn<'_, '_>, net: usize) -> Result<(), Setback> {
    let (signal, member, before) = (turn.signal(), turn.member, turn.wire().wiring.clone());
    if turn.manner.victims == 0 && before.branches.iter().any(|branch| branch.kept) {
        return Err(Setback::Blocked);
    }
    let routed = before.routed(signal);
    let others = (0..routed.len()).filter(|&other| routed[other] && !signal.nets[other].is_locked());
    for &site in &signal.nets[net].sites {
        let Some(met) = port_cell(turn, net, site) else { continue };
        for layer in signal.sites[site as usize].layers.iter().filter(|&layer| layer != met.z) {
            turn.window.rip(member);
            let (manner, mut nets) = (
                Manner { meeting: Some((site, layer)), ..turn.manner },
                [net].into_iter().chain(others.clone()),
            );
            let Err(setback) = turn.in_manner(manner, |turn| nets.try_for_each(|net| connect_net(turn, net)))
            else {
                return Ok(());
            };
            turn.window.rip(member);
            turn.window.edit(member).wiring = before.clone();
            turn.window.lay(member);
            if matches!(setback, Setback::Deferred | Setback::Stopped) {
                return Err(setback);
            }
        }
    }
    Err(Setback::Blocked)
}
