//! Applies an edit step by step, and takes the steps back if the result is invalid.

use std::collections::BTreeMap;

use blockroute_core::HashMap;

use super::Editor;
use super::edit::{Edit, ObstacleKey};
use super::excerpt::Scope;
use super::sheet::{Paths, Sheet, Splice, Step, block_area, block_of, obstacle_area};
use crate::geometry::Rect;
use crate::limits::ITEMS;
use crate::model::{Block, Error, Net, Obstacle, Problem};

impl Editor {
    /// Changes the problem. The wires follow at the next [`reroute`](Self::reroute).
    ///
    /// # Errors
    ///
    /// If the edit names something that does not exist, or would make the problem invalid: say
    /// blocks that overlap, or a locked wire that no longer fits. Nothing has changed then.
    pub fn apply(&mut self, edit: Edit) -> Result<(), Error> {
        let mut trial = Trial {
            sheet: &mut self.sheet,
            departed: &self.departed,
            undo: Vec::new(),
            touched: Scope::default(),
            has_opened: false,
            removed: BTreeMap::new(),
        };
        let nets = match trial.run(edit).and_then(|()| self.threads.run(|| trial.validate())) {
            Ok(nets) => nets,
            Err(error) => {
                trial.undo.into_iter().rev().for_each(|step| drop(trial.sheet.take(step)));
                return Err(error);
            }
        };
        let Trial { touched, has_opened, removed, .. } = trial;
        nets.into_iter().for_each(|net| self.sheet.measure(net));
        self.touched.extend(touched.areas());
        self.has_opened |= has_opened;
        self.departed.extend(removed);
        self.routing.take();
        Ok(())
    }
}

/// An edit that may yet be refused.
struct Trial<'a> {
    sheet: &'a mut Sheet,
    departed: &'a BTreeMap<String, Paths>,
    undo: Vec<Step>,
    touched: Scope,
    has_opened: bool,
    /// The wires of the nets that it has removed.
    removed: BTreeMap<String, Paths>,
}

