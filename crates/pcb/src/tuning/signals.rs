//! Differential pairs and lengths.

use super::schedule::Budget;

// Differential pairs. Their prices are in millimetres of centre line.

/// The terms of one try at coupling a pair.
#[derive(Clone, Copy)]
pub(crate) struct PairTry {
    /// What a millimetre in another net's way adds.
    pub crowding: f64,
    /// What it adds for each unit of history cost, which earlier tries leave where nets found no way.
    pub history: f64,
    /// The A* weight.
    pub weight: f64,
    pub expansions: u32,
    /// How far beyond their pads the tracks may come together.
    pub fan_reach: f64,
    /// Whether each pad may drop through a via of its own first, the tracks may narrow until they come together,
    /// and the pair may go back under itself.
    pub is_cramped: bool,
    /// Whether only the middle of the routes that the nets have is coupled.
    pub splices: bool,
    /// What a millimetre adds in the way of copper that is hard to move.
    pub sparing: f64,
    /// Whether the places of the search are in line with the other end.
    pub is_reversed: bool,
    /// The share of the pair's way that has to be coupled.
    pub least_share: f64,
}

impl PairTry {
    /// How many times dearer the way is on which the tracks run apart. Near the A* weight, they would stay apart.
    pub fn uncoupled(&self) -> f64 {
        2.0 * self.weight
    }
}

const FIRST_PAIR_TRY: PairTry = PairTry {
    crowding: 2.5,
    history: 0.0,
    weight: 2.2,
    expansions: 40_000,
    fan_reach: 1.0,
    is_cramped: false,
    splices: false,
    sparing: 4.0,
    is_reversed: false,
    least_share: 0.9,
};
const LATER_PAIR_TRY: PairTry = PairTry {
    crowding: 5.0,
    history: 0.01,
    weight: 3.0,
    expansions: 50_000,
    fan_reach: 1.5,
    is_cramped: true,
    sparing: 12.0,
    ..FIRST_PAIR_TRY
};
/// The direct way first, then ways that disturb other nets less and leave the pads in more ways.
pub(crate) const PAIR_TRIES: [PairTry; 4] = [
    FIRST_PAIR_TRY,
    PairTry { is_reversed: true, least_share: 0.6, ..LATER_PAIR_TRY },
    PairTry {
        crowding: 12.0,
        history: 0.03,
        sparing: 40.0,
        weight: 4.2,
        fan_reach: 2.5,
        least_share: 0.5,
        ..LATER_PAIR_TRY
    },
    PairTry {
        crowding: 10.0,
        weight: 3.6,
        fan_reach: 2.0,
        splices: true,
        sparing: 40.0,
        least_share: 0.01,
        ..LATER_PAIR_TRY
    },
];
/// Nets that make way for a pair mostly do so with a tenth of this work.
pub(crate) const MOST_WORK_FOR_PAIR: u64 = 1_000_000;
/// The nets that a pair pushes aside cannot push back, so a conflict is dear from the start.
pub(crate) const PAIR_PRESENT_COST: u32 = 450;
/// They pay this part of the price of a via, which is mostly their only way past.
pub(crate) const PAIR_VIA_DIVISOR: u32 = 2;
/// They get fewer rounds than it takes to be let onto whole planes.
pub(crate) const PAIR_BUDGET: Budget = Budget::brief(24, 12, 400_000);
/// A bend is worth a short detour, since it skews the pair.
pub(crate) const PAIR_BEND: f64 = 0.5;
/// The bends that it counts as to leave a pad at a slant, or to turn within it.
pub(crate) const BAD_EXIT_BENDS: usize = 6;
/// A change of layer. Dearer ones make searches flood.
pub(crate) const PAIR_VIAS: f64 = 7.0;
/// What a millimetre in a margin adds: a trunk is not moved out of one later.
pub(crate) const PAIR_MARGIN_TOLL: f64 = 40.0;
/// The same on another net's local pour.
pub(crate) const PAIR_POUR_TOLL: f64 = 3.0;
/// History counts up to here, so that a place that cannot be avoided does not make the search flood.
pub(crate) const MOST_PAIR_HISTORY: u16 = 300;
/// A finer step would only multiply the states of the search.
pub(crate) const LEAST_PAIR_STEP: f64 = 0.12;
/// Pads that are further apart are not the two ends of a pair. It holds a 2.54 mm header's diagonal.
pub(crate) const WIDEST_PORT: f64 = 5.2;
/// On a shorter way, the tracks would part as soon as they had met.
pub(crate) const LEAST_SPAN: f64 = 1.5;
/// Nets with more pads are supplies that are only named like a pair.
pub(crate) const MOST_PAIR_TERMINALS: usize = 16;
/// Bounds the places at which tracks may come together, where pads are very large.
pub(crate) const MOST_FAN_STEPS: f64 = 40.0;
/// The places for vias beside a couple of pads that are kept. Each has its own ways out to be found.
pub(crate) const DOG_BONES: usize = 4;
/// The distances from the pads at which they are sought.
pub(crate) const DOG_BONE_BITS: f64 = 40.0;
/// A search ends after so many ways that run into themselves. Further ones mostly share the fault.
pub(crate) const MOST_TANGLES: usize = 200;
/// Tracks count as coupled up to this many gaps apart, where no rule says.
pub(crate) const COUPLED_GAPS: f64 = 1.5;

