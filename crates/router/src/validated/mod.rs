//! A validated problem with dense indexes. It holds no cells, so its size follows the input's.

mod checks;
mod gather;
mod shapes;
mod signal;

use crate::geometry::{Layers, Rect};
use crate::model::{Direction, Error, Problem, Rules};
use gather::gather;
use shapes::Shapes;

pub(crate) use shapes::{Shape, ShapeKind};
pub(crate) use signal::{Controls, Signal, SignalNet, Site, SiteKind, beside, normal};

pub(crate) struct Board {
    pub area: Rect,
    pub layers: Layers,
    pub rules: Rules,
    pub shapes: Shapes,
    /// In an order that does not depend on the input's.
    pub signals: Vec<Signal>,
    /// The number of different priorities.
    pub ranks: usize,
    pub nets: usize,
}

impl Board {
    pub fn new(problem: &Problem) -> Result<Self, Error> {
        checks::limits(problem)?;
        let area = Rect::sized(0, 0, problem.board.width, problem.board.height);
        let layers = Layers { low: 0, high: (problem.board.layers - 1) as u8 };
        checks::blocks(problem, area)?;
        let (shapes, signals) =
            rayon::join(|| Shapes::new(problem, area, layers), || gather(problem, area, layers));
        let (shapes, (signals, ranks)) = (shapes?, signals?);
        checks::pins(problem, &shapes, &signals)?;
        Ok(Self {
            area,
            layers,
            rules: problem.rules.clone(),
            shapes,
            signals,
            ranks,
            nets: problem.nets.len(),
        })
    }

    /// Whether regions or preferred directions steer its wires.
    pub fn has_soft_costs(&self) -> bool {
        self.shapes.has_regions()
            || self.rules.directions.iter().any(|&direction| direction != Direction::Any)
    }

    pub fn without_regions(&self) -> Self {
        Self {
            rules: self.rules.clone(),
            shapes: self.shapes.without_regions(),
            signals: self.signals.clone(),
            ..*self
        }
    }

    pub fn layer_count(&self) -> usize {
        usize::from(self.layers.high) + 1
    }

    /// Each net's signal and its place in that, by its place in the problem.
    pub fn homes(&self) -> Vec<(u32, u32)> {
        let mut homes = vec![(0, 0); self.nets];
        for (id, signal) in (0..).zip(&self.signals) {
            (0..).zip(&signal.nets).for_each(|(at, net)| homes[net.index as usize] = (id, at));
        }
        homes
    }
}
