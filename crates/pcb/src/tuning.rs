//! Every figure by which the router is tuned, with its reason. The check has its own, and uses none of these
//! but to fill planes.
//!
//! Lengths are in millimetres, and a *pitch* is a track's width and clearance. A search pays 10 for a straight
//! step and 14 for a diagonal one. Work is in expansions.

use std::time::Duration;

use blockroute_core::{Effort, Options};

// Rules that a design leaves out.

/// KiCad's default between holes.
pub(crate) const HOLE_SPACING: f64 = 0.25;
/// KiCad's default from the board's edge, kept wherever there is room.
pub(crate) const EDGE_MARGIN: f64 = 0.5;
/// KiCad's default from holes, kept wherever there is room.
pub(crate) const HOLE_MARGIN: f64 = 0.25;
/// Between a via and a pad of its own net, so that solder does not run down the hole.
pub(crate) const SOLDER_DAM: f64 = 0.1;
/// The pitches from its pad within which a track may lie off its class's layers: enough to reach a via.
pub(crate) const EXIT_PITCHES: f64 = 5.0;
/// Round the pads of a board that has no outline, so that tracks can pass outside them.
pub(crate) const ROOM_WITHOUT_OUTLINE: f64 = 5.0;
/// The sizes of via that a net may have: its class's, a preset and the least.
pub(crate) const MOST_VIA_SIZES: usize = 3;
/// A stub's width takes a rule set, and each of those a map, so only so many get one.
pub(crate) const MOST_SETS_FOR_STUBS: usize = 12;
/// Wiring that joins more pads than this is no stub, and is left wherever that is best.
pub(crate) const MOST_PADS_OF_STUB: usize = 2;
/// Added to a clearance wherever there is a choice, since CAD tools round what they export.
pub(crate) const ROUNDING: f64 = 0.001;
/// Taken off a clearance, so that a track passes a gap that was drawn to fit it exactly.
pub(crate) const SLACK: f64 = 0.0004;

// Indexes.

/// The side of a bucket in pitches, at which a look-up meets few buckets and each holds few items.
pub(crate) const BUCKET_PITCHES: f64 = 4.0;
/// More buckets would cost more to set up than they save.
pub(crate) const MOST_BUCKETS: f64 = 65_536.0;
/// A polygon of up to this many corners is quicker to ask than an index.
pub(crate) const FEW_CORNERS: usize = 64;
/// A halo looks at every corner for each row, so a shape with more than this is taken edge by edge.
pub(crate) const MOST_HALO_CORNERS: usize = 256;

// The lattice.

/// From this many nodes on, a second lattice takes much memory and time.
const LARGE_LATTICE: u64 = 2_000_000;
/// From this many changes on, a rule set's maps are worth two threads.
pub(crate) const MANY_CHANGES: usize = 16;
/// Bounds the changes that wait for the maps of a class that is seldom routed.
pub(crate) const MOST_CHANGES: usize = 200_000;
/// A class with less than this part of the commonest one's pads is too rare to make the lattice finer.
pub(crate) const COMMON_CLASS_DIVISOR: usize = 4;
/// A neck whose radius gains less than this is not worth a map of its own.
pub(crate) const LEAST_NARROWING: f64 = 0.005;
/// A gap with more steps than this to spare holds a line of the lattice, and needs no passage.
pub(crate) const TIGHT_GAP: f64 = 1.1;
/// How far a passage may run on from the middle of its gap: past a long pad.
pub(crate) const PASSAGE_RUN: f64 = 3.0;

/// An array with fewer balls that others enclose is left by its rim.
pub(crate) const LEAST_ENCLOSED: usize = 12;
/// A part with fewer pads has room round each, so trouble beside it comes from another.
pub(crate) const LEAST_PINS_TO_FIT: usize = 5;
/// Balls that are further apart have room between them on any lattice.
pub(crate) const ARRAY_PITCH: f64 = 1.3;
/// The share of its step that a lattice may have in order to fit a part.
pub(crate) const FITTED_STEPS: std::ops::Range<f64> = 0.7..1.25;

