//! The flags for circuit boards.

use std::path::PathBuf;

use blockroute_pcb::{Direction, Settings};

const HEADING: &str = "Circuit boards (*.kicad_pcb, *.dsn)";

/// Where the rules come from, and those that a board leaves out.
#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = HEADING)]
pub struct Limits {
    /// The least width of a track, which raises a narrower class [default: the project's; for Specctra 0.15, or the narrowest class if that is less]
    #[arg(long, value_name = "MM")]
    min_width: Option<f64>,
    /// The least distance from copper to the outline and cut-outs [default: the class's clearance, and 0.5 where there is room]
    #[arg(long, value_name = "MM")]
    edge_clearance: Option<f64>,
    /// The least distance from copper to mounting holes, and to the holes of other nets' vias [default: 0.25 where there is room]
    #[arg(long, value_name = "MM")]
    hole_clearance: Option<f64>,
    /// The least distance from a new via's hole to any other hole [default: 0.25]
    #[arg(long, value_name = "MM")]
    hole_spacing: Option<f64>,
    /// How far planes keep from other nets when they are filled [default: up to 0.508]
    #[arg(long, value_name = "MM")]
    plane_clearance: Option<f64>,
    /// The narrowest neck in a filled plane [default: up to 0.254]
    #[arg(long, value_name = "MM")]
    plane_neck: Option<f64>,
    /// The layers on which a class may have tracks; may be repeated
    #[arg(long, value_name = "CLASS=LAYER,...", value_parser = class_layers)]
    class_layers: Vec<(String, Vec<String>)>,
    /// Let vias overlap surface pads
    #[arg(long)]
    vias_in_pads: bool,
    /// These two nets are a differential pair; may be repeated [default: KiCad's pairs]
    #[arg(long, num_args = 2, value_names = ["NET", "NET"], allow_hyphen_values = true)]
    pair: Vec<String>,
    /// These nets are to be equally long; may be repeated
    #[arg(long, value_name = "NET,NET,...", allow_hyphen_values = true)]
    match_lengths: Vec<String>,
    /// The KiCad project whose rules hold [default: the one beside the board, of its name]
    #[arg(long, value_name = "FILE.kicad_pro")]
    pub project: Option<PathBuf>,
    /// Leave out this rule of the .kicad_dru; may be repeated
    #[arg(long, value_name = "NAME")]
    pub skip_rule: Vec<String>,
}

impl Limits {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.min_width = self.min_width;
        settings.edge_clearance = self.edge_clearance;
        settings.hole_clearance = self.hole_clearance;
        settings.class_layers = self.class_layers.iter().cloned().collect();
        settings.hole_spacing = self.hole_spacing;
        settings.plane_clearance = self.plane_clearance;
        settings.plane_neck = self.plane_neck;
        settings.vias_in_pads = self.vias_in_pads;
        settings.pairs = self.pair.as_chunks().0.to_vec();
        settings.matched =
            self.match_lengths.iter().map(|nets| nets.split(',').map(String::from).collect()).collect();
        settings
    }
}

#[derive(Default, PartialEq, clap::Args)]
#[group(id = "pcb")]
#[command(next_help_heading = HEADING)]
pub struct Flags {
    /// Route only this net; may be repeated
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    net: Vec<String>,
    /// Route only this class's nets; may be repeated
    #[arg(long, value_name = "NAME")]
    class: Vec<String>,
    /// Leave this net as it is; may be repeated
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    skip_net: Vec<String>,
    /// Leave this class's nets as they are; may be repeated
    #[arg(long, value_name = "NAME")]
    skip_class: Vec<String>,
    /// The direction that tracks prefer on a layer: horizontal, vertical or any; may be repeated
    #[arg(long, value_name = "LAYER=DIRECTION", value_parser = direction)]
    direction: Vec<(String, Direction)>,
    /// The length of track that is worth laying to save a via [default: 90 track pitches, at most 36 mm]
    #[arg(long, value_name = "MM")]
    via_price: Option<f64>,
    #[command(flatten)]
    pub limits: Limits,
    /// Rip up unprotected wiring where it is in the way
    #[arg(long)]
    reroute: bool,
    /// Replace the KiCad board with the routed one
    #[arg(long, conflicts_with = "output")]
    pub in_place: bool,
    /// Also write the figures, the open connections with their causes, and the warnings, as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
}

impl Flags {
    pub fn settings(&self) -> Settings {
        let mut settings = self.limits.settings();
        settings.nets.clone_from(&self.net);
        settings.classes.clone_from(&self.class);
        settings.skip_nets.clone_from(&self.skip_net);
        settings.skip_classes.clone_from(&self.skip_class);
        settings.directions = self.direction.iter().cloned().collect();
        settings.via_price = self.via_price;
        settings.reroute = self.reroute;
        settings
    }
}

fn class_layers(text: &str) -> Result<(String, Vec<String>), &'static str> {
    let (class, layers) =
        text.rsplit_once('=').ok_or("expected a class and its layers, such as Power=F.Cu,B.Cu")?;
    Ok((class.into(), layers.split(',').map(|layer| layer.trim().into()).collect()))
}

fn direction(text: &str) -> Result<(String, Direction), &'static str> {
    let names =
        [("horizontal", Direction::Horizontal), ("vertical", Direction::Vertical), ("any", Direction::Any)];
    let parsed = text.rsplit_once('=').and_then(|(layer, given)| {
        Some((layer.into(), names.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(given))?.1))
    });
    parsed.ok_or("expected a layer and horizontal, vertical or any, such as F.Cu=horizontal")
}
