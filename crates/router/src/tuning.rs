//! Every figure by which the router is tuned, with its reason.
//!
//! Work is in expansions, and fees and tolls are in steps. `engine/terms.rs` applies the figures to a board.

/// The choice among approaches.
pub(crate) mod approach {
    /// From this many pitches a wire counts as long.
    pub const LONG: u64 = 64;
    /// The long wire for each signal, from which one layer is first routed by topology. Below it rip-up is the quicker.
    pub const TOPOLOGICAL_MEAN: f32 = 32.0;
    /// The share of long wire from which that is tried on several layers, where patterns fail.
    pub const FALLBACK_SHARE: f32 = 0.5;
    /// The share from which wires that may cross are planned and clipped. Among many short ones, whole searches cross less.
    pub const CROSSING_SHARE: f32 = 0.75;
    /// On a board with more load it is rip-up that finds room, and a failure says little about the approach.
    pub const ROOMY_LOAD: f32 = 0.5;
    /// Where wire claims one cell in this many and few nets are missing, repair comes before other approaches.
    pub const CROWDED: u64 = 4;
    /// With more tangle no layer can hold most long wires, and topology would search in vain. It is measured on so many of them.
    pub const MOST_TANGLE: f32 = 8.0;
    pub const SAMPLE: usize = 96;
    /// The most cells of a board that is routed with no plan.
    pub const MOST_CELLS: u64 = 1 << 24;
    /// After this much work, a board that lacks only a few nets is left to repair, which looks only at their surroundings.
    pub const RETRY_WORK: u64 = 40_000_000;
    /// The levels of repair that a draft gets before another approach is tried.
    pub const BRIEF_LEVELS: u32 = 2;
    /// The textbook's searches flood, so it is given up after about a second.
    pub const TEXTBOOK_WORK: u64 = 20_000_000;
    /// The shares of a time limit by which repair ends, and polish without and with missing nets to explain, so that later stages get a turn.
    pub const REPAIR_PERCENT: u32 = 88;
    pub const POLISH_PERCENT: [u32; 2] = [97, 93];
}

/// Routing one layer by topology.
pub(crate) mod topology {
    /// Past these sizes the mesh takes more memory than the board's windows would.
    pub const MOST_WALLS: usize = 100_000;
    pub const MOST_VERTICES: usize = 800_000;
    /// The same for the walls' tops and bottoms in all columns.
    pub const MOST_FIXTURES: usize = 8_000_000;
    /// A shorter wall's own corners measure the gaps beside it well enough.
    pub const LEAST_FOOTED_WALL: u32 = 2;
    /// The expansions for rip-up: for any board, and for each cell between the links' ends. Twice that ends all work.
    pub const WORK: [u64; 2] = [1_000_000, 6];
    /// Where there are other ways, a layer is left once failed searches have taken this much more than the rest.
    pub const WASTE: u64 = 200_000;
    /// Once each link has had its turn, rip-up gets this much more, and relief as much again as those two.
    /// A weave that has gone wrong only gets worse, so other prices are the better use of work.
    pub const RELIEF: u64 = 100_000;

    #[derive(Clone, Copy)]
    pub struct Prices {
        /// That of ripping up a strand, as a share of the two links' lengths.
        pub fee: f64,
        /// That of one wire too many on an edge, in spans of the board.
        pub overflow: f64,
        /// A strand that has been ripped up this often may no longer rip up others, which ends a circle of them.
        pub rip_ups: u32,
    }

