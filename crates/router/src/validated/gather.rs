//! Resolves the nets' terminals, and joins nets that share ports or pins into signals.

use blockroute_core::{HashMap, Side};
use rayon::prelude::*;
use smallvec::SmallVec;
use tiny_sort::stable::{sort, sort_by};

use super::signal::{Controls, Signal, SignalNet, Site, SiteKind, beside, layers_of};
use crate::geometry::{Layers, Rect};
use crate::model::{Error, Joint, Net, Pin, Problem, Terminal, join};

/// Up to this many ports of a block are scanned rather than hashed.
const FEW_PORTS: usize = 12;

/// Fewer are not worth a thread.
const NETS_A_TASK: usize = 512;

/// A port goes by its number among all ports.
type Shared = Joint<u32>;
type Ends = SmallVec<[(Site, Option<Shared>); 2]>;

/// The signals, and the number of different priorities.
pub(super) fn gather(problem: &Problem, area: Rect, layers: Layers) -> Result<(Vec<Signal>, usize), Error> {
    let names = Names::new(problem, area, layers)?;
    let (controls, joined) = rayon::join(|| controls_by_net(&names), || join_ends(&names));
    let (controls, (ends, labels)) = (controls?, joined?);
    let mut priorities: Vec<i32> = problem.nets.iter().map(|net| net.priority).collect();
    // Most boards have one priority, which leaves nothing to sort.
    priorities.dedup();
    sort_by(&mut priorities, |a, b| b.cmp(a));
    priorities.dedup();
    let resolve = |at: u32| {
        let rank = match priorities.len() {
            1 => 0,
            _ => priorities.partition_point(|&priority| priority > problem.nets[at as usize].priority) as u32,
        };
        SignalNet { index: at, rank, sites: SmallVec::new(), controls: controls.get(&at).cloned() }
    };
    let id = |net: u32| &problem.nets[net as usize].id;
    let mut members: Vec<(u32, u32)> = labels.into_iter().zip(0..).collect();
    members.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| id(a.1).cmp(id(b.1))));
    let place = |group: &[(u32, u32)]| {
        let corner = ends[group[0].1 as usize][0].0.area;
        (corner.y0 >> 6, corner.x0, corner.y0)
    };
    let mut groups: Vec<_> = members.chunk_by(|a, b| a.0 == b.0).map(|group| (place(group), group)).collect();
    groups.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| id(a.1[0].1).cmp(id(b.1[0].1))));
    let signals = groups
        .par_iter()
        .with_min_len(NETS_A_TASK)
        .map(|(_, group)| signal(group.iter().map(|&(_, net)| resolve(net)).collect(), &ends, area));
    Ok((signals.collect(), priorities.len()))
}

/// Each net's ends, and a label that the nets of one signal share.
fn join_ends(names: &Names<'_>) -> Result<(Vec<Ends>, Vec<u32>), Error> {
    let nets = &names.problem.nets;
    // Room for an error beside each net's ends would cost more than finding the first one again.
    let ends: Vec<Ends> =
        nets.par_iter().with_min_len(NETS_A_TASK).map(|net| names.ends(net).unwrap_or_default()).collect();
    if let Some(faulty) = ends.par_iter().with_min_len(NETS_A_TASK).position_first(Ends::is_empty) {
        names.ends(&nets[faulty])?;
    }
    let uses = ends.par_iter().enumerate().with_min_len(NETS_A_TASK).flat_map_iter(|(net, ends)| {
        ends.iter().filter_map(move |&(_, shared)| {
            Some(match shared? {
                Shared::Port(port) => (1 << 32 | u64::from(port), None, net as u32),
                Shared::Pin(Pin { x, y, layer }) => ((y as u64) << 16 | x as u64, layer, net as u32),
            })
        })
    });
    let labels = join(ends.len(), uses.collect());
    Ok((ends, labels))
}

