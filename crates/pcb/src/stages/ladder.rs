//! The order of the stages: a coarse grid first, and finer ones only while connections are open.

use std::sync::Arc;

use blockroute::base::Monitor;
use blockroute::{Effort, Options, Order, Stage};

use super::field::Field;
use super::negotiate::{Patience, negotiate};
use super::settle::{Contest, settle};
use super::shorten::shorten;
use crate::design::Design;
use crate::geometry::Rect;
use crate::maze::{Memory, Prices, Route, Terrain};

/// The price of a via, in track pitches.
const VIA_PITCHES: f64 = 25.0;
/// Wide tracks need no longer steps than this, unless the board is large.
const LONGEST_STEP: f64 = 0.3;
const FEW_NODES: f64 = 150_000.0;

/// A legal state, with what is known about its open connections.
pub(crate) struct Solution {
    pub routes: Vec<Arc<Route>>,
    pub memories: Vec<Memory>,
    pub contests: Vec<Contest>,
    pub is_stopped: bool,
    open: usize,
}

fn first_order(field: &Field<'_>, options: &Options) -> Vec<u32> {
    let (design, mut nets) = (field.grid.design, field.nets().collect::<Vec<_>>());
    let mut rng = fastrand::Rng::with_seed(options.seed);
    let span = |&net: &u32| {
        let terminals = design.terminals[design.nets[net as usize].clone()].iter();
        let size =
            Rect::around(terminals.map(|terminal| design.items[terminal.items[0] as usize].bounds.centre()))
                .size();
        (1000.0 * (size.x + size.y)) as u64
    };
    match options.order {
        Order::Listed => {}
        Order::Random => nets.sort_by_cached_key(|_| rng.u64(..)),
        _ => nets.sort_by_cached_key(span),
    }
    nets
}

fn prices(field: &Field<'_>, share: f64) -> Prices {
    let design = field.grid.design;
    let via = design.rules.settings.via_price.unwrap_or(share * VIA_PITCHES * design.pitch.min(0.6));
    Prices {
        via: (10.0 * via / field.grid.lattice.step).min(1e5) as u32,
        clash: None,
        takes_turns: true,
        haste: knob!("HASTE", 1.6) as f32,
    }
}

pub(crate) fn solve<'a>(
    design: &'a Design<'a>,
    terrain: &'a Terrain,
    monitor: &'a Monitor<'a>,
    options: &Options,
) -> (Field<'a>, Solution) {
    let mut division = knob!("DIV", 2);
    while design.pitch / division > LONGEST_STEP
        && design.bounds.area() * (division / design.pitch).powi(2) < FEW_NODES
    {
        division += 1.0;
    }
    let (grids, stalls, passes) = match options.effort {
        Effort::Draft => (1, 8, 0),
        Effort::Best => (6, 100, 4),
        _ => (knob!("GRIDS", 3) as u32, knob!("STALL", 30) as u32, knob!("PASSES", 1) as u32),
    };
    let work = (design.terminals.len() as u64 + 50) * knob!("WORK", 1000) as u64 * u64::from(stalls);
    let patience = Patience { rounds: options.rip_up.unwrap_or(20 * stalls), stalls, work };
    monitor.allow(85);
    monitor.enter(Stage::Draft);
    let mut field = Field::new(design, terrain, monitor, design.pitch / division);
    let (mut nets, mut best) = (first_order(&field, options), None::<Solution>);
    for grid in 0..options.candidates.unwrap_or(grids).max(1) {
        if grid > 0 {
            monitor.enter(Stage::Repair);
            field.regrid(design.pitch / (division + f64::from(2 - grid % 2)), &nets);
        }
        let prices = prices(&field, knob!("VIA", 0.6));
        if knob!("TRACE", 0) > 0.0 {
            eprintln!(
                "grid {grid} {}x{} at {:?}",
                field.grid.lattice.width,
                field.grid.lattice.height,
                monitor.elapsed()
            );
        }
        negotiate(&mut field, nets, prices, patience, options.seed.wrapping_add(grid.into()));
        let contests = settle(&mut field, prices);
        let open = field.open();
        if knob!("TRACE", 0) > 0.0 {
            eprintln!("  open {open} work {} at {:?}", field.stats.expansions, monitor.elapsed());
        }
        if best.as_ref().is_none_or(|best| open <= best.open) {
            best = Some(Solution {
                routes: field.routes.clone(),
                memories: field.memories.clone(),
                contests,
                is_stopped: false,
                open,
            });
        }
        nets = field.nets().filter(|&net| field.routes[net as usize].open > 0).collect();
        if nets.is_empty() || monitor.is_stopped() {
            break;
        }
    }
    let mut best = best.expect("there is at least one grid");
    best.is_stopped = monitor.is_stopped();
    field.restore(&best.routes);
    monitor.allow(95);
    monitor.enter(Stage::Polish);
    for _ in 0..options.polish.map_or(passes, |polish| if polish { passes.max(1) } else { 0 }) {
        let prices = Prices {
            takes_turns: false,
            haste: knob!("HASTE2", 1.3) as f32,
            ..prices(&field, knob!("VIA2", 1.0))
        };
        shorten(&mut field, prices);
    }
    if knob!("TRACE", 0) > 0.0 {
        eprintln!("shortened work {} at {:?}", field.stats.expansions, monitor.elapsed());
    }
    best.routes.clone_from(&field.routes);
    (field, best)
}
