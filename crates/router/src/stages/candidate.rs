//! The portfolio: the ways in which one window can try for its missing nets.

use fastrand::Rng;
use tiny_sort::stable::sort_by_key;

use super::plan::Plan;
use crate::shuffle::shuffle;
use crate::window::{Eviction, Negotiation, Patience, Style, Window};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Strategy {
    /// Goes on evicting from the wires as they are.
    Persist,
    /// Rips up every wire, and routes them in a random order.
    Restart,
    /// Lets wires overlap and part, and settles what is left.
    Negotiate,
    /// Tries each missing net alone and briefly, which suits a window that cannot hold them all.
    Insert,
}

use Strategy::{Insert, Negotiate, Persist, Restart};

/// Candidates take these in turn. Negotiation is the stronger on several layers, and eviction on one.
const ONE_LAYER: [Strategy; 8] = [Persist, Persist, Persist, Insert, Persist, Restart, Persist, Negotiate];
const MORE_LAYERS: [Strategy; 8] =
    [Persist, Negotiate, Negotiate, Insert, Persist, Negotiate, Negotiate, Restart];
/// With more signals missing than this, and than one in [`CROWD`], the board counts as overfull.
const MANY: usize = 48;
const CROWD: usize = 16;

pub(super) struct Candidate {
    number: u32,
    eviction: Eviction,
    random: Rng,
}

impl Candidate {
    /// Whether so many of the signals are missing that candidates should not try for all at once.
    pub fn is_overfull(missing: usize, signals: usize) -> bool {
        missing > MANY.max(signals / CROWD)
    }

    /// Even numbers stay near the settings that do best on average; odd ones roam.
    pub fn new(number: u32, plan: &Plan) -> Self {
        let mut random = Rng::with_seed(plan.seed ^ u64::from(number) << 32);
        let mut draw = |values: &[f32]| {
            let choices = if number.is_multiple_of(2) { 2 } else { values.len() };
            values[random.u32(..choices as u32) as usize]
        };
        let eviction = Eviction {
            style: Style { victims: usize::MAX, ..Style::polite(draw(&[1.25, 1.5, 1.0])) },
            fee: draw(&[6.0, 6.0, 2.0, 4.0, 12.0, 32.0]),
            growth: draw(&[1.0, 1.0, 1.5, 2.0]),
            history: draw(&[0.5, 0.5, 0.25, 1.0, 2.0, 4.0]),
            slack: draw(&[6.0, 12.0, 4.0, 64.0]) as u32,
            memory: Some(draw(&[0.25, 0.25, 1.0, 4.0, 0.0])).filter(|&share| share > 0.0),
            limit: plan.rip_up,
            blame: u32::MAX,
            patience: Patience { turns: u64::MAX, work: 0 },
            evicts_outsiders: false,
            reports: false,
        };
        Self { number, eviction, random }
    }

    /// Works on the window until `wanted` are routed with nothing lost, or its budget is spent.
    pub fn run(mut self, window: &mut Window<'_>, wanted: Vec<usize>, is_overfull: bool) {
        let mut movers: Vec<usize> = (0..window.members.len())
            .filter(|&member| window.may_move(member))
            .filter(|member| wanted.contains(member) || window.members[*member].track.wiring.cells() > 0)
            .collect();
        shuffle(&mut self.random, &mut movers);
        let rota = if window.board.layer_count() > 1 { MORE_LAYERS } else { ONE_LAYER };
        let mut queue = wanted;
        shuffle(&mut self.random, &mut queue);
        self.eviction.style.inflation *= window.lean(self.random.u32(..5));
        match if is_overfull { Insert } else { rota[self.number as usize % rota.len()] } {
            Insert => return self.insert(window, queue),
            Restart => {
                movers.iter().for_each(|&member| window.rip(member));
                window.checkpoint();
                queue.extend(movers);
            }
            Negotiate if window.can_negotiate() && self.eviction.limit == u32::MAX => {
                let budget = window.budget;
                // The rest is for settling what still overlaps.
                window.budget = budget / 8 * 7;
                window.negotiate(&movers, &self.negotiation());
                window.budget = budget;
                queue.extend(movers);
            }
            Persist | Negotiate => {}
        }
        queue.retain(|&member| window.is_pending(member));
        window.settle(queue, &self.eviction);
    }

    fn negotiation(&mut self) -> Negotiation {
        let terms = [(4.0, 1.0, 16), (4.0, 2.0, 10), (3.0, 0.5, 40), (8.0, 2.0, 20)];
        let (present, history, memory) = terms[self.random.u32(..terms.len() as u32) as usize];
        let style = Style::polite(self.eviction.style.inflation.max(1.5));
        Negotiation { style, present, history, memory, slack: self.eviction.slack }
    }

    fn insert(mut self, window: &mut Window<'_>, mut wanted: Vec<usize>) {
        self.eviction.patience.turns = 8 << self.random.u32(..4);
        self.eviction.memory = None;
        window.set_fees(&self.eviction);
        sort_by_key(&mut wanted, |&member| window.members[member].signal.length().checked_ilog2());
        let mut is_routed: Vec<bool> =
            (0..window.members.len()).map(|member| !window.is_pending(member)).collect();
        while !wanted.is_empty() && !window.should_stop() {
            for &member in &wanted {
                if window.is_pending(member) && !window.should_stop() {
                    window.attempt(member, &self.eviction);
                }
                is_routed[member] = true;
            }
            // An attempt may have swapped one missing net for another.
            wanted = (0..is_routed.len())
                .filter(|&member| is_routed[member] && window.is_pending(member))
                .collect();
            shuffle(&mut self.random, &mut wanted);
        }
    }
}
