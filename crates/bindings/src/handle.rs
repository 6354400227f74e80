//! What the two editing handles have in common.

use blockroute::{Changes, Options};
use serde::de::DeserializeOwned;

use crate::control::Control;
use crate::exchange::read;
use crate::news::News;
use crate::refusal::Refusal;
use crate::settings;

/// The calls that both of the library's editors have.
pub trait Follows {
    /// One change to what it edits.
    type Edit: DeserializeOwned;

    /// Applies an edit, or refuses it.
    fn apply(&mut self, edit: Self::Edit) -> Result<(), Refusal>;
    /// Replaces the options.
    fn set_options(&mut self, options: Options);
    /// Brings the wires up to date, and perhaps tidies them.
    fn follow(&mut self, is_tidy: bool) -> Changes;
}

/// An editor that speaks JSON. Ids are JSON strings too.
pub struct Handle<E> {
    pub(super) editor: E,
    /// Without any call's control.
    options: Options,
    pub(super) news: News,
}

impl<E: Follows> Handle<E> {
    pub(super) fn open(
        options: &str,
        control: &Control,
        open: impl FnOnce(Options) -> Result<E, Refusal>,
    ) -> Result<Self, Refusal> {
        let options = settings::read(options)?;
        Ok(Self { editor: open(control.over(&options))?, options, news: News::default() })
    }

    pub(super) fn under(&mut self, control: &Control) -> &mut E {
        self.editor.set_options(control.over(&self.options));
        &mut self.editor
    }

    /// Applies an edit, or refuses it and changes nothing.
    pub fn apply(&mut self, edit: &str) -> Result<(), Refusal> {
        self.editor.apply(read("edit", edit)?)
    }

    /// Gives `{changed, gained, lost}`.
    pub fn reroute(&mut self, control: &Control) -> String {
        let changes = self.under(control).follow(false);
        self.news.tell(changes)
    }

    /// The same, after the wires that edits have disturbed are improved.
    pub fn tidy(&mut self, control: &Control) -> String {
        let changes = self.under(control).follow(true);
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
}