/// The nodes of a lattice: 16 layers of 280 mm by 280 at a step of 0.1. A search may need a mark of 8 bytes for each.
pub(crate) const MOST_NODES: usize = 128_000_000;
/// A search takes the memory for this many marks at once, which serves every window of most boards.
pub(crate) const RESERVED_MARKS: usize = 4_000_000;

/// The tiles that a try's grids keep from one batch to the next. With fewer, a large board would draw them again and again.
pub(crate) fn most_map_bytes(terminals: usize) -> usize {
    (terminals * 140_000).clamp(450_000_000, 1_000_000_000)
}

/// The steps in a pitch on the first lattice, and the candidates in a race.
pub(crate) fn first_lattice(area: f64, pitch: f64, layers: usize) -> (f64, usize) {
    let nodes = |division: f64| area * (division / pitch) * (division / pitch);
    // Half a pitch lets tracks lie side by side. Very wide ones get shorter steps while the board has few nodes.
    let mut division = 2.0;
    while pitch / division > 0.5 && nodes(division) < 150_000.0 {
        division += 1.0;
    }
    (division, if nodes(division) * layers as f64 > LARGE_LATTICE as f64 { 1 } else { 2 })
}

/// How many steps count as one where so many make a pitch.
pub(crate) fn fineness(division: f64) -> u32 {
    ((division / 2.0 + 0.25) as u32).clamp(1, 4)
}

// Access points.

/// The pitches beyond a pad within which they lie, at the first level and at later ones. Far ones are many,
/// and only a crowded pad needs them.
pub(crate) const ACCESS_PITCHES: [f64; 2] = [2.0, 4.0];
/// Bounds a ray where the pitch is many steps.
pub(crate) const MOST_RAY_STEPS: f64 = 64.0;
/// The nodes beside a ray that are all taken. Further ones differ little.
pub(crate) const NEAR_LANDINGS: usize = 6;
/// Of the further ones, one in this many is taken.
pub(crate) const FAR_LANDING_EVERY: usize = 3;
/// A pad this many times as long as wide is best left by its ends.
pub(crate) const LONG_PAD: f64 = 1.3;
/// How far a track reaches into a pad at least, so that the joint survives rounding and etching.
pub(crate) const INTO_PAD: f64 = 0.1;
/// The steps between the places at which a track may start on existing wiring. The finish evens out the rest.
pub(crate) const STEPS_ALONG_WIRING: f64 = 3.0;
/// Bounds those places on one very long segment.
pub(crate) const MOST_ALONG_WIRING: f64 = 4096.0;
/// A neck's radius is a multiple of this, so that widths are round figures.
pub(crate) const NECK_GRAIN: f64 = 0.0025;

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
pub(crate) const EXCUSED_POUR_TOLL: u32 = 4 * NO_TOLL;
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
/// The share of a via's price that negotiation pays. Dear vias make it slow, and the polish removes many.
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

// Negotiation.

/// How a try weighs time against vias and knots.
pub(crate) struct Pace {
    /// As it starts: low, so that each net first finds its best way.
    pub present_cost: u32,
    /// Its growth in a round once [few nets](FEW_NETS) conflict.
    pub last_growth: f64,
    /// Whether a net's first searches have wide windows.
    pub seeks_detours: bool,
}

pub(crate) fn pace(is_first: bool, terminals: usize) -> Pace {
    match (is_first, terminals) {
        // Haste costs a small board few vias, and a large one many.
        (true, ..350) => Pace { present_cost: 140, last_growth: BRISK_GROWTH, seeks_detours: false },
        (true, _) => Pace { present_cost: 85, last_growth: BRISK_GROWTH, seeks_detours: true },
        // A later try that starts higher or grows faster more often ends in the same knot.
        (false, _) => Pace { present_cost: 110, last_growth: 1.2, seeks_detours: true },
    }
}

