//! Redraws every net off the grid.

use rayon::prelude::*;

use super::centres::{lead_to_centres, without_tiny_leads};
use super::critic::Critic;
use super::evaluator::Evaluator;
use super::joints::move_joints;
use super::lines::tighten;
use super::sketch::Sketch;
use super::widen::widen;
use crate::geometry::Rect;
use crate::grid::{Copper, Piece};
use crate::power::Reserves;
use crate::search::Route;
use crate::tuning;
use crate::validated::Design;

/// A net to redraw, and the boxes in which it may gain.
type Task = (u32, Vec<Rect>);

/// A net's new pieces, and those that other nets were in the way of.
fn drawn_tight(route: &Route, places: &[Rect], critic: Critic<'_>) -> [Vec<Piece>; 2] {
    let mut sketch = Sketch::new(critic.evaluator.net, &route.pieces, &route.roots);
    sketch.find_lands(critic.evaluator.design, &route.roots);
    let bounds = sketch.lines.iter().map(|line| line.bounds());
    let mut is_due: Vec<bool> = bounds.map(|own| places.iter().any(|place| place.meets(own))).collect();
    for round in 1..=tuning::REDRAW_ROUNDS {
        (0..is_due.len())
            .filter(|&index| is_due[index])
            .for_each(|index| tighten(&mut sketch, index, &critic));
        if round < tuning::REDRAW_ROUNDS {
            is_due = move_joints(&mut sketch, &route.roots, &critic, &is_due);
        }
    }
    [sketch.pieces(), critic.refused.into_inner()]
}

fn replace(copper: &mut Copper<'_>, old: &mut Vec<Piece>, new: Vec<Piece>) {
    old.iter().for_each(|piece| copper.remove(piece));
    new.iter().for_each(|piece| copper.insert(piece));
    *old = new;
}

/// Draws all nets, and then again where another has moved out of the way.
fn draw_all(
    design: &Design<'_>,
    reserves: &Reserves<'_>,
    copper: &mut Copper<'_>,
    (routes, trunks): (&mut [Route], &[Vec<Piece>]),
    passes: u32,
) {
    let nets = (0..routes.len() as u32).filter(|&net| !routes[net as usize].pieces.is_empty());
    let mut tasks: Vec<Task> = nets.map(|net| (net, vec![design.bounds])).collect();
    let mut refused = vec![Vec::new(); routes.len()];
    for _ in 0..passes {
        for batch in tasks.chunks(tuning::MOST_AT_ONCE).take_while(|_| !design.deadline.monitor.poll()) {
            let draw = |(net, places): &Task, copper: &Copper<'_>, routes: &[Route]| {
                let critic = Critic::new(
                    Evaluator::new(design, copper, *net).beside(&trunks[*net as usize]),
                    reserves,
                );
                drawn_tight(&routes[*net as usize], places, critic)
            };
            let drawings: Vec<_> = batch.par_iter().map(|task| draw(task, copper, routes)).collect();
            for (task, mut drawing) in batch.iter().zip(drawings).take_while(|_| !design.deadline.is_due()) {
                if !drawing[0].iter().all(|piece| copper.has_room(piece)) {
                    drawing = draw(task, copper, routes);
                }
                let [pieces, more] = drawing;
                replace(copper, &mut routes[task.0 as usize].pieces, pieces);
                refused[task.0 as usize].extend(more);
            }
        }
        let task = |(net, refused): (usize, &mut Vec<Piece>)| {
            let evaluator = Evaluator::new(design, copper, net as u32);
            let freed =
                refused.extract_if(.., |piece| !design.deadline.is_due() && evaluator.is_clear(piece));
            let places: Vec<Rect> = freed.map(|piece| piece.segment.bounds().grown(piece.radius)).collect();
            (!places.is_empty()).then_some((net as u32, places))
        };
        tasks = refused.par_iter_mut().enumerate().filter_map(task).collect();
    }
}

/// Changes the routes' pieces, which then no longer follow their hops. Trunks stay as they are.
pub(crate) fn redraw(
    design: &Design<'_>,
    reserves: &Reserves<'_>,
    copper: &mut Copper<'_>,
    routes: &mut [Route],
    passes: u32,
) {
    let trunks: Vec<Vec<Piece>> =
        routes.iter_mut().map(|route| route.pieces.split_off(route.spans.len())).collect();
    if passes > 0 && !design.deadline.monitor.poll() {
        (0..).zip(&mut *routes).for_each(|(net, route)| lead_to_centres(design, copper, net, route));
        draw_all(design, reserves, copper, (routes, &trunks), passes);
    }
    for ((net, route), trunk) in (0..).zip(routes).zip(trunks) {
        let evaluator = Evaluator::new(design, copper, net).beside(&trunk);
        if route.pieces.iter().any(|piece| evaluator.is_reduced(piece)) {
            let widened = widen(&route.pieces, &evaluator);
            replace(copper, &mut route.pieces, widened);
        }
        // A neck that has been widened may now reach the centre.
        lead_to_centres(design, copper, net, route);
        if design.rules.board.judges_all_copper
            && !design.deadline.is_due()
            && let Some(pieces) = without_tiny_leads(design, net, route)
        {
            replace(copper, &mut route.pieces, pieces);
        }
        route.pieces.extend(trunk);
    }
}
