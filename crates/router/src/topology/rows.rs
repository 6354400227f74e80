//! Gives each band a row wherever it passes the first or last column of a wall.
//!
//! Between those columns it assumes all the room there could be. Each band moves up or down only as far
//! as walls and the bands in between force it to, which leaves the most room for the choice of columns.

use blockroute_core::Monitor;

use super::scene::{Scene, Wall};
use super::sketch::{Band, Jam, Landing};
use crate::tuning::topology::MOST_FIXTURES;

/// A band's row at one column.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub column: u16,
    pub row: i32,
    /// Whether it goes on into the gap to the right of that column.
    pub goes_right: bool,
}

pub(super) struct Course {
    pub strand: u32,
    pub owner: u32,
    pub landings: [Landing; 2],
    /// From one landing to the other.
    pub stops: Vec<Stop>,
}

/// The top or bottom of a wall, or a landing, in one column.
struct Fixture {
    /// Its place among the bands.
    height: f64,
    /// The last row above it that is free for other wires, and the first below.
    free: [i32; 2],
}

/// Where a band passes a column: between these fixtures, at this height.
#[derive(Clone, Copy)]
struct Passage {
    line: u32,
    gate: u32,
    height: f64,
    goes_right: bool,
}

struct Columns {
    places: Vec<i32>,
    fixtures: Vec<Vec<Fixture>>,
}

impl Columns {
    /// There are none if they would take too much memory.
    fn new(scene: &Scene, bands: &[Band]) -> Option<Self> {
        let landings = || bands.iter().flat_map(|band| band.landings);
        let walls = scene.walls.iter().flat_map(|wall| wall.area.range(0));
        let mut places = Vec::from_iter(walls.chain(landings().map(|it| it.anchor[0] as i32)));
        places.sort_unstable();
        places.dedup();
        let lines = |wall: &Wall| {
            places.partition_point(|&x| x < wall.area.x0)..places.partition_point(|&x| x <= wall.area.x1)
        };
        if scene.walls.iter().map(|wall| 2 * lines(wall).len()).sum::<usize>() > MOST_FIXTURES {
            return None;
        }
        let mut fixtures = Vec::from_iter(places.iter().map(|_| Vec::new()));
        for wall in &scene.walls {
            let [top, bottom] = wall.area.range(1);
            let free = [top - wall.standoff, bottom + wall.standoff];
            for column in &mut fixtures[lines(wall)] {
                column.extend(
                    [f64::from(top) + 0.2, f64::from(bottom) + 0.8].map(|height| Fixture { height, free }),
                );
            }
        }
        for Landing { anchor, cell, .. } in landings() {
            let free = [cell[1] - scene.pitch, cell[1] + scene.pitch];
            fixtures[places.partition_point(|&x| x < anchor[0] as i32)]
                .push(Fixture { height: anchor[1], free });
        }
        fixtures.iter_mut().for_each(|column| column.sort_by(|a, b| a.height.total_cmp(&b.height)));
        Some(Self { places, fixtures })
    }

    /// The number of columns whose middles lie at or to the left of x.
    fn gap_at(&self, x: f64) -> usize {
        self.places.partition_point(|&place| f64::from(place) + 0.5 <= x)
    }

    fn gate(&self, line: usize, height: f64) -> u32 {
        self.fixtures[line].partition_point(|fixture| fixture.height < height) as u32
    }

    /// The columns that a band passes once it is pulled taut, with its landings first and last.
    fn passages(&self, band: &Band) -> Vec<Passage> {
        let [first, last] = band.landings.map(|Landing { anchor: [x, height], cell, .. }| {
            let line = self.gap_at(x) - 1;
            // A band that stays within its own cell's column cannot have gone round anything.
            let (top, bottom) = (f64::from(cell[1]).min(height), f64::from(cell[1] + 1).max(height));
            let is_beside_wall = cell[0] != x as i32;
            let gates =
                if is_beside_wall { [u32::MAX; 2] } else { [top, bottom].map(|it| self.gate(line, it)) };
            (Passage { line: line as u32, gate: 0, height, goes_right: true }, gates)
        });
        let is_round = |passage: &Passage, (end, gates): (Passage, [u32; 2])| {
            passage.line == end.line && gates.contains(&passage.gate)
        };
        let inner = &band.points[1..band.points.len() - 1];
        let mut gap = self.gap_at(inner[0][0]);
        let mut passages = vec![Passage { goes_right: gap > first.0.line as usize, ..first.0 }];
        for pair in inner.windows(2) {
            let ([x, y], [to_x, to_y], to) = (pair[0], pair[1], self.gap_at(pair[1][0]));
            while gap != to {
                let (goes_right, line) = (to > gap, if to > gap { gap } else { gap - 1 });
                gap = line + usize::from(goes_right);
                let height = y + (to_y - y) * (f64::from(self.places[line]) + 0.5 - x) / (to_x - x);
                let passage =
                    Passage { line: line as u32, gate: self.gate(line, height), height, goes_right };
                match &mut passages[..] {
                    [only] if is_round(&passage, first) => only.goes_right = goes_right,
                    [_, .., before] if (before.line, before.gate) == (passage.line, passage.gate) => {
                        _ = passages.pop()
                    }
                    _ => passages.push(passage),
                }
            }
        }
        while passages.len() > 1 && passages.pop_if(|passage| is_round(passage, last)).is_some() {}
        passages.push(last.0);
        passages
    }
}

