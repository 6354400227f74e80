//! A problem and its routing, kept in step through edits.
//!
//! The editor holds no cells. It cuts an excerpt out of the problem around what changed, and
//! validates, routes and verifies that as a problem of its own.

mod apply;
mod edit;
mod excerpt;
mod homecoming;
mod mend;
mod proofs;
mod sheet;
mod shorthands;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use blockroute_core::{Options, Stats, Threads};

use crate::geometry::{Cell, Rect};
use crate::model::{Error, Problem, Route, Routing, Unrouted};
use crate::solve::kept_wires;
use excerpt::Scope;
use sheet::{Paths, Sheet};

pub use edit::{Edit, ObstacleKey};

/// A long-lived handle that follows edits to a problem, and moves only the wires that must move.
///
/// An edit changes the problem at once, or is refused and changes nothing. The wires follow at the
/// next [`reroute`](Self::reroute).
///
/// ```
/// use blockroute::{Block, Editor, Net, Options, Problem, Terminal};
///
/// let mut problem = Problem::new(30, 20);
/// problem.blocks = vec![Block::new("cpu", 1, 1, 4, 4), Block::new("ram", 12, 2, 4, 4)];
/// problem.nets = vec![Net::new("data", [Terminal::block("cpu"), Terminal::block("ram")])];
/// let mut editor = Editor::new(problem, Options::default())?;
///
/// editor.move_block("ram", 20, 10)?;
/// assert_eq!(editor.reroute().changed, ["data"]);
/// assert!(editor.move_block("ram", 2, 2).is_err()); // It would overlap "cpu".
/// assert!(editor.routing().is_complete());
/// # Ok::<(), blockroute::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Editor {
    sheet: Sheet,
    options: Options,
    threads: Threads,
    /// Where the problem has changed since the last reroute.
    touched: Scope,
    /// Whether a solid or a pin has gone from anywhere since then.
    has_opened: bool,
    /// The wires of the nets removed since then.
    departed: BTreeMap<String, Paths>,
    stats: Stats,
    routing: OnceLock<Routing>,
}

impl Editor {
    /// Routes a problem as [`route`](crate::route) does, and keeps it for editing.
    ///
    /// # Errors
    ///
    /// If the problem is invalid or past the [limits](crate::limits).
    pub fn new(problem: Problem, options: Options) -> Result<Self, Error> {
        Self::with_routing(problem, &Routing::default(), options)
    }

    /// Starts from an earlier routing, as [`reroute`](crate::reroute) does.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new). Nothing in `previous` is an error.
    pub fn with_routing(problem: Problem, previous: &Routing, options: Options) -> Result<Self, Error> {
        problem.validate()?;
        let mut editor = Self {
            sheet: Sheet::new(problem, previous),
            threads: Threads::new(&options),
            options,
            touched: Scope::from(Rect::EVERYWHERE),
            has_opened: false,
            departed: BTreeMap::new(),
            stats: Stats::default(),
            routing: OnceLock::new(),
        };
        editor.reroute();
        Ok(editor)
    }

    /// The problem, with every edit so far.
    pub fn problem(&self) -> &Problem {
        &self.sheet.problem
    }

    /// The whole routing, which is always legal for [`problem`](Self::problem). Wires that an edit
    /// has broken count as unrouted until the next [`reroute`](Self::reroute).
    ///
    /// The first call after a change copies and recounts every wire. To follow a drag, read the
    /// [`paths`](Self::paths) of the nets in [`Changes`](crate::Changes) instead.
    pub fn routing(&self) -> &Routing {
        self.routing.get_or_init(|| {
            let Sheet { problem, entries, .. } = &self.sheet;
            let paths = entries.iter().map(|entry| entry.paths.as_slice());
            let mut routing = self.threads.run(|| kept_wires(problem, paths));
            let mut is_routed = vec![false; entries.len()];
            let place = |id: &String| self.sheet.nets.get(id).copied();
            routing
                .routes
                .iter()
                .filter_map(|Route { net, .. }| place(net))
                .for_each(|at| is_routed[at] = true);
            routing.unrouted.sort_by_cached_key(|failure| place(&failure.net));
            for Unrouted { net, reason, blockers, .. } in &mut routing.unrouted {
                if let Some(failure) = place(net).and_then(|at| entries[at].failure.as_ref()) {
                    (*reason, *blockers) = (failure.reason, failure.blockers.clone());
                    blockers.retain(|id| place(id).is_some_and(|at| is_routed[at]));
                }
            }
            Routing { stats: self.stats, ..routing }
        })
    }

    /// A net's paths as of the last [`reroute`](Self::reroute), if it has any. This takes constant time.
    pub fn paths(&self, net: &str) -> Option<&[Vec<Cell>]> {
        Some(self.sheet.entries[*self.sheet.nets.get(net)?].paths.as_slice())
            .filter(|paths| !paths.is_empty())
    }

    /// The unrouted nets of the [`routing`](Self::routing), each with its proof where one is found.
    ///
    /// This looks at the whole board, within the time limit, so ask when a drag has ended.
    pub fn explain(&self) -> Vec<Unrouted> {
        let unrouted = self.routing().unrouted.clone();
        self.threads.run(|| proofs::with_proofs(self.problem(), unrouted, &self.options))
    }

    /// How the last [`reroute`](Self::reroute) went.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The options of each [`reroute`](Self::reroute). A time limit holds for each call alone.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Replaces the options, say for a fresh [`Cancel`](crate::Cancel). No wire moves because of it.
    pub fn set_options(&mut self, options: Options) {
        if options.threads != self.options.threads {
            self.threads = Threads::new(&options);
        }
        self.options = options;
    }

    /// Ends the editing, and hands back the problem and its [`routing`](Self::routing).
    pub fn into_parts(mut self) -> (Problem, Routing) {
        self.routing();
        (self.sheet.problem, self.routing.take().unwrap_or_default())
    }
}
