//! Gives one member all the wire that it lacks.

use tiny_sort::stable::sort_by_key;

use super::nets::connect_net;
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
        Form::Tree => turn.with_leads(&signal.sites, connect_tree)?,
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
        match connect_net(turn, net) {
            Err(setback @ (Setback::Blocked | Setback::Crowded)) => turn.give_up(net, setback),
            other => other?,
        }
    }
    Ok(())
}
