//! What a path costs in a window.

use blockroute_search::Cost;

use super::raster::{Raster, flag};
use super::view::{Window, owner};
use crate::geometry::Axis;
use crate::wire::{Leg, Path};

/// The cost of a path's steps, bends, vias and tolls, between stubs along these axes.
pub(crate) fn wire_price(window: &Window<'_>, path: &Path, stubs: [Option<Axis>; 2]) -> Cost {
    let (rules, Raster { slots, lattice, .. }) = (&window.rules, &window.raster);
    let (mut heading, mut here) = (stubs[0], window.raster.at(path.tip(0)));
    let mut price = if stubs[0].is_some() { Cost::from(here.toll) } else { 0 };
    for leg in path.legs().filter(|leg| leg.steps() > 0) {
        let step = rules.step(leg.from.z, leg.axis());
        let mut turn = rules.turn(heading.replace(leg.axis()), heading);
        for next in lattice.along(leg).map(|cell| slots[cell << lattice.slot_bits]) {
            price += Cost::from(next.toll)
                + if here.flags & next.flags & flag::TRUNK == 0 { step + turn } else { 0 };
            (here, turn) = (next, 0);
        }
    }
    price + rules.turn(heading, stubs[1])
}

/// A path's whole cost where it lies or would lie.
pub(crate) fn path_price(window: &Window<'_>, member: usize, path: &Path, stubs: [Option<Axis>; 2]) -> Cost {
    let Raster { slots, lattice, .. } = &window.raster;
    let crossings = |leg: Leg| {
        let across = |cell: usize| slots[cell << 1 | (leg.axis() as usize ^ 1)];
        // A wire's claims are as wide as the pitch, and are paid for on entering them.
        let crosses = |&cell: &usize| {
            across(cell).is_foreign(owner(member))
                && (lattice.reach == 0
                    || across(cell.wrapping_add_signed(-lattice.stride(leg))).owner != across(cell).owner)
        };
        lattice.along(leg).take(leg.steps() - 1).filter(crosses).count() as Cost
    };
    let flat = path.legs().filter(|leg| window.rules.crossing > 0 && leg.is_flat());
    wire_price(window, path, stubs) + flat.map(crossings).sum::<Cost>() * window.rules.crossing
}

/// The cost of one net's paths.
pub(crate) fn net_price(window: &Window<'_>, member: usize, net: usize, paths: &[Path]) -> Cost {
    let stubs = |number: usize, path: &Path| window.members[member].signal.stubs(net, number, path.tips());
    paths.iter().enumerate().map(|(number, path)| path_price(window, member, path, stubs(number, path))).sum()
}
