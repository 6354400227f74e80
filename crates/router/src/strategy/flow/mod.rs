//! Routes nets that all end anywhere on one block as a flow into it.
//!
//! Any of them may have any of the block's cells. So a new wire that meets another can take over its way
//! to the block, if the other then finds a new one. That finds room for as many as there is room for.

mod group;
mod network;

use blockroute_core::HashMap;
use blockroute_search::Searcher;

use crate::rules::{Footprint, RuleSet};
use crate::search::Worker;
use crate::validated::{Signal, SiteKind};
use crate::window::Window;
use group::Group;

/// What tells free ends apart: the block, its side and the layers.
pub(crate) type Sink = (u32, u8, [u8; 2]);

/// The sink at each site of a pair that may take any free cells.
pub(crate) fn sinks(signal: &Signal) -> impl Iterator<Item = (usize, Sink)> {
    let is_plain = !signal.by_net
        && signal.sites.len() == 2
        && signal.nets.len() == 1
        && signal.nets[0].controls.is_none();
    signal.sites.iter().enumerate().take_while(move |_| is_plain).filter_map(|(at, site)| {
        let SiteKind::Beside(side) = site.kind else { return None };
        Some((at, (site.block?, side.map_or(4, |side| side as u8), [site.layers.low, site.layers.high])))
    })
}

/// Where one wire takes over from another it may turn, which only plain cells always allow.
pub(crate) fn can_flow(rules: &RuleSet) -> bool {
    rules.footprint == Footprint::CELL && rules.margin + rules.lead_out == 0
}

/// Routes those of `wanted` that share a sink with others. Where it `may_search`, the wires that are there move as they must.
pub(crate) fn flow(window: &mut Window<'_>, worker: &mut Worker<'_>, wanted: &[usize], may_search: bool) {
    let mut groups: HashMap<Sink, Vec<(usize, usize)>> = HashMap::default();
    for member in
        (0..window.members.len()).filter(|&it| window.may_move(it) && !window.members[it].is_stretch)
    {
        sinks(window.members[member].signal)
            .for_each(|(site, sink)| groups.entry(sink).or_default().push((member, site)));
    }
    let mut by_sink: Vec<(Sink, Vec<usize>)> = Vec::new();
    for &member in wanted {
        let shared = sinks(window.members[member].signal)
            .filter_map(|(_, sink)| Some((groups.get(&sink)?.len(), sink)));
        let Some((2.., sink)) =
            shared.max().filter(|_| window.may_move(member) && !window.members[member].is_stretch)
        else {
            continue;
        };
        match by_sink.iter_mut().find(|it| it.0 == sink) {
            Some((_, members)) => members.push(member),
            None => by_sink.push((sink, vec![member])),
        }
    }
    let mut searcher = Searcher::new();
    for (sink, wanted) in by_sink {
        let mut group = Group::new(window, &groups[&sink]);
        for member in wanted {
            if window.is_pending(member) && !worker.should_stop() {
                window.rip(member);
                match group.straight_way(window, member) {
                    Some(path) => group.lay(window, member, &path),
                    None if may_search => group.augment(window, worker, &mut searcher, member),
                    None => {}
                }
            }
        }
    }
}
