//! The rounds in which nets push each other aside.

use super::search::EARLY_VIA_SHARE;

/// How a try weighs time against vias and knots.
pub(crate) struct Pace {
    /// As it starts: mostly low, so that each net first finds its best way.
    pub present_cost: u32,
    /// Its growth in a round once [few nets](FEW_NETS) conflict.
    pub last_growth: f64,
    /// The share of a via's price that it pays.
    pub via_share: f64,
    /// Whether a net's first searches have wide windows.
    pub seeks_detours: bool,
}

/// The kinds of try.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Try {
    First,
    Later,
    /// A repair that keeps the order that has been won, and wears the trouble down.
    Siege {
        is_jammed: bool,
    },
}

impl Try {
    /// The first try would pay for it in vias, and a jam with more conflicts.
    pub fn weighs_crossings(self) -> bool {
        matches!(self, Self::Later | Self::Siege { is_jammed: false })
    }
}

pub(crate) fn pace(kind: Try, terminals: usize) -> Pace {
    let brisk = Pace {
        present_cost: 100,
        last_growth: BRISK_GROWTH,
        via_share: EARLY_VIA_SHARE,
        seeks_detours: true,
    };
    match (kind, terminals) {
        // Haste costs a small board few vias, and a large one many.
        (Try::First, ..350) => Pace { present_cost: 170, seeks_detours: false, ..brisk },
        (Try::First, _) => Pace { via_share: 1.0, ..brisk },
        // A later try that starts higher or grows faster more often ends in the same knot.
        (Try::Later, _) => Pace { present_cost: 160, last_growth: 1.2, ..brisk },
        // A low start would undo the order that has been won, and a detour takes more room than a via.
        (Try::Siege { .. }, _) => Pace { present_cost: MOST_PRESENT_COST as u32, via_share: 0.3, ..brisk },
    }
}

/// The present cost where all nets are settled, and should not be stirred up for little.
pub(crate) const POLISH_PRESENT_COST: u32 = 250;
/// With fewer nets in conflict, the rest have found their room.
pub(crate) const FEW_NETS: usize = 12;
/// The growth that then settles most boards soonest.
pub(super) const BRISK_GROWTH: f64 = 1.35;
/// The growth once half of the work that may bring no gain is done.
pub(crate) const HURRIED_GROWTH: f64 = 1.6;
/// Above this, nets take any detour rather than push others aside, and prices outgrow what a plan can count.
pub(crate) const MOST_PRESENT_COST: f64 = 1200.0;
/// The history cost at which a place doubles the present cost of a conflict in it.
pub(crate) const HISTORY_TO_DOUBLE: u32 = 64;
/// Keeps history costs and their products within their integers.
pub(crate) const MOST_HISTORY: u16 = 4096;
/// The steps by which a heap of history passes its radius, so that a coarse lattice has nodes in it.
pub(crate) const HISTORY_RIM: f64 = 0.3;
/// The share of its height that such a heap has lost at its rim. A flat one drives tracks too far aside.
pub(crate) const HISTORY_SLOPE: f64 = 0.9;
/// How many more times a piece counts against a step that crosses it than against one that is only too near. Tracks
/// that share a tight gap then push each other aside, where they would otherwise swap places and twist.
pub(crate) const CROSSING_WEIGHT: usize = 3;
/// A via is in the way of about this many steps.
pub(crate) const VIA_CONFLICT_STEPS: u32 = 2;
/// More pieces round one via are mostly parts of the same tracks.
pub(crate) const MOST_VIA_CONFLICTS: u8 = 4;
/// The conflicts beside a terminal after which it gets each further level of access points.
pub(crate) const CONFLICTS_FOR_LEVEL: [u8; 2] = [4, 12];
/// The pitches within which a conflict counts as beside a terminal: about where its access points lie.
pub(crate) const BESIDE_TERMINAL: f64 = 3.0;
/// The rip-ups after which a net may use a smaller via. The polish takes back those that are not needed.
pub(crate) const RIP_UPS_TO_SHRINK: u32 = 10;
/// The rip-ups after which a net may narrow. Most conflicts are over by then.
pub(crate) const RIP_UPS_TO_NARROW: u32 = 20;
/// Those after which it may cut whole planes, which does more harm. Not even a jam opens those of ground sooner.
pub(crate) const RIP_UPS_TO_CUT_PLANES: u32 = 25;
/// One rip-up in this many also takes the loose ends, so that a bad start does not stay for ever.
pub(crate) const PRUNE_ONE_IN: u32 = 4;
/// More nets in a batch would often take the same free channel.
pub(crate) const MOST_IN_BATCH: usize = 6;
/// The most nets that are redrawn at once. It is fixed, so that threads change nothing.
pub(crate) const MOST_AT_ONCE: usize = 16;