/// The present cost where all nets are settled, and should not be stirred up for little.
pub(crate) const POLISH_PRESENT_COST: u32 = 250;
/// With fewer nets in conflict, the rest have found their room.
pub(crate) const FEW_NETS: usize = 12;
/// The growth that then settles most boards soonest.
const BRISK_GROWTH: f64 = 1.35;
/// The growth once half of the work that may bring no gain is done.
pub(crate) const HURRIED_GROWTH: f64 = 1.6;
/// Above this, nets take any detour rather than push others aside, and prices outgrow what a plan can count.
pub(crate) const MOST_PRESENT_COST: f64 = 1200.0;
/// The history cost at which a place doubles the present cost of a conflict in it.
pub(crate) const HISTORY_TO_DOUBLE: u32 = 64;
/// Keeps history costs and their products within their integers.
pub(crate) const MOST_HISTORY: u16 = 4096;
/// How much faster a via's place gains history cost than a step's: it is in the way on every layer.
pub(crate) const VIA_HISTORY_FACTOR: u16 = 2;
/// The same for an access point, which stands for several steps.
pub(crate) const ACCESS_HISTORY_FACTOR: u32 = 6;
/// So the history cost of a line off the lattice is divided by this where it scales a present cost.
pub(crate) const OFF_LATTICE_HISTORY_SHARE: u32 = 4;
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

/// The conflicts that a line off the lattice counts as: about as many as steps along it would.
pub(crate) fn conflicts_of_line(steps: f64, fineness: u32) -> u32 {
    2 * fineness + (steps as u32).min(3 * fineness)
}

/// What a conflict adds to the history cost of its place. Rounds without a gain call for a harder push.
pub(crate) fn history_rise(stalls: u32) -> u16 {
    12 + 2 * stalls.min(30) as u16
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

// The schedule.

/// When a negotiation gives up.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// Rounds in all.
    pub rounds: u32,
    /// Rounds in a row that bring no real gain.
    pub stalls: u32,
    /// Expansions that bring no real gain.
    pub work: u64,
    /// Whether nets in a [jam](jams) may narrow and cut planes early.
    pub relieves_jams: bool,
    /// The nodes of the lattice, if a finer one can follow.
    pub coarse_nodes: Option<u64>,
    /// From this round on, a net that is ripped up moves to the finest lattice.
    pub rounds_to_refine: u32,
    /// The growth of the present cost once [few nets](FEW_NETS) conflict.
    pub last_growth: f64,
}

impl Budget {
    /// For a negotiation that only makes room on a routed board.
    const fn brief(rounds: u32, stalls: u32, work: u64) -> Self {
        Self {
            rounds,
            stalls,
            work,
            relieves_jams: false,
            coarse_nodes: None,
            rounds_to_refine: 3,
            last_growth: BRISK_GROWTH,
        }
    }
}

/// Whether a negotiation should go on on a finer lattice. That soon settles what stalls, and with room, not vias.
/// But each net that moves there is slower from then on, the more so the more `nodes` there are. Each pair is since the
/// start, and since the last gain.
pub(crate) fn is_time_to_halve(
    nodes: u64,
    [rounds, stalls]: [u32; 2],
    [work, stalled]: [u64; 2],
    conflicting_nets: usize,
) -> bool {
    stalls > 8 && stalled > nodes
        || rounds > 16 && nodes < LARGE_LATTICE && work > nodes * 5 && (8..40).contains(&conflicting_nets)
}

/// What the options ask of each stage.
pub(crate) struct Plan {
    /// The first try counts as one.
    pub races: u32,
    pub budget: Budget,
    /// The passes that shorten routes on the lattice.
    pub shortenings: u32,
    /// The passes in which nets push others aside to save vias.
    pub trades: u32,
    /// The passes that redraw them off it. Later ones only go where a net has made room for another.
    pub redrawings: u32,
}

