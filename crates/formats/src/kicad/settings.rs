//! The project file (`.kicad_pro`): classes, minima, presets and severities.

use blockroute_core::HashMap;
use serde::Deserialize;

use crate::Error;

/// A class as the file has it. What it leaves out is inherited.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct NetClass {
    pub name: String,
    pub priority: Option<i64>,
    pub clearance: Option<f64>,
    pub track_width: Option<f64>,
    pub via_diameter: Option<f64>,
    pub via_drill: Option<f64>,
    pub diff_pair_width: Option<f64>,
    pub diff_pair_gap: Option<f64>,
    /// Its members, in KiCad 6.
    pub nets: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub(super) struct Pattern {
    #[serde(default)]
    pub netclass: String,
    #[serde(default)]
    pub pattern: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Assigned {
    One(String),
    Several(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Nets {
    pub classes: Option<Vec<NetClass>>,
    pub netclass_patterns: Option<Vec<Pattern>>,
    pub netclass_assignments: Option<HashMap<String, Assigned>>,
}

#[derive(Deserialize)]
#[serde(default)]
pub(super) struct Minima {
    pub min_clearance: f64,
    pub min_track_width: f64,
    pub min_connection: f64,
    pub min_copper_edge_clearance: f64,
    pub min_hole_clearance: f64,
    pub min_hole_to_hole: f64,
    pub min_via_diameter: f64,
    pub min_through_hole_diameter: f64,
    pub min_via_annular_width: f64,
    pub min_resolved_spokes: f64,
    pub min_silk_clearance: f64,
    pub solder_mask_to_copper_clearance: f64,
    pub max_error: f64,
    pub use_height_for_length_calcs: bool,
}

impl Default for Minima {
    /// KiCad's own.
    fn default() -> Self {
        Self {
            min_clearance: 0.0,
            min_track_width: 0.2,
            min_connection: 0.0,
            min_copper_edge_clearance: 0.5,
            min_hole_clearance: 0.25,
            min_hole_to_hole: 0.25,
            min_via_diameter: 0.5,
            min_through_hole_diameter: 0.3,
            min_via_annular_width: 0.1,
            min_resolved_spokes: 2.0,
            min_silk_clearance: 0.0,
            solder_mask_to_copper_clearance: 0.0,
            max_error: 0.005,
            use_height_for_length_calcs: true,
        }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct ViaPreset {
    pub diameter: f64,
    pub drill: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Design {
    pub rules: Minima,
    pub track_widths: Option<Vec<f64>>,
    pub via_dimensions: Option<Vec<ViaPreset>>,
    rule_severities: Option<HashMap<String, String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct BoardSettings {
    pub design_settings: Design,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    pub board: BoardSettings,
    pub net_settings: Nets,
    pub text_variables: Option<HashMap<String, String>>,
    component_class_settings: serde_json::Value,
}

impl Settings {
    pub fn read(text: &str) -> Result<Self, Error> {
        serde_json::from_str(text).map_err(|error| {
            let (line, column, message) = (error.line(), error.column(), error.to_string());
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            Error::Syntax { line, column, cause: crate::text::printable(crate::fault::brief(cause)) }
        })
    }

    pub fn minima(&self) -> &Minima {
        &self.board.design_settings.rules
    }

    /// The severity of one of KiCad's checks, if the project gives it.
    pub fn severity(&self, check: &str) -> Option<&str> {
        self.board.design_settings.rule_severities.as_ref()?.get(check).map(String::as_str)
    }

    /// Whether the project puts parts in component classes by rules of its own.
    pub fn has_class_rules(&self) -> bool {
        let own = &self.component_class_settings;
        own["assignments"].as_array().is_some_and(|all| !all.is_empty())
            || own["sheet_component_classes"]["enabled"] == true
    }
}

/// A length as KiCad holds it, in whole nanometres.
pub(super) fn rounded(length: f64) -> f64 {
    (length * 1e6).round() / 1e6
}
