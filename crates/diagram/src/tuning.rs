//! Every figure by which the router is tuned, with its reason.
//!
//! A price is a length of wire, and a rate a price for each unit of length. Work is in expansions.
//! The *influence* is the larger of the spacing and the margin. Tolerances for rounding errors are
//! multiples of `Metrics::noise`, and stand where they are used.

use std::time::Duration;

use blockroute_core::Options;

/// How hard a run tries.
#[derive(Clone, Copy)]
pub struct Budget {
    /// How often a link that is left over may rip up its blockers.
    pub rip_ups: u32,
    /// The most candidates for one that is still left over, of which ripping up is the first.
    pub candidates: u32,
    /// The work of improving: this much, and so much for each link.
    work: u64,
    work_per_link: u64,
    /// Whether a branch that is crammed in looks for a long way round, and wires make room for labels.
    pub is_thorough: bool,
}

impl Budget {
    pub fn new(options: &Options) -> Self {
        let polishes = u64::from(options.polish.unwrap_or(options.effort.choose([false, true, true])));
        Self {
            // Two links that rip up each other gain nothing from more turns.
            rip_ups: options.rip_up.map_or(options.effort.choose([1, 4, 16]), |most| most.min(64)),
            // One race at the normal effort, and sixteen at the best.
            candidates: options.candidates.unwrap_or(options.effort.choose([
                1,
                1 + SIDE_BY_SIDE,
                1 + 16 * SIDE_BY_SIDE,
            ])),
            // The normal effort keeps improving in proportion to the first pass; the best runs until
            // nothing gains.
            work: polishes * options.effort.choose([10_000, 30_000, 50_000_000]),
            work_per_link: polishes * options.effort.choose([1_000, 3_000, 100_000]),
            is_thorough: true,
        }
    }

    /// Someone waits for each frame of a drag.
    pub fn of_frame(self) -> Self {
        Self {
            rip_ups: self.rip_ups.min(1),
            candidates: 1,
            work: 1_000,
            work_per_link: 500,
            is_thorough: false,
        }
    }

    /// The work that candidates may take: for each race as much as the run has so far, so that a
    /// diagram that cannot be finished takes only a few times as long, and enough for any small one.
    pub fn work_for_candidates(&self, so_far: u64) -> u64 {
        so_far.max(300_000).saturating_mul(self.candidates.saturating_sub(1).div_ceil(SIDE_BY_SIDE).into())
    }

    /// The work that improving this many links may take.
    pub fn work_for(&self, links: usize) -> u64 {
        self.work + self.work_per_link * links as u64
    }
}

/// How long after a stop wires are still spaced out, labelled and kept. The check needs the rest of the
/// second.
pub const GRACE: Duration = Duration::from_millis(200);

// Distances that follow from the rules.

/// The least gap in spacings, even at a margin of 0: a wire that touched a shape would read as attached
/// to it.
pub const LEAST_GAP: f64 = 1.0 / 16.0;
/// The default of `min_spacing` in spacings, at which wires still read as two.
pub const SQUEEZE: f64 = 0.4;
/// The least that it can be, since wires with no gap would lie on each other.
pub const LEAST_SQUEEZE: f64 = 1.0 / 64.0;
/// From a wire to a label, in spacings: near enough to show whose it is.
pub const LABEL_MARGIN: f64 = 0.3;
/// Things within this many spacings touch. It is well above the rounding errors of any valid diagram.
pub const NOISE: f64 = 1e-5;
/// From the corner of a shape to the nearest end, in spacings, so that an end reads as its side's.
pub const CORNER_INSET: f64 = 0.6;
/// The most of a side that this takes. Wires that end on the middle halves of a diamond's sides cannot
/// cross on their way in.
pub const CORNER_SHARE: f64 = 0.25;
/// From a corner to where ends look right, in spacings, and the most of a side that this takes.
pub const CLEAR_INSET: f64 = 0.9;
/// See [`CLEAR_INSET`].
pub const CLEAR_SHARE: f64 = 1.0 / 3.0;
/// Of a shape with more wires than this, nobody expects a tree.
pub const MOST_IN_FAN: usize = 64;
/// A shape with more wires than this has no side to spare for one alone.
pub const MANY_ON_SHAPE: usize = 16;
/// Shapes stand in a row if their near sides are level within this many spacings.
pub const FAN_ALIGNMENT: f64 = 0.5;
/// A shape is further on in the flow past a gap of this many spacings, in which a wire has room to jog.
pub const FLOW_GAP: f64 = 1.5;
/// The middle of a side longer than this many spacings does not draw wires to it: nobody sees it.
pub const LONG_SIDE: f64 = 24.0;
/// Lanes stand wall to wall within this many spacings, as editors round their sizes. The check allows as much.
pub const CELL_PLAY: f64 = 0.1;
/// An empty lane is known by a full one up to this many lanes away. The check allows as many.
pub const CELL_REACH: usize = 4;
/// Pins that reach past each other by up to this many influences count as touching: a way round would be
/// a loop.
pub const PIN_OVERLAP: f64 = 2.0;