impl Trial<'_> {
    fn run(&mut self, edit: Edit) -> Result<(), Error> {
        let mut left = vec![edit];
        while let Some(edit) = left.pop() {
            match edit {
                Edit::AddBlock { block } => {
                    let at = free_place(&self.sheet.blocks, "block", &block.id)?;
                    self.take(Step::Block(Splice::Insert(at, block)));
                }
                Edit::MoveBlock { id, x, y } => self.change_block(&id, |it| Block { x, y, ..it })?,
                Edit::ResizeBlock { id, width, height } => {
                    self.change_block(&id, |it| Block { width, height, ..it })?
                }
                Edit::SetPorts { id, ports } => self.change_block(&id, |it| Block { ports, ..it })?,
                Edit::RemoveBlock { id } => self.remove_block(&id)?,
                Edit::AddObstacle { obstacle } => self.add_obstacle(obstacle)?,
                Edit::MoveObstacle { id, x, y } => self.change_obstacle(id, |it| Obstacle { x, y, ..it })?,
                Edit::ResizeObstacle { id, width, height } => {
                    self.change_obstacle(id, |it| Obstacle { width, height, ..it })?;
                }
                Edit::RemoveObstacle { id } => self.take(Step::Obstacle(Splice::Remove(self.obstacle(id)?))),
                Edit::AddNet { net } => self.add_net(net)?,
                Edit::SetNet { net } => self.set_net(place(&self.sheet.nets, "net", &net.id)?, net),
                Edit::RemoveNet { id } => self.remove_net(place(&self.sheet.nets, "net", &id)?),
                Edit::SetRules { rules } => self.take(Step::Rules(rules)),
                Edit::Batch { edits } => left.extend(edits.into_iter().rev()),
            }
        }
        Ok(())
    }

    /// Checks the problem where it has changed, and returns the nets there.
    fn validate(&self) -> Result<Vec<usize>, Error> {
        let whole @ Problem { nets, blocks, obstacles, .. } = &self.sheet.problem;
        if nets.len().max(blocks.len()).max(obstacles.len()) > ITEMS {
            whole.validate()?;
        }
        let excerpt = self.sheet.excerpt(&self.touched);
        excerpt.problem.validate().map_err(|error| match error {
            Error::Overlap { .. } | Error::Block { .. } => error,
            // The others may count obstacles, which only the whole problem does rightly.
            _ => whole.validate().err().unwrap_or(error),
        })?;
        Ok(excerpt.nets)
    }

    fn take(&mut self, step: Step) {
        let area = |step: &Step| match step {
            Step::Block(splice) => splice.item().map(block_area),
            Step::Obstacle(splice) => splice.item().map(obstacle_area),
            Step::Net(_, splice) => splice.item().map(|entry| entry.extent),
            Step::Rules(_) => Some(Rect::EVERYWHERE),
        };
        let (new, undo) = (area(&step), self.sheet.take(step));
        self.touched.extend(new.into_iter().chain(area(&undo)));
        self.has_opened |= area(&undo).is_some();
        self.undo.push(undo);
    }

    fn change_block(&mut self, id: &str, change: impl FnOnce(Block) -> Block) -> Result<(), Error> {
        let at = place(&self.sheet.blocks, "block", id)?;
        self.take(Step::Block(Splice::Replace(at, change(self.sheet.problem.blocks[at].clone()))));
        Ok(())
    }

    fn remove_block(&mut self, id: &String) -> Result<(), Error> {
        let block = place(&self.sheet.blocks, "block", id)?;
        for at in (0..self.sheet.problem.nets.len()).rev() {
            let net = &self.sheet.problem.nets[at];
            if net.terminals.iter().any(|end| block_of(end) == Some(id)) {
                let mut net = Net { locked: Vec::new(), ..net.clone() };
                net.terminals.retain(|end| block_of(end) != Some(id));
                if net.terminals.len() < 2 { self.remove_net(at) } else { self.set_net(at, net) }
            }
        }
        self.take(Step::Block(Splice::Remove(block)));
        Ok(())
    }

    fn obstacle(&self, key: ObstacleKey) -> Result<usize, Error> {
        let obstacles = &self.sheet.problem.obstacles;
        match key {
            ObstacleKey::Index(index) if index < obstacles.len() => Ok(index),
            ObstacleKey::Index(index) => {
                let why = format!("it does not exist; the number of obstacles is {}", obstacles.len());
                Err(Error::Area { kind: "obstacle", index, why })
            }
            ObstacleKey::Id(id) => obstacles
                .iter()
                .position(|it| it.id.as_ref() == Some(&id))
                .ok_or_else(|| unknown("obstacle", &id)),
        }
    }

    fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<(), Error> {
        let obstacles = &self.sheet.problem.obstacles;
        if let Some(id) = obstacle.id.as_ref().filter(|_| obstacles.iter().any(|it| it.id == obstacle.id)) {
            return Err(Error::RepeatedId { kind: "obstacle", id: id.clone() });
        }
        self.take(Step::Obstacle(Splice::Insert(obstacles.len(), obstacle)));
        Ok(())
    }

    fn change_obstacle(
        &mut self,
        key: ObstacleKey,
        change: impl FnOnce(Obstacle) -> Obstacle,
    ) -> Result<(), Error> {
        let at = self.obstacle(key)?;
        self.take(Step::Obstacle(Splice::Replace(at, change(self.sheet.problem.obstacles[at].clone()))));
        Ok(())
    }

    /// A net that was removed since the last reroute gets its wire back.
    fn add_net(&mut self, net: Net) -> Result<(), Error> {
        let at = free_place(&self.sheet.nets, "net", &net.id)?;
        let paths = self.removed.get(&net.id).or(self.departed.get(&net.id)).cloned().unwrap_or_default();
        let entry = self.sheet.entry(&net, paths);
        self.take(Step::Net(Splice::Insert(at, net), Splice::Insert(at, entry)));
        Ok(())
    }

    fn set_net(&mut self, at: usize, net: Net) {
        let entry = self.sheet.entry(&net, self.sheet.entries[at].paths.clone());
        self.take(Step::Net(Splice::Replace(at, net), Splice::Replace(at, entry)));
    }

    fn remove_net(&mut self, at: usize) {
        let id = self.sheet.problem.nets[at].id.clone();
        for index in 0..self.sheet.problem.obstacles.len() {
            if self.sheet.problem.obstacles[index].open_to.contains(&id) {
                let mut obstacle = self.sheet.problem.obstacles[index].clone();
                obstacle.open_to.retain(|net| *net != id);
                self.take(Step::Obstacle(Splice::Replace(index, obstacle)));
            }
        }
        self.removed.insert(id, self.sheet.entries[at].paths.clone());
        self.take(Step::Net(Splice::Remove(at), Splice::Remove(at)));
    }
}

fn place(places: &HashMap<String, usize>, kind: &'static str, id: &str) -> Result<usize, Error> {
    places.get(id).copied().ok_or_else(|| unknown(kind, id))
}

/// The place for a new id, after all others.
fn free_place(places: &HashMap<String, usize>, kind: &'static str, id: &str) -> Result<usize, Error> {
    if places.contains_key(id) {
        Err(Error::RepeatedId { kind, id: id.to_owned() })
    } else {
        Ok(places.len())
    }
}

fn unknown(kind: &'static str, id: &str) -> Error {
    Error::UnknownId { kind, id: id.to_owned(), place: "the edit".to_owned() }
}
