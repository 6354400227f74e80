//! A method for each kind of edit.

use super::Editor;
use super::edit::{Edit, ObstacleKey};
use crate::model::{Block, Error, Net, Obstacle, Port, Rules};

/// Each of these is [`apply`](Self::apply) with one [`Edit`], and fails as that does.
impl Editor {
    /// Applies [`Edit::AddBlock`].
    pub fn add_block(&mut self, block: Block) -> Result<(), Error> {
        self.apply(Edit::AddBlock { block })
    }

    /// Applies [`Edit::MoveBlock`].
    pub fn move_block(&mut self, id: &str, x: i32, y: i32) -> Result<(), Error> {
        self.apply(Edit::MoveBlock { id: id.to_owned(), x, y })
    }

    /// Applies [`Edit::ResizeBlock`].
    pub fn resize_block(&mut self, id: &str, width: u32, height: u32) -> Result<(), Error> {
        self.apply(Edit::ResizeBlock { id: id.to_owned(), width, height })
    }

    /// Applies [`Edit::SetPorts`].
    pub fn set_ports(&mut self, id: &str, ports: Vec<Port>) -> Result<(), Error> {
        self.apply(Edit::SetPorts { id: id.to_owned(), ports })
    }

    /// Applies [`Edit::RemoveBlock`].
    pub fn remove_block(&mut self, id: &str) -> Result<(), Error> {
        self.apply(Edit::RemoveBlock { id: id.to_owned() })
    }

    /// Applies [`Edit::AddObstacle`].
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<(), Error> {
        self.apply(Edit::AddObstacle { obstacle })
    }

    /// Applies [`Edit::MoveObstacle`].
    pub fn move_obstacle(&mut self, id: impl Into<ObstacleKey>, x: i32, y: i32) -> Result<(), Error> {
        self.apply(Edit::MoveObstacle { id: id.into(), x, y })
    }

    /// Applies [`Edit::ResizeObstacle`].
    pub fn resize_obstacle(
        &mut self,
        id: impl Into<ObstacleKey>,
        width: u32,
        height: u32,
    ) -> Result<(), Error> {
        self.apply(Edit::ResizeObstacle { id: id.into(), width, height })
    }

    /// Applies [`Edit::RemoveObstacle`].
    pub fn remove_obstacle(&mut self, id: impl Into<ObstacleKey>) -> Result<(), Error> {
        self.apply(Edit::RemoveObstacle { id: id.into() })
    }

    /// Applies [`Edit::AddNet`].
    pub fn add_net(&mut self, net: Net) -> Result<(), Error> {
        self.apply(Edit::AddNet { net })
    }

    /// Applies [`Edit::SetNet`].
    pub fn set_net(&mut self, net: Net) -> Result<(), Error> {
        self.apply(Edit::SetNet { net })
    }

    /// Applies [`Edit::RemoveNet`].
    pub fn remove_net(&mut self, id: &str) -> Result<(), Error> {
        self.apply(Edit::RemoveNet { id: id.to_owned() })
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
