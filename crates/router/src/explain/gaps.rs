//! A gap that more signals must pass than fit through: a minimum cut.
//!
//! Each signal becomes a flow from one of its sites to another, all in the direction of one unrouted
//! net. Flows may swap sinks, so where even they cannot all get through, wires cannot.

use blockroute_core::Cause;
use tiny_sort::stable::sort_by_key;

use super::inquiry::{Budget, Claim, Inquiry, LOOK_UP};
use super::network::{Arc, Network, UNLIMITED};
use super::room::room_in;
use super::tiles::Tiles;
use crate::geometry::{Layers, Rect};
use crate::tuning::proofs::{AROUND_END, AROUND_NET, MOST_ADVANCES, STEPS_A_TILE};
use crate::validated::{ShapeKind, Signal, SignalNet, Site, SiteKind};

pub(super) fn prove_gaps(inquiry: &mut Inquiry<'_>, budget: &mut Budget<'_>) {
    let board = inquiry.board.area;
    let mut is_board_small = true;
    for net in inquiry.open_nets() {
        let (signal, resolved) = inquiry.net(net);
        let site = |at: &u32| &signal.sites[*at as usize];
        for ends in resolved.sites[1..].iter().map(|last| [site(&resolved.sites[0]), site(last)]) {
            if !inquiry.is_open(net) || inquiry.is_unreachable(net) || budget.spend(1).is_none() {
                break;
            }
            let mut look = |window: Rect| {
                let tiles = tiles_of(inquiry, window.clip(board), budget);
                tiles.map(|tiles| find_cuts(inquiry, &tiles, net, ends, budget)).is_some()
            };
            is_board_small = is_board_small && look(board);
            if !is_board_small && !look(ends[0].area.union(ends[1].area).grown(AROUND_NET)) {
                ends.iter().for_each(|end| _ = look(end.area.grown(AROUND_END)));
            }
        }
    }
}

fn tiles_of(inquiry: &Inquiry<'_>, window: Rect, budget: &mut Budget<'_>) -> Option<Tiles> {
    let shapes = inquiry.board.shapes.meeting(window);
    let solids = shapes.filter(|shape| matches!(shape.kind, ShapeKind::Block | ShapeKind::Obstacle));
    let solids: Vec<(Rect, Layers)> = solids.map(|shape| (shape.area, shape.layers)).collect();
    let marks: Vec<Rect> = inquiry.sites_meeting(window).iter().map(|(_, site)| site.bounds()).collect();
    Tiles::new(inquiry.board, window, &solids, &marks, STEPS_A_TILE, budget)
}

/// A signal's need of a way between two sites of one of its nets.
struct Flow<'a> {
    net: u32,
    ends: [&'a Site; 2],
}

fn find_cuts<'a>(
    inquiry: &mut Inquiry<'a>,
    tiles: &Tiles,
    net: u32,
    ends: [&'a Site; 2],
    budget: &mut Budget<'_>,
) -> Option<()> {
    let flows = flows_beside(inquiry, tiles, Flow { net, ends }, budget)?;
    let model = Model { tiles, flows: &flows };
    let mut network = model.network(inquiry);
    // Signals keep apart by the clearance, so each needs that much more of a gap. Crossing ones need not.
    let width = if inquiry.footprint.is_crossable { 1 } else { inquiry.footprint.pitch() };
    for (at, flow) in flows.iter().enumerate() {
        if !inquiry.is_routed(flow.net) && !inquiry.is_open(flow.net) {
            continue;
        }
        let [source, sink] = model.terminals(at);
        let mut is_through = true;
        for _ in 0..width {
            is_through = is_through && network.send(source, sink, budget)?;
        }
        if !is_through && inquiry.is_open(flow.net) {
            budget.spend(STEPS_A_TILE / 2 * tiles.count())?;
            if let Some(claim) = model.claim(inquiry, &network, sink, budget) {
                inquiry.record(claim);
            }
        }
    }
    Some(())
}

/// A flow for each signal in the window, turned to run as `lead` does: routed ones, `lead`, the rest.
fn flows_beside<'a>(
    inquiry: &Inquiry<'a>,
    tiles: &Tiles,
    lead: Flow<'a>,
    budget: &mut Budget<'_>,
) -> Option<Vec<Flow<'a>>> {
    // On the near side of a gap this is never greater than on the far side.
    let distances = lead.ends.map(|end| tiles.distances(end));
    let progress = |site: &Site| {
        let mut places = tiles.of_site(site, 0);
        places.extend(tiles.lacks_part_of(site).then_some(tiles.count()));
        let [from, to] = distances.each_ref().map(|steps| places.iter().filter_map(|&at| steps[at]).min());
        i64::from(from.unwrap_or(u32::MAX)) - i64::from(to.unwrap_or(u32::MAX))
    };
    let mut ids: Vec<u32> = inquiry.sites_meeting(tiles.window).iter().map(|&(signal, _)| signal).collect();
    ids.sort_unstable();
    ids.dedup();
    ids.retain(|&id| id != inquiry.signal_of(lead.net));
    let lead_net = lead.net;
    let mut flows = vec![lead];
    for signal in ids.into_iter().map(|id| -> &'a Signal { &inquiry.board.signals[id as usize] }) {
        budget.spend(LOOK_UP * (signal.sites.len() + signal.nets.len()))?;
        let progress: Vec<i64> = signal.sites.iter().map(progress).collect();
        let extremes = |resolved: &SignalNet| {
            let sites = resolved.sites.iter().map(|&site| (progress[site as usize], site as usize));
            let (first, last) = (sites.clone().min()?, sites.max()?);
            let ends = [&signal.sites[first.1], &signal.sites[last.1]];
            Some(((last.0 - first.0, inquiry.is_routed(resolved.index)), Flow { net: resolved.index, ends }))
        };
        let nets = signal.nets.iter().filter(|resolved| !inquiry.is_unreachable(resolved.index));
        flows.extend(nets.filter_map(extremes).max_by_key(|(merit, _)| *merit).map(|(_, flow)| flow));
    }
    sort_by_key(&mut flows, |flow| (!inquiry.is_routed(flow.net), flow.net != lead_net));
    Some(flows)
}

