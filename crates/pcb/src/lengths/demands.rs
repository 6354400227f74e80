//! What the rules and settings ask of whole nets.

use crate::model::{Constraint, Measure, Range};
use crate::resolver::Resolver;
use crate::tuning;

pub(super) struct Demand {
    pub measure: Measure,
    pub nets: Vec<u32>,
    pub range: Range,
}

/// For each net, whether any of these is about its length.
pub(super) fn ruled_nets(demands: &[Demand], nets: usize) -> Vec<bool> {
    let mut is_ruled = vec![false; nets];
    let on_lengths =
        demands.iter().filter(|demand| matches!(demand.measure, Measure::Length | Measure::Skew));
    on_lengths.flat_map(|demand| &demand.nets).for_each(|&net| is_ruled[net as usize] = true);
    is_ruled
}

/// Those on nets that have a connection, of which one at least is asked for.
pub(super) fn demands(resolver: &Resolver<'_>) -> Vec<Demand> {
    let (mut found, mut pads) = (Vec::new(), vec![0; resolver.board.nets.len()]);
    resolver.board.pads.iter().filter_map(|pad| pad.net).for_each(|net| pads[net] += 1);
    let mut add = |measure, nets: &[u32], range: Range| {
        let nets: Vec<u32> = nets.iter().copied().filter(|&net| pads[net as usize] > 1).collect();
        let least_nets = if matches!(measure, Measure::Skew | Measure::Uncoupled) { 2 } else { 1 };
        let is_wanted = nets.iter().any(|&net| resolver.is_wanted[net as usize]);
        if is_wanted && nets.len() >= least_nets && range != Range::default() {
            found.push(Demand { measure, nets, range });
        }
    };
    let at_most = |most: Option<f64>| Range { most, ..Range::default() };
    for net in 0..resolver.board.nets.len() {
        add(Measure::Length, &[net as u32], resolver.range(Constraint::Length, net, Some(0)));
        add(Measure::Vias, &[net as u32], at_most(resolver.range(Constraint::ViaCount, net, None).most));
    }
    for (nets, most) in resolver.skew_groups() {
        add(Measure::Skew, &nets, at_most(Some(most)));
    }
    for names in &resolver.settings.matched {
        add(Measure::Skew, &resolver.nets_named(names), at_most(Some(tuning::USUAL_SKEW)));
    }
    for nets in resolver.pairs() {
        let most = |constraint| at_most(resolver.range(constraint, nets[0] as usize, Some(0)).most);
        add(Measure::Skew, &nets, most(Constraint::PairSkew));
        add(Measure::Uncoupled, &nets, most(Constraint::Uncoupled));
    }
    found
}
