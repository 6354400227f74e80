//! The steps that can be undone and redone.

use std::collections::VecDeque;

use blockroute_core::{HashMap, HashSet};

use super::shown::Shown;
use crate::model::connection::{Connection, Point};
use crate::model::diagram::Rules;
use crate::model::shape::Shape;

/// Older steps are forgotten.
const MOST_STEPS: usize = 1000;

/// A wire's paths; none for a connection without one.
pub type Paths = Vec<Vec<Point>>;

/// What was shown of some links; nothing of one that did not exist.
pub type Records = HashMap<usize, Option<Shown>>;

/// What every edit comes down to: an item gets a new value, or with none is removed.
#[derive(Clone, Debug)]
pub enum Assignment {
    Shape(String, Option<Shape>),
    Connection(String, Option<Connection>),
    Rules(Rules),
}

/// What leads from the present state to another.
#[derive(Clone, Debug)]
pub struct Step {
    /// To be made from the last to the first.
    pub assignments: Vec<Assignment>,
    /// What was shown in that state, wherever it differs from the present.
    pub records: Records,
    /// Whether that was up to date with the edits. Then the step needs no routing.
    pub is_drawn: bool,
}

/// Moves or resizes of the same shapes in a row, which are one step.
#[derive(Clone, Debug)]
pub struct Drag {
    pub ids: Vec<String>,
    /// The bodies that go along.
    pub bodies: Vec<usize>,
    /// Whether those include the children.
    pub has_children: bool,
}

#[derive(Clone, Debug, Default)]
pub struct History {
    pub done: VecDeque<Step>,
    pub undone: Vec<Step>,
    pub drag: Option<Drag>,
}

impl History {
    /// Records an edit by the assignments that take it back.
    pub fn record(&mut self, assignments: Vec<Assignment>, drag: Option<Drag>, is_drawn: bool) {
        self.undone.clear();
        let goes_on = matches!((&self.drag, &drag), (Some(old), Some(new)) if old.ids == new.ids && old.bodies == new.bodies);
        self.drag = drag;
        match self.done.back_mut() {
            Some(step) if goes_on => {
                let known: HashSet<_> = step.assignments.iter().map(Assignment::item).collect();
                let is_new = |new: &Assignment| !known.contains(&new.item());
                let new: Vec<Assignment> = assignments.into_iter().filter(is_new).collect();
                step.assignments.extend(new);
            }
            _ => self.done.push_back(Step { assignments, records: Records::default(), is_drawn }),
        }
        if self.done.len() > MOST_STEPS {
            self.done.pop_front();
        }
    }

    /// Notes how links were shown before they changed, for the steps that lead away in both directions.
    pub fn remember(&mut self, before: &Records) {
        self.done.back_mut().into_iter().chain(self.undone.last_mut()).for_each(|step| step.remember(before));
    }
}

impl Step {
    pub fn remember(&mut self, before: &Records) {
        for (&link, shown) in before {
            self.records.entry(link).or_insert_with(|| shown.clone());
        }
    }
}

impl Assignment {
    /// The kind and the id of what it assigns.
    fn item(&self) -> (usize, &str) {
        match self {
            Self::Shape(id, _) => (0, id),
            Self::Connection(id, _) => (1, id),
            Self::Rules(_) => (2, ""),
        }
    }
}