    /// The first suits buses, where nearly any detour is better than a conflict. If it leaves links over on a board's only
    /// layer, the others are tried two at a time: among many obstacles, one long detour forces ever longer ones.
    pub const PRICES: [Prices; 7] = [
        Prices { fee: 1.0, overflow: 1.0, rip_ups: 6 },
        Prices { fee: 0.3, overflow: 0.1, rip_ups: 12 },
        Prices { fee: 0.3, overflow: 1.0, rip_ups: 6 },
        Prices { fee: 1.0, overflow: 0.1, rip_ups: 12 },
        Prices { fee: 0.5, overflow: 0.03, rip_ups: 12 },
        Prices { fee: 0.15, overflow: 0.3, rip_ups: 12 },
        Prices { fee: 0.6, overflow: 0.3, rip_ups: 24 },
    ];
    /// Other prices are tried while fewer than one link in this many is lost, as the board may then be routable, and the work is below the second.
    pub const RETRIES: [u64; 2] = [8, 3_000_000];
    /// The mesh can underrate an edge's room, so one that stays too full is left for the drawing to judge.
    pub const FUTILE_RELIEFS: u32 = 6;
    /// How often the wires are drawn, and those that jam sent another way.
    pub const DRAWINGS: u32 = 6;
    /// A tree's link looks this many times as far as its ends are apart, with these pitches added. Beyond that, rip-up is better.
    pub const TREE_DETOUR: [f64; 2] = [3.0, 8.0];
    /// A tree's link is put off when its way is longer than expected by this factor and these cells, as another may do better.
    pub const TREE_SLACK: [f64; 2] = [1.01, 0.06];
}

/// The plan for long wires.
pub(crate) mod plan {
    /// The least length that is planned, in pitches: when other approaches have failed, usually, and where a plan costs
    /// wire or nets, so that it pays only in place of a vast window.
    pub const SHORT: u32 = 12;
    pub const LONG: u32 = 128;
    pub const VERY_LONG: u32 = 1024;
    /// From this length, in a pair and in a tree, a pattern is quicker than a search, and leaves more room. Shorter wires are cheaper with fewer
    /// vias than a pattern has. On a board of less area the search takes no time anyway.
    pub const PATTERNED: [u32; 2] = [32, 16];
    pub const LEAST_PATTERNED_AREA: u64 = 128 * 128;
    /// How many pitches a run may lie from its course: half a tile.
    pub const SPREAD: i32 = 8;
    /// The pitches left free on each side of a gap, and the fewest that a piece between gaps is worth keeping for.
    pub const GAP_SLACK: usize = 3;
    pub const LEAST_PIECE: usize = 8;
    /// What going round something is expected to cost, in steps: for itself, for each of its cells, and for each
    /// beyond this many pitches. What is that long is a wire or a wall, beside which the room is taken too.
    pub const HIT: [u32; 3] = [4, 2, 8];
    pub const SMALL_HIT: u32 = 4;
    /// A run of up to this many pitches may go against its layer's direction, where it is in few wires' way.
    pub const JOG: u32 = 2;
    /// Between ends that are more cells apart, a pattern is first looked for in their box alone.
    pub const FAR: u32 = 1024;
    /// Where wires may cross, the free lanes whose crossings are counted. More save under 1% of cost.
    pub const COUNTED_LANES: i32 = 32;
    /// From this length in pitches, polish gains under 1% on a wire that was laid whole, and is left out.
    pub const TAUT: u32 = 128;
    /// The fewest and the most connections that are planned side by side. More are while at most one in this many is planned twice.
    pub const BATCH: [usize; 2] = [2, 1024];
    pub const BATCH_LOSSES: usize = 8;
    /// They do not count each other's crossings, so they are at most one in this many of all.
    pub const BATCH_SHARE: usize = 24;
    /// A plan that leaves this share of its connections to the tiles and windows is good enough.
    pub const FEW_LEFT: f32 = 0.1;
    /// Where a lane costs too much in regions, the next that is tried is this far on.
    pub const TOLL_STRIDE: i32 = 8;
    /// The lanes times the regions that one pattern looks at.
    pub const TOLL_WORK: i32 = 16_384;
}

