//! A check's report in the shape of KiCad's JSON, which Freerouting's `-drc` writes.

use blockroute_pcb::{Open, Point, Report, Rule, Violation};
use serde_json::{Value, json};

fn kicad_type(rule: Rule) -> &'static str {
    match rule {
        Rule::Short => "shorting_items",
        Rule::Clearance => "clearance",
        Rule::Outline => "copper_edge_clearance",
        Rule::HoleClearance => "hole_clearance",
        Rule::HoleSpacing => "hole_to_hole",
        Rule::Mask => "solder_mask_bridge",
        Rule::TooThin => "track_width",
        Rule::LooseEnd => "track_dangling",
        Rule::UnlistedVia => "via_diameter",
        _ => "items_not_allowed",
    }
}

/// KiCad's y runs downward.
fn item(description: &str, at: Point) -> Value {
    json!({ "description": description, "pos": { "x": at.x, "y": 0.0 - at.y } })
}

fn entry(kind: &str, severity: &str, description: &dyn ToString, items: &[Value]) -> Value {
    json!({ "type": kind, "severity": severity, "description": description.to_string(), "items": items })
}

pub fn write(source: &str, report: &Report) -> String {
    let found = |found: &Violation, severity| {
        let items: Vec<Value> = found.nets.iter().map(|net| item(net, found.at)).collect();
        entry(kicad_type(found.rule), severity, found, &items)
    };
    let open = |open: &Open| {
        let items = [item(&format!("{}-{}", open.part, open.pin), open.at), item(&open.to_pad, open.to)];
        entry("unconnected_items", "error", open, &items)
    };
    let errors = report.violations.iter().map(|violation| found(violation, "error"));
    let violations: Vec<Value> =
        errors.chain(report.flaws.iter().map(|flaw| found(flaw, "warning"))).collect();
    let report = json!({
        "source": source,
        "coordinate_units": "mm",
        "violations": violations,
        "unconnected_items": report.open.iter().map(open).collect::<Vec<_>>(),
        "schematic_parity": [],
    });
    format!("{report:#}\n")
}