/// Leaves out the bands for which there are too few rows. Gives up if the run is stopped.
pub(super) fn assign_rows(
    scene: &Scene,
    bands: impl Iterator<Item = Band>,
    jams: &mut Vec<Jam>,
    monitor: &Monitor<'_>,
) -> Option<Vec<Course>> {
    let bands = Vec::from_iter(bands);
    let columns = Columns::new(scene, &bands)?;
    // For each column, the height, the band and the number of each passage.
    let mut crowds: Vec<Vec<(f64, u32, u32)>> = vec![Vec::new(); columns.places.len()];
    let (mut courses, mut ranges) = (Vec::new(), Vec::new());
    for (number, band) in (0..).zip(bands).take_while(|_| !monitor.poll()) {
        let passages = columns.passages(&band);
        for (at, passage) in (0..).zip(&passages).take(passages.len() - 1).skip(1) {
            crowds[passage.line as usize].push((passage.height, number, at));
        }
        let mut range = vec![[band.landings[0].cell[1]; 2]; passages.len()];
        range[passages.len() - 1] = [band.landings[1].cell[1]; 2];
        ranges.push(range);
        let stop = |it: &Passage| Stop {
            column: columns.places[it.line as usize] as u16,
            row: 0,
            goes_right: it.goes_right,
        };
        courses.push(Course {
            strand: band.strand,
            owner: band.owner,
            landings: band.landings,
            stops: passages.iter().map(stop).collect(),
        });
    }
    let mut jammed = vec![None; courses.len()];
    crowds.iter_mut().for_each(|crowd| crowd.sort_unstable_by(|a, b| a.0.total_cmp(&b.0)));
    // The first pass finds what does not fit, and the second has the room that those leave.
    for _ in 0..2 {
        for ((crowd, fixtures), &column) in crowds.iter().zip(&columns.fixtures).zip(&columns.places) {
            stack(scene, column, crowd, fixtures, &mut ranges, &mut jammed);
        }
        if jammed.iter().all(Option::is_none) {
            break;
        }
    }
    for (course, ranges) in courses.iter_mut().zip(&ranges) {
        course.stops.iter_mut().zip(taut(ranges)).for_each(|(stop, [row, _])| stop.row = row);
    }
    let mut jammed = jammed.into_iter();
    courses.retain(|course| {
        jammed.next().flatten().map(|cell| jams.push(Jam { strand: course.strand, cell })).is_none()
    });
    (!monitor.poll()).then_some(courses)
}

/// Finds the highest and the lowest row that each passage of one column can have.
fn stack(
    scene: &Scene,
    column: i32,
    crowd: &[(f64, u32, u32)],
    fixtures: &[Fixture],
    ranges: &mut [Vec<[i32; 2]>],
    jammed: &mut [Option<[i32; 2]>],
) {
    let mut floors = Vec::from_iter(fixtures.iter().map(|it| it.free[0]).chain([scene.area.y1]));
    (1..floors.len()).rev().for_each(|at| floors[at - 1] = floors[at - 1].min(floors[at]));
    let (mut gate, mut free, mut kept) = (0, 0, Vec::with_capacity(crowd.len()));
    for &(height, band, at) in crowd {
        while let Some(fixture) = fixtures.get(gate).filter(|it| it.height < height) {
            (gate, free) = (gate + 1, free.max(fixture.free[1]));
        }
        let jam = &mut jammed[band as usize];
        *jam = jam.or((free > floors[gate]).then_some([column, floors[gate]]));
        if jam.is_none() {
            kept.push((band as usize, at as usize, [free, floors[gate]]));
            free += scene.pitch;
        }
    }
    free = i32::MAX;
    for (band, at, [top, floor]) in kept.into_iter().rev() {
        ranges[band][at] = [top, free.min(floor)];
        free = free.min(floor) - scene.pitch;
    }
}

/// The least and the greatest value at each range of any string through them all that moves no more than it must.
/// The first and the last range hold one value each.
pub(super) fn taut(ranges: &[[i32; 2]]) -> Vec<[i32; 2]> {
    let follow = |value: &mut i32, &[low, high]: &[i32; 2]| {
        *value = (*value).min(high).max(low);
        Some(*value)
    };
    let mut values = Vec::from_iter(ranges.iter().scan(0, follow).map(|value| [value; 2]));
    for (range, value) in values.iter_mut().rev().zip(ranges.iter().rev().scan(0, follow)) {
        *range = [range[0].min(value), range[1].max(value)];
    }
    values
}