// Prices.

/// In spacings. Even a free bend is not worth making for nothing.
pub const LEAST_BEND: f64 = 0.1;
/// What a shared stretch costs, as a share of its length. At 0 a wire would follow any detour.
pub const SHARED: f64 = 0.15;
/// A bend where a trunk has one already, as a share of a bend: it adds no corner to the picture.
pub const BEND_AT_CORNER: f64 = 0.5;
/// Crossing a branch of the same signal, as a share of a crossing: it misleads less, but looks like a
/// junction.
pub const KIN_CROSSING: f64 = 0.3;
/// Taking a port that has a wire where another could be picked, in crossings: more than most detours.
pub const TAKEN_PORT: f64 = 4.0;
/// Ending off the ideal place, as a share of the distance: less than the wire, so that no bend is made
/// for it.
pub const OFF_IDEAL: f64 = 0.25;
/// Ending off it at all, alone on a side and with a wire that must bend, in bends: more than a jog and a shared side.
pub const OFF_MIDDLE: f64 = 3.0;
/// Ending on a side that has a wire, in bends: of two ways that are much alike, the one by a free side wins.
pub const TAKEN_SIDE: f64 = 0.75;
/// Ending on a diamond's slope, in bends: more than the way round from a corner that is free.
pub const ON_SLOPE: f64 = 4.0;
/// Ending by a corner, in bends: more than a jog, even in a narrow channel.
pub const BY_CORNER: f64 = 3.5;
/// Ending on a side that does not face one's parent or children, or off the middle of a child's, in bends: more than it can save.
pub const AGAINST_FAN: f64 = 4.0;
/// Each border of a table or the like, in bends: both together are worth the way round one of usual size.
pub const FILLED_BORDER: f64 = 4.0;
/// A wire nearer to a shape than this share of the margin hugs it.
pub const KEPT_MARGIN: f64 = 0.8;
/// Hugging one side of a shape, in bends: more than the two that avoid it.
pub const HUGGING: f64 = 2.5;
/// That is spread over the side, but over no fewer and no more spacings than these.
pub const HUGGING_RUN: [f64; 2] = [3.0, 5.0];
/// Ending on a side against the flow, in spacings: so much that any wire along it replaces this one.
pub const AGAINST_FLOW: f64 = 100.0;
/// Leaving a container that holds both ends costs this many borders and bends, for the way out and back.
pub const NEEDLESS_BORDER: f64 = 2.0;
/// The rate inside a shape that cannot be avoided, so that a wire leaves by the shortest way.
pub const IN_SHAPE: f64 = 8.0;
/// The rate inside a label, and the toll in spacings at each of its edges: worse than any end that is astray.
pub const IN_LABEL: f64 = 1.0;
/// See [`IN_LABEL`].
pub const LABEL_EDGE: f64 = 15.0;
/// The rate on, and in spacings the toll for passing, what a branch has no right to: a last resort.
pub const TRESPASS: f64 = 100.0;
/// The rate for pushing a wire aside, which only breaks ties.
pub const PUSHING: f64 = 0.02;
/// The rate for narrowing a channel down to `min_spacing`, which is worth a modest detour.
pub const NARROWING: f64 = 0.3;
/// The rate below that, which is worth a way round many times as long.
pub const CRAMMING: f64 = 8.0;
/// The dearest rate for crowding, which stays well below trespassing.
pub const DEAREST: f64 = 40.0;
/// How far past its ends an edge crowds a wire, in spacings, so that no wire grazes a corner.
pub const EDGE_OVERHANG: f64 = 0.25;

// The search.