/// The global route.
pub(crate) mod tiles {
    /// A tile's side in pitches, unless that makes more than this many.
    pub const TILE: i32 = 16;
    pub const MOST_TILES: i32 = 1 << 18;
    /// The share of its lanes that an edge is planned to use. The rest is for detours.
    pub const USABLE: f32 = 0.85;
    /// What a full edge costs, in tiles, and what each round in which it overflows adds for good.
    pub const FULL: u64 = 4;
    pub const HISTORY: u64 = 1;
    /// Overflows that outlast this many rounds seldom end.
    pub const ROUNDS: usize = 6;
    /// The search work for each tile of the connections' length, and for the board.
    pub const WORK: [u64; 2] = [200, 1_000_000];
}

/// Routing nets with a common free end as a flow.
pub(crate) mod flow {
    /// Fewer nets on one block are routed as well by rip-up, and with straighter wires.
    pub const LEAST_NETS: usize = 16;
    /// The most cells of a window in which the draft routes a flow. A larger one is for the plan.
    pub const MOST_CELLS: u64 = 4_000_000;
    /// What it costs to take over another wire's way, in steps. Each such meeting leaves two bends.
    pub const TAKEOVER: u32 = 4;
    /// How far a wire steps aside to find a straight way.
    pub const MOST_ASIDE: i32 = 3;
    /// The A* weight, as in the draft.
    pub const WEIGHT: f32 = 1.25;
    /// Each wire may take a flood of the window, so a few seconds end it.
    pub const WORK: u64 = 40_000_000;
}

/// Windows, and the stretches of long wires in them.
pub(crate) mod windows {
    /// The area of a window whose cells stay in a processor's cache, and the least that is worth opening.
    pub const AREA: u64 = 100_000;
    pub const LEAST_AREA: u64 = 64 * 64;
    /// On several layers wires stay near their ends, so a window is at most one part in this many of the board, which gives
    /// threads enough of them. Below this area it costs more wire than that gains.
    pub const SHARE: u64 = 12;
    pub const LEAST_SHARE: u64 = 30_000;
    /// A long wire that fails in stretches is routed whole if it spans no more than this.
    pub const MOST_AREA: u64 = 1 << 20;
    /// Work on a signal grows with the square of its sites. So one with more is routed in pieces, in windows that hold about so many.
    pub const FEW_SITES: usize = 256;
    pub const SITES: u64 = 128;
    /// The largest share of a round's work that one cut may leave for the next.
    pub const DEFERRAL: f64 = 0.3;
    /// How far a stretch's searches may at first stray, in pitches.
    pub const STRETCH_MARGIN: u32 = 8;
    /// The room round a window's jobs for the wires that they push aside, in pitches: at first, more in each round, and after the draft.
    pub const PADDING: [u32; 3] = [24, 4, 32];
    /// Cuts are tried at this many places across an area.
    pub const CUT_PLACES: usize = 64;
    /// About the length of a stretch.
    pub const STRETCH: u32 = 128;
    /// A long wire is routed whole, or given up, after this many rounds in which a stretch of it fails.
    pub const STRIKES: u8 = 3;
    /// Up to this many slots, wiping the last window's memory is quicker than touching new pages.
    pub const MOST_WIPED_SLOTS: usize = 1 << 21;
    /// Solids on all layers with more cells than this get only their outline drawn.
    pub const HOLLOW_ABOVE: u64 = 1024;
}

/// One signal's searches.
pub(crate) mod search {
    /// What setting a search up counts as, in expansions, besides its ends.
    pub const SEARCH_WORK: u64 = 16;
    /// The expansions of each end's first try: at least, and for each step between the ends.
    pub const FIRST_TRY: [u64; 2] = [64, 100];
    /// Above this A* weight a path need not be the cheapest, so on several layers a cell is one state whatever the heading.
    /// That saves a fifth of the work. On one layer it has cost a net.
    pub const LAX_WEIGHT: f32 = 1.15;
    /// Each later try has this many times as much, so that the earlier ones cost little.
    pub const TRY_GROWTH: u64 = 8;
    /// The most cells of the first terminal that are tried one by one.
    pub const FIRST_CELLS: usize = 64;
    /// The same for showing that a net has no path.
    pub const MOST_STARTS: usize = 256;
    /// The most parts of the home piece from which the nearest other part is looked for.
    pub const LOOKOUTS: usize = 64;
    /// A winding stretch of wire counts as one patch while it is no thicker than this.
    pub const PATCH_THICKNESS: i32 = 3;
}

