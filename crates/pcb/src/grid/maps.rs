//! The maps of one rule set.

use super::ledger::Ledger;
use super::passages::find_passages;
use super::tracks::{TrackGauge, TrackMap};
use super::vias::{ViaGauge, ViaMap};
use crate::geometry::Lattice;
use crate::tuning;
use crate::validated::Design;

pub(crate) struct Maps<'a> {
    pub full: TrackMap<'a>,
    /// For tracks of the least width.
    pub thin: Option<TrackMap<'a>>,
    /// For the class's via, and then for the smallest if there is another.
    pub vias: Vec<ViaMap<'a>>,
    /// The batches since the last that used them.
    pub(super) idle: u64,
}

impl<'a> Maps<'a> {
    pub(super) fn new(
        design: &'a Design<'a>,
        lattice: Lattice,
        rule_set: usize,
        weighs_crossings: bool,
    ) -> Self {
        let (rules, own) = (design.rules, &design.rules.rule_sets[rule_set]);
        let mut full =
            TrackMap::new(design, lattice, TrackGauge::new(rule_set, &own.radii, weighs_crossings));
        full.add_passages(find_passages(design, &lattice, rule_set, false));
        let sizes = (0..own.vias.len()).filter(|&size| size == 0 || size + 1 == own.vias.len());
        let gauges = sizes.map(|size| ViaGauge { form: rules.via_form(own, size), radius: own.vias[size] });
        let vias = gauges.map(|gauge| ViaMap::new(design, lattice, gauge)).collect();
        Self { full, thin: None, vias, idle: 0 }
    }

    /// Adds the map and the passages for the least width, if that is worth them.
    pub(super) fn allow_narrowing(&mut self) {
        let (design, lattice, rule_set) = (self.full.design, self.full.lattice, self.full.gauge.rule_set);
        let own = &design.rules.rule_sets[rule_set];
        let gains = |(full, least): (&f64, &f64)| *full > least + tuning::LEAST_NARROWING;
        if self.thin.is_none() && own.radii.iter().zip(&own.least_radii).any(gains) {
            self.full.add_passages(find_passages(design, &lattice, rule_set, true));
            let gauge = TrackGauge::new(rule_set, &own.least_radii, self.full.gauge.weighs_crossings);
            let thin = self.thin.insert(TrackMap::new(design, lattice, gauge));
            thin.bridge(&self.full.gauge.passages);
            thin.counted = self.full.counted;
        }
    }

    /// How many of the ledger's changes they hold.
    pub(super) fn counted(&self) -> usize {
        self.full.counted
    }

    /// Counts the ledger's other changes. If it `is_ending`, it will be empty from then on.
    pub(super) fn catch_up(&mut self, ledger: &Ledger<'_>, is_ending: bool) {
        let changes = if self.bytes() == 0 { Vec::new() } else { ledger.since(self.counted()) };
        let (Self { full, thin, vias, .. }, count) = (self, if is_ending { 0 } else { ledger.changes.len() });
        let mut others = || {
            thin.iter_mut().for_each(|map| map.catch_up(&changes, count));
            vias.iter_mut().for_each(|map| map.catch_up(&changes, count));
        };
        if changes.len() < tuning::MANY_CHANGES {
            full.catch_up(&changes, count);
            others();
        } else {
            rayon::join(|| full.catch_up(&changes, count), others);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let tracks = self.thin.iter().chain([&self.full]).map(TrackMap::bytes);
        tracks.chain(self.vias.iter().map(ViaMap::bytes)).sum()
    }

    pub(super) fn drop_tiles(&mut self) {
        self.thin.iter_mut().chain([&mut self.full]).for_each(TrackMap::drop_tiles);
        self.vias.iter_mut().for_each(ViaMap::drop_tiles);
    }
}
