//! Leaves to planes what they join.
//!
//! A plane's net is routed like any other, most cheaply within its plane. Those tracks make other nets
//! pay for cutting the plane apart. Here the ones that the fill makes needless are taken out again.

use rayon::prelude::*;

use super::circuit::Circuit;
use crate::fill::{Fill, Grade};
use crate::geometry::Shape;
use crate::grid::{Copper, Piece};
use crate::items::Item;
use crate::power::{Dropped, Sites, drop_to_planes, stitch};
use crate::search::Route;
use crate::tuning;
use crate::validated::Design;

/// A net's planes, filled among the fixed things and the `others`' copper.
fn fills_of<'a>(design: &'a Design<'a>, others: &'a [Item], net: usize) -> Vec<Fill<'a>> {
    let (planes, stop) = (&design.rules.board.planes, || design.deadline.is_past(tuning::GRACE_TO_FILL));
    let fill = |plane| {
        Fill::new(design.rules.resolver, plane, design.items.iter().chain(others), Grade::Cautious, &stop)
    };
    (0..planes.len()).into_par_iter().filter(|&plane| planes[plane].net == net).filter_map(fill).collect()
}

/// For each piece, whether it stays as a pad's way down: a via that reaches a plane, and its track unless
/// the fill on the pad's layer does that job.
fn held_by_drops(design: &Design<'_>, route: &Route, fills: &[Fill<'_>], drops: &[Dropped]) -> Vec<bool> {
    let mut is_held = vec![false; route.pieces.len()];
    for drop in drops.iter().take_while(|_| !design.deadline.is_past(tuning::GRACE_TO_FILL)) {
        let (pad, via) = (&design.items[drop.pad as usize], &route.pieces[drop.via]);
        let disc = Shape::circle(via.segment.0, 2.0 * via.radius);
        let on = |layers: u32| {
            fills
                .iter()
                .filter(move |fill| layers >> fill.layer & 1 != 0 && fill.bounds.meets(via.segment.bounds()))
        };
        if on(!pad.layers).any(|fill| !fill.islands_of_wiring(&disc).is_empty()) {
            let is_poured = on(pad.layers).any(|fill| {
                let own = fill.islands_of(pad, true);
                fill.islands_of_wiring(&disc).first().is_some_and(|island| own.contains(island))
            });
            is_held[drop.via] = true;
            is_held[drop.tracks.clone()].fill(!is_poured);
        }
    }
    is_held
}

/// The other nets' new copper on the layers of a net's planes.
fn others_of(design: &Design<'_>, routes: &[Route], net: usize) -> Vec<Item> {
    let pieces = routes.iter().flat_map(|route| &route.pieces);
    let others = pieces.filter(|piece| piece.net as usize != net && piece.layers & design.planes[net] != 0);
    others.map(|piece| piece.item(design.rules)).collect()
}

/// Whether a via lies in fills on two layers.
fn joins_layers(fills: &[Fill<'_>], via: &Piece) -> bool {
    let disc = Shape::circle(via.segment.0, via.radius);
    let touched = fills.iter().filter(|fill| !fill.islands_of_wiring(&disc).is_empty());
    touched.fold(0u32, |layers, fill| layers | 1 << fill.layer).count_ones() > 1
}

/// Stitches the planes, and takes out the pieces that they make needless.
pub(crate) fn leave_to_planes(sites: &Sites<'_>, copper: &mut Copper<'_>, routes: &mut [Route]) {
    let (design, drops) = (sites.design, drop_to_planes(sites, copper, routes));
    let mut nets: Vec<usize> = design.unjoined_nets().filter(|&net| design.planes[net] != 0).collect();
    nets.sort_by_key(|&net| std::cmp::Reverse(design.nets[net].len()));
    let first_stitches: Vec<usize> = routes.iter().map(|route| route.pieces.len()).collect();
    let mut add_stitches = |route: &mut Route, net: usize, fills: &[Fill<'_>]| {
        let circuit =
            Circuit::new(design, route, net, fills, &held_by_drops(design, route, fills, &drops[net]));
        route.pieces.extend(stitch(sites, copper, fills, &circuit.groups(), net != nets[0]));
    };
    let is_in_time = |_: &&usize| !design.deadline.is_past(tuning::GRACE_TO_FILL);
    let is_stacked = |net: usize| design.planes[net].count_ones() > 1;
    // A fill is relied on only once all other nets' vias stand. So ground, whose fills are the slowest to find, is
    // stitched last and settled first.
    for &net in nets.iter().skip(1).filter(|&&net| is_stacked(net)).take_while(is_in_time) {
        let others = others_of(design, routes, net);
        add_stitches(&mut routes[net], net, &fills_of(design, &others, net));
    }
    for &net in &nets {
        let others = if is_in_time(&&net) { others_of(design, routes, net) } else { Vec::new() };
        let (fills, route) = (fills_of(design, &others, net), &mut routes[net]);
        if net == nets[0] && is_stacked(net) {
            add_stitches(route, net, &fills);
        }
        let mut is_held = held_by_drops(design, route, &fills, &drops[net]);
        for (is_held, via) in is_held.iter_mut().zip(&route.pieces).skip(first_stitches[net]) {
            *is_held = joins_layers(&fills, via);
        }
        let circuit = Circuit::new(design, route, net, &fills, &is_held);
        let mut stays = circuit.needed(design, net, is_held.len()).into_iter();
        // What goes stays in `copper`, so that nothing is laid across the fill that takes its place.
        route.pieces.retain(|_| stays.next() == Some(true));
    }
}
