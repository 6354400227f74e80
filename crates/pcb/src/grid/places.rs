//! Where the rules allow a track or via of one size at all.

use crate::geometry::{Lattice, Shape, inside_rows};
use crate::resolver::Place;
use crate::validated::{Form, Rules};

/// What is closed to one form of copper, whatever its net.
#[derive(Default)]
pub(super) struct Closures {
    /// For each node of a layer, whether it lies beyond the areas to which the copper is confined, if it is.
    pub outside: Vec<bool>,
    /// What it may not touch.
    pub shapes: Vec<Shape>,
}

impl Closures {
    pub fn new(rules: &Rules<'_>, lattice: &Lattice, form: Form, radius: f64, layers: u32) -> Self {
        let mut closures = Self::default();
        let is_confined = !rules.permits(form, radius, Place::Outside);
        closures.outside.resize(if is_confined { lattice.area() } else { 0 }, true);
        for &index in &rules.resolver.size_areas {
            let area = &rules.board.areas[index];
            if area.layers & layers == 0 {
                continue;
            }
            if !rules.permits(form, radius, Place::In(index)) {
                closures.shapes.extend((!is_confined).then(|| area.shape.clone()));
            } else if is_confined {
                inside_rows(lattice, &area.shape, |run| closures.outside[run].fill(false));
                closures.shapes.extend(area.shape.edges().map(|edge| Shape::path([edge.0, edge.1], 0.0)));
            }
        }
        closures
    }
}
