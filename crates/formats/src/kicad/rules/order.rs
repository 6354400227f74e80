//! Puts a project's rules in the order in which KiCad lets them override each other: the board's minima, then
//! what parts ask of zones, then the custom rules, then what pads and parts say of themselves.

use blockroute_pcb::{Condition, Constraint, CustomRule, Joint, Range, Side, Thing};

use crate::fault::Read;
use crate::kicad::curves::CHORD_ERROR;
use crate::kicad::draft::{Draft, Origin};
use crate::kicad::settings::rounded;

/// Where a project allows tracks of any width, only its classes and presets go below this.
const USUAL_WIDTH: f64 = 0.127;
/// A least width below this is taken to be no rule.
const FINEST_WIDTH: f64 = 0.05;
/// Bounds the different figures that pads may give themselves, each of which becomes a rule.
const MOST_OVERRIDES: usize = 256;

fn minima(draft: &Draft<'_>) -> Vec<CustomRule> {
    let (settings, least, board) = (draft.settings, draft.settings.minima(), &draft.board);
    let heeded =
        |check: &str, figure: f64| if settings.severity(check) == Some("ignore") { 0.0 } else { figure };
    let presets =
        settings.board.design_settings.track_widths.iter().flatten().copied().filter(|&width| width > 0.0);
    let usual = presets.chain(board.classes.iter().map(|class| class.width)).fold(USUAL_WIDTH, f64::min);
    let width = if least.min_track_width >= FINEST_WIDTH {
        least.min_track_width
    } else {
        usual.max(least.min_track_width)
    };
    let figures = [
        (Constraint::Width, width.max(heeded("connection_width", least.min_connection))),
        (Constraint::EdgeClearance, least.min_copper_edge_clearance),
        (Constraint::HoleClearance, least.min_hole_clearance),
        (Constraint::HoleSpacing, least.min_hole_to_hole),
        (Constraint::ViaDiameter, least.min_via_diameter),
        (Constraint::Drill, least.min_through_hole_diameter),
        (Constraint::Ring, least.min_via_annular_width),
        (Constraint::Spokes, heeded("starved_thermal", least.min_resolved_spokes)),
    ];
    // Micro vias have minima of their own, and the router lays none.
    let has_partial = board.padstacks.iter().any(|via| via.copper.len() < board.layers.len());
    let through = draft.layers.outer().map(|layer| Condition::On(Side::A, 1 << layer));
    let rule = |(constraint, figure): (Constraint, f64)| {
        let is_of_via = matches!(constraint, Constraint::ViaDiameter | Constraint::Drill | Constraint::Ring);
        let condition =
            if is_of_via && has_partial { Condition::All(through.to_vec()) } else { Condition::ALWAYS };
        CustomRule::new("board minimum", constraint, Range::at_least(rounded(figure).max(0.0)), condition)
    };
    figures.map(rule).into()
}

/// The tracks of a pair may be as near to each other as their class's gap.
fn pair_gaps(draft: &Draft<'_>) -> Vec<CustomRule> {
    let (board, least) = (&draft.board, rounded(draft.settings.minima().min_clearance));
    let rule = |(index, class): (usize, &blockroute_pcb::Class)| {
        let gap = class.pair.map(|(_, gap)| gap.max(least)).filter(|&gap| gap < class.clearance)?;
        board.nets.iter().find(|net| net.class == index && net.partner.is_some())?;
        let is_member = |thing| {
            !matches!(thing, Thing::Plane(_))
                && board.net_of(thing).is_some_and(|net| board.nets[net].class == index)
        };
        let [a, b] =
            [Side::A, Side::B].map(|side| Condition::Is(side, board.labels(|thing| is_member(thing).into())));
        Some(CustomRule::new(
            &class.name,
            Constraint::Clearance,
            Range::at_least(gap),
            Condition::All(vec![Condition::Partners, a, b]),
        ))
    };
    board.classes.iter().enumerate().filter_map(rule).collect()
}