/// Numbers the nodes: each tile's way in and way out, the outside, and each flow's source and sink.
struct Model<'a> {
    tiles: &'a Tiles,
    flows: &'a [Flow<'a>],
}

impl Model<'_> {
    fn outside(&self) -> usize {
        2 * self.tiles.count()
    }

    fn terminals(&self, flow: usize) -> [usize; 2] {
        [1, 2].map(|end| self.outside() + 2 * flow + end)
    }

    fn network(&self, inquiry: &Inquiry<'_>) -> Network {
        let (tiles, outside) = (self.tiles, self.outside());
        let mut network = Network::new(outside + 1 + 2 * self.flows.len());
        // No other signal uses a pin, and its own need not come back to its first or go on from its last.
        let mut is_barred = vec![[false; 2]; tiles.count()];
        for (at, flow) in self.flows.iter().enumerate() {
            for (end, (site, terminal)) in flow.ends.iter().zip(self.terminals(at)).enumerate() {
                if site.kind == SiteKind::Pin {
                    tiles.meeting(site.area, site.layers).for_each(|tile| is_barred[tile][end] = true);
                }
                let nodes =
                    tiles.of_site(site, inquiry.footprint.reach).into_iter().map(|tile| 2 * tile + end);
                for node in nodes.chain(tiles.lacks_part_of(site).then_some(outside)) {
                    let [from, to] = if end == 0 { [terminal, node] } else { [node, terminal] };
                    network.add_arc(from, to, UNLIMITED);
                }
            }
        }
        let room = |cells: Rect| cells.area().min(UNLIMITED.into()) as u32;
        // Two signals may cross in a cell, but they never share a step.
        let sharing = 1 + u32::from(inquiry.footprint.is_crossable);
        for tile in (0..tiles.count()).filter(|&tile| tiles.is_open[tile]) {
            let is_pin = is_barred[tile] != [false; 2];
            let within = if is_pin { UNLIMITED } else { sharing * room(tiles.rect(tile)) };
            network.add_arc(2 * tile, 2 * tile + 1, within);
            for next in tiles.neighbours(tile).filter(|&next| !is_barred[tile][1] && !is_barred[next][0]) {
                network.add_arc(2 * tile + 1, 2 * next, room(tiles.doorway(tile, next)));
            }
            if tiles.is_on_rim(tile) {
                let ways = [(outside, 2 * tile), (2 * tile + 1, outside)].into_iter().zip(is_barred[tile]);
                ways.filter(|way| !way.1).for_each(|((from, to), _)| network.add_arc(from, to, UNLIMITED));
            }
        }
        network
    }

    /// Counts the room in the cut that stopped the last flow, and the signals that must cross it.
    fn claim(
        &self,
        inquiry: &Inquiry<'_>,
        network: &Network,
        sink: usize,
        budget: &mut Budget<'_>,
    ) -> Option<Claim> {
        let (tiles, mut is_far) = (self.tiles, network.far_side(sink));
        let crosses = |at: &usize| self.terminals(*at).map(|node| is_far[node]) == [false, true];
        let signals: Vec<Vec<u32>> =
            (0..self.flows.len()).filter(crosses).map(|at| vec![self.flows[at].net]).collect();
        // The cut's arcs are full, so none of them is unlimited, and all lie between tiles.
        let first = network.cut(&is_far, 0..is_far.len());
        let room: usize = first.iter().map(|arc| arc.room as usize).sum();
        let steps = MOST_ADVANCES.min(8 + 4 * room);
        budget.spend(LOOK_UP * room * steps)?;
        // The first cut may arch out in front of the gap. Of those behind it, the gap has the most walls.
        let cuts = std::iter::successors(Some(first), |cut| Some(network.advance(&mut is_far, cut)));
        let ways = |cut: &Vec<Arc>| cut.iter().map(|arc| tiles.neighbours(arc.to / 2).count()).sum::<usize>();
        let keeps_room = |cut: &Vec<Arc>| cut.iter().map(|arc| arc.room as usize).sum::<usize>() == room;
        let cut = cuts.take(steps).take_while(keeps_room).min_by_key(ways)?;
        let areas: Vec<Rect> = cut.iter().map(|arc| tiles.doorway(arc.from / 2, arc.to / 2)).collect();
        let cells = cut.iter().zip(&areas).flat_map(|(arc, area)| area.points(tiles.layer(arc.to / 2)));
        let capacity =
            if inquiry.footprint.is_crossable { room } else { room_in(cells, inquiry.footprint.reach) };
        (capacity < signals.len()).then(|| Claim {
            capacity: Some(capacity),
            areas,
            ..Claim::new(Cause::NarrowGap, signals)
        })
    }
}
