//! A terminal that is walled in.

use super::tiles::Tiles;
use super::{Budget, Claim, Inquiry};
use crate::board::{Pad, PadKind, ShapeKind};
use crate::geometry::{Layers, Rect};
use crate::proof::Cause;

/// How far around a terminal to look for its walls, in turn.
const REACHES: [u32; 5] = [2, 12, 64, 512, crate::limits::SIDE];
const STEPS_A_TILE: usize = 12;

pub(super) fn prove(inquiry: &mut Inquiry<'_>, budget: &mut Budget<'_>) {
    for net in inquiry.open_nets() {
        let is_unreachable = inquiry.is_unreachable(net);
        if !is_unreachable && inquiry.are_reasons_final {
            continue;
        }
        let (signal, link) = inquiry.link(net);
        let mut claim = Claim::new(Cause::WalledIn, vec![vec![net]]);
        // Only for a pair without waypoints has the router's own search tried every way.
        let is_certain = is_unreachable
            && link.pads.len() == 2
            && link.guide.as_ref().is_none_or(|it| it.waypoints.is_empty());
        if let Some((terminal, space)) = find_walls(inquiry, net, budget) {
            claim.block = signal.pads[link.pads[terminal] as usize].block;
            (claim.terminal, claim.areas) = (Some(terminal as u32), vec![space]);
        } else if !is_certain {
            continue;
        }
        inquiry.record(claim);
    }
}

/// The terminal with the least space that is cut off from another, and a box around that space.
fn find_walls(inquiry: &Inquiry<'_>, net: u32, budget: &mut Budget<'_>) -> Option<(usize, Rect)> {
    let (signal, link) = inquiry.link(net);
    let pads: Vec<&Pad> = link.pads.iter().map(|&pad| &signal.pads[pad as usize]).collect();
    for reach in REACHES {
        let mut spaces = Vec::new();
        for (terminal, pad) in pads.iter().enumerate() {
            budget.spend(pads.len())?;
            let window = pad.area.grown(reach).clip(inquiry.board.area);
            spaces.extend(closed_space(inquiry, net, pad, &pads, window, budget).map(|it| (terminal, it)));
        }
        if !spaces.is_empty() {
            return spaces.into_iter().min_by_key(|(_, space)| space.area());
        }
    }
    None
}

/// A box around the cells that `pad` can reach, if they lie in the window and miss one of `pads`.
fn closed_space(
    inquiry: &Inquiry<'_>,
    net: u32,
    pad: &Pad,
    pads: &[&Pad],
    window: Rect,
    budget: &mut Budget<'_>,
) -> Option<Rect> {
    let marks: Vec<Rect> = pads.iter().flat_map(|pad| pad.strips()).map(|(strip, _)| strip).collect();
    let tiles =
        Tiles::new(inquiry.board, window, &solids(inquiry, net, window), &marks, STEPS_A_TILE, budget)?;
    let distances = tiles.distances(pad);
    let is_missed = |other: &&Pad| tiles.of_pad(other, 0).iter().all(|&tile| distances[tile].is_none());
    let reached = (0..tiles.count()).filter(|&tile| distances[tile].is_some()).map(|tile| tiles.rect(tile));
    (distances[tiles.count()].is_none() && pads.iter().any(is_missed))
        .then(|| Rect::hull(reached.chain([pad.bounds()])))
}

/// What is closed to the net, with no wire on the board.
fn solids(inquiry: &Inquiry<'_>, net: u32, window: Rect) -> Vec<(Rect, Layers)> {
    let (board, guide) = (inquiry.board, inquiry.link(net).1.guide.as_deref());
    let shapes = board.shapes.meeting(window).filter(|shape| match shape.kind {
        ShapeKind::Block | ShapeKind::Obstacle => true,
        ShapeKind::Fence => guide.is_none_or(|guide| !guide.fences.contains(&shape.index)),
        ShapeKind::Region(_) => false,
    });
    let pins = (inquiry.pads_meeting(window.grown(board.rules.clearance)).into_iter())
        .filter(|&(signal, pad)| pad.kind == PadKind::Pin && signal != inquiry.signal_of(net))
        .map(|(_, pin)| (pin.area.grown(board.rules.clearance), pin.layers));
    // A through pin joins layers across those that the net may not use.
    let (signal, _) = inquiry.link(net);
    let has_shaft =
        signal.pads.iter().any(|pad| pad.kind == PadKind::Pin && pad.layers.low < pad.layers.high);
    let is_barred = |z: &u8| !has_shaft && guide.is_some_and(|guide| guide.layers >> z & 1 == 0);
    let layers = board.layers.iter().filter(is_barred).map(|z| (window, Layers::only(z)));
    shapes.map(|shape| (shape.area, shape.layers)).chain(pins).chain(layers).collect()
}