/// Copper this near to its pad, or to where its net has found no other way, is hard to move.
pub(crate) const SPARED_REACH: f64 = 1.0;
/// Between the places on a net's old way at which a pair may come together.
pub(crate) const ESCAPE_STEP: f64 = 1.0;
/// The most of that way that is kept: enough to leave a ball grid array.
pub(crate) const LONGEST_ESCAPE: f64 = 6.0;
/// Two old ways that are further apart are not going the same way.
pub(crate) const WIDEST_ESCAPE: f64 = 3.0;
/// A search that takes this many expansions floods, since tolls are above its A* weight.
pub(crate) const PAIR_HURRY_EVERY: u32 = 8000;
/// What that weight is then multiplied by.
pub(crate) const PAIR_HURRY: f64 = 1.4;
/// The most steps that it then takes at once. With more it would miss most gaps.
pub(crate) const COARSEST_PAIR_GRAIN: i16 = 3;
/// Within this of a port it takes single steps, so that the two searches can meet.
pub(crate) const FINE_PAIR_REACH: f64 = 2.5;
/// Under a rule on its gap, a pair first tries to change layer no nearer to its pads than a fan is long.
pub(crate) const VIAS_FROM_FAN: f64 = 3.0;
/// What the estimate adds while the tracks are on the wrong sides: more than changing them costs.
pub(crate) const PAIR_TWIST_URGE: f64 = 100.0;
/// Couples of pads whose spreads differ by less are equally good.
pub(crate) const SAME_SPREAD: f64 = 0.01;
/// A couple in the same row that lies within this many spreads is the next one.
pub(crate) const TWIN_SPREADS: f64 = 2.5;
/// Between the heights that are tried for the loop to it.
pub(crate) const BRIDGE_STEP: f64 = 0.05;
/// A higher loop would be a stub that reflects the signal.
pub(crate) const BRIDGE_STEPS: u32 = 20;

/// The expansions for which the two searches of a pair go on once they have met, to find a better way.
pub(crate) fn pair_patience(expansions: u32) -> u32 {
    600 + expansions / 4
}

/// The work in all after which no pair gets a further try.
pub(crate) fn most_work_with_pairs(work: u64) -> u64 {
    work + work.min(20_000_000) + 20_000_000
}

// Lengths.

/// The skew that is allowed where no rule says: under a picosecond.
pub(crate) const USUAL_SKEW: f64 = 0.1;
/// How far past its least length a net is made, at most.
pub(crate) const LENGTH_MARGIN: f64 = 0.25;
/// From one leg of a meander to the next, in track widths: the usual three, and then closer.
pub(crate) const LOOP_SPACINGS: [f64; 2] = [3.0, 2.0];
/// The height, in those spacings, that a loop may always have: on a single net and on one of a pair.
pub(crate) const LOOP_HEIGHTS: [f64; 2] = [1.5, 2.0];
/// Loops are taller where they would otherwise need more than this part of the net's length.
pub(crate) const LOOP_SPREAD: f64 = 4.0;
/// The shares of the tallest loop that are tried.
pub(crate) const LOOP_SHARES: [f64; 7] = [1.0, 0.7, 0.5, 0.35, 0.22, 0.12, 0.06];
/// No loop is made for less.
pub(crate) const LEAST_LOOP: f64 = 0.01;

/// Whether a pair is matched without a rule. Nets that differ by more do not run side by side at all.
pub(crate) fn is_worth_matching(a: f64, b: f64) -> bool {
    (a - b).abs() <= (a.max(b) / 4.0).max(5.0).min(a.min(b))
}