impl Plan {
    pub fn new(options: &Options, terminals: usize) -> Self {
        let (races, stalls, shortenings, redrawings) = match options.effort {
            Effort::Draft => (1, 8, 0, 1),
            Effort::Best => (24, 120, 4, 8),
            _ => (18, 40, 1, 4),
        };
        let (shortenings, redrawings) = match options.polish {
            Some(false) => (0, 0),
            Some(true) => (shortenings.max(1), redrawings),
            None => (shortenings, redrawings),
        };
        // A round without a gain may take so much for each terminal. Small boards get more, as they cost little.
        let work = (terminals as u64 + 100) * 150 * u64::from(stalls);
        let budget = Budget {
            rounds: options.rip_up.unwrap_or(20 * stalls),
            stalls,
            work,
            relieves_jams: true,
            coarse_nodes: None,
            rounds_to_refine: 0,
            last_growth: BRISK_GROWTH,
        };
        Self { races, budget, shortenings, trades: 2 * shortenings, redrawings }
    }
}

/// A try in which every net starts afresh.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    /// Added to the steps in a pitch.
    pub finer: f64,
    /// Whether layers alternate in direction from the start.
    pub alternates: bool,
}

/// The coarsest lattice is the quickest, and finishes most boards.
pub(crate) const FIRST: Candidate = Candidate { finer: 0.0, alternates: false };
/// These race where repairs fail, since a fresh start escapes a bad one.
pub(crate) const RESTARTS: [Candidate; 2] =
    [Candidate { finer: 1.0, alternates: false }, Candidate { finer: 1.0, alternates: true }];
/// The repairs after each start. Each adds a lattice with half the step.
pub(crate) const REPAIRS: u32 = 2;
/// No lattice is halved that has more steps than this to a pitch already. The repair goes on with the same.
pub(crate) const MOST_DIVISION_TO_HALVE: f64 = 5.0;
/// How often only the wiring in the way is ripped up, before all that is unprotected. Each is a whole run.
pub(crate) const REROUTES: usize = 2;

/// The work after which no further race starts, so that a hopeless board ends in good time. A small board that
/// lacks only a few connections is worth more.
pub(crate) fn work_in_all(budget: u64, open: usize) -> u64 {
    (10 * budget).min(150_000_000).max(if open <= 3 { (25 * budget).min(60_000_000) } else { 0 })
}

/// With more connections open than this, a board is far from finished, and its vias are not worth more work.
pub(crate) const MANY_OPEN: usize = 30;

/// Whether so many connections are open that more races would take long and still not finish.
pub(crate) fn is_overfull(open: usize, terminals: usize) -> bool {
    open > MANY_OPEN && open.saturating_mul(12) > terminals
}

// Margins.

/// The price of a step in a margin: a few of them are worth a pair of vias.
pub(crate) const MARGIN_STEP: u32 = 300;
/// The same for copper that has stayed there at that price: dearer than any detour or conflict nearby.
pub(crate) const FIRM_MARGIN_STEP: u32 = 4000;
/// The tries at that price. Each rips up twice as far as the one before.
pub(crate) const FIRM_MARGIN_TRIES: u32 = 3;
/// A board with more open connections than this has no room for those tries to find.
pub(crate) const MOST_OPEN_FOR_FIRM_MARGINS: usize = 10;
/// A via in a margin pays as much as the steps across it.
pub(crate) const VIA_MARGIN_STEPS: u32 = 4;
/// From this many rip-ups on, a net is let off [`MARGIN_STEP`], so that the first try settles soon.
pub(crate) const RIP_UPS_FOR_MARGINS: u32 = 8;
/// The pitches that are ripped up round copper in a margin, so that the new way can swing out early.
pub(crate) const MARGIN_RIP: f64 = 6.0;
/// A track's length in margins is measured in bits well below their width.
pub(crate) const MARGIN_BIT: f64 = 0.1;
/// Bounds the bits of one long segment.
pub(crate) const MOST_MARGIN_BITS: f64 = 64.0;
/// How much more a bit counts at the far side of a margin, so that redrawing never goes deeper.
pub(crate) const MARGIN_DEPTH_WEIGHT: f64 = 0.25;
/// The rounds for a board with a margin round the holes of vias. One that needs more has no room for it.
pub(crate) const ROOMY_ROUNDS: u32 = 30;
/// With more nets than this in conflict after them, making the result legal would not finish it.
pub(crate) const ROOMY_CONFLICTS: usize = 12;

