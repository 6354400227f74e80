//! The tries of a run, and when it ends.

use std::time::Duration;

use blockroute_core::{Effort, Options};

use super::lattice::LARGE_LATTICE;
use super::negotiation::{BRISK_GROWTH, Push};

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
    /// Whether nets in a [jam](super::jams) may narrow and cut planes early.
    pub relieves_jams: bool,
    /// Unless there is a [deadlock](super::is_deadlock).
    pub push: Push,
    /// The nodes of the lattice, if a finer one can follow.
    pub coarse_nodes: Option<u64>,
    /// From this round on, a net that is ripped up moves to the finest lattice.
    pub rounds_to_refine: u32,
    /// The growth of the present cost once [few nets](super::FEW_NETS) conflict.
    pub last_growth: f64,
}

impl Budget {
    /// For a negotiation that only makes room on a routed board.
    pub(super) const fn brief(rounds: u32, stalls: u32, work: u64) -> Self {
        Self {
            rounds,
            stalls,
            work,
            relieves_jams: false,
            push: Push::Hard,
            coarse_nodes: None,
            rounds_to_refine: 3,
            last_growth: BRISK_GROWTH,
        }
    }
}

/// The budget of a [siege](super::Try::Siege), in which a gain takes tens of rounds to show. On a board that
/// [is jammed](is_jammed), no fresh start follows that needs its share of the work.
pub(crate) fn siege_budget(usual: Budget, is_jammed: bool) -> Budget {
    let (stalls, times) = if is_jammed { (usual.stalls * 5, 8) } else { (usual.stalls * 5 / 2, 3) };
    Budget {
        stalls,
        work: (times * usual.work).min(100_000_000).max(usual.work),
        push: Push::Gentle,
        ..usual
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
        let rounds = options.rip_up.unwrap_or(20 * stalls);
        let budget = Budget {
            relieves_jams: true,
            push: Push::Firm,
            rounds_to_refine: 0,
            ..Budget::brief(rounds, stalls, work)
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

/// Whether a first try has left so many connections open that the board lacks room all over. A fresh start would only
/// meet the same jam, but long repairs can wear it down.
pub(crate) fn is_jammed(open: usize, terminals: usize) -> bool {
    open > 15 && open.saturating_mul(50) > terminals
}

/// Whether work on such a board goes on, given the fewest connections that were open after each try, and the work so far.
pub(crate) fn is_jam_easing(opens: &[usize], work: u64, budget: u64) -> bool {
    let open = opens[opens.len() - 1];
    let before = opens.iter().rev().nth(if open > MANY_OPEN { 1 } else { 2 });
    // The last few connections come by luck, and tries for them are short.
    let has_gained = open <= MANY_OPEN / 2 || before.is_none_or(|&before| open <= before * 3 / 4);
    has_gained && work < (120 * budget).min(600_000_000)
}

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
