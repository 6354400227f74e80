//! Input checks that build nothing.

use blockroute_core::Side;
use rayon::prelude::*;

use super::shapes::{ShapeKind, Shapes};
use super::signal::{Signal, SignalNet, Site, SiteKind};
use crate::geometry::{Rect, RectIndex};
use crate::limits::{CELLS, ITEMS, LAYERS, PRICE, REGION_COST, SIDE, SPACING};
use crate::model::{Error, Problem};

pub(super) fn limits(problem: &Problem) -> Result<(), Error> {
    if problem.version != 1 {
        return Err(Error::Version { version: problem.version });
    }
    let within = |what: &'static str, value: u64, min: u64, max: u64| {
        if (min..=max).contains(&value) { Ok(()) } else { Err(Error::Limit { what, value, min, max }) }
    };
    let (size, rules) = (problem.board, &problem.rules);
    let dearest_region = problem.regions.iter().map(|region| region.cost).max().unwrap_or(0);
    for (what, value, min, max) in [
        ("the board's width", size.width, 1, SIDE),
        ("the board's height", size.height, 1, SIDE),
        ("the number of layers", size.layers, 1, LAYERS),
        ("bend_cost", rules.bend_cost, 0, PRICE),
        ("via_cost", rules.via_cost, 0, PRICE),
        ("crossing_cost", rules.crossing_cost, 0, PRICE),
        ("wrong_way_cost", rules.wrong_way_cost, 0, PRICE),
        ("clearance", rules.clearance, 0, SPACING),
        ("margin", rules.margin, 0, SPACING),
        ("lead_out", rules.lead_out, 0, SPACING),
        ("a region's cost", dearest_region, 0, REGION_COST),
    ] {
        within(what, value.into(), min, max.into())?;
    }
    let cells = u64::from(size.width) * u64::from(size.height) * u64::from(size.layers);
    within("the number of cells (width x height x layers)", cells, 1, CELLS)?;
    for (what, count) in [
        ("the number of nets", problem.nets.len()),
        ("the number of blocks", problem.blocks.len()),
        ("the number of obstacles", problem.obstacles.len()),
        ("the number of regions", problem.regions.len()),
    ] {
        within(what, count as u64, 0, ITEMS as u64)?;
    }
    if rules.directions.len() > size.layers as usize {
        let why = format!("{} directions are given for {} layers", rules.directions.len(), size.layers);
        return Err(Error::Rules { why });
    }
    Ok(())
}

/// Each block is on the board, and each port on its block.
pub(super) fn blocks(problem: &Problem, area: Rect) -> Result<(), Error> {
    for block in &problem.blocks {
        let fail = |why: String| Err(Error::Block { id: block.id.clone(), why });
        let (x, y, width, height) = (block.x, block.y, block.width, block.height);
        if width == 0 || height == 0 {
            return fail(format!("its size is {width} x {height}, but a block fills at least one cell"));
        }
        if !area.covers(Rect::sized(x, y, width, height)) {
            let board = format!("{} x {}", area.width(), area.height());
            return fail(format!("{width} x {height} cells at ({x}, {y}) reach off the {board} board"));
        }
        for port in &block.ports {
            let side = if matches!(port.side, Side::North | Side::South) { width } else { height };
            let (id, offset) = (&port.id, port.offset);
            if offset >= side {
                return fail(format!(
                    "port {id:?} has offset {offset}, but its side has offsets 0 to {}",
                    side - 1
                ));
            }
            if let Some(layer) = port.layer.filter(|&layer| layer >= problem.board.layers) {
                return fail(format!("port {id:?} is on layer {layer}, which does not exist"));
            }
        }
    }
    Ok(())
}

/// Pins and waypoints are on open cells, and different signals' pins keep the clearance.
pub(super) fn pins(problem: &Problem, shapes: &Shapes, signals: &[Signal]) -> Result<(), Error> {
    let error = |net: &SignalNet, what: &str, site: &Site, why: String| Error::Net {
        id: problem.nets[net.index as usize].id.clone(),
        why: format!("the {what} at ({}, {}) {why}", site.area.x0, site.area.y0),
    };
    let buried = |net: &SignalNet, what: &str, site: &Site| {
        let is_open = |index: u32| net.fences().contains(&index);
        let solid = shapes.find(site.area, |shape| {
            shape.layers.distance(site.layers) == 0
                && match shape.kind {
                    ShapeKind::Block | ShapeKind::Obstacle => true,
                    ShapeKind::Fence => !is_open(shape.index),
                    ShapeKind::Region(_) => false,
                }
        })?;
        let why = match solid.kind {
            ShapeKind::Block => format!("is inside block {:?}", problem.blocks[solid.index as usize].id),
            _ => format!("is inside obstacle {} (counted from 0)", solid.index),
        };
        Some(error(net, what, site, why))
    };
    let pins = || {
        let signals = signals.par_iter().enumerate().with_min_len(512);
        let sites = signals.flat_map_iter(|(index, signal)| {
            signal.nets.iter().flat_map(move |net| {
                net.sites.iter().map(move |&site| (index, net, &signal.sites[site as usize]))
            })
        });
        sites.filter(|(_, _, site)| site.kind == SiteKind::Pin)
    };
    let buried_waypoint = || {
        signals.iter().flat_map(|signal| &signal.nets).find_map(|net| {
            // A waypoint on no given layer needs only one open layer.
            let waypoints = net.waypoints().iter();
            waypoints
                .filter(|site| site.layers.low == site.layers.high)
                .find_map(|site| buried(net, "waypoint", site))
        })
    };
    let too_close = || {
        let clearance = Some(problem.rules.clearance).filter(|&clearance| clearance > 0)?;
        let pins: Vec<_> = pins().collect();
        let index = RectIndex::new(pins.iter().map(|(_, _, site)| site.area));
        pins.par_iter().find_map_first(|&(signal, net, site)| {
            let is_foreign = |at: usize| pins[at].0 != signal && pins[at].2.layers.distance(site.layers) == 0;
            let (_, other, near) = pins[index.find(site.area.grown(clearance), is_foreign)?];
            let (id, x, y) = (&problem.nets[other.index as usize].id, near.area.x0, near.area.y0);
            Some(error(
                net,
                "pin",
                site,
                format!("is within the clearance of net {id:?}'s pin at ({x}, {y})"),
            ))
        })
    };
    if problem.blocks.len() + problem.obstacles.len() == 0 {
        return too_close().map_or(Ok(()), Err);
    }
    pins()
        .find_map_first(|(_, net, site)| buried(net, "pin", site))
        .or_else(buried_waypoint)
        .or_else(too_close)
        .map_or(Ok(()), Err)
}