fn signal(mut nets: SmallVec<[SignalNet; 1]>, ends: &[Ends], area: Rect) -> Signal {
    let mut sites: SmallVec<[Site; 2]> = SmallVec::new();
    let mut known: HashMap<Shared, u32> = HashMap::default();
    let is_lone = nets.len() == 1;
    let mut by_net = false;
    for net in &mut nets {
        let ends = &ends[net.index as usize];
        let is_plain_pair = is_lone && ends.len() == 2 && ends[0].1 != ends[1].1;
        for &(site, shared) in ends {
            let next = sites.len() as u32;
            let at =
                shared.filter(|_| !is_plain_pair).map_or(next, |shared| *known.entry(shared).or_insert(next));
            if at == next {
                sites.push(site);
            }
            net.sites.push(at);
        }
        by_net |=
            net.is_locked() || net.sites.iter().all(|&site| site == net.sites[0]) || has_rivals(net, &sites);
    }
    // A tree passes a through pin between any two of its layers, so it must be allowed those between.
    let (layers, fences) = (nets[0].layers(), nets[0].fences());
    by_net |= nets.iter().any(|net| (net.layers(), net.fences()) != (layers, fences))
        || (layers >> layers.trailing_zeros()).trailing_ones() != layers.count_ones();
    let has_waypoints = nets.iter().any(|net| !net.waypoints().is_empty());
    let is_chain = has_waypoints && !by_net && is_lone && nets[0].sites.len() == sites.len();
    let waypoints = nets.iter().flat_map(SignalNet::waypoints);
    let bounds = Rect::hull(sites.iter().chain(waypoints).map(Site::bounds)).clip(area);
    // Sites that are all off the board still need a place, to be found unreachable in.
    let bounds = if bounds.is_empty() { sites[0].area.grown(1).clip(area) } else { bounds };
    Signal { sites, nets, bounds, by_net: by_net || has_waypoints, is_chain }
}

/// Whether two of the net's sites on one block could take the same cell, which they may not.
fn has_rivals(net: &SignalNet, sites: &[Site]) -> bool {
    let mut on_blocks: SmallVec<[(u32, u32); 4]> =
        net.sites.iter().filter_map(|&at| Some((sites[at as usize].block?, at))).collect();
    sort(&mut on_blocks);
    on_blocks.dedup();
    on_blocks.chunk_by(|a, b| a.0 == b.0).any(|block| {
        let bounds = |at: usize| sites[block[at].1 as usize].bounds();
        (0..block.len()).any(|a| (0..a).any(|b| bounds(a).meets(bounds(b))))
    })
}

/// Checks the nets' ids, and lists the controls of those that have any.
fn controls_by_net(names: &Names<'_>) -> Result<HashMap<u32, Box<Controls>>, Error> {
    let problem = names.problem;
    let nets = index_ids("net", problem.nets.iter().map(|net| net.id.as_str()))?;
    let mut fences: HashMap<u32, Vec<u32>> = HashMap::default();
    for (index, obstacle) in (0..).zip(&problem.obstacles) {
        for id in &obstacle.open_to {
            let place = || format!("obstacle {index} (counted from 0)");
            let net = nets.get(id.as_str()).ok_or_else(|| Error::UnknownId {
                kind: "net",
                id: id.clone(),
                place: place(),
            })?;
            fences.entry(*net).or_default().push(index);
        }
    }
    let mut controls = HashMap::default();
    for (at, net) in (0..).zip(&problem.nets) {
        controls.extend(names.controls(net, fences.get(&at))?.map(|own| (at, own)));
    }
    Ok(controls)
}

fn index_ids<'a>(
    kind: &'static str,
    ids: impl ExactSizeIterator<Item = &'a str>,
) -> Result<HashMap<&'a str, u32>, Error> {
    let mut places = HashMap::with_capacity_and_hasher(ids.len(), Default::default());
    for (at, id) in (0..).zip(ids) {
        if places.insert(id, at).is_some() {
            return Err(Error::RepeatedId { kind, id: id.to_owned() });
        }
    }
    Ok(places)
}

/// Looks up what nets name.
struct Names<'a> {
    problem: &'a Problem,
    area: Rect,
    layers: Layers,
    blocks: HashMap<&'a str, u32>,
    /// The ports of blocks that have many.
    many_ports: HashMap<(u32, &'a str), usize>,
    /// The number of ports on earlier blocks.
    ports_before: Vec<u32>,
    ports: usize,
}

impl<'a> Names<'a> {
    fn new(problem: &'a Problem, area: Rect, layers: Layers) -> Result<Self, Error> {
        let blocks = index_ids("block", problem.blocks.iter().map(|block| block.id.as_str()))?;
        let mut names = Self {
            problem,
            area,
            layers,
            blocks,
            many_ports: HashMap::default(),
            ports_before: Vec::new(),
            ports: 0,
        };
        for (index, block) in (0..).zip(&problem.blocks) {
            names.ports_before.push(names.ports as u32);
            names.ports += block.ports.len();
            for (at, port) in block.ports.iter().enumerate() {
                if block.ports.len() > FEW_PORTS {
                    names.many_ports.entry((index, &port.id)).or_insert(at);
                }
                if names.port(index, &port.id) != Some(at) {
                    return Err(Error::Block {
                        id: block.id.clone(),
                        why: format!("the port id {:?} is used twice", port.id),
                    });
                }
            }
        }
        Ok(names)
    }