/// The distance field that leads a search which would flood.
pub(crate) mod lookahead {
    /// The cells of a field that take as long as one expansion.
    pub const CELLS_AN_EXPANSION: u64 = 8;
    /// A smaller box is soon flooded, and a larger field takes too much memory.
    pub const LEAST_CELLS: u64 = 256;
    pub const MOST_CELLS: u64 = 1 << 22;
    /// What a plain search that floods scores, and the score from which searches start with a field. Each takes one
    /// off, and one that does not flood halves it, so that a rare flood changes little.
    pub const FLOODS: [u8; 2] = [14, 16];
    /// Among walls a search is dear. So on several layers a rip-up then costs this much more, and a victim loses at most
    /// these pitches on each side of a conflict.
    pub const SURCHARGE: u32 = 6;
    pub const SLACK: u32 = 12;
    /// Walls matter where they make the way this many times as dear as a straight one.
    pub const TELLING_DETOUR: f32 = 1.2;
    /// The A* weight where the field knows every price. It only breaks ties.
    pub const EXACT_WEIGHT: f32 = 1.1;
}

/// The first routing.
pub(crate) mod draft {
    /// The A* weight. The estimate knows nothing of crossings, so it falls further short where they are allowed.
    pub const WEIGHT: [f32; 2] = [1.25, 1.5];
    /// What a step against a layer's favoured axis costs extra, in eighths of a step.
    pub const LEAN: u32 = 6;
    /// The same on a large board of over two layers with no more than this load. It saves vias that polish would not find.
    pub const LIGHT_LEAN: u32 = 4;
    pub const LIGHT_LOAD: f32 = 0.25;
    /// A search first strays this many pitches, and a quarter of its span more, up to the second.
    pub const MARGIN: [u32; 2] = [6, 256];
    /// The first wave holds signals of up to this many times the median length, or this many pitches.
    pub const FIRST_WAVE: [u32; 2] = [4, 64];
    /// A path that rips up more wires is left to repair, and so is a signal that has ripped up this many in all.
    pub const VICTIMS: usize = 12;
    pub const BLAME: u32 = 40;
    /// The fee for a wire, and for one that should move only if it must. They hold where a via and a bend cost this much together.
    pub const FEE: f32 = 6.0;
    pub const KEPT_FEE: f32 = 64.0;
    pub const USUAL_TURNS: u32 = 4;
    /// What each conflict adds to a cell's price.
    pub const HISTORY_COST: f32 = 0.5;
    /// The pitches that a victim loses on each side of a conflict.
    pub const SLACK: u32 = 64;
    /// A window is stuck after these turns without a gain, and this work for each cell of the board, up to the second.
    pub const IDLE_TURNS: u64 = 24;
    pub const IDLE_WORK: [u64; 2] = [100, 700_000];
    /// After this many rounds a sweep ends with the first that changes nothing.
    pub const IDLE_ROUNDS: u32 = 16;
    /// Each wave costs a pass over the board, so more priorities than this share their waves in bands.
    pub const BANDS: usize = 32;
    /// A wave of at least this many signals that mostly fails shows that the board is full.
    pub const TELLING_WAVE: usize = 8;
    /// A wave that gains this many nets for each one of higher priority that it loses is kept for now.
    pub const GAIN_A_LOSS: i32 = 16;
    /// About this share of a wire's steps go against its layer's favoured axis.
    pub const AGAINST_THE_LEAN: f32 = 0.38;
}