/// How far the first window reaches past the ends, in influences: room to get round their neighbours.
pub const NEAR: f64 = 4.0;
/// The farthest that one reaches for a cheaper branch. Few detours beyond it pay.
pub const FAR: f64 = 20.0;
/// The same two as shares of a long branch's extent, since its detours grow with it.
pub const NEAR_SHARE: f64 = 1.0 / 16.0;
/// See [`NEAR_SHARE`].
pub const FAR_SHARE: f64 = 0.25;
/// A window in which nothing is found grows by this factor, so that all earlier ones cost little beside
/// the last.
pub const WINDOW_GROWTH: f64 = 4.0;
/// Past this many states, a search trades a little of its branch's worth for speed.
pub const LARGE_MAZE: usize = 40_000;
/// The A* weight of such a search.
pub const A_STAR_WEIGHT: f32 = 1.3;
/// A search may take this many expansions, and one for so many crossings of its maze, before a field guides it:
/// about a third of the time that the field takes.
pub const UNGUIDED: [u64; 2] = [300, 32];
/// The most sweeps of a field. Each follows a branch through one more turn back, and A* finds the rest.
pub const MOST_SWEEPS: usize = 12;
/// Sweeping ends once it lowers the cost by less than one part in this many.
pub const LEAST_SWEEP_GAIN: u64 = 100;
/// Past this many crossings, a maze first tries fewer tracks away from the branch's ends.
pub const MANY_CROSSINGS: usize = 20_000;
/// Those are this many spacings apart: the next gap between two wires is nearly as good.
pub const SPARSE_TRACKS: f64 = 0.6;
/// Along a flat window they are farther apart, at this share of its breadth: a branch there seldom turns.
pub const FLAT_SHARE: f64 = 1.0 / 24.0;
/// A window is flat if it is this many times as long as it is broad.
pub const FLAT_WINDOW: f64 = 3.0;
/// The crossings that are swept in the time of one expansion.
pub const SWEPT_PER_EXPANSION: u64 = 16;
/// A branch looks only around the nearest trunk if that saves this many spacings and most of its way.
pub const TRUNK_SAVING: f64 = 40.0;
/// The most states of one search, which bounds its memory. Past that, tracks are left out.
pub const MOST_STATES: f64 = (1 << 23) as f64;
/// Around an end that seems shut in, this many times as many tracks are added.
pub const FOCUSED_TRACKS: usize = 2;
/// How far, in spacings, a track may lie from where a segment wants one, so that one serves several.
pub const TRACK_TOLERANCE: f64 = 0.7;
/// A track keeps this share of a narrow gap from both sides, so that its place in the order is plain.
pub const TRACK_INSET: f64 = 0.15;
/// Where neither side yields, it stays within this share of the gap from its best place.
pub const TRACK_PLAY: f64 = 0.1;
/// Tracks look for their tolls in groups of this many, since neighbours have mostly the same.
pub const TRACK_GROUP: usize = 16;
/// The units of cost in a spacing, fine enough to tell the rates apart.
pub const UNITS: f64 = 32.0;
/// The most units across a maze, which keeps the queue small.
pub const MOST_UNITS: f64 = 40_000.0;
/// Past this many boxes of exits, the estimate takes the one around them all: each costs time at every node.
pub const MOST_BOXES: usize = 8;
/// The work of pricing a branch, and more for each wire near it: what takes as long as so many expansions.
pub const APPRAISAL_WORK: [u64; 2] = [100, 10];
/// The same for preparing a search, and for each toll.
pub const SEARCH_WORK: [u64; 2] = [200, 2];
/// The steps that are priced in the time of one expansion.
pub const STEPS_PER_EXPANSION: u64 = 8;

// Candidates.

/// The candidates of one race. It is fixed, so that the threads change no wire.
pub const SIDE_BY_SIDE: u32 = 4;
/// How often a candidate lays its wires before it gives up. A fresh order is then the better bet.
pub const CANDIDATE_PASSES: u32 = 4;
/// The most wires that it lifts besides the blockers: the more there are, the likelier one is lost.
pub const MOST_BYSTANDERS: usize = 16;

// Districts. They are cut by the diagram alone, so that the threads change no wire.

/// Fewer links are routed sooner than threads could share them out.
pub const MANY_LINKS: usize = 600;
/// A district with more links is halved. Smaller ones would have too many on their borders.
pub const DISTRICT_LINKS: usize = 300;
/// A link belongs to a district that leaves it this many influences all round: its first window, and some.
pub const DISTRICT_BAND: f64 = 6.0;
/// The most threads that work at once, since each has a copy of the scene.
pub const MOST_REPLICAS: usize = 8;

// Improving.

/// A new wire must be cheaper than the old one by this many spacings, or wires would move for nothing
/// visible.
pub const LEAST_GAIN: f64 = 0.3;
/// A wire within this many spacings of its plain price is left alone: a search could gain no more.
pub const GOOD_ENOUGH: f64 = 1.0;
/// Wires within this many spacings are partners: just over one, to take in the next track.
pub const PARTNER_REACH: f64 = 1.01;
/// A wire with more partners than this is tried with none of them, since so large a group seldom gains.
pub const MOST_PARTNERS: usize = 6;
/// A wire is tried again only while the budget has this much work for each branch after its first.
pub const WORK_PER_BRANCH: u64 = 500;
/// Prices are estimates, so two wires could take turns to gain for ever.
pub const MOST_GAINS: u32 = 3;

