//! What a search pays, and how hard it looks.

// The prices of a search.

/// Half a right angle costs less than a step, so it only decides between ways of about one length.
pub(crate) const BEND: u32 = 6;
/// Dearer than two bends with a step between them, which designers prefer.
pub(crate) const RIGHT_ANGLE: u32 = 30;
/// For each number of eighths. An acute angle is a last resort.
pub(crate) const TURNS: [u32; 5] = [0, BEND, RIGHT_ANGLE, 3 * RIGHT_ANGLE, 3 * RIGHT_ANGLE];
/// How many times dearer a track is that is narrow or off its class's layers, so that it stays short.
pub(crate) const NECK_FACTOR: u32 = 12;
/// Added to a neck's length, so that even a short one is worth a detour.
pub(crate) const NECK_LENGTH: u32 = 20;
/// A diagonal and a crossing step on a layer whose direction the designer gave, and so wants to see.
pub(crate) const AGAINST_GIVEN_DIRECTION: [u32; 2] = [20, 25];
/// The same where the router chose the direction, only to untangle a crowded board.
pub(crate) const AGAINST_OWN_DIRECTION: [u32; 2] = [17, 18];
/// A toll multiplies a step's price, in eighths. This one changes nothing.
pub(crate) const NO_TOLL: u32 = 8;
/// A power layer with no plane yet is only a little less welcome than a signal layer.
pub(crate) const POWER_LAYER_TOLL: u32 = NO_TOLL + 1;
/// On another net's plane, where some layer is free: enough to prefer that layer.
pub(crate) const PLANE_TOLL: u32 = NO_TOLL + 2;
/// On one that covers part of an inner layer, as a plane does that lies only under the parts.
pub(crate) const INNER_PLANE_TOLL: u32 = 4 * NO_TOLL;
/// On an inner layer that is one whole plane, which every track slits. Only nets in trouble may go there, and a
/// higher toll makes their searches flood the other layers.
pub(crate) const WHOLE_PLANE_TOLL: u32 = NO_TOLL + 4;
/// On one that is ground, through which the current of the signals returns.
pub(crate) const REFERENCE_PLANE_TOLL: u32 = 7 * NO_TOLL;
/// How many times dearer both are once all nets have their way, so that the polish takes tracks off them.
pub(crate) const SETTLED_PLANE_FACTOR: u32 = 3;
/// On another net's local pour, or in a shelter. Crossing a pour of a few millimetres costs more than two vias,
/// and passing between a small part's pads less than one.
pub(crate) const LOCAL_POUR_TOLL: u32 = 22 * NO_TOLL;
/// The same for a net that may cut planes: still more than it pays on a supply's whole plane.
pub(crate) const EXCUSED_POUR_TOLL: u32 = 8 * NO_TOLL;
/// The share of a layer below which a net's planes there are local pours.
pub(crate) const LOCAL_POUR: f64 = 0.25;
/// The share of a layer that planes must cover for it to count as one. Outlines are drawn inside the board's.
pub(crate) const WHOLE_PLANE: f64 = 0.6;
/// Added to the tolls of a net outside its plane, since a track inside will be left to the fill.
pub(crate) const AWAY_FROM_PLANE: u32 = 3;
/// The same for a net with a whole plane, whose pads should drop straight to it.
pub(crate) const AWAY_FROM_WHOLE_PLANE: u32 = 16;
/// Such a net pays this part of the price of a via, for the same reason.
pub(crate) const PLANE_VIA_DIVISOR: u32 = 8;
/// The same for a net with any other plane. Its vias stitch that, so it should give way to signals.
pub(crate) const POUR_VIA_DIVISOR: u32 = 3;
/// The share of a via's price that negotiation mostly pays. Dear vias make it slow, and the polish removes many.
pub(crate) const EARLY_VIA_SHARE: f64 = 0.75;

/// A share of the track that is worth laying to save a via. Wide tracks do not make a via worth more.
pub(crate) fn via_price(share: f64, pitch: f64) -> f64 {
    share * 90.0 * pitch.min(0.4)
}

/// What a small via costs on top of a via's price, so that it is used only where the class's does not fit.
pub(crate) fn small_via_surcharge(via: u32) -> u32 {
    via / 2 + 20
}

/// A passage has up to three bends, and is longer than the straight way between its nodes.
pub(crate) fn passage_price(straight: u32) -> u32 {
    straight + straight / 4 + 3 * BEND
}

