//! Undo and redo.

use blockroute_core::Changes;

use super::handle::DiagramEditor;
use super::history::Step;

impl DiagramEditor {
    /// Takes back the last step, with its wires, and tells which changed; none if there is no step.
    ///
    /// Each edit is a step, but moves or resizes of the same shapes in a row are one until the next
    /// [`tidy`](Self::tidy) or [`checkpoint`](Self::checkpoint). The last 1,000 steps are kept.
    pub fn undo(&mut self) -> Option<Changes> {
        let step = self.history.done.pop_back()?;
        // The wires that came with this step are also those of earlier edits that had none of their own.
        if let Some(earlier) = self.history.done.back_mut().filter(|earlier| !earlier.is_drawn) {
            earlier.wires.clone_from(&step.wires);
        }
        let (inverse, changes) = self.take(step);
        self.history.undone.push(inverse);
        Some(changes)
    }

    /// Takes back the last [`undo`](Self::undo), unless an edit has come since.
    pub fn redo(&mut self) -> Option<Changes> {
        let step = self.history.undone.pop()?;
        let (inverse, changes) = self.take(step);
        self.history.done.push_back(inverse);
        Some(changes)
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.history.done.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.history.undone.is_empty()
    }

    /// Makes the next edit a step of its own, even if it moves the same shapes as the last.
    pub fn checkpoint(&mut self) {
        self.history.drag = None;
    }

    /// Goes where a step leads, and gives the step that leads back.
    fn take(&mut self, step: Step) -> (Step, Changes) {
        self.checkpoint();
        self.homes.retain(|_, _| false);
        let assignments =
            step.assignments.into_iter().rev().map(|assignment| self.assign(assignment)).collect();
        self.pending.links.extend(step.wires.keys());
        self.pending.offers = step.wires;
        self.mend(true);
        let wires = self.scene.redrawn.iter().map(|&link| (link, self.shown_paths(link).to_vec())).collect();
        (Step { assignments, wires, is_drawn: true }, self.publish(false))
    }
}