/// Racing candidates round the missing nets.
pub(crate) mod repair {
    /// The most candidates, by effort, and the most at one level.
    pub const CANDIDATES: [u32; 3] = [1, 64, u32::MAX];
    pub const MOST_SIDE_BY_SIDE: u32 = 8;
    /// A unit of work is this much, and as much as the draft took, up to the second.
    pub const UNIT: [u64; 2] = [1_500_000, 6_000_000];
    /// The fewer signals are missing, the likelier they fit. So the units are the first over their number, up to the second.
    pub const UNITS: [u64; 2] = [300, 10];
    /// The draft effort gets one in this many of that. The best gets at least the second.
    pub const DRAFT_SHARE: u64 = 16;
    pub const BEST_WORK: u64 = 300_000_000;
    /// A small board has few routings to try: this many quarters of its cells squared, by effort and then with a time limit.
    pub const SMALL_BOARD: [u64; 4] = [1, 16, 1600, 80_000];
    /// With more than one signal in this many missing, and more than the second, candidates insert one at a time.
    pub const OVERFULL: [usize; 2] = [16, 48];
    /// They then try for that second number, and one in this many of the missing.
    pub const OVERFULL_TRIES: usize = 32;
    /// With this many missing, in the same terms, what matters is the approach or the choice of nets.
    pub const FAR_FROM_DONE: [usize; 2] = [8, 16];
    /// At level 0: the room in pitches, the work for so many tries, and that for each cell of wire. They double up to the top level.
    pub const ROOM: u32 = 16;
    pub const WORK: u64 = 2_000_000;
    pub const TRIES_A_WORK: u64 = 8;
    pub const CELL_WORK: u64 = 200;
    pub const TOP_LEVEL: u32 = 7;
    /// What candidates draw their terms from. The first two of each do best on average. A memory of 0 forgets nothing.
    pub const WEIGHTS: &[f32] = &[1.25, 1.5, 1.0];
    pub const FEES: &[f32] = &[6.0, 6.0, 2.0, 4.0, 12.0, 32.0];
    pub const GROWTHS: &[f32] = &[1.0, 1.0, 1.5, 2.0];
    pub const HISTORY_COSTS: &[f32] = &[0.5, 0.5, 0.25, 1.0, 2.0, 4.0];
    pub const SLACKS: &[f32] = &[6.0, 12.0, 4.0, 64.0];
    pub const MEMORIES: &[f32] = &[0.25, 0.25, 1.0, 4.0, 0.0];
    /// Present cost, history cost and memory of a negotiation. Its searches pay tolls everywhere, and so need this A* weight.
    pub const NEGOTIATIONS: &[(f32, f32, usize)] =
        &[(4.0, 1.0, 16), (4.0, 2.0, 10), (3.0, 0.5, 40), (8.0, 2.0, 20)];
    pub const NEGOTIATION_WEIGHT: f32 = 1.5;
    /// What opening a window counts as, besides its cells.
    pub const WINDOW_WORK: u64 = 200;
    /// The fewest turns after which fees ease.
    pub const LEAST_CALM: usize = 200;
}

/// Choosing the nets to leave out. `Auction` says what its terms mean; they did best on random pairs on two layers.
pub(crate) mod auction {
    /// From this load a board is unlikely to be finished, and the draft is brief.
    pub const LOAD: f32 = 0.7;
    /// The prize is steered by the share of wires in conflict, which is only steady among this many.
    pub const LEAST_SIGNALS: usize = 100;
    /// A board is packed where wire claims one cell in this many.
    pub const PACKED: u64 = 3;
    /// The most cells of wire, as its one window takes some hundred expansions for each.
    pub const MOST_CELLS: u64 = 400_000;
    /// The work for each cell of wire and at most, and what each effort multiplies that by.
    pub const WORK: [u64; 2] = [260, 40_000_000];
    pub const EFFORTS: [u64; 3] = [1, 1, 8];
    /// Repair then gets one part in this many of that work, and goes on only if it gains one net in the second.
    pub const TRIAL: u64 = 32;
    pub const TRIAL_GAIN: usize = 100;
    /// One part in this many of it is left for fitting in what has lost.
    pub const SPARE: u64 = 12;
    /// What a step against a layer's favoured axis costs extra, and the most that a via costs, in eighths of a step.
    pub const LEAN: u32 = 12;
    pub const VIA: u64 = 18;
    pub const PACE: f32 = 2.3;
    pub const PRESENT_COST: [f32; 2] = [0.9, 14.0];
    pub const HISTORY_COST: f32 = 1.0;
    pub const MEMORY: usize = 125;
    pub const PRIZE: [f32; 2] = [1.15, 1.55];
    pub const STRIFE: [f32; 2] = [0.9, 0.02];
    pub const GAIN: f32 = 0.15;
    pub const STIRRING: f32 = 0.06;
    pub const RETRIES: f32 = 0.35;
}

