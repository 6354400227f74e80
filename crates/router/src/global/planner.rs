//! The planned wires so far. Signals are planned side by side, and put on the board one after another.

use blockroute_core::{HashMap, Monitor};
use rayon::prelude::*;

use super::assembly::Assembly;
use super::lanes::Landing;
use super::occupancy::Occupancy;
use super::proposal::{Connection, Proposal};
use crate::rules::RuleSet;
use crate::tuning::plan::{BATCH, BATCH_LOSSES, BATCH_SHARE};
use crate::validated::{Board, Site};
use crate::wire::{Wire, Wiring};

/// Fewer are planned sooner than another thread wakes.
const PROPOSALS_A_TASK: usize = 16;

pub(super) struct Planner<'a> {
    pub board: &'a Board,
    pub rules: &'a RuleSet,
    pub occupancy: Occupancy,
    pub work: u64,
    assemblies: HashMap<u32, Box<Assembly>>,
}

impl<'a> Planner<'a> {
    pub fn new(board: &'a Board, rules: &'a RuleSet, wires: &[Wire]) -> Self {
        Self {
            board,
            rules,
            occupancy: Occupancy::new(board, rules, wires),
            work: 0,
            assemblies: HashMap::default(),
        }
    }

    /// What has been laid of a signal, if anything has.
    pub fn wiring(&self, id: u32) -> Option<&Wiring> {
        self.assemblies.get(&id).map(|assembly| &assembly.wiring)
    }

    /// Whether nothing has been laid for a connection yet.
    pub fn lacks(&self, &Connection { signal, stops: [a, b], .. }: &Connection) -> bool {
        let is_tree = self.board.signals[signal as usize].sites.len() > 2;
        self.assemblies.get(&signal).is_none_or(|assembly| is_tree && !assembly.are_joined(a, b))
    }

    pub fn landings(&self, connection: &Connection) -> Option<[Landing; 2]> {
        connection.landings(self.board, self.rules, self.assemblies.get(&connection.signal).map(Box::as_ref))
    }

    /// Lays what `propose` makes of each signal's `items`, which follow each other, and returns all that it leaves over.
    ///
    /// A batch of signals sees the board as it was before any of them. One that then runs into another is planned again.
    /// Batches grow while that is rare, whatever the number of threads.
    pub fn lay_all<T: Sync, Left: Send>(
        &mut self,
        items: &[T],
        signal_of: impl Fn(&T) -> u32 + Sync,
        monitor: &Monitor<'_>,
        propose: impl Fn(&mut Proposal<'a>, &Occupancy, &[T]) -> Vec<Left> + Sync,
    ) -> Vec<Left> {
        let plan = |planner: &Self, own: &[T]| {
            let (Self { board, rules, occupancy, .. }, id) = (planner, signal_of(&own[0]));
            let earlier = planner.assemblies.get(&id).cloned();
            let mut proposal = Proposal::new(board, rules, occupancy, &board.signals[id as usize], earlier);
            let left = propose(&mut proposal, occupancy, own);
            (proposal, left)
        };
        let (mut rest, mut size, mut left) = (items, BATCH[0], Vec::new());
        let most = (items.len() / BATCH_SHARE).clamp(BATCH[0], BATCH[1]);
        while !rest.is_empty() && !monitor.poll() {
            let is_new = |&at: &usize| signal_of(&rest[at - 1]) != signal_of(&rest[at]);
            let batch;
            (batch, rest) = rest.split_at((size..rest.len()).find(is_new).unwrap_or(rest.len()));
            let signals = Vec::from_iter(batch.chunk_by(|a, b| signal_of(a) == signal_of(b)));
            let proposals: Vec<_> =
                signals.par_iter().with_min_len(PROPOSALS_A_TASK).map(|own| plan(self, own)).collect();
            let mut lost = 0;
            for (number, (own, mut planned)) in signals.into_iter().zip(proposals).enumerate() {
                if number > 0 && !planned.0.still_fits(&self.occupancy) {
                    (planned, lost) = (plan(self, own), lost + own.len());
                }
                let (proposal, over) = planned;
                proposal.paths().for_each(|path| self.occupancy.add_wire(path));
                self.assemblies.extend(proposal.assembly.map(|assembly| (signal_of(&own[0]), assembly)));
                self.work += proposal.work;
                left.extend(over);
            }
            size = if lost * BATCH_LOSSES <= batch.len() { size + 1 + size / 4 } else { size / 2 }
                .clamp(BATCH[0], most);
        }
        left
    }

    /// A chain that lacks wire at a waypoint is left out, since its gaps could not tell where they lead.
    pub fn into_wirings(self, trusts_taut: bool) -> Vec<(u32, Wiring)> {
        let finished = |(id, assembly): (u32, Box<Assembly>)| {
            let Assembly { mut wiring, is_taut, .. } = *assembly;
            let signal = &self.board.signals[id as usize];
            let has_wire = |waypoint: &Site| wiring.cell_at(waypoint).is_some();
            if !signal.nets[0].waypoints().iter().all(has_wire) {
                return None;
            }
            let is_usable = wiring.finish(signal, self.rules);
            if !signal.can_be_tree() || signal.is_chain && signal.sites.len() > 2 {
                // Its gaps could not tell its first path from the others, or keep its ends apart, so it is whole and by net, or not at all.
                return (is_usable && wiring.is_whole_tree(signal) && wiring.keeps_ends_apart(signal))
                    .then(|| (id, wiring.to_nets(signal)));
            }
            if is_taut && trusts_taut && wiring.is_whole_tree(signal) {
                wiring.branches.iter_mut().for_each(|branch| branch.kept = true);
            }
            is_usable.then_some((id, wiring))
        };
        let mut assemblies = Vec::from_iter(self.assemblies);
        assemblies.par_sort_unstable_by_key(|&(id, _)| id);
        assemblies.into_par_iter().with_min_len(64).filter_map(finished).collect()
    }
}
