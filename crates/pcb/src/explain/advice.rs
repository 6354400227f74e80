//! Tries a narrower least width before it is advised.

use super::reach::{Reach, Scout};
use crate::grid::Grid;
use crate::items::NO_NET;
use crate::model::Settings;
use crate::resolver::{Resolver, Subject};
use crate::tuning;
use crate::validated::{Design, Rules};

/// Two terminals, and the widest track that the gaps in their walls suggest.
pub(super) struct Hope {
    pub ends: [usize; 2],
    pub gap: f64,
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
        if waiting.is_empty() {
            continue;
        }
        let nets: Vec<u32> = waiting.iter().map(|&hope| design.terminals[hopes[hope].ends[0]].net).collect();
        let settings = Settings { min_width: Some(width), ..design.rules.settings.clone() };
        let resolver = Resolver::new(design.rules.board, &settings);
        let Ok(rules) = Rules::new(&resolver) else { break };
        let Some(narrower) = Design::new(&rules, design.wiring, design.deadline) else { break };
        let Some(grid) = Grid::new(&narrower, 0, (step, true), &nets) else { break };
        let mut scout = Scout::new(&grid);
        for (hope, net) in waiting.into_iter().zip(nets).take_while(|_| !design.deadline.is_due()) {
            let reach = scout.reach(rules.nets[net as usize].layers, hopes[hope].ends);
            fits[hope] = matches!(reach, Reach::Way(_)).then_some(width);
        }
    }
    fits
}