/// The pitches round a conflict that may be ripped up. At first they take old vias too. Later the trouble is
/// local, and short searches are quick. Chance picks, so that a net does not repeat itself.
pub(crate) fn ripped_pitches(rip_ups: u32) -> std::ops::Range<u32> {
    if rip_ups <= 20 { 12..22 } else { 3..16 }
}

/// The growth of the present cost in a round. While many nets conflict and that eases, they are still finding room
/// for each other, and a higher cost would only buy vias.
pub(crate) fn present_cost_growth(has_gained: bool) -> f64 {
    if has_gained { 1.1 } else { 1.2 }
}

/// Nets of one batch do not see each other, so a batch is a small part of its round.
pub(crate) fn batch_size(nets: usize) -> usize {
    (nets / 6).clamp(2, MOST_IN_BATCH)
}

/// What is learnt from a round.
#[derive(Clone, Copy)]
pub(crate) struct Lesson {
    /// What a conflict adds to the history cost of its place.
    pub rise: u16,
    /// Whether all history first loses a quarter.
    pub fades: bool,
    /// Whether the rounds for which two nets have conflicted still count.
    pub keeps_feuds: bool,
}

/// How hard conflicts drive nets from their place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Push {
    /// On a full board, more would make every place dear and every way crooked.
    Gentle,
    /// Ever harder while there is no gain, as a knot of a few nets needs.
    Firm,
    /// Where there are only a few rounds.
    Hard,
}

pub(crate) fn lesson(push: Push, [round, stalls]: [u32; 2], conflicting_nets: usize) -> Lesson {
    let firm = 12 + stalls.min(30) as u16;
    let rise = match push {
        Push::Gentle => 6,
        Push::Firm => firm,
        Push::Hard => firm * 3 / 2,
    };
    Lesson { rise, fades: round % 10 == 9, keeps_feuds: push != Push::Gentle || conflicting_nets <= 16 }
}

/// Whether many nets still conflict although that is about as dear as it gets.
pub(crate) fn is_deadlock(conflicting_nets: usize, present_cost: f64) -> bool {
    conflicting_nets > 20 && present_cost >= 1000.0
}

/// The pitches round a conflict within which the history cost rises, and how many times that rise it gets in the middle.
pub(crate) fn history_heap(is_via: bool) -> (f64, f64) {
    if is_via { (0.75, 2.0) } else { (0.5, 1.5) }
}

/// How many more times a rival's copper counts once two nets have conflicted for some rounds.
pub(crate) fn feud_weight(rounds: u8) -> i8 {
    (rounds / 5).min(3) as i8
}

/// How badly a net is placed. Each rival takes a rip-up to clear, so rivals count for more than pieces.
pub(crate) fn overuse(rivals: usize, conflicts: usize) -> usize {
    2 * rivals + conflicts.min(8 * rivals) / 4
}

/// Whether overuse has fallen by more than it wanders from round to round.
pub(crate) fn is_gain(overuse: usize, before: usize) -> bool {
    overuse + overuse / 12 < before
}

/// Whether so many nets cross in the first round that alternating directions repay their length and vias.
pub(crate) fn is_crowded(overuse: usize, terminals: usize) -> bool {
    overuse > 1500.max(3 * terminals)
}

/// Whether overuse is high and fell so little in the last round that the board lacks room, not time: enough for
/// nets to narrow and shrink their vias, and enough for them to cut the supplies' planes too.
pub(crate) fn jams(round: u32, [before, now]: [usize; 2], terminals: usize) -> [bool; 2] {
    let is_jammed =
        |percent: usize, least: usize| round >= 2 && now > least.max(400) && now * 100 > before * percent;
    let is_slow = is_jammed(80, terminals / 2);
    [is_slow, is_slow && round >= 6 || is_jammed(88, terminals * 3 / 2)]
}
