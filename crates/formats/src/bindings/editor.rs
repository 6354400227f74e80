//! The editing handle.

use blockroute::Cancel;

use super::exchange::{Reply, read, write};
use super::grid::{read_previous, write_routed};
use super::refusal::Refusal;
use super::settings;

/// A [`blockroute::Editor`] that speaks JSON.
pub struct Editor(blockroute::Editor);

impl Editor {
    /// Routes a problem and keeps it. `previous` is a routing or `null`.
    pub fn new(problem: &str, previous: &str, options: &str, cancel: &Cancel) -> Result<Self, Refusal> {
        let options = settings::read(options)?.with_cancel(cancel);
        let (problem, previous) = (read("problem", problem)?, read_previous(previous)?);
        Ok(Self(blockroute::Editor::with_routing(problem, &previous, options)?))
    }

    /// Applies an edit, or refuses it and changes nothing.
    pub fn apply(&mut self, edit: &str) -> Result<(), Refusal> {
        Ok(self.0.apply(read("edit", edit)?)?)
    }

    /// Gives `{changed, gained, lost}`.
    pub fn reroute(&mut self, cancel: &Cancel) -> String {
        self.0.set_options(self.0.options().clone().with_cancel(cancel));
        write(&self.0.reroute())
    }

    /// The same, after wires that made way have gone back.
    pub fn tidy(&mut self, cancel: &Cancel) -> String {
        self.0.set_options(self.0.options().clone().with_cancel(cancel));
        write(&self.0.tidy())
    }

    /// Replaces all options.
    pub fn set_options(&mut self, options: &str) -> Result<(), Refusal> {
        self.0.set_options(settings::read(options)?);
        Ok(())
    }

    /// Gives the problem with every edit so far.
    pub fn problem(&self) -> String {
        write(self.0.problem())
    }

    /// Gives `{routing, cost, stats}`.
    pub fn routing(&self) -> String {
        write_routed(self.0.routing(), &self.0.problem().rules)
    }

    /// Gives the unrouted nets, with their proofs.
    pub fn explain(&mut self, cancel: &Cancel) -> String {
        self.0.set_options(self.0.options().clone().with_cancel(cancel));
        write(&self.0.explain())
    }

    /// Gives the paths of the net with this id, or `null`.
    pub fn paths(&self, net: &str) -> Reply {
        Ok(write(&self.0.paths(&read::<String>("net", net)?)))
    }
}
