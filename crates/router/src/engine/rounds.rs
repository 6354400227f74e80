//! Cuts a run's jobs into plots, and works on those in windows, side by side.

use std::borrow::Cow;

use blockroute_core::{Record, heaviest_first};
use smallvec::{SmallVec, smallvec};

use super::run::{Run, Update, is_clipped};
use crate::global::{Clippings, Cutter, Job, Plot, Shelves};
use crate::rules::RuleSet;
use crate::search::{Memory, Worker};
use crate::tuning::windows::MOST_WIPED_SLOTS;
use crate::window::{Guard, Member, Window};
use crate::wire::Gap;

impl Run<'_> {
    /// A job with room for the signal's wire and for `margin` around its sites.
    pub(super) fn job(&self, id: u32, margin: u32) -> Job {
        let (signal, extent) = (&self.board.signals[id as usize], self.extents[id as usize]);
        let around = if signal.sites.len() > 2 { extent } else { signal.bounds };
        Job { signal: id, area: around.grown(margin).union(extent).clip(self.board.area) }
    }

    pub(super) fn cutter(&self, padding: u32) -> Cutter<'_> {
        self.terms.cutter(&self.extents, padding)
    }

    /// Plots for the jobs, with room for `padding` wires around them. Only where it `defers` may some be in none.
    pub(super) fn plots(&self, jobs: Vec<Job>, padding: u32, defers: bool) -> Vec<Plot> {
        let cutter = self.cutter(padding);
        if defers { cutter } else { Cutter { deferral: 0.0, ..cutter } }.plots(self.board.area, jobs)
    }

    /// The jobs that finish a signal: one for each gap of a long wire, and otherwise one for all.
    pub(super) fn jobs(&self, id: u32, room: Option<u32>) -> SmallVec<[Job; 1]> {
        let wire = &self.wires[id as usize];
        let Some(gaps) = self.gaps(id) else { return smallvec![self.job(id, room.unwrap_or(wire.margin))] };
        let room = room.unwrap_or(self.terms.stretch_margin() + wire.extra_margin());
        gaps.iter()
            .map(|gap| Job { signal: id, area: gap.area().grown(room).clip(self.board.area) })
            .collect()
    }

    pub(super) fn gaps(&self, id: u32) -> Option<&[Gap]> {
        let wire = &self.wires[id as usize];
        (wire.is_long && wire.wants_all()).then(|| self.gaps.get(&id))?.map(Vec::as_slice)
    }

    /// Opens a window on a plot, and hands it to `action` with the members that are the plot's jobs.
    /// Where there is no memory for that, nothing is done and the run is stopped.
    pub(super) fn in_window<T>(
        &self,
        plot: &Plot,
        guard: Guard,
        record: Option<&Record>,
        action: impl for<'w> FnOnce(&mut Window<'w>, &mut Worker<'w>, Vec<usize>) -> T,
    ) -> Option<(T, Update)> {
        let present = plot.present.iter().map(|&id| &self.wires[id as usize]);
        let mut clippings = Clippings::new(self.board, plot.area, present);
        let mut members = Vec::with_capacity(plot.present.len());
        for &id in &plot.present {
            let (wire, inside) = (&self.wires[id as usize], plot.area.covers(self.extents[id as usize]));
            let signal = &self.board.signals[id as usize];
            // Only stretches keep a chain's tree on its waypoints.
            if (!inside || signal.is_chain) && guard != Guard::Nothing && is_clipped(wire) {
                let all_gaps = || self.gaps.get(&id).map_or(&[][..], Vec::as_slice);
                let shelves = self
                    .shelves
                    .get(&id)
                    .map(|it| it.get_or_init(|| Shelves::new(signal, &wire.wiring, all_gaps())));
                clippings.add(
                    id,
                    wire,
                    self.gaps(id).unwrap_or_default(),
                    shelves,
                    self.terms.stretch_margin(),
                );
            } else {
                members.push(Member { id, signal, wire: Cow::Borrowed(wire), inside, is_stretch: false });
            }
        }
        let stretches = clippings.stretches.iter();
        members.extend(stretches.map(|it| Member {
            id: it.id,
            signal: &it.signal,
            wire: Cow::Borrowed(&it.wire),
            inside: true,
            is_stretch: true,
        }));
        members.sort_by_key(|member| member.id);
        let kinds: Vec<(u32, bool)> = members.iter().map(|member| (member.id, member.is_stretch)).collect();

        let cells = plot.area.area() * self.board.layer_count() as u64;
        let mut memory: Memory =
            self.memories.lock().ok().and_then(|mut idle| idle.pop()).unwrap_or_default();
        let window = Window::new(
            self.board,
            plot.area,
            members,
            &clippings.backdrop,
            guard,
            std::mem::take(&mut memory.slots),
        );
        let states = |window: &Window<'_>| {
            window.raster.slots.len() >> window.raster.lattice.slot_bits << window.rules.way_bits()
        };
        let Some(mut window) = window.filter(|window| memory.searcher.try_reserve(states(window))) else {
            self.monitor.lack(cells * (8 + (8 << RuleSet::new(self.board).way_bits())));
            return None;
        };
        let mut worker = Worker::new(memory, self.monitor, record);
        let mut is_new = vec![true; kinds.len()];
        let jobs = plot.jobs.iter().flat_map(|job| window.members_of(job.signal));
        let jobs = jobs.filter(|&member| std::mem::take(&mut is_new[member])).collect();
        let result = action(&mut window, &mut worker, jobs);

        let mut update = Update { work: worker.work, ..Update::default() };
        if let Ok(mut idle) = self.memories.lock() {
            let slots =
                Some(std::mem::take(&mut window.raster.slots)).filter(|it| it.len() <= MOST_WIPED_SLOTS);
            idle.push(Memory {
                searcher: worker.searcher,
                field: worker.field,
                slots: slots.unwrap_or_default(),
            });
        }
        let mut changed = Vec::new();
        for (wire, (id, is_stretch)) in window.into_changes().zip(kinds) {
            if is_stretch { changed.push(wire) } else { update.wires.extend(wire.map(|wire| (id, wire))) }
        }
        update.stretches.extend(
            clippings.stretches.into_iter().zip(changed).filter_map(|(it, wire)| Some(it.with(wire?))),
        );
        Some((result, update))
    }

    /// Runs `action` on a window for each plot, side by side, and takes in what they changed.
    /// Returns the signals that changed.
    pub(super) fn round(
        &mut self,
        plots: &[Plot],
        guard: Guard,
        action: impl for<'w> Fn(&mut Window<'w>, &mut Worker<'w>, Vec<usize>) + Sync,
    ) -> Vec<u32> {
        let work_on = |plot: &Plot| Some(self.in_window(plot, guard, None, &action)?.1);
        let updates =
            heaviest_first(plots, Plot::weight, |plot| (!self.monitor.poll()).then(|| work_on(plot))?);
        self.merge(updates.into_iter().flatten().collect())
    }
}
