//! The vias that each net may have.

use blockroute_core::HashMap;
use blockroute_pcb::{Constraint, Resolver, Settings};

use super::draft::Draft;
use super::settings::{ViaPreset, rounded};
use super::wiring::padstack;

/// Where a project's least hole or ring is smaller than these, or absent, only its presets go below them.
const FINEST_DRILL: f64 = 0.15;
const FINEST_RING: f64 = 0.05;
const USUAL_DRILL: f64 = 0.2;
const USUAL_RING: f64 = 0.1;

/// The class's via as the rules change it, then the largest smaller preset, then the least that they allow.
fn sizes(rules: &Resolver<'_>, net: usize, class: ViaPreset, presets: &[ViaPreset]) -> Vec<ViaPreset> {
    let kinds = [Constraint::ViaDiameter, Constraint::Drill, Constraint::Ring];
    let [diameters, drills, rings] = kinds.map(|constraint| rules.range(constraint, net, None));
    let within = |range: blockroute_pcb::Range, own: f64| {
        range.best.unwrap_or(own).min(range.most.unwrap_or(f64::MAX)).max(range.least.unwrap_or(0.0))
    };
    let drill = within(drills, if class.drill > 0.0 { class.drill } else { USUAL_DRILL });
    let ring = within(rings, (within(diameters, class.diameter) - drill) / 2.0)
        .max(FINEST_RING.min((class.diameter - class.drill) / 2.0))
        .max(0.01);
    let full = ViaPreset { diameter: rounded(drill + 2.0 * ring).max(diameters.least.unwrap_or(0.0)), drill };

    let [diameter, drill, ring] = kinds.map(|constraint| rules.least_anywhere(constraint, net, None));
    let is_allowed = |via: &&ViaPreset| {
        let fits = via.diameter >= diameter - 1e-7
            && via.drill >= drill - 1e-7
            && via.diameter - via.drill >= 2.0 * ring - 1e-7;
        fits && via.drill > 0.0
            && via.drill <= full.drill
            && via.diameter > via.drill
            && via.diameter < full.diameter
    };
    let mut all: Vec<ViaPreset> = presets.iter().filter(is_allowed).copied().collect();
    all.sort_by(|a, b| b.diameter.total_cmp(&a.diameter));
    let smallest = all.last().unwrap_or(&full);
    let drill = if drill >= FINEST_DRILL { drill } else { USUAL_DRILL.min(smallest.drill) };
    let ring =
        if ring >= FINEST_RING { ring } else { USUAL_RING.min((smallest.diameter - smallest.drill) / 2.0) };
    let least = ViaPreset { diameter: rounded(drill + 2.0 * ring).max(diameter), drill };
    all.extend((least.diameter < smallest.diameter).then_some(least));
    let (first, last) = (all.first().filter(|_| all.len() > 1), all.last());
    [Some(&full), first, last].into_iter().flatten().copied().collect()
}

/// Gives each class its vias. A net for which the rules make them differ gets a class of its own, of that name.
pub(super) fn offer_vias(
    draft: &mut Draft<'_>,
    of_classes: &[ViaPreset],
) -> Result<(), blockroute_pcb::Error> {
    let presets = draft.settings.board.design_settings.via_dimensions.iter().flatten();
    let presets: Vec<_> =
        presets.map(|via| ViaPreset { diameter: rounded(via.diameter), drill: rounded(via.drill) }).collect();
    let settings = Settings::default();
    let rules = blockroute_pcb::resolve(&draft.board, &settings)?;
    let nets = draft.board.nets.iter().enumerate();
    let all: Vec<_> =
        nets.map(|(index, net)| sizes(&rules, index, of_classes[net.class], &presets)).collect();
    let mut known = HashMap::default();
    for (net, sizes) in all.into_iter().enumerate() {
        let own = draft.board.nets[net].class;
        let key: Vec<_> = sizes.iter().map(|via| [via.diameter, via.drill].map(f64::to_bits)).collect();
        draft.board.nets[net].class = *known.entry((own, key)).or_insert_with(|| {
            let through = |via: &ViaPreset| {
                let diameters: Vec<_> =
                    (0..draft.layers.names.len()).map(|layer| (layer, via.diameter)).collect();
                padstack(draft, &diameters, via.drill, draft.is_tented)
            };
            let mut vias: Vec<usize> = sizes.iter().map(through).collect();
            let classes = &mut draft.board.classes;
            let class = if classes[own].vias.is_empty() { own } else { classes.len() };
            classes.extend((class != own).then(|| classes[own].clone()).into_iter().collect::<Vec<_>>());
            (classes[class].small_vias, classes[class].vias) = (vias.split_off(1), vias);
            class
        });
    }
    Ok(())
}