/// Margins are worth a few rounds, and a small share of the work so far.
pub(crate) fn margin_budget(work: u64) -> Budget {
    Budget::brief(14, 8, 20_000 + work / 20)
}

/// The few nets that are left get more rounds.
pub(crate) fn firm_margin_budget(work: u64) -> Budget {
    Budget::brief(30, 15, 100_000 + work / 50)
}

// Shelters.

/// No track passes a narrower gap between pads. A wider one, as in a 1206 part, is meant for tracks.
pub(crate) const SHELTERED_GAPS: std::ops::Range<f64> = 0.25..1.3;
/// A connector's finger is at least this many times as long as wide.
pub(crate) const FINGER_ASPECT: f64 = 2.4;
/// A part with more pads is a module, whatever it is called.
pub(crate) const MOST_CRYSTAL_PADS: usize = 6;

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

// Vias to planes.

/// Between the places that are tried for a pad's via.
pub(crate) const DROP_STEP: f64 = 0.1;
/// The steps from the pad. A via further off does little for it.
pub(crate) const DROP_STEPS: i32 = 14;
/// What it is worth that the track leaves squarely.
pub(crate) const DROP_SLANT: f64 = 0.25;
/// A via of the net that is this near to a pad serves it as well as a new one.
pub(crate) const SHARED_DROP: f64 = 0.45;
/// Between the vias in an exposed pad, as chip makers advise.
pub(crate) const THERMAL_VIA_PITCH: f64 = 1.1;
/// More of them in a row would add little.
pub(crate) const MOST_THERMAL_VIAS_IN_ROW: u32 = 4;
/// Between the places that are tried for an island's via.
pub(crate) const STITCH_STEP: f64 = 0.3;
/// An island of fewer square millimetres is not worth a via.
pub(crate) const LEAST_ISLAND: f64 = 3.0;

/// A larger pad or pour carries more current or heat. A pad has four sides.
pub(crate) fn vias_for_area(area: f64) -> usize {
    ((area / 3.0) as usize).clamp(1, 4)
}

// Shortening.

/// A net's branches are tried in at most this many groups, since each try costs time in the net's size.
pub(crate) const BRANCH_GROUPS: usize = 12;
/// Added to a search's budget for each connection, for the bends at its ends that the estimate misses.
pub(crate) const BUDGET_PER_CONNECTION: u64 = 40;

/// Whether a branch is so much longer than the straight way that a search may gain more than redrawing will.
pub(crate) fn is_detour(length: u32, straight: u32) -> bool {
    length > straight * 110 / 100 + 30
}

// Trading vias. Prices are in hundredths of a via's.

/// What a deal may lose. One that only moves a via to another net often lets a later one remove it.
pub(crate) const TRADE_CREDIT: u32 = 80;
/// The present cost at which a net bids. Crossing a track takes about four steps, so a pair of vias buys a few.
pub(crate) const TRADE_PRESENT_COST: u32 = 7;
/// More nets than this seldom all find another way.
pub(crate) const MOST_TRADE_RIVALS: usize = 5;

/// Whether a branch is so much longer than the straight way that other nets should make room for it.
pub(crate) fn is_long_detour(length: u32, straight: u32) -> bool {
    length > straight * 115 / 100 + 120
}

// Redrawing off the lattice. Its prices are in pitches.

