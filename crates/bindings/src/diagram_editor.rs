//! The editing handle for diagrams.

use blockroute::world::{self, Drawing};
use blockroute::{Changes, Options};

use crate::control::Control;
use crate::diagram::write_drawn;
use crate::exchange::{Reply, read, write};
use crate::handle::{Follows, Handle};
use crate::refusal::Refusal;

/// A [`world::DiagramEditor`] that speaks JSON.
pub type DiagramEditor = Handle<world::DiagramEditor>;

impl Follows for world::DiagramEditor {
    type Edit = world::Edit;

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

impl DiagramEditor {
    /// Routes a diagram and keeps it. `previous` is a drawing or `null`.
    pub fn new(diagram: &str, previous: &str, options: &str, control: &Control) -> Result<Self, Refusal> {
        Self::open(options, control, |options| {
            let (diagram, previous) =
                (read("diagram", diagram)?, read::<Option<Drawing>>("previous", previous)?);
            Ok(world::DiagramEditor::with_drawing(diagram, &previous.unwrap_or_default(), options)?)
        })
    }

    /// Ends the step to undo.
    pub fn checkpoint(&mut self) {
        self.editor.checkpoint();
    }

    /// Gives `{changed, gained, lost}`, or `null` if there is no step.
    pub fn undo(&mut self, control: &Control) -> String {
        let changes = self.under(control).undo();
        self.news.tell_if_any(changes)
    }

    /// Gives `{changed, gained, lost}`, or `null` if there is no step.
    pub fn redo(&mut self, control: &Control) -> String {
        let changes = self.under(control).redo();
        self.news.tell_if_any(changes)
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.editor.can_undo()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.editor.can_redo()
    }

    /// Gives the diagram with every edit so far.
    pub fn diagram(&self) -> String {
        write(&self.editor.diagram())
    }

    /// Gives `{drawing, stats}`.
    pub fn drawing(&self) -> String {
        write_drawn(&self.editor.drawing())
    }

    /// Gives a connection's paths, or `null`.
    pub fn paths(&self, id: &str) -> Reply {
        Ok(write(&self.editor.paths(&read::<String>("id", id)?)))
    }

    /// Gives a connection's wire, or `null`.
    pub fn wire(&self, id: &str) -> Reply {
        Ok(write(&self.editor.wire(&read::<String>("id", id)?)))
    }

    /// Gives a connection's failure, or `null`.
    pub fn failure(&self, id: &str) -> Reply {
        Ok(write(&self.editor.failure(&read::<String>("id", id)?)))
    }

    /// Gives a shape, or `null`.
    pub fn shape(&self, id: &str) -> Reply {
        Ok(write(&self.editor.shape(&read::<String>("id", id)?)))
    }

    /// Gives a connection, or `null`.
    pub fn connection(&self, id: &str) -> Reply {
        Ok(write(&self.editor.connection(&read::<String>("id", id)?)))
    }

    /// Gives the `d` of a connection's SVG path, or `null`.
    pub fn path_data(&self, id: &str, style: &str) -> Reply {
        Ok(write(&self.editor.path_data(&read::<String>("id", id)?, read("style", style)?)))
    }

    /// Gives the proof of a connection's failure, or `null`.
    pub fn explain(&mut self, id: &str, control: &Control) -> Reply {
        let id: String = read("id", id)?;
        Ok(write(&self.under(control).explain(&id)))
    }
}