    fn port(&self, block: u32, id: &str) -> Option<usize> {
        let ports = &self.problem.blocks[block as usize].ports;
        if ports.len() > FEW_PORTS {
            self.many_ports.get(&(block, id)).copied()
        } else {
            ports.iter().position(|port| port.id == id)
        }
    }

    fn ends(&self, net: &Net) -> Result<Ends, Error> {
        if net.terminals.len() < 2 {
            return Err(net_error(
                net,
                format!("a net needs two or more terminals, but it has {}", net.terminals.len()),
            ));
        }
        net.terminals.iter().map(|terminal| self.end(net, terminal)).collect()
    }

    fn end(&self, net: &Net, terminal: &Terminal) -> Result<(Site, Option<Shared>), Error> {
        let find = |id: &String| match self.blocks.get(id.as_str()) {
            Some(&index) => {
                let block = &self.problem.blocks[index as usize];
                Ok((index, Rect::sized(block.x, block.y, block.width, block.height)))
            }
            None => {
                Err(Error::UnknownId { kind: "block", id: id.clone(), place: format!("net {:?}", net.id) })
            }
        };
        match terminal {
            Terminal::Pin(pin) => {
                // On one layer, a pin is the same with and without its `layer`.
                let layer = pin.layer.filter(|_| self.layers.high > 0);
                Ok((self.pin(net, "pin", *pin)?, Some(Shared::Pin(Pin { layer, ..*pin }))))
            }
            Terminal::Block { block, side, layer } => {
                let (index, area) = find(block)?;
                Ok((
                    Site {
                        kind: SiteKind::Beside(*side),
                        area,
                        layers: self.layers(net, *layer)?,
                        block: Some(index),
                        onward: None,
                    },
                    None,
                ))
            }
            Terminal::Port { block, port } => {
                let (index, area) = find(block)?;
                let at = self.port(index, port).ok_or_else(|| Error::UnknownId {
                    kind: "port",
                    id: port.clone(),
                    place: format!("net {:?}, on block {block:?},", net.id),
                })?;
                let port = &self.problem.blocks[index as usize].ports[at];
                let (strip, offset) = (beside(area, port.side, 1), port.offset as i32);
                let area = match port.side {
                    Side::North | Side::South => Rect::sized(strip.x0 + offset, strip.y0, 1, 1),
                    Side::East | Side::West => Rect::sized(strip.x0, strip.y0 + offset, 1, 1),
                };
                let site = Site {
                    kind: SiteKind::Port(port.side),
                    area,
                    layers: self.layers(net, port.layer)?,
                    block: Some(index),
                    onward: None,
                };
                Ok((site, Some(Shared::Port(self.ports_before[index as usize] + at as u32))))
            }
        }
    }

    fn layers(&self, net: &Net, layer: Option<u32>) -> Result<Layers, Error> {
        layers_of(layer, self.layers).map_err(|why| net_error(net, why))
    }

    fn pin(&self, net: &Net, what: &str, Pin { x, y, layer }: Pin) -> Result<Site, Error> {
        let area = Rect::sized(x, y, 1, 1);
        if !self.area.covers(area) {
            let board = format!("{} x {}", self.area.width(), self.area.height());
            return Err(net_error(net, format!("the {what} at ({x}, {y}) is off the {board} board")));
        }
        Ok(Site { kind: SiteKind::Pin, area, layers: self.layers(net, layer)?, block: None, onward: None })
    }

    fn controls(&self, net: &Net, fences: Option<&Vec<u32>>) -> Result<Option<Box<Controls>>, Error> {
        if net.layers.is_empty() && net.waypoints.is_empty() && net.locked.is_empty() && fences.is_none() {
            return Ok(None);
        }
        let mut layers = if net.layers.is_empty() { u64::MAX } else { 0 };
        for &layer in &net.layers {
            layers |= 1 << self.layers(net, Some(layer))?.low;
        }
        let waypoints =
            net.waypoints.iter().map(|&pin| self.pin(net, "waypoint", pin)).collect::<Result<_, _>>()?;
        let fences = fences.cloned().unwrap_or_default();
        Ok(Some(Box::new(Controls { layers, waypoints, fences, locked: !net.locked.is_empty() })))
    }
}

fn net_error(net: &Net, why: String) -> Error {
    Error::Net { id: net.id.clone(), why }
}