// Nudging.

/// The levels to which a narrow channel shrinks its gaps, the first being none: steps too small to see.
pub const GAP_STEPS: [u8; 21] =
    [80, 76, 72, 68, 64, 60, 56, 52, 48, 44, 40, 36, 32, 28, 24, 20, 16, 12, 8, 4, 1];
/// Wires move this close together, as a share of the spacing, before one hugs a shape.
pub const YIELDED_SPACING: f64 = 0.5;
/// And this close, so that an end can keep away from a corner or lie in the middle of its side.
pub const SPACING_FOR_LOOKS: f64 = 0.6;
/// The eye bridges a gap of up to this many spacings between two legs in line.
pub const NEAR_MISS: f64 = 2.0;
/// Legs that are out of line by up to this many spacings may come into it as they move.
pub const NEAR_MISS_REACH: f64 = 6.0;
/// The distance, in influences, within which wires are pushed aside for a new one. Farther ones hold still.
pub const PUSH_REACH: f64 = 4.0;
/// How far past its corner a segment bears on others, in spacings: just under half, so that two corners a
/// spacing apart are free of each other.
pub const CORNER_REACH: f64 = 0.499;
/// The same for a leg from a diamond, which would rather pass close to another than leave its corner.
pub const DIAMOND_REACH: f64 = 0.2;
/// An arm with another wire within this many spacings of it is best kept short.
pub const CRAMPED: f64 = 0.75;

// Labels. Their costs are distances from a label's place along its wire.

/// The size of a text that is given no box, in spacings: 12 pixels by default.
pub const FONT_SIZE: f64 = 1.2;
/// The width of a letter and the height of a line in font sizes, on the ample side for a sans-serif font.
pub const LETTER_WIDTH: f64 = 0.62;
/// See [`LETTER_WIDTH`].
pub const LINE_HEIGHT: f64 = 1.25;
/// The places tried along each leg, as shares of the room on it, the middle first.
pub const STATIONS: [f64; 9] = [0.5, 0.375, 0.625, 0.25, 0.75, 0.125, 0.875, 0.0, 1.0];
/// Where no place beside the wire is clear, this many half spacings away are tried. Farther off, it has
/// no owner.
pub const MOST_STEPS_AWAY: u32 = 6;
/// For each unit of distance from the wire, which blurs whose label it is far more than a shift along it.
pub const LABEL_AWAY: f64 = 20.0;
/// For each unit by which a label is longer than its leg.
pub const LABEL_OVERHANG: f64 = 2.0;
/// In spacings, for each other wire on a shared stretch: the label could be any of theirs.
pub const LABEL_SHARER: f64 = 20.0;
/// A label is clearly its wire's where every other is this many spacings farther from it.
pub const OWNER_LEAD: f64 = 0.5;
/// For each unit that it lacks of that lead: a label anywhere along its wire is better than one in doubt.
pub const LABEL_RIVAL: f64 = 300.0;
/// For each unit that it covers of something, which outweighs all else.
pub const COVERING: f64 = 1e4;

// The editor and the proofs.

/// How far past an edit wires may be pushed aside, in influences. The rest of the drawing holds still.
pub const LOOSE_REACH: f64 = 2.0;
/// How far past that a long wire is mended, in influences: room to get round a few shapes.
pub const FOCUS_REACH: f64 = 20.0;
/// An area with more shapes and wires than this is not searched whole in a frame, which takes about a millisecond.
pub const MOST_IN_FRAME: usize = 60;
/// The wires of a shape with more than this are stretched as it moves, since a frame has no time to search for all.
pub const MOST_SOUGHT: usize = 8;
/// The longest step, in spacings, by which they are. After a longer one their old ways mean little.
pub const LONGEST_STRETCH: f64 = 10.0;
/// How far from an edit a link without a wire gets another try, in influences. A tidy tries them all.
pub const WAKING_REACH: f64 = 30.0;
/// Past this many links, no smaller set that must cross is sought: each takes a planarity test.
pub const MOST_TO_PRUNE: usize = 500;

// The index of rectangles.

/// The width of its smallest tiles, in spacings: about that of a few shapes.
pub const TILE: f64 = 32.0;
/// The tiles of each level are this many times as wide as those of the one below, so that levels are few.
pub const TILE_GROWTH: f64 = 4.0;
/// Looking a tile up takes as long as testing this many rectangles.
pub const TESTS_PER_TILE: f64 = 8.0;