/// Lines and joints are moved in turn this often. Later rounds change next to nothing.
pub(crate) const REDRAW_ROUNDS: usize = 3;
/// For each number of eighths. No saving in length buys an acute angle.
pub(crate) const DRAWN_TURNS: [f64; 5] = [0.0, 0.3, 1.5, 12.0, 24.0];
/// For two lines that leave one point, by the eighths between them. Only an acute angle is dear.
pub(crate) const DRAWN_MEETINGS: [f64; 5] = [DRAWN_TURNS[4], DRAWN_TURNS[3], 0.1, 0.05, 0.0];
/// How many times dearer a narrow track is, so that joints move to shorten it.
pub(crate) const DRAWN_NECK_FACTOR: f64 = 4.0;
/// The same for a track off its class's layers.
pub(crate) const DRAWN_OFF_LAYER_FACTOR: f64 = 8.0;
/// The same for a track that a plane will probably replace.
pub(crate) const DRAWN_IN_PLANE_FACTOR: f64 = 0.3;
/// A track that leaves its pad at a slant. A square entry is worth two bends and a short detour.
pub(crate) const DRAWN_BAD_ENTRY: f64 = 2.5;
/// A [tiny] segment that is not hidden in a pad, on top of its bends.
pub(crate) const DRAWN_TINY: f64 = 0.4;
/// One that only shifts a track aside, which looks like a slip of the hand.
pub(crate) const DRAWN_JOG: f64 = 1.5;
/// A fork that could lie in a pad or via. The track through it takes up to four more bends.
pub(crate) const DRAWN_FORK: f64 = 2.0;
/// The pitches from a pad or via within which a fork is tried there.
pub(crate) const NEEDLESS_ARM: f64 = 6.0;
/// The cosine from which a track counts as square to a pad's side: 10 degrees off.
pub(crate) const SQUARE_ENOUGH: f64 = 0.985;
/// The most segments that a new way out of a pad replaces.
pub(crate) const LEAD_SEGMENTS: usize = 4;
/// How many times more of a line may lie in reserves once it is redrawn, so that one that starts there can bend.
pub(crate) const MORE_TRESPASS: f64 = 1.2;
/// How many times its depth it costs that a via bites into another net's local pour.
pub(crate) const DRAWN_BITE_FACTOR: f64 = 4.0;
/// A via that bites deeper lies amid the pour, and is not moved out.
pub(crate) const DEEPEST_BITE: f64 = 1.5;
/// The side of a bucket of reserves, which are few and far apart.
pub(crate) const RESERVE_BUCKET: f64 = 4.0;
/// The most segments that one dogleg replaces. Longer runs go in several steps.
pub(crate) const DOGLEG_SEGMENTS: usize = 5;
/// The shares of its shorter side by which a corner is cut, the boldest first.
pub(crate) const CORNER_CUTS: [f64; 4] = [1.0, 0.5, 0.25, 0.1];
/// Gains below this many millimetres are rounding.
pub(crate) const LEAST_GAIN: f64 = 1e-4;
/// A neck is widened in bits of this length, too short to see.
pub(crate) const NECK_BIT: f64 = 0.04;
/// A track is cut at the rim of an area to within this.
pub(crate) const AREA_BIT: f64 = 0.02;
/// Bounds the bits of one long neck.
pub(crate) const MOST_NECK_BITS: f64 = 512.0;
/// A widened radius is a multiple of this, so that widths are round figures.
pub(crate) const WIDENING_GRAIN: f64 = 0.005;

/// The length below which a segment is lost in its own width.
pub(crate) fn tiny(radius: f64) -> f64 {
    (1.5 * radius).max(0.15)
}

// Planes.

