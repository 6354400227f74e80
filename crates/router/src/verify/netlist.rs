//! What the checks need to know of a problem: terminals, signals and closed areas.

use blockroute_core::{HashMap, Side};
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use smallvec::SmallVec;
use tiny_sort::stable::sort;

use super::geometry::{Bars, Cuboid, Zone};
use crate::model::{Block, Pin, Problem, Terminal};

/// Nets traced as one piece of parallel work.
pub(super) const BATCH: usize = 512;
/// A block with more ports than this has them looked up by hash.
const FEW_PORTS: usize = 16;

/// A terminal with its ids looked up.
#[derive(Clone, Copy)]
pub(super) enum End {
    Block { block: u32, side: Option<Side>, layer: Option<u32> },
    Port { block: u32, port: u32 },
    Pin(Pin),
}

pub(super) struct Netlist<'a> {
    pub problem: &'a Problem,
    /// Each net's terminals.
    pub ends: Vec<SmallVec<[End; 2]>>,
    /// Each net's signal.
    pub signals: Vec<u32>,
    pub zones: Vec<Zone>,
    /// The obstacles that are open to a net, as (obstacle, net id), sorted.
    passes: Vec<(u32, &'a str)>,
}

impl<'a> Netlist<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let ends = look_up_terminals(problem);
        let obstacles = (0..).zip(&problem.obstacles);
        let mut passes: Vec<_> = obstacles
            .flat_map(|(i, obstacle)| obstacle.open_to.iter().map(move |id| (i, id.as_str())))
            .collect();
        sort(&mut passes);
        Self { problem, signals: signals(problem, &ends), ends, zones: zones(problem), passes }
    }

    pub fn may_enter(&self, obstacle: u32, net: u32) -> bool {
        self.passes.binary_search(&(obstacle, &self.problem.nets[net as usize].id)).is_ok()
    }
}

fn look_up_terminals(problem: &Problem) -> Vec<SmallVec<[End; 2]>> {
    let blocks: HashMap<&str, u32> = problem.blocks.iter().map(|block| block.id.as_str()).zip(0..).collect();
    let mut many_ports = HashMap::default();
    for (i, block) in (0u32..).zip(&problem.blocks).filter(|(_, block)| block.ports.len() > FEW_PORTS) {
        many_ports.extend(block.ports.iter().map(|port| (i, port.id.as_str())).zip(0u32..));
    }
    let look_up = |terminal: &Terminal| match terminal {
        Terminal::Pin(pin) => Some(End::Pin(*pin)),
        Terminal::Block { block, side, layer } => {
            Some(End::Block { block: *blocks.get(block.as_str())?, side: *side, layer: *layer })
        }
        Terminal::Port { block, port } => {
            let block = *blocks.get(block.as_str())?;
            let ports = &problem.blocks[block as usize].ports;
            let port = match ports.len() {
                ..=FEW_PORTS => ports.iter().position(|known| known.id == *port)? as u32,
                _ => *many_ports.get(&(block, port.as_str()))?,
            };
            Some(End::Port { block, port })
        }
    };
    let nets = problem.nets.par_iter().with_min_len(BATCH);
    nets.map(|net| net.terminals.iter().filter_map(look_up).collect()).collect()
}

/// Nets that name the same port, or pins that share a cell, are one signal.
fn signals(problem: &Problem, ends: &[SmallVec<[End; 2]>]) -> Vec<u32> {
    let mut first_port = vec![0];
    for block in &problem.blocks {
        first_port.push(first_port[first_port.len() - 1] + block.ports.len());
    }
    let mut port_nets = vec![None; first_port[problem.blocks.len()]];
    let mut pins = Vec::new();
    let mut sets = UnionFind::<u32>::new(ends.len());
    for (net, ends) in (0..).zip(ends) {
        for end in ends {
            let first = match *end {
                End::Block { .. } => continue,
                End::Port { block, port } => {
                    *port_nets[first_port[block as usize] + port as usize].get_or_insert(net)
                }
                End::Pin(Pin { x, y, layer }) => {
                    // A pin through all layers comes first among those in its place.
                    pins.push((
                        (y as u64) << 32 | (x as u64) << 16 | layer.map_or(0, |z| u64::from(z) + 1),
                        net,
                    ));
                    continue;
                }
            };
            sets.union(first, net);
        }
    }
    pins.par_sort_unstable();
    for stack in pins.chunk_by(|a, b| a.0 >> 16 == b.0 >> 16) {
        let is_through = stack[0].0 as u16 == 0;
        stack
            .windows(2)
            .filter(|pair| is_through || pair[0].0 == pair[1].0)
            .for_each(|pair| _ = sets.union(pair[0].1, pair[1].1));
    }
    sets.into_labeling()
}

fn zones(problem: &Problem) -> Vec<Zone> {
    let mut zones = Vec::with_capacity(problem.blocks.len() + problem.obstacles.len());
    let mut add = |rectangle, layer, bars| {
        zones.extend(Cuboid::clipped(problem.board, rectangle, layer).map(|cells| Zone { cells, bars }));
    };
    let m = i64::from(problem.rules.margin);
    for block in &problem.blocks {
        let [x, y, width, height] = rectangle(block);
        add([x, y, width, height], None, Bars::All);
        if m > 0 {
            for top in [y - m, y + height] {
                add([x - m, top, width + 2 * m, m], None, Bars::Along { axis: 0 });
            }
            for left in [x - m, x + width] {
                add([left, y - m, m, height + 2 * m], None, Bars::Along { axis: 1 });
            }
        }
    }
    for (obstacle, it) in (0..).zip(&problem.obstacles) {
        let bars = if it.open_to.is_empty() { Bars::All } else { Bars::Strangers { obstacle } };
        add([it.x.into(), it.y.into(), it.width.into(), it.height.into()], it.layer, bars);
    }
    zones
}

pub(super) fn rectangle(block: &Block) -> [i64; 4] {
    [block.x.into(), block.y.into(), block.width.into(), block.height.into()]
}