/// The SAT solver, between levels of repair.
#[cfg_attr(not(feature = "exact"), expect(dead_code))]
pub(crate) mod exact {
    /// The levels after which the normal effort calls it, and the last of its own levels at the best.
    pub const AFTER_LEVELS: [u32; 2] = [0, 3];
    pub const TOP_LEVEL: u32 = 4;
    /// Its work for each goal, which triples with each of its levels.
    pub const WORK: u64 = 1_000_000;
    /// Bounds the memory of one formula, to about 100 MB.
    pub const MOST_WRITING: u64 = 3_000_000;
    /// The least work of writing a cell down, by which hopeless sizes are refused unseen.
    pub const CELL_WORK: u64 = 60;
    /// The work for narrowing down the nets in conflict.
    pub const CONFLICT_WORK: u64 = 3_000_000;
    /// The number of goals that are tried side by side.
    pub const SIDE_BY_SIDE: usize = 2;
    /// A signal with more strands than this keeps its wire, because each one multiplies the formula.
    pub const MOST_STRANDS: usize = 12;
}

/// What the solver's steps count as.
#[cfg(feature = "exact")]
pub(crate) mod sat {
    /// The work of each step, in search expansions that take as long.
    pub const CLAUSE_WORK: u64 = 3;
    pub const ASSIGNMENT_WORK: u64 = 2;
    pub const CONFLICT_WORK: u64 = 150;
    pub const LEARNT_LITERAL_WORK: u64 = 6;
    /// The work between two questions whether to stop.
    pub const ASK_EVERY: u64 = 4096;
}

/// Shortening wires.
pub(crate) mod improve {
    /// Up to this many signals each get the cheapest path there is. With more, this A* weight halves the work for 0.2% of cost.
    pub const FEW_SIGNALS: usize = 64;
    pub const WEIGHT: f32 = 1.1;
    /// With more than this many, a new path stays within these pitches of the old one's box, and one more for so many of its steps.
    pub const MANY_SIGNALS: usize = 1000;
    pub const STRAY: [u32; 2] = [2, 32];
    /// A search can flood the board for a step or two. So signals share this work, and get some for each of their cells.
    pub const POOL: u64 = 8_000_000;
    pub const CELL_WORK: u64 = 16;
    /// The least share, without and with regions, among which nearly every search floods.
    pub const LEAST_WORK: [u64; 2] = [50_000, 2_000];
    /// Up to this area long wires are polished whole: on one layer, where they wind far, and on several. Above it they are
    /// polished in squares of at least this many pitches.
    pub const SMALL_BOARD: [u64; 2] = [400_000, 100_000];
    pub const LEAST_SQUARE: u32 = 16;

    /// A window's work on exchanging nets for cheaper ones, usually and after an auction, which has chosen already. And its room.
    pub const EXCHANGE_WORK: [u64; 2] = [500_000, 50_000];
    pub const EXCHANGE_ROOM: u32 = 128;
    /// A pass of replanning at the best effort: its work in all, and at least and at most for each cell.
    pub const BEST_REPLAN: [u64; 3] = [10_000_000, 20, 200];
    /// The same at the normal effort, as one wire alone can seldom undo a crossing. Spread more thinly, it is left out.
    pub const CROSSING_REPLAN: [u64; 3] = [1_500_000, 40, 150];
    /// The passes in a row that may save nothing, without and with a time limit. Without one, this work ends them too.
    pub const IDLE_PASSES: [u32; 2] = [6, 200];
    pub const BEST_WORK: u64 = 150_000_000;
    /// Looks may add one part in this many to a diagram's cost.
    pub const LOOKS_SHARE: u64 = 100;
}

