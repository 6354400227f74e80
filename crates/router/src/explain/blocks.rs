//! A block, or one side of it, on which more signals end than the free cells can take.

use super::room::room_in;
use super::{Budget, Claim, Inquiry, LOOK_UP};
use crate::board::{Pad, PadKind, ShapeKind};
use crate::geometry::{Point, Rect};
use crate::hash::{HashMap, HashSet};
use crate::proof::Cause;

pub(super) fn prove(inquiry: &mut Inquiry<'_>, budget: &mut Budget<'_>) {
    let board = inquiry.board;
    let mut ends: HashMap<u32, Vec<(u32, &Pad)>> = HashMap::default();
    for signal in &board.signals {
        for link in &signal.links {
            for pad in link.pads.iter().map(|&pad| &signal.pads[pad as usize]) {
                pad.block.into_iter().for_each(|block| ends.entry(block).or_default().push((link.net, pad)));
            }
        }
    }
    let mut tried = HashSet::default();
    for net in inquiry.open_nets() {
        let (signal, link) = inquiry.link(net);
        for pad in link.pads.iter().map(|&pad| &signal.pads[pad as usize]) {
            let Some(block) = pad.block else { continue };
            let it = &inquiry.problem.blocks[block as usize];
            let area = Rect::sized(it.x, it.y, it.width, it.height);
            for scope in [*pad, Pad { kind: PadKind::Beside(None), area, layers: board.layers, ..*pad }] {
                let is_new = tried.insert((block, scope.bounds(), scope.layers.iter()));
                if let Some(claim) =
                    is_new.then(|| overflow(inquiry, &scope, &ends[&block], budget)).flatten()
                {
                    inquiry.record(claim);
                }
            }
        }
    }
}

/// Compares the cells of `scope` with the signals among the block's `ends` that must end on them.
fn overflow(
    inquiry: &Inquiry<'_>,
    scope: &Pad,
    ends: &[(u32, &Pad)],
    budget: &mut Budget<'_>,
) -> Option<Claim> {
    budget.spend(ends.len())?;
    let (board, clearance) = (inquiry.board, inquiry.board.rules.clearance);
    let is_within = |pad: &Pad| {
        scope.bounds().covers(pad.bounds())
            && scope.layers.holds(pad.layers.low)
            && scope.layers.holds(pad.layers.high)
    };
    let mut nets: Vec<u32> = ends.iter().filter(|(_, pad)| is_within(pad)).map(|&(net, _)| net).collect();
    nets.dedup();
    let signals: Vec<Vec<u32>> =
        nets.chunk_by(|&a, &b| inquiry.signal_of(a) == inquiry.signal_of(b)).map(<[u32]>::to_vec).collect();
    let owners: HashSet<u32> = nets.iter().map(|&net| inquiry.signal_of(net)).collect();
    let is_free = |cell: Point| {
        let is_solid = |kind| matches!(kind, ShapeKind::Block | ShapeKind::Obstacle);
        let is_taken = |&(signal, pad): &(u32, &Pad)| {
            pad.kind == PadKind::Pin && pad.layers.holds(cell.z) && !owners.contains(&signal)
        };
        board
            .shapes
            .find(Rect::at(cell), |shape| is_solid(shape.kind) && shape.layers.holds(cell.z))
            .is_none()
            && !inquiry.pads_meeting(Rect::at(cell).grown(clearance)).iter().any(is_taken)
    };
    // No signal takes up more of a block's outline than this.
    let plenty = signals.len() * (4 * clearance as usize + 1);
    let mut free = Vec::new();
    for cell in scope.strips().into_iter().flat_map(|(strip, _)| strip.clip(board.area).points(scope.layers))
    {
        budget.spend(2 * LOOK_UP).filter(|()| free.len() < plenty)?;
        free.extend(is_free(cell).then_some(cell));
    }
    let capacity = Some(room_in(free, clearance)).filter(|&room| room < signals.len())?;
    let claim = Claim::new(Cause::CrowdedBlock, signals);
    Some(Claim { capacity: Some(capacity), block: scope.block, areas: vec![scope.bounds()], ..claim })
}
