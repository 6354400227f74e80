//! Undo and redo.

use blockroute_core::Changes;

use super::handle::DiagramEditor;
use super::history::{Records, Step};
use crate::geometry::order::distinct;

impl DiagramEditor {
    /// Takes back the last step, with its wires, and tells which changed; none if there is no step.
    ///
    /// Each edit is a step, but moves or resizes of the same shapes in a row are one until the next
    /// [`tidy`](Self::tidy) or [`checkpoint`](Self::checkpoint). The last 1,000 steps are kept.
    pub fn undo(&mut self) -> Option<Changes> {
        let step = self.history.done.pop_back()?;
        // The wires from before an undrawn state are those that an earlier step leads back to.
        if let Some(earlier) = self.history.done.back_mut().filter(|_| !step.is_drawn) {
            earlier.remember(&step.records);
        }
        Some(self.take(step, |editor, inverse| editor.history.undone.push(inverse)))
    }

    /// Takes back the last [`undo`](Self::undo), unless an edit has come since.
    pub fn redo(&mut self) -> Option<Changes> {
        let step = self.history.undone.pop()?;
        Some(self.take(step, |editor, inverse| editor.history.done.push_back(inverse)))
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

    /// Goes where a step leads, and has the step that leads back kept.
    fn take(&mut self, step: Step, keep: fn(&mut Self, Step)) -> Changes {
        self.checkpoint();
        self.homes.retain(|_, _| false);
        let is_drawn = self.pending.is_empty();
        let assignments = step.assignments.into_iter().rev().map(|it| self.assign(it)).collect();
        let mut inverse = Step { assignments, records: Records::default(), is_drawn };
        if !step.is_drawn {
            for (link, shown) in step.records {
                self.pending.links.push(link);
                self.pending.offers.extend(shown.map(|shown| (link, shown.paths().to_vec())));
            }
            keep(self, inverse);
            return self.reroute();
        }
        self.shown.resize(self.scene.links.capacity(), None);
        let mut links = std::mem::take(&mut self.pending).lifted();
        for (link, shown) in step.records {
            inverse.records.insert(link, std::mem::replace(&mut self.shown[link], shown));
            links.push(link);
        }
        distinct(&links).into_iter().for_each(|link| self.revert(link));
        self.scene.redrawn.clear();
        let changes = self.changes_since(&inverse.records);
        keep(self, inverse);
        changes
    }
}
