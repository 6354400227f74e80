//! Finds what is legal but not clean.

use super::contacts::Contacts;
use super::report::{Rule, Violation};
use super::spacing::{Earlier, TOLERANCE};
use crate::design::{Item, Rules, Source};
use crate::geometry::{Point, Segment};
use crate::model::{Kind, Wiring};

/// The flaws of the wiring that is new.
pub(super) fn flaws(
    rules: &Rules<'_>,
    wiring: &Wiring,
    items: &[Item],
    contacts: &Contacts,
    earlier: &Earlier<'_>,
) -> Vec<Violation> {
    let (board, mut found) = (rules.board, Vec::new());
    let mut used_layers = vec![0; wiring.vias.len()];
    for (index, item) in items.iter().enumerate() {
        if let Source::Via(via) = item.source {
            let touched = contacts.touching[index].iter().fold(0, |mask, &other| mask | items[other].layers);
            used_layers[via] |= touched & item.layers | contacts.planes[index];
        }
    }
    for (index, item) in items.iter().enumerate().filter(|(_, item)| item.is_wiring() && !earlier.has(item)) {
        let flaw = |rule: Rule, at: Point| Violation::new(rule, board, &[item], at);
        let touching = || contacts.touching[index].iter().map(|&other| &items[other]);
        if let Source::Via(place) = item.source {
            let via = &wiring.vias[place];
            let class = &board.classes[via.net.map_or(0, |net| board.nets[net].class)];
            let overlaps =
                |pad: &Item| pad.kind == Kind::SurfacePad && pad.shape.gap(&item.shape) < -TOLERANCE;
            let is_first = index == 0 || items[index - 1].source != item.source;
            let faults = [
                (Rule::ViaInPad, !rules.settings.vias_in_pads && touching().any(overlaps)),
                (Rule::UnlistedVia, is_first && !class.vias.contains(&via.padstack)),
                (Rule::LooseEnd, is_first && used_layers[place].count_ones() < 2),
            ];
            found.extend(faults.into_iter().filter(|fault| fault.1).map(|fault| flaw(fault.0, via.at)));
            continue;
        }
        let radius = item.shape.radius;
        let least = rules.least_radius.min(rules.profiles[rules.profile(item.net)].radius);
        if 2.0 * radius < 2.0 * least - TOLERANCE {
            let thin = flaw(Rule::TooThin, item.shape.points[0]);
            found.push(Violation { found: 2.0 * radius, required: 2.0 * least, ..thin });
        }
        for &end in &item.shape.points {
            let mut planes =
                board.planes.iter().filter(|p| p.net == item.net as usize && 1 << p.layer == item.layers);
            let holds = |shape: &crate::geometry::Shape| shape.distance(Segment(end, end)) <= radius;
            if !touching().any(|other| holds(&other.shape)) && !planes.any(|plane| holds(&plane.shape)) {
                found.push(flaw(Rule::LooseEnd, end));
            }
        }
    }
    found
}

/// The board's own wiring that is no longer there.
pub(super) fn lost(rules: &Rules<'_>, before: &[Item], after: &[Item]) -> Vec<Violation> {
    let now = Earlier::new(rules.board.nets.len(), after.iter().filter(|item| item.is_wiring()));
    let gone = before.iter().filter(|item| !now.has(item));
    gone.map(|item| Violation::new(Rule::Lost, rules.board, &[item], item.shape.points[0])).collect()
}
