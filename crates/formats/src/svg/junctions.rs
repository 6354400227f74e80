//! Finds where wires branch.

use std::collections::BTreeMap;

use blockroute::Cell;
use tiny_sort::stable::sort;

use super::scene::{Scene, Wire};

/// The stretches of one row or column that hold wire, as (first cell, last cell), apart and in order.
type Stretches = Vec<(i32, i32)>;

/// Wires along one axis, by layer and then by row or column.
struct Runs(BTreeMap<(i32, i32), Stretches>);

impl Runs {
    fn new<'a>(wires: impl Iterator<Item = &'a Wire<'a>>, axis: usize) -> Self {
        let mut runs = BTreeMap::<_, Stretches>::new();
        for (a, b) in wires.flat_map(Wire::legs).filter(|(a, b)| a[axis] != b[axis]) {
            runs.entry((a[2], a[1 - axis])).or_default().push((a[axis].min(b[axis]), a[axis].max(b[axis])));
        }
        for stretches in runs.values_mut() {
            sort(stretches);
            stretches.dedup_by(|next, kept| {
                let joined = next.0 <= kept.1;
                kept.1 = if joined { kept.1.max(next.1) } else { kept.1 };
                joined
            });
        }
        Self(runs)
    }

    fn arms(&self, cell: Cell, axis: usize) -> usize {
        self.0.get(&(cell[2], cell[1 - axis])).map_or(0, |run| arms(run, cell[axis]))
    }
}

/// In how many directions a run's wire leaves a cell.
fn arms(run: &Stretches, at: i32) -> usize {
    let stretch = run.get(run.partition_point(|&(_, last)| last < at)).filter(|(first, _)| *first <= at);
    stretch.map_or(0, |&(first, last)| usize::from(first < at) + usize::from(at < last))
}

/// The cells from which one signal's wires leave in three or more directions, stubs included.
pub(super) fn junctions(scene: &Scene, signal: &[&Wire]) -> Vec<Cell> {
    if signal.iter().map(|wire| wire.paths.len()).sum::<usize>() < 2 {
        return Vec::new();
    }
    let runs = [0, 1].map(|axis| Runs::new(signal.iter().copied(), axis));
    let mut corners = BTreeMap::<Cell, Vec<[i32; 2]>>::new();
    for wire in signal {
        corners.extend(wire.paths.iter().flatten().map(|&corner| (corner, Vec::new())));
    }
    for wire in signal {
        let ends = wire
            .paths
            .first()
            .map(|path| path[0])
            .into_iter()
            .chain(wire.paths.iter().map(|path| path[path.len() - 1]));
        for (cell, terminal) in ends.zip(&wire.net.terminals) {
            let stubs = corners.entry(cell).or_default();
            stubs.extend(scene.stub(Some(terminal), cell).filter(|stub| !stubs.contains(stub)));
        }
    }
    corners.retain(|&cell, stubs| stubs.len() + runs[0].arms(cell, 0) + runs[1].arms(cell, 1) >= 3);
    corners.into_keys().collect()
}
