//! A terminal that is walled in.

use blockroute_core::{Cause, Monitor};

use super::inquiry::{Budget, Claim, Inquiry};
use super::tiles::Tiles;
use crate::geometry::{Layers, Rect};
use crate::tuning::walls::{REACHES, STEPS_A_TILE};
use crate::validated::{Board, ShapeKind, Signal, SignalNet, Site, SiteKind};

pub(super) fn prove_walls(inquiry: &mut Inquiry<'_>, budget: &mut Budget<'_>) {
    for net in inquiry.open_nets() {
        let is_unreachable = inquiry.is_unreachable(net);
        if !is_unreachable && inquiry.are_reasons_final {
            continue;
        }
        let (signal, resolved) = inquiry.net(net);
        let mut claim = Claim::new(Cause::WalledIn, vec![vec![net]]);
        if let Some((terminal, space)) = find_walls(inquiry, net, budget) {
            claim.block = signal.sites[resolved.sites[terminal] as usize].block;
            (claim.terminal, claim.areas) = (Some(terminal as u32), vec![space]);
        } else if !is_unreachable {
            continue;
        }
        inquiry.record(claim);
    }
}

/// The terminal with the least space that is cut off from another, and a box around that space.
fn find_walls(inquiry: &Inquiry<'_>, net: u32, budget: &mut Budget<'_>) -> Option<(usize, Rect)> {
    let (signal, resolved) = inquiry.net(net);
    let sites: Vec<&Site> = resolved.sites.iter().map(|&site| &signal.sites[site as usize]).collect();
    for reach in REACHES {
        let mut spaces = Vec::new();
        for (terminal, site) in sites.iter().enumerate() {
            budget.spend(sites.len())?;
            let window = site.area.grown(reach).clip(inquiry.board.area);
            spaces.extend(
                closed_space(inquiry.board, &solids(inquiry, net, window), site, &sites, window, budget)
                    .map(|it| (terminal, it)),
            );
        }
        if !spaces.is_empty() {
            return spaces.into_iter().min_by_key(|(_, space)| space.area());
        }
    }
    None
}

/// A box around the cells that `site` can reach, if they lie in the window and miss one of `sites`.
fn closed_space(
    board: &Board,
    solids: &[(Rect, Layers)],
    site: &Site,
    sites: &[&Site],
    window: Rect,
    budget: &mut Budget<'_>,
) -> Option<Rect> {
    let marks: Vec<Rect> = sites.iter().flat_map(|site| site.strips()).map(|(strip, _)| strip).collect();
    let tiles = Tiles::new(board, window, solids, &marks, STEPS_A_TILE, budget)?;
    let distances = tiles.distances(site);
    let is_missed = |other: &&Site| tiles.of_site(other, 0).iter().all(|&tile| distances[tile].is_none());
    let reached = (0..tiles.count()).filter(|&tile| distances[tile].is_some()).map(|tile| tiles.rect(tile));
    (distances[tiles.count()].is_none() && sites.iter().any(is_missed))
        .then(|| Rect::hull(reached.chain([site.bounds()])))
}

/// What is closed to the net, with no wire on the board.
fn solids(inquiry: &Inquiry<'_>, net: u32, window: Rect) -> Vec<(Rect, Layers)> {
    let (board, controls) = (inquiry.board, inquiry.net(net).1.controls.as_deref());
    let shapes = board.shapes.meeting(window).filter(|shape| match shape.kind {
        ShapeKind::Block | ShapeKind::Obstacle => true,
        ShapeKind::Fence => controls.is_none_or(|controls| !controls.fences.contains(&shape.index)),
        ShapeKind::Region(_) => false,
    });
    let pins = (inquiry.sites_meeting(window.grown(inquiry.footprint.reach)).into_iter())
        .filter(|&(signal, site)| site.kind == SiteKind::Pin && signal != inquiry.signal_of(net))
        .map(|(_, pin)| (pin.area.grown(inquiry.footprint.reach), pin.layers));
    // A through pin joins layers across those that the net may not use.
    let (signal, _) = inquiry.net(net);
    let has_shaft =
        signal.sites.iter().any(|site| site.kind == SiteKind::Pin && site.layers.low < site.layers.high);
    let is_barred = |z: &u8| !has_shaft && controls.is_some_and(|controls| controls.layers >> z & 1 == 0);
    let layers = board.layers.iter().filter(is_barred).map(|z| (window, Layers::only(z)));
    shapes.map(|shape| (shape.area, shape.layers)).chain(pins).chain(layers).collect()
}

/// The board cut along its solids' edges, to find nets that those alone cut in two without a search of the cells.
pub(crate) struct Walls<'a> {
    board: &'a Board,
    budget: Budget<'a>,
}

impl<'a> Walls<'a> {
    pub fn new(board: &'a Board, steps: usize, monitor: &'a Monitor<'a>) -> Self {
        Self { board, budget: Budget { left: steps, monitor } }
    }

    /// It says no once its steps are used up.
    pub fn cut_off(&mut self, signal: &Signal, net: &SignalNet) -> bool {
        let (board, sites) =
            (self.board, Vec::from_iter(net.sites.iter().map(|&site| &signal.sites[site as usize])));
        let solids = || {
            board
                .shapes
                .meeting(board.area)
                .filter(|it| matches!(it.kind, ShapeKind::Block | ShapeKind::Obstacle))
        };
        let solids =
            self.budget.spend(1).map(|()| Vec::from_iter(solids().map(|shape| (shape.area, shape.layers))));
        solids
            .and_then(|solids| closed_space(board, &solids, sites[0], &sites, board.area, &mut self.budget))
            .is_some()
    }
}
