//! Cuts the board into windows that cannot touch, so that they can be routed at the same time.
//!
//! The cuts depend on the jobs alone, never on the number of threads.

use crate::geometry::Rect;
use crate::tuning::windows::CUT_PLACES;
use crate::wire::Wiring;

/// A signal to work on, and the room that it needs.
#[derive(Clone, Copy)]
pub(crate) struct Job {
    pub signal: u32,
    pub area: Rect,
}

/// A window to be, with its jobs in their given order.
pub(crate) struct Plot {
    pub area: Rect,
    pub jobs: Vec<Job>,
    /// The signals that reach into it, in ascending order.
    pub present: Vec<u32>,
}

impl Plot {
    /// A guess at its work.
    pub fn weight(&self) -> u64 {
        self.jobs.iter().map(|job| u64::from(job.area.span())).sum::<u64>() + self.area.area() / 64
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cutter<'a> {
    /// What each signal covers.
    pub extents: &'a [Rect],
    pub clearance: u32,
    /// The room left around the jobs, for the wires that they push aside.
    pub padding: u32,
    /// An area up to this size is cut only where that leaves out empty space.
    pub small: u64,
    /// The largest share of the work that one cut may leave for a later round.
    pub deferral: f64,
}

impl Cutter<'_> {
    /// Every plot has a job, but a job that straddles a cut is in no plot.
    pub fn plots(&self, board: Rect, jobs: Vec<Job>) -> Vec<Plot> {
        if jobs.is_empty() {
            return Vec::new();
        }
        self.cut(board, jobs, &(0..self.extents.len() as u32).collect::<Vec<_>>())
    }

    /// The squares of a grid, with this side and shift, that the `long` wires pass. Each has those as
    /// jobs, and the `others` that lie well within it.
    pub fn squares<'w>(
        &self,
        board: Rect,
        [side, shift]: [i32; 2],
        long: impl Iterator<Item = (u32, &'w Wiring)>,
        others: Vec<Job>,
    ) -> Vec<Plot> {
        let squares = |area: Rect| {
            let [[left, right], [top, bottom]] =
                [0, 1].map(|axis| area.clip(board).range(axis).map(|at| (at + shift) / side));
            (top..=bottom).flat_map(move |row| (left..=right).map(move |column| [row, column]))
        };
        let columns = (board.x1 + shift) / side + 1;
        let place = |[row, column]: [i32; 2]| (row * columns + column) as usize;
        let mut plots = Vec::from_iter((0..((board.y1 + shift) / side + 1) * columns).map(|_| None::<Plot>));
        for (signal, wiring) in long {
            let lines = wiring.branches.iter().flat_map(|branch| branch.path.legs());
            for square @ [row, column] in lines.flat_map(|leg| squares(leg.area())) {
                let width = side as u32 - self.clearance;
                let area = Rect::sized(column * side - shift, row * side - shift, width, width).clip(board);
                let plot =
                    plots[place(square)].get_or_insert(Plot { area, jobs: Vec::new(), present: Vec::new() });
                if plot.jobs.last().is_none_or(|job| job.signal != signal) {
                    plot.jobs.push(Job { signal, area });
                }
            }
        }
        let add_jobs = |mut lists: Vec<Vec<Job>>| {
            for job in others {
                let at = squares(job.area).next().map(place);
                at.filter(|&at| plots[at].as_ref().is_some_and(|plot| plot.area.covers(job.area)))
                    .into_iter()
                    .for_each(|at| lists[at].push(job));
            }
            lists
        };
        let add_signals = |mut lists: Vec<Vec<u32>>| {
            for (signal, extent) in (0..).zip(self.extents) {
                squares(extent.grown(self.clearance))
                    .map(place)
                    .filter(|&at| plots[at].is_some())
                    .for_each(|at| lists[at].push(signal));
            }
            lists
        };
        let (jobs, present) = rayon::join(
            || add_jobs(vec![Vec::new(); plots.len()]),
            || add_signals(vec![Vec::new(); plots.len()]),
        );
        let filled = plots.into_iter().zip(jobs).zip(present).filter_map(|((plot, jobs), present)| {
            plot.filter(|plot| !plot.area.is_empty()).map(|plot| Plot {
                jobs: [plot.jobs, jobs].concat(),
                present,
                area: plot.area,
            })
        });
        filled.collect()
    }