/// KiCad's long-standing default, which is more than most designers ask for.
pub(crate) const PLANE_CLEARANCE: f64 = 0.508;
/// The same for the narrowest neck.
pub(crate) const PLANE_NECK: f64 = 0.254;
/// The thermal spokes that KiCad's check wants on a pad.
pub(crate) const PLANE_SPOKES: usize = 2;
/// The nodes of one fill. At 5 bytes each, this bounds its memory.
pub(crate) const MOST_FILL_NODES: usize = 8_000_000;
/// No board maker etches a finer neck, so a finer step would show nothing new.
pub(crate) const FINEST_FILL_STEP: f64 = 0.05;
/// Copper counts as joined to a node within this share of the distance at which they would only just touch.
pub(crate) const SURE_OVERLAP: f64 = 0.8;
/// How much finer the lattice is of a fill that has to settle whether a net is joined.
pub(crate) const FINE_FILL_DIVISOR: f64 = 5.0;
/// The steps by which a fill reaches under a higher one of its net, so that they share nodes.
pub(crate) const SHARED_STRIP: f64 = 2.0;
/// Outlines with more pairs of edges are not searched for a seam.
pub(crate) const MOST_SEAM_PAIRS: usize = 250_000;
/// How far KiCad's spokes pass their gap and half a neck.
pub(crate) const SPOKE_OVERSHOOT: f64 = 0.005;
/// The share of a neck's radius to which room for a spoke is sought.
pub(crate) const SPOKE_GRAIN: f64 = 0.05;
/// The rounds in which pads get such tracks. One net's can cost another a spoke.
pub(crate) const FEEDINGS: u32 = 3;

// Explanations.

/// The things or nets that a sentence can name and still be read.
pub(crate) const MOST_NAMED: usize = 6;
/// The pitches of straight track that count as leaving a pad.
pub(crate) const PITCHES_TO_LEAVE: f64 = 1.0;
/// Those that count as getting away from it: as far as access points lie.
pub(crate) const PITCHES_TO_GET_AWAY: f64 = ACCESS_PITCHES[1];
/// The pitches round a contested place within which rivals want the same gap.
pub(crate) const RIVAL_PITCHES: f64 = 10.0;
/// Those within which earlier wiring narrows that gap.
pub(crate) const BYSTANDER_PITCHES: f64 = 4.0;
/// The sizes of pocket that are sought in turn from both ends, so that a small one never costs a large flood.
pub(crate) const POCKET_NODES: [u64; 3] = [4_000, 40_000, 400_000];
/// How often in a run a flood may go beyond those. Each may visit the whole board.
pub(crate) const WHOLE_FLOODS: u32 = 4;
/// What stops a diagonal step lies within this many steps.
pub(crate) const WALL_STEPS: f64 = 1.5;
/// Gaps are sought between this many of the nearest walls, each with each.
pub(crate) const MOST_WALLS: usize = 64;
/// Widths that board makers offer below the usual one. None narrower is advised.
pub(crate) const FINE_WIDTHS: [f64; 2] = [0.1, 0.075];
/// The widths of gaps that are tried as well. Each needs a grid of its own.
pub(crate) const MOST_GAPS_TRIED: usize = 2;

// Time limits.

/// The share of the limit by which routing ends, which leaves time to make the result legal and tidy.
pub(crate) const PERCENT_TO_ROUTE: u32 = 85;
/// The share by which the polish ends, which leaves time to redraw.
pub(crate) const PERCENT_TO_POLISH: u32 = 95;
/// How long after the deadline necks are still widened. This and the next two keep a run within a second of it.
pub(crate) const GRACE_TO_WIDEN: Duration = Duration::from_millis(100);
/// How long planes are still filled. Without its fill, a net keeps all its tracks.
pub(crate) const GRACE_TO_FILL: Duration = Duration::from_millis(150);
/// How long the check still fills them. Without its fill, a net may count as open.
pub(crate) const GRACE_TO_CHECK: Duration = Duration::from_millis(400);
/// With this many samples, seeking the nearest part takes long enough to watch the clock.
pub(crate) const MANY_SAMPLES: usize = 1000;
/// The same for the conflicts of one net.
pub(crate) const MANY_CONFLICTS: usize = 100;
