//! Finds the legs that need not be painted, because another net of the signal has the same ones.
//!
//! Each of a clock's thousands of pairs lists its whole way from the source, which is nearly all shared.

use std::array::from_fn;

use blockroute_core::{HashMap, HashSet};
use rayon::prelude::*;

use super::netlist::Netlist;
use super::trace::check_shape;
use crate::geometry::Cell;
use crate::model::Route;

/// A signal with fewer pairs, or with more than one corner in this many to itself, gains too little.
const FEWEST_PAIRS: usize = 32;
const OWN_SHARE: usize = 4;

/// For each net that has any, the number of corners that may be left off the start of its one path.
/// Without them a routing is legal exactly if it is with them, and has the same counts.
pub(super) fn shared_starts(netlist: &Netlist, routes: &[Option<&Route>]) -> HashMap<u32, usize> {
    let problem = netlist.problem;
    // These rules tell one net of a signal from another.
    if problem.rules.lead_out > 0 || problem.obstacles.iter().any(|it| !it.open_to.is_empty()) {
        return HashMap::default();
    }
    let mut sizes = vec![0_u32; routes.len()];
    netlist.signals.iter().for_each(|&signal| sizes[signal as usize] += 1);
    let mut signals: HashMap<u32, Vec<(&[Cell], u32)>> = HashMap::default();
    for ((net, route), &signal) in (0..).zip(routes).zip(&netlist.signals) {
        if sizes[signal as usize] as usize >= FEWEST_PAIRS
            && let Some(Route { paths, .. }) = route
            && paths.len() == 1
            && problem.nets[net as usize].locked.is_empty()
        {
            signals.entry(signal).or_default().push((&paths[0], net));
        }
    }
    let signals = Vec::from_iter(signals.into_values()).into_par_iter();
    let starts: Vec<_> = signals.filter_map(|paths| fold(netlist, paths)).collect();
    starts.into_iter().flatten().collect()
}

/// There is no answer where a path is malformed or meets itself, which painting it in part would miss.
fn fold(netlist: &Netlist, mut paths: Vec<(&[Cell], u32)>) -> Option<Vec<(u32, usize)>> {
    paths.par_sort_unstable_by(|a, b| {
        let common = common_corners(a.0, b.0);
        (a.0.get(common), a.1).cmp(&(b.0.get(common), b.1))
    });
    let start =
        |at: usize| at.checked_sub(1).map_or(0, |before| last_shared_turn(paths[before].0, paths[at].0));
    let starts: Vec<usize> = (0..paths.len()).into_par_iter().map(start).collect();
    let corners: usize = paths.iter().map(|(path, _)| path.len()).sum();
    if (corners - starts.iter().sum::<usize>()) * OWN_SHARE > corners {
        return None;
    }
    // The cells of the path in hand, and how many of them come before each of its corners.
    let (mut cells, mut before, mut passed) = (Vec::<Cell>::new(), vec![0], HashSet::default());
    for (&(path, net), &start) in paths.iter().zip(&starts) {
        let own = &path[start..];
        check_shape(netlist, net, &[own]).ok()?;
        before.truncate(start + 1);
        cells.drain(before[start]..).for_each(|cell| _ = passed.remove(&cell));
        for leg in own.windows(2) {
            let (mut cell, step) = (leg[0], heading(leg[0], leg[1]));
            while cell != leg[1] {
                passed.insert(cell).then(|| cells.push(cell))?;
                cell = from_fn(|axis| cell[axis] + step[axis]);
            }
            before.push(cells.len());
        }
        (!passed.contains(own.last()?)).then_some(())?;
    }
    Some(paths.iter().map(|&(_, net)| net).zip(starts).filter(|&(_, start)| start > 0).collect())
}

fn heading(from: Cell, to: Cell) -> [i32; 3] {
    from_fn(|axis| to[axis].cmp(&from[axis]) as i32)
}

fn common_corners(a: &[Cell], b: &[Cell]) -> usize {
    const CHUNK: usize = 16;
    let at = CHUNK * a.chunks_exact(CHUNK).zip(b.chunks_exact(CHUNK)).take_while(|(a, b)| a == b).count();
    at + a[at..].iter().zip(&b[at..]).take_while(|(a, b)| a == b).count()
}

/// The last corner at which both paths turn the same way, having come the same way, or else 0.
fn last_shared_turn(a: &[Cell], b: &[Cell]) -> usize {
    let turns = |corners: &[Cell]| heading(corners[0], corners[1]) != heading(corners[1], corners[2]);
    a[..common_corners(a, b)].windows(3).rposition(turns).map_or(0, |at| at + 1)
}