/// Polish in words of bits.
pub(crate) mod wave {
    /// With more levels, or more words in all of them, A* is the quicker.
    pub const MOST_LEVELS: i32 = 160;
    pub const MOST_WORDS: usize = 1 << 20;
    /// The words that take as long as one expansion.
    pub const WORDS_AN_EXPANSION: usize = 4;
    /// A larger window is mostly untouched, and not worth reading.
    pub const MOST_CELLS: usize = 1 << 23;
}

/// Moving a wire with its neighbours.
pub(crate) mod replan {
    /// What a move counts as besides its searches, in expansions.
    pub const MOVE_WORK: u64 = 60;
    /// The most wires that one move reroutes, and that one of them rips up.
    pub const MOVE_TURNS: usize = 10;
    pub const TURN_VICTIMS: usize = 4;
}

/// Centring and spacing wires.
pub(crate) mod tidy {
    /// The most cells that a bar looks to either side.
    pub const SIGHT: i32 = 64;
    /// Wires that share a channel even out a little with each pass.
    pub const PASSES: usize = 4;
    /// A signal's time grows with the square of its paths.
    pub const MOST_PATHS: usize = 128;
}

/// Finding a net's blockers.
pub(crate) mod probe {
    /// Each wire in the way costs this many steps, so that few are named.
    pub const FEE: u32 = 24;
    /// Any path will do to name blockers, so the search may rush.
    pub const INFLATION: f32 = 3.0;
    /// It rushes more for each this many steps of a net's length.
    pub const RUSH_LENGTH: f32 = 100.0;
}

/// Arguing that nets cannot all be routed.
pub(crate) mod proofs {
    /// The steps for each kind of argument, by effort.
    pub const STEPS: [usize; 3] = [2_000_000, 10_000_000, 100_000_000];
    /// Proofs index every net, so repair asks for them only after this work for each net, and at least the second.
    pub const EARLY_AFTER: [u64; 2] = [200, 500_000];
    /// They seldom cover more missing nets than this.
    pub const MOST_MISSING: usize = 200;
    /// What the planarity test takes for each edge.
    pub const STEPS_AN_EDGE: usize = 160;
    /// The signals nearest to an unrouted one that are looked at first.
    pub const NEAREST: usize = 32;
    /// Narrow bands are cut into single cells while there are fewer tiles than this.
    pub const FEW: usize = 16_000;
    /// Bounds the memory of a network, to about 100 MB.
    pub const MOST: usize = 300_000;
    /// The room around a net, and around one end of a net that is too long to look at as a whole.
    pub const AROUND_NET: u32 = 24;
    pub const AROUND_END: u32 = 12;
    /// What building a network takes for each tile.
    pub const STEPS_A_TILE: usize = 40;
    /// A cut is moved at most this often towards the place that shows it best.
    pub const MOST_ADVANCES: usize = 64;
}

/// Showing that a terminal is walled in.
pub(crate) mod walls {
    /// How far around a terminal to look for its walls, in turn.
    pub const REACHES: [u32; 5] = [2, 12, 64, 512, crate::limits::SIDE];
    /// What a flood takes for each tile.
    pub const STEPS_A_TILE: usize = 12;
}

/// The editor.
pub(crate) mod editor {
    /// The cells around a net that its first excerpt takes in.
    pub const ROOM: u32 = 12;
    /// After this many excerpts that were too small, the whole problem is taken.
    pub const MOST_EXCERPTS: u32 = 5;
    /// More areas than this are merged.
    pub const MOST_AREAS: usize = 16;
}
