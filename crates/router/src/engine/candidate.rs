//! The portfolio: the ways in which one window can try for its missing nets.

use blockroute_core::shuffle;
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Strategy {
    /// Goes on evicting from the wires as they are.
    Persist,
    /// Rips up every wire, and routes them in a random order.
    Restart,
    /// Lets wires overlap and part, and settles what is left.
    Negotiate,
    Insert,
}

use Strategy::{Insert, Negotiate, Persist, Restart};

use super::terms::{Level, Terms};
use crate::rules::STEP;
use crate::search::Worker;
use crate::strategy::{Evictor, auction, can_negotiate, insert, negotiate};
use crate::tuning::auction;
use crate::window::Window;

/// Candidates take these in turn. Negotiation is the stronger on several layers, and eviction on one.
const ONE_LAYER: [Strategy; 8] = [Persist, Persist, Persist, Insert, Persist, Restart, Persist, Negotiate];
const MORE_LAYERS: [Strategy; 8] =
    [Persist, Negotiate, Negotiate, Insert, Persist, Negotiate, Negotiate, Restart];

pub(super) struct Candidate<'t> {
    pub number: u32,
    pub terms: &'t Terms,
    pub work: u64,
    pub level: &'t Level,
}

impl Candidate<'_> {
    /// Works on the window until `wanted` are routed with nothing lost, or its work is spent.
    pub fn run<'a>(&self, window: &mut Window<'a>, worker: &mut Worker<'a>, mut wanted: Vec<usize>) {
        let random = &mut Rng::with_seed(self.terms.seed ^ u64::from(self.number) << 32);
        let mut eviction = self.terms.eviction(self.number, random);
        let mut movers: Vec<usize> = (0..window.members.len())
            .filter(|&member| window.may_move(member))
            .filter(|member| wanted.contains(member) || window.members[*member].wire.wiring.cells() > 0)
            .collect();
        shuffle(random, &mut movers);
        shuffle(random, &mut wanted);
        let lean = if self.level.is_auction { auction::LEAN } else { random.u32(..5) };
        eviction.manner.inflation *= window.rules.lean(lean);
        if self.level.is_overfull {
            // Room counts for more than looks here, and polish takes the bends out again.
            (window.rules.bend, window.rules.via) = (0, window.rules.via.min(u64::from(3 * STEP)));
        }
        let rota = if window.board.layer_count() > 1 { MORE_LAYERS } else { ONE_LAYER };
        worker.within(self.work, |worker| {
            if self.level.is_auction {
                window.rules.via = window.rules.via.min(auction::VIA);
                auction(window, worker, &movers, &self.terms.auction(self.work), random);
                wanted = movers.iter().copied().filter(|&member| window.is_pending(member)).collect();
            }
            match if self.level.is_overfull { Insert } else { rota[self.number as usize % rota.len()] } {
                Insert => {
                    (eviction.patience.turns, eviction.memory) = (8 << random.u32(..4), None);
                    return insert(window, worker, wanted, &eviction, random);
                }
                Restart => {
                    movers.iter().for_each(|&member| window.rip(member));
                    window.checkpoint();
                    wanted.extend(movers);
                }
                Negotiate if can_negotiate(&window.rules) => {
                    // The rest is for settling what still overlaps.
                    let settings = self.terms.negotiation(&eviction, random);
                    worker.within(self.work / 8 * 7, |worker| negotiate(window, worker, &movers, &settings));
                    wanted.extend(movers);
                }
                Persist | Negotiate => {}
            }
            wanted.retain(|&member| window.is_pending(member));
            Evictor::new(window, &eviction).settle(window, worker, wanted);
        });
    }
}
