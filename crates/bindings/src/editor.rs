//! The editing handle.

use blockroute::Options;

use crate::control::Control;
use crate::exchange::{Reply, read, write};
use crate::grid::{read_previous, write_routed};
use crate::news::News;
use crate::refusal::Refusal;
use crate::settings;

/// A [`blockroute::Editor`] that speaks JSON.
pub struct Editor {
    editor: blockroute::Editor,
    /// Without any call's control.
    options: Options,
    news: News,
}

impl Editor {
    /// Routes a problem and keeps it. `previous` is a routing or `null`.
    pub fn new(problem: &str, previous: &str, options: &str, control: &Control) -> Result<Self, Refusal> {
        let options = settings::read(options)?;
        let (problem, previous) = (read("problem", problem)?, read_previous(previous)?);
        let editor = blockroute::Editor::with_routing(problem, &previous, control.over(&options))?;
        Ok(Self { editor, options, news: News::default() })
    }

    fn under(&mut self, control: &Control) -> &mut blockroute::Editor {
        self.editor.set_options(control.over(&self.options));
        &mut self.editor
    }

    /// Applies an edit, or refuses it and changes nothing.
    pub fn apply(&mut self, edit: &str) -> Result<(), Refusal> {
        Ok(self.editor.apply(read("edit", edit)?)?)
    }

    /// Gives `{changed, gained, lost}`.
    pub fn reroute(&mut self, control: &Control) -> String {
        let changes = self.under(control).reroute();
        self.news.tell(changes)
    }

    /// The same, after wires that made way have gone back.
    pub fn tidy(&mut self, control: &Control) -> String {
        let changes = self.under(control).tidy();
        self.news.tell(changes)
    }

    /// Has the next changes include the last ones, which never reached the caller.
    pub fn put_back(&mut self) {
        self.news.put_back();
    }

    /// Replaces all options.
    pub fn set_options(&mut self, options: &str) -> Result<(), Refusal> {
        self.options = settings::read(options)?;
        Ok(())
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
