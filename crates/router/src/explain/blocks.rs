//! A block, or one side of it, on which more signals end than the free cells can take.

use blockroute_core::{Cause, HashMap, HashSet};

use super::inquiry::{Budget, Claim, Inquiry, LOOK_UP};
use super::room::room_in;
use crate::geometry::{Point, Rect};
use crate::validated::{ShapeKind, Site, SiteKind};

pub(super) fn prove_crowded_blocks(inquiry: &mut Inquiry<'_>, budget: &mut Budget<'_>) {
    let board = inquiry.board;
    let mut ends: HashMap<u32, Vec<(u32, &Site)>> = HashMap::default();
    for signal in &board.signals {
        for resolved in &signal.nets {
            for site in resolved.sites.iter().map(|&site| &signal.sites[site as usize]) {
                site.block
                    .into_iter()
                    .for_each(|block| ends.entry(block).or_default().push((resolved.index, site)));
            }
        }
    }
    let mut tried = HashSet::default();
    for net in inquiry.open_nets() {
        let (signal, resolved) = inquiry.net(net);
        for site in resolved.sites.iter().map(|&site| &signal.sites[site as usize]) {
            let Some(block) = site.block else { continue };
            let it = &inquiry.problem.blocks[block as usize];
            let area = Rect::sized(it.x, it.y, it.width, it.height);
            for scope in [*site, Site { kind: SiteKind::Beside(None), area, layers: board.layers, ..*site }] {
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
    scope: &Site,
    ends: &[(u32, &Site)],
    budget: &mut Budget<'_>,
) -> Option<Claim> {
    budget.spend(ends.len())?;
    let (board, clearance) = (inquiry.board, inquiry.footprint.reach);
    let is_within = |site: &Site| {
        scope.bounds().covers(site.bounds())
            && scope.layers.holds(site.layers.low)
            && scope.layers.holds(site.layers.high)
    };
    let mut nets: Vec<u32> = ends.iter().filter(|(_, site)| is_within(site)).map(|&(net, _)| net).collect();
    nets.dedup();
    let signals: Vec<Vec<u32>> =
        nets.chunk_by(|&a, &b| inquiry.signal_of(a) == inquiry.signal_of(b)).map(<[u32]>::to_vec).collect();
    let owners: HashSet<u32> = nets.iter().map(|&net| inquiry.signal_of(net)).collect();
    let is_free = |cell: Point| {
        let is_solid = |kind| matches!(kind, ShapeKind::Block | ShapeKind::Obstacle);
        let is_taken = |&(signal, site): &(u32, &Site)| {
            site.kind == SiteKind::Pin && site.layers.holds(cell.z) && !owners.contains(&signal)
        };
        board
            .shapes
            .find(Rect::at(cell), |shape| is_solid(shape.kind) && shape.layers.holds(cell.z))
            .is_none()
            && !inquiry.sites_meeting(Rect::at(cell).grown(clearance)).iter().any(is_taken)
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
