//! A method for each kind of edit.

use super::edit::Edit;
use super::handle::DiagramEditor;
use crate::model::connection::{Connection, Point};
use crate::model::diagram::Rules;
use crate::model::error::Error;
use crate::model::shape::Shape;

/// Each of these is [`apply`](Self::apply) with one [`Edit`], and fails as that does.
impl DiagramEditor {
    /// Applies [`Edit::AddShape`].
    pub fn add_shape(&mut self, shape: Shape) -> Result<(), Error> {
        self.apply(Edit::AddShape { shape })
    }

    /// Applies [`Edit::SetShape`].
    pub fn set_shape(&mut self, shape: Shape) -> Result<(), Error> {
        self.apply(Edit::SetShape { shape })
    }

    /// Applies [`Edit::MoveShape`].
    pub fn move_shape(&mut self, id: &str, x: f64, y: f64) -> Result<(), Error> {
        self.apply(Edit::MoveShape { id: id.to_owned(), x, y })
    }

    /// Applies [`Edit::MoveShapes`].
    pub fn move_shapes(&mut self, ids: &[&str], dx: f64, dy: f64, children: bool) -> Result<(), Error> {
        self.apply(Edit::MoveShapes { ids: ids.iter().map(|&id| id.to_owned()).collect(), dx, dy, children })
    }

    /// Applies [`Edit::ResizeShape`].
    pub fn resize_shape(&mut self, id: &str, width: f64, height: f64) -> Result<(), Error> {
        self.apply(Edit::ResizeShape { id: id.to_owned(), width, height })
    }

    /// Applies [`Edit::RemoveShape`].
    pub fn remove_shape(&mut self, id: &str, children: bool) -> Result<(), Error> {
        self.apply(Edit::RemoveShape { id: id.to_owned(), children })
    }

    /// Applies [`Edit::AddConnection`].
    pub fn add_connection(&mut self, connection: Connection) -> Result<(), Error> {
        self.apply(Edit::AddConnection { connection })
    }

    /// Applies [`Edit::SetConnection`].
    pub fn set_connection(&mut self, connection: Connection) -> Result<(), Error> {
        self.apply(Edit::SetConnection { connection })
    }

    /// Applies [`Edit::RemoveConnection`].
    pub fn remove_connection(&mut self, id: &str) -> Result<(), Error> {
        self.apply(Edit::RemoveConnection { id: id.to_owned() })
    }

    /// Applies [`Edit::SetWaypoints`].
    pub fn set_waypoints(&mut self, id: &str, waypoints: Vec<Point>) -> Result<(), Error> {
        self.apply(Edit::SetWaypoints { id: id.to_owned(), waypoints })
    }

    /// Applies [`Edit::SetLocked`].
    pub fn set_locked(&mut self, id: &str, locked: bool) -> Result<(), Error> {
        self.apply(Edit::SetLocked { id: id.to_owned(), locked })
    }

    /// Applies [`Edit::SetRules`].
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        self.apply(Edit::SetRules { rules })
    }

    /// Applies [`Edit::Batch`].
    pub fn apply_all(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<(), Error> {
        self.apply(Edit::Batch { edits: edits.into_iter().collect() })
    }
}
