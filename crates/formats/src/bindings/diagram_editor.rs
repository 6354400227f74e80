//! The editing handle for diagrams.

use blockroute::Cancel;
use blockroute::world::{self, Drawing};

use super::exchange::{Reply, read, write};
use super::refusal::Refusal;
use super::settings;

/// A [`world::DiagramEditor`] that speaks JSON. Ids are JSON strings too.
pub struct DiagramEditor(world::DiagramEditor);

impl DiagramEditor {
    /// Routes a diagram and keeps it. `previous` is a drawing or `null`.
    pub fn new(diagram: &str, previous: &str, options: &str, cancel: &Cancel) -> Result<Self, Refusal> {
        let options = settings::read(options)?.with_cancel(cancel);
        let (diagram, previous) = (read("diagram", diagram)?, read::<Option<Drawing>>("previous", previous)?);
        Ok(Self(world::DiagramEditor::with_drawing(diagram, &previous.unwrap_or_default(), options)?))
    }

    fn with_cancel(&mut self, cancel: &Cancel) -> &mut world::DiagramEditor {
        self.0.set_options(self.0.options().clone().with_cancel(cancel));
        &mut self.0
    }

    /// Applies an edit, or refuses it and changes nothing.
    pub fn apply(&mut self, edit: &str) -> Result<(), Refusal> {
        Ok(self.0.apply(read("edit", edit)?)?)
    }

    /// Replaces all options.
    pub fn set_options(&mut self, options: &str) -> Result<(), Refusal> {
        self.0.set_options(settings::read(options)?);
        Ok(())
    }

    /// Ends the step to undo.
    pub fn checkpoint(&mut self) {
        self.0.checkpoint();
    }

    /// Gives `{changed, gained, lost}`.
    pub fn reroute(&mut self, cancel: &Cancel) -> String {
        write(&self.with_cancel(cancel).reroute())
    }

    /// Gives `{changed, gained, lost}`.
    pub fn tidy(&mut self, cancel: &Cancel) -> String {
        write(&self.with_cancel(cancel).tidy())
    }

    /// Gives `{changed, gained, lost}`, or `null` if there is no step.
    pub fn undo(&mut self, cancel: &Cancel) -> String {
        write(&self.with_cancel(cancel).undo())
    }

    /// Gives `{changed, gained, lost}`, or `null` if there is no step.
    pub fn redo(&mut self, cancel: &Cancel) -> String {
        write(&self.with_cancel(cancel).redo())
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.0.can_undo()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.0.can_redo()
    }

    /// Gives the diagram with every edit so far.
    pub fn diagram(&self) -> String {
        write(&self.0.diagram())
    }

    /// Gives the drawing.
    pub fn drawing(&self) -> String {
        write(&self.0.drawing())
    }

    /// Gives a connection's paths, or `null`.
    pub fn paths(&self, id: &str) -> Reply {
        Ok(write(&self.0.paths(&read::<String>("id", id)?)))
    }

    /// Gives a connection's wire, or `null`.
    pub fn wire(&self, id: &str) -> Reply {
        Ok(write(&self.0.wire(&read::<String>("id", id)?)))
    }

    /// Gives a connection's failure, or `null`.
    pub fn failure(&self, id: &str) -> Reply {
        Ok(write(&self.0.failure(&read::<String>("id", id)?)))
    }

    /// Gives a shape, or `null`.
    pub fn shape(&self, id: &str) -> Reply {
        Ok(write(&self.0.shape(&read::<String>("id", id)?)))
    }

    /// Gives a connection, or `null`.
    pub fn connection(&self, id: &str) -> Reply {
        Ok(write(&self.0.connection(&read::<String>("id", id)?)))
    }

    /// Gives the `d` of a connection's SVG path, or `null`.
    pub fn path_data(&self, id: &str, style: &str) -> Reply {
        Ok(write(&self.0.path_data(&read::<String>("id", id)?, read("style", style)?)))
    }

    /// Gives the proof of a connection's failure, or `null`.
    pub fn explain(&mut self, id: &str, cancel: &Cancel) -> Reply {
        let id: String = read("id", id)?;
        Ok(write(&self.with_cancel(cancel).explain(&id)))
    }
}
