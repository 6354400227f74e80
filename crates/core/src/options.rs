//! How to route.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

type Callback = Arc<dyn Fn(Progress) + Send + Sync>;

/// How to route. The same problem and options give the same routing on any number of threads,
/// unless a time limit or a cancel cuts the run short.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// How hard to try.
    pub effort: Effort,
    /// Seeds every random choice.
    pub seed: u64,
    /// The number of threads; rayon's current pool if absent.
    pub threads: Option<usize>,
    /// When to stop and return the best routing so far.
    pub time_limit: Option<Duration>,
    /// The order in which nets are first routed.
    pub order: Order,
    /// How often one wire may be ripped up; 0 turns rip-up off. The effort decides if absent.
    pub rip_up: Option<u32>,
    /// The most candidates to try where nets are left over. The effort decides if absent.
    pub candidates: Option<u32>,
    /// Whether to shorten wires and space them out at the end. The effort decides if absent.
    pub polish: Option<bool>,
    /// Stops the run from another thread.
    pub cancel: Option<Cancel>,
    pub(crate) progress: Option<Callback>,
}

impl Options {
    /// The plain sequential router: one pass in the listed order, with every other stage off.
    pub fn sequential() -> Self {
        Self {
            order: Order::Listed,
            rip_up: Some(0),
            candidates: Some(1),
            polish: Some(false),
            ..Self::default()
        }
    }

    /// Sets the effort.
    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets the time limit.
    #[must_use]
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Lets `cancel` stop the run.
    #[must_use]
    pub fn with_cancel(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    /// Calls `callback` as each stage starts and about 20 times a second, from any routing thread.
    #[must_use]
    pub fn with_progress(self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(callback)), ..self }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("effort", &self.effort)
            .field("seed", &self.seed)
            .field("threads", &self.threads)
            .field("time_limit", &self.time_limit)
            .field("order", &self.order)
            .field("rip_up", &self.rip_up)
            .field("candidates", &self.candidates)
            .field("polish", &self.polish)
            .finish_non_exhaustive()
    }
}

/// How hard to try.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effort {
    /// A quick look: little patience with stubborn nets, and no polish.
    Draft,
    /// Finishes most boards, with short wires.
    #[default]
    Normal,
    /// Finishes nearly anything that can be finished, and improves while the time limit allows.
    Best,
}

impl Effort {
    /// The one of three values that goes with this effort.
    pub fn choose<T>(self, [draft, normal, best]: [T; 3]) -> T {
        match self {
            Self::Draft => draft,
            Self::Normal => normal,
            Self::Best => best,
        }
    }
}

/// The order in which nets are first routed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Order {
    /// As the problem lists them.
    Listed,
    /// Shortest first.
    #[default]
    Shortest,
    /// Shuffled by the seed.
    Random,
}

/// A token that stops a run, which then returns the best legal routing so far.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A token that is not yet cancelled. Its clones share its state.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every run that holds this token.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// What the router is doing.
    pub stage: Stage,
    /// About how many nets have a wire.
    pub routed: u64,
    /// The problem's nets.
    pub nets: u64,
}

/// What the router is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// Routing net after net, and ripping up what is in the way.
    Draft,
    /// Trying candidates on the nets that are left over.
    Repair,
    /// Shortening wires.
    Polish,
    /// Finding out why the remaining nets have no wire.
    Explain,
}
