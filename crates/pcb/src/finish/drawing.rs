//! Redraws every net off the grid, and turns it into tracks and vias.

use rayon::prelude::*;

use super::entries::square_entries;
use super::joints::move_joints;
use super::lines::tighten;
use super::sketch::{Evaluator, Sketch};
use super::widen::widen;
use crate::grid::{Copper, Piece};
use crate::search::Route;
use crate::tuning;
use crate::validated::Design;

fn drawn_tight(route: &Route, evaluator: &Evaluator<'_>) -> Vec<Piece> {
    let mut sketch = Sketch::new(evaluator.net, &route.pieces, &route.roots);
    for round in 0..tuning::REDRAW_ROUNDS {
        let is_changed =
            (0..sketch.lines.len()).fold(false, |is, index| tighten(&mut sketch, index, evaluator) | is);
        if round > 0 && !is_changed || !move_joints(&mut sketch, &route.roots, evaluator) {
            break;
        }
    }
    square_entries(&mut sketch, &route.roots, evaluator);
    sketch.pieces()
}

fn replace(copper: &mut Copper<'_>, old: &mut Vec<Piece>, new: Vec<Piece>) {
    old.iter().for_each(|piece| copper.remove(piece));
    new.iter().for_each(|piece| copper.insert(piece));
    *old = new;
}

/// Changes the routes' pieces, which then no longer follow their hops. Trunks stay as they are.
pub(crate) fn redraw(design: &Design<'_>, copper: &mut Copper<'_>, routes: &mut [Route], passes: u32) {
    let trunks: Vec<Vec<Piece>> =
        routes.iter_mut().map(|route| route.pieces.split_off(route.spans.len())).collect();
    let nets: Vec<u32> =
        (0..routes.len() as u32).filter(|&net| !routes[net as usize].pieces.is_empty()).collect();
    for batch in (0..passes)
        .flat_map(|_| nets.chunks(tuning::MOST_AT_ONCE))
        .take_while(|_| !design.deadline.monitor.poll())
    {
        let draw = |net: u32, copper: &Copper<'_>, routes: &[Route]| {
            drawn_tight(&routes[net as usize], &Evaluator::new(design, copper, net))
        };
        let drawings: Vec<Vec<Piece>> = batch.par_iter().map(|&net| draw(net, copper, routes)).collect();
        for (&net, mut pieces) in batch.iter().zip(drawings) {
            if design.deadline.is_due() {
                break;
            }
            if !pieces.iter().all(|piece| copper.has_room(piece)) {
                pieces = draw(net, copper, routes);
            }
            replace(copper, &mut routes[net as usize].pieces, pieces);
        }
    }
    for net in nets {
        let (evaluator, pieces) = (Evaluator::new(design, copper, net), &mut routes[net as usize].pieces);
        if pieces.iter().any(|piece| evaluator.is_reduced(piece)) {
            let widened = widen(pieces, &evaluator);
            replace(copper, pieces, widened);
        }
    }
    routes.iter_mut().zip(trunks).for_each(|(route, trunk)| route.pieces.extend(trunk));
}