    fn cut(&self, region: Rect, jobs: Vec<Job>, near: &[u32]) -> Vec<Plot> {
        let area = Rect::hull(jobs.iter().map(|job| job.area)).grown(self.padding).clip(region);
        let reach = area.grown(self.clearance);
        let present: Vec<u32> =
            near.iter().copied().filter(|&signal| self.extents[signal as usize].meets(reach)).collect();
        let Some(halves) = self.halves(area, &jobs) else { return vec![Plot { area, jobs, present }] };
        let half = |half: Rect| {
            self.cut(half, jobs.iter().copied().filter(|job| half.covers(job.area)).collect(), &present)
        };
        let (mut first, second) = rayon::join(|| half(halves[0]), || half(halves[1]));
        first.extend(second);
        first
    }

    /// The best cut that has jobs on both sides, if it is worth making.
    fn halves(&self, area: Rect, jobs: &[Job]) -> Option<[Rect; 2]> {
        let needed: u64 = jobs.iter().map(|job| job.area.grown(self.padding).area()).sum();
        if jobs.len() < 2 || area.area() <= self.small.min(2 * needed) {
            return None;
        }
        let deferral = if area.area() <= self.small { 0.0 } else { self.deferral };
        let flip = |rect: Rect| Rect { x0: rect.y0, y0: rect.x0, x1: rect.y1, y1: rect.x1 };
        let (across, down) = rayon::join(
            || self.cut_along_x(area, jobs.iter().map(|job| job.area), deferral),
            || self.cut_along_x(flip(area), jobs.iter().map(|job| flip(job.area)), deferral),
        );
        let cuts = across.into_iter().chain(down.map(|(flaw, halves)| (flaw, halves.map(flip))));
        cuts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, halves)| halves)
    }

    /// The least flawed cut into a left and a right half: few jobs straddle it, and it is balanced.
    fn cut_along_x(
        &self,
        area: Rect,
        jobs: impl Iterator<Item = Rect>,
        deferral: f64,
    ) -> Option<(f64, [Rect; 2])> {
        let (pitch, gap) = (area.width() / CUT_PLACES as i32 + 1, self.clearance as i32);
        // The work that starts and ends in each strip. Cut k runs just left of strip k.
        let (mut starts, mut ends) = ([0_u64; CUT_PLACES + 1], [0_u64; CUT_PLACES + 1]);
        let strip = |x: i32| (((x - area.x0) / pitch) as usize).min(CUT_PLACES);
        for job in jobs {
            starts[strip(job.x0)] += 1 + u64::from(job.span());
            ends[strip(job.x1 + gap)] += 1 + u64::from(job.span());
        }
        let total: u64 = starts.iter().sum();
        let (mut left, mut right) = (0, total);
        let cuts = (1..CUT_PLACES).filter_map(|cut| {
            (left, right) = (left + ends[cut - 1], right - starts[cut - 1]);
            let straddling = (total - left - right) as f64 / total as f64;
            let imbalance = left.abs_diff(right) as f64 / total as f64;
            let is_worthwhile = left > 0 && right > 0 && straddling <= deferral * (1.0 - imbalance);
            let x = area.x0 + cut as i32 * pitch;
            let slimness = f64::from(area.height()) / f64::from(area.width() + area.height());
            is_worthwhile.then_some((
                straddling + 0.2 * imbalance + 0.05 * slimness,
                [Rect { x1: x - 1 - gap, ..area }, Rect { x0: x, ..area }],
            ))
        });
        cuts.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
