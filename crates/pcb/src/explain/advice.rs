//! Tries a narrower least width, and vias in pads, before they are advised.

use super::reach::{Reach, Scout};
use crate::grid::{Grid, Spacing};
use crate::items::NO_NET;
use crate::model::{Kind, Settings};
use crate::resolver::{Resolver, Subject};
use crate::tuning;
use crate::validated::{Design, Rules};

/// Two terminals, and the widest track that the gaps in their walls suggest.
pub(super) struct Hope {
    pub ends: [usize; 2],
    pub gap: f64,
}

/// Those of the `waiting` hopes that have a way under other settings, on a grid of the step given.
fn reachable(
    design: &Design<'_>,
    settings: &Settings,
    step: f64,
    hopes: &[Hope],
    mut waiting: Vec<usize>,
) -> Vec<usize> {
    if waiting.is_empty() {
        return waiting;
    }
    let net_of = |hope: usize| design.terminals[hopes[hope].ends[0]].net;
    let nets: Vec<u32> = waiting.iter().map(|&hope| net_of(hope)).collect();
    let resolver = Resolver::new(design.rules.board, settings);
    let Ok(rules) = Rules::new(&resolver) else { return Vec::new() };
    let Some(other) = Design::new(&rules, design.wiring, design.deadline) else { return Vec::new() };

    let Some(mut grid) = Grid::new(&other, Spacing::Fitted(step, None), false) else { return Vec::new() };
    grid.allow_narrowing(&nets);
    let mut scout = Scout::new(&grid);
    waiting.retain(|&hope| {
        let layers = rules.nets[net_of(hope) as usize].layers;
        !design.deadline.is_due() && matches!(scout.reach(layers, hopes[hope].ends), Reach::Way(_))
    });
    waiting
}

/// For each hope, a least width at which a way leads between its terminals on a grid of the step given.
pub(super) fn fitting_widths(design: &Design<'_>, step: f64, hopes: &[Hope]) -> Vec<Option<f64>> {
    let (mut fits, narrowest) = (vec![None; hopes.len()], tuning::FINE_WIDTHS[tuning::FINE_WIDTHS.len() - 1]);
    // A least width that a rule or setting states is the maker's, and allows nothing narrower.
    if design.rules.resolver.least_width(&Subject::track(NO_NET, 0)).1 {
        return fits;
    }
    let mut widths: Vec<f64> = hopes.iter().map(|hope| (hope.gap * 1000.0).floor() / 1000.0).collect();
    widths.sort_by(|a, b| b.total_cmp(a));
    widths.dedup();
    widths.truncate(tuning::MOST_GAPS_TRIED);
    widths.extend(tuning::FINE_WIDTHS);
    widths.sort_by(|a, b| b.total_cmp(a));
    widths.dedup();
    for width in widths.into_iter().filter(|&width| width >= narrowest) {
        let waiting: Vec<usize> =
            (0..hopes.len()).filter(|&hope| fits[hope].is_none() && hopes[hope].gap >= width).collect();
        let settings = Settings { min_width: Some(width), ..design.rules.settings.clone() };
        reachable(design, &settings, step, hopes, waiting)
            .into_iter()
            .for_each(|hope| fits[hope] = Some(width));
    }
    fits
}

/// Those of the `waiting` hopes that have a way once vias may lie in pads.
pub(super) fn helped_by_vias(
    design: &Design<'_>,
    step: f64,
    hopes: &[Hope],
    mut waiting: Vec<usize>,
) -> Vec<usize> {
    let is_on_surface = |&terminal: &usize| {
        design.terminals[terminal]
            .items
            .iter()
            .any(|&item| design.items[item as usize].kind == Kind::SurfacePad)
    };
    waiting.retain(|&hope| !design.rules.settings.vias_in_pads && hopes[hope].ends.iter().any(is_on_surface));
    reachable(design, &Settings { vias_in_pads: true, ..design.rules.settings.clone() }, step, hopes, waiting)
}