// The effort of a search.

/// The A* weight in negotiation, where a path will be ripped up or polished anyway.
pub(crate) const ASTAR_WEIGHT: f32 = 1.6;
/// The A* weight of the polish, whose paths stay.
pub(crate) const POLISH_ASTAR_WEIGHT: f32 = 1.3;
/// The expansions from which a search counts as slow, and its net's next one gets more weight.
pub(crate) const SLOW_SEARCH: u64 = 2500;
/// What a slow search adds to the weight. It is the larger, since one flood costs more than many quick searches.
pub(crate) const WEIGHT_RISE: f32 = 0.3;
/// What a quick search takes off it.
pub(crate) const WEIGHT_FALL: f32 = 0.05;
/// The pitches beyond a window within which the net's own copper can still count against it.
pub(crate) const DISCOUNT_PITCHES: f64 = 4.0;
/// Of a track's nodes, one in this many is looked at when the nearest part is sought. It only aims a search.
pub(crate) const SAMPLE_EVERY: usize = 4;
/// Access points within this price of each other are one sample, for the same reason.
pub(crate) const SAMPLE_SPREAD: u32 = 50;
/// The last samples that a new one is compared with. Those of one pad follow each other.
pub(crate) const SAMPLES_COMPARED: usize = 3;
/// A search starts from the smallest part. A pad has many endpoints in one place, so at most this many count.
pub(crate) const ENDPOINTS_PER_SAMPLE: usize = 8;
/// In a part with more terminals, only the nearest gets further access points, which are slow to find.
pub(crate) const FEW_TERMINALS: usize = 4;

/// The most weight that slow searches may gain. While many nets conflict, a quick search serves as well.
pub(crate) fn extra_weight(conflicting_nets: usize) -> f32 {
    (conflicting_nets as f32 / 30.0).min(1.6)
}

/// The steps by which a window passes its two ends. A far or much ripped-up connection needs wider detours.
/// A net's first ways are mostly straight, unless the stage `seeks_detours`.
pub(crate) fn window_padding(steps: u32, rip_ups: u32, seeks_detours: bool) -> u32 {
    let wide = 30 + steps / 3 + rip_ups.min(25) * 4;
    if seeks_detours { wide } else { wide.min(14 + steps / 8 + rip_ups.min(25) * (6 + steps / 30)) }
}

/// The expansions for a search within a budget, for one from the first end, and for one from the other. The
/// last is brief, since it only has to find out whether that end is in a pocket.
pub(crate) fn search_limits(steps: u32) -> [u64; 3] {
    [6, 8, 2].map(|times| times * (6000 + 60 * u64::from(steps)))
}

// Plans on blocks.

/// A plan counts prices in these, so that 16 bits hold a long way and a step's price is still whole.
pub(crate) const GUIDE_UNIT: u32 = 4;
/// Bounds a plan's memory, at 160 bytes each.
pub(crate) const MOST_GUIDE_CHUNKS: usize = 800_000;
/// A plan ends after so many sweeps that find no cheaper way.
pub(crate) const IDLE_SWEEPS: u32 = 1;
/// A plan overrates a step by so many tenths, so that the search runs along it.
pub(crate) const PLANNED_STEP_TENTHS: u32 = 13;
/// The A* weight with a plan. It also multiplies vias and conflicts, and more would buy those too readily.
pub(crate) const PLANNED_ASTAR_WEIGHT: f32 = 1.05;

/// A plan also follows ways that are this much dearer than its best, since blocks round prices.
pub(crate) const PLAN_SLACK: i32 = 10;

/// The expansions that a search has before a plan of so many chunks is made: about a quarter of the plan's time.
/// It is always enough for a straight way of some steps.
pub(crate) fn expansions_before_plan(chunks: u64, steps: u32) -> u64 {
    (chunks / 8).max(u64::from(steps) * 3 / 2 + 20)
}

/// A search's budget in the prices of a plan, for ends that are this far apart.
pub(crate) fn planned_budget(budget: u64, distance: u32) -> u64 {
    budget.saturating_add(budget.min(distance.into()) * u64::from(PLANNED_STEP_TENTHS - 9) / 10)
}

/// The expansions that take as long as pricing some chunks and relaxing some.
pub(crate) fn guide_work(priced: u64, relaxed: u64) -> u64 {
    (priced + relaxed) / 4
}