/// For each figure that some pads give themselves, in rising order, the condition that picks them.
fn overrides(
    draft: &Draft<'_>,
    figure: impl Fn(Origin<'_>) -> Read<Option<f64>>,
) -> Read<Vec<(f64, Condition)>> {
    let of_pad = |origin: &Origin<'_>| if origin.node.head() == "pad" { figure(*origin) } else { Ok(None) };
    let [pads, holes] =
        [&draft.pads, &draft.keepouts].map(|origins| origins.iter().map(of_pad).collect::<Read<Vec<_>>>());
    let (pads, holes) = (pads?, holes?);
    let mut figures: Vec<f64> = pads.iter().chain(&holes).flatten().copied().collect();
    figures.sort_by(f64::total_cmp);
    figures.dedup();
    if let Some(origin) = draft.pads.first().filter(|_| figures.len() > MOST_OVERRIDES) {
        return Err(origin
            .node
            .fault(format_args!("pads have more than {MOST_OVERRIDES} different rules of their own")));
    }
    let pick = |figure: f64| {
        let has_it = |thing| match thing {
            Thing::Pad(pad) => pads[pad] == Some(figure),
            Thing::Keepout(hole) => holes[hole] == Some(figure) && draft.board.keepouts[hole].is_hole,
            _ => false,
        };
        (figure, Condition::Is(Side::A, draft.board.labels(|thing| has_it(thing).into())))
    };
    Ok(figures.into_iter().map(pick).collect())
}

fn joints(draft: &Draft<'_>, figure: impl Fn(Origin<'_>) -> Read<Option<f64>>) -> Read<Vec<CustomRule>> {
    let rule = |(code, condition): (f64, Condition)| {
        let mut rule = CustomRule::new("zone connection", Constraint::Joint, Range::default(), condition);
        rule.joint = Some(
            *[Joint::None, Joint::Thermal, Joint::Solid, Joint::ThermalIfDrilled]
                .get(usize::try_from(code as i64).ok()?)?,
        );
        Some(rule)
    };
    Ok(overrides(draft, figure)?.into_iter().filter_map(rule).collect())
}

/// Gives the board all its rules, with the custom ones in their place.
pub(in crate::kicad) fn add_rules(draft: &mut Draft<'_>, custom: Vec<CustomRule>) -> Read<()> {
    let (mut rules, least) = (minima(draft), draft.settings.minima());
    rules.extend(pair_gaps(draft));
    rules.extend(joints(draft, |pad| {
        pad.part.map_or(Ok(None), |part| draft.parts[part].node.optional("zone_connect"))
    })?);
    rules.extend(custom);
    rules.extend(joints(draft, |pad| pad.node.optional("zone_connect"))?);

    let positive = |figure: Read<Option<f64>>| Ok(figure?.filter(|&figure| figure > 0.0));
    let mut add = |constraint, range, condition| {
        rules.push(CustomRule::new("the pad's own", constraint, range, condition))
    };
    for (clearance, condition) in overrides(draft, |pad| positive(draft.inherited(pad, "clearance")))? {
        add(Constraint::Clearance, Range::at_least(clearance.max(least.min_clearance)), condition.clone());
        add(Constraint::HoleClearance, Range::at_least(clearance.max(least.min_hole_clearance)), condition);
    }
    for (gap, condition) in overrides(draft, |pad| positive(pad.node.optional("thermal_gap")))? {
        add(Constraint::ReliefGap, Range::at_least(gap), condition);
    }
    let spoke = |pad: Origin<'_>| {
        Ok(pad.node.optional("thermal_bridge_width")?.or(pad.node.optional("thermal_width")?))
    };
    for (width, condition) in overrides(draft, |pad| positive(spoke(pad)))? {
        add(Constraint::SpokeWidth, Range { best: Some(width), ..Range::at_least(width) }, condition);
    }
    // The outline's chords lie a little outside the curves of its cut-outs.
    let is_curved = draft.board.outline.iter().any(|ring| ring.len() > 12);
    for rule in rules.iter_mut().filter(|rule| is_curved && rule.constraint == Constraint::EdgeClearance) {
        rule.range.least = rule.range.least.map(|least| least + CHORD_ERROR);
    }
    draft.board.rules = rules;
    Ok(())
}
