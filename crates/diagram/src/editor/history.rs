//! The steps that can be undone and redone.

use std::collections::VecDeque;

use blockroute_core::HashMap;

use crate::model::connection::{Connection, Point};
use crate::model::diagram::Rules;
use crate::model::shape::Shape;

/// Older steps are forgotten.
const MOST_STEPS: usize = 1000;

/// A wire's paths; none for a connection without one.
pub type Paths = Vec<Vec<Point>>;

/// What every edit comes down to: an item gets a new value, or with none is removed.
#[derive(Clone, Debug)]
pub enum Assignment {
    Shape(String, Option<Shape>),
    Connection(String, Option<Connection>),
    Rules(Rules),
}

/// What leads back to an earlier state.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// To be made from the last to the first.
    pub assignments: Vec<Assignment>,
    /// The wires as they were, of the links whose wires have changed since.
    pub wires: HashMap<usize, Paths>,
    /// Whether the wires were brought up to date before the next step.
    pub is_drawn: bool,
}

/// Moves or resizes of the same shapes in a row, which are one step.
#[derive(Clone, Debug)]
pub struct Drag {
    pub ids: Vec<String>,
    /// The bodies that go along.
    pub bodies: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct History {
    pub done: VecDeque<Step>,
    pub undone: Vec<Step>,
    pub drag: Option<Drag>,
}

impl History {
    /// Records an edit by the assignments that take it back.
    pub fn record(&mut self, assignments: Vec<Assignment>, drag: Option<Drag>) {
        self.undone.clear();
        let goes_on = matches!((&self.drag, &drag), (Some(old), Some(new)) if old.ids == new.ids && old.bodies == new.bodies);
        self.drag = drag;
        match self.done.back_mut() {
            Some(step) if goes_on => {
                let is_new = |new: &Assignment| !step.assignments.iter().any(|old| old.is_of_same_item(new));
                let new: Vec<Assignment> = assignments.into_iter().filter(is_new).collect();
                step.assignments.extend(new);
            }
            _ => self.done.push_back(Step { assignments, ..Step::default() }),
        }
        if self.done.len() > MOST_STEPS {
            self.done.pop_front();
        }
    }
}

impl Assignment {
    fn is_of_same_item(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Shape(a, _), Self::Shape(b, _)) | (Self::Connection(a, _), Self::Connection(b, _)) if a == b)
    }
}
