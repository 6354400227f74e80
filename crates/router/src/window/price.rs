//! What a path costs in a window.

use blockroute_search::Cost;

use super::raster::{Raster, flag};
use super::view::{Window, owner};
use crate::geometry::{Axis, Point};
use crate::rules::straight_axis;

/// The cost of a path's steps, bends, vias and tolls, between stubs along these axes.
pub(crate) fn wire_price(window: &Window<'_>, path: &[Point], stubs: [Option<Axis>; 2]) -> Cost {
    let (rules, mut heading, mut here) = (&window.rules, stubs[0], window.raster.at(path[0]));
    let mut price = if stubs[0].is_some() { Cost::from(here.toll) } else { 0 };
    for step in path.windows(2) {
        let (axis, next) = (step[0].axis_to(step[1]), window.raster.at(step[1]));
        if here.flags & next.flags & flag::TRUNK == 0 {
            price += rules.step(step[0].z, axis) + rules.turn(heading, Some(axis));
        }
        price += Cost::from(next.toll);
        (heading, here) = (Some(axis), next);
    }
    price + rules.turn(heading, stubs[1])
}

/// A path's whole cost where it lies or would lie.
pub(crate) fn path_price(
    window: &Window<'_>,
    member: usize,
    path: &[Point],
    stubs: [Option<Axis>; 2],
) -> Cost {
    let Raster { slots, lattice, .. } = &window.raster;
    // A wire's claims are as wide as the pitch, and are paid for on entering them.
    let across = |at: usize, axis: Axis| slots[lattice.cell(path[at]) << 1 | (axis as usize ^ 1)];
    let crosses = |&at: &usize| {
        straight_axis(path, at).is_some_and(|axis| {
            across(at, axis).is_foreign(owner(member))
                && (lattice.reach == 0 || across(at - 1, axis).owner != across(at, axis).owner)
        })
    };
    let crossings = if window.rules.crossing > 0 { (0..path.len()).filter(crosses).count() } else { 0 };
    wire_price(window, path, stubs) + crossings as Cost * window.rules.crossing
}

/// The cost of one net's paths.
pub(crate) fn net_price(
    window: &Window<'_>,
    member: usize,
    net: usize,
    paths: &[impl AsRef<[Point]>],
) -> Cost {
    let stubs = |number: usize, path: &[Point]| window.members[member].signal.stubs(net, number, path);
    let paths = paths.iter().map(AsRef::as_ref).enumerate();
    paths.map(|(number, path)| path_price(window, member, path, stubs(number, path))).sum()
}
