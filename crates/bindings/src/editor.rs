//! The editing handle.

use blockroute::{Changes, Options};

use crate::control::Control;
use crate::exchange::{Reply, read, write};
use crate::grid::{read_previous, write_routed};
use crate::handle::{Follows, Handle};
use crate::refusal::Refusal;

/// A [`blockroute::Editor`] that speaks JSON.
pub type Editor = Handle<blockroute::Editor>;

impl Follows for blockroute::Editor {
    type Edit = blockroute::Edit;

    fn apply(&mut self, edit: Self::Edit) -> Result<(), Refusal> {
        Ok(Self::apply(self, edit)?)
    }

    fn set_options(&mut self, options: Options) {
        Self::set_options(self, options);
    }

    fn follow(&mut self, is_tidy: bool) -> Changes {
        if is_tidy { self.tidy() } else { self.reroute() }
    }
}

impl Editor {
    /// Routes a problem and keeps it. `previous` is a routing or `null`.
    pub fn new(problem: &str, previous: &str, options: &str, control: &Control) -> Result<Self, Refusal> {
        Self::open(options, control, |options| {
            Ok(blockroute::Editor::with_routing(
                read("problem", problem)?,
                &read_previous(previous)?,
                options,
            )?)
        })
    }

    /// Gives the problem with every edit so far.
    pub fn problem(&self) -> String {
        write(self.editor.problem())
    }

    /// Gives `{routing, cost, stats}`.
    pub fn routing(&self) -> String {
        write_routed(self.editor.routing(), &self.editor.problem().rules)
    }

    /// Gives the unrouted nets, with their proofs.
    pub fn explain(&mut self, control: &Control) -> String {
        write(&self.under(control).explain())
    }

    /// Gives the paths of the net with this id, or `null`.
    pub fn paths(&self, net: &str) -> Reply {
        Ok(write(&self.editor.paths(&read::<String>("net", net)?)))
    }
}
