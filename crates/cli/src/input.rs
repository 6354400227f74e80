//! Which router an input is for. Flags for another are refused.

use std::path::Path;

use anyhow::{Result, ensure};
use blockroute_formats::elk::Overrides;
use blockroute_formats::json::Kind;

use crate::source::Source;
use crate::{diagram, outputs, pcb};

pub enum Input<'a> {
    Grid,
    /// A diagram or an ELK graph, with the rules that the flags give.
    Diagram(&'a Path, Kind, Overrides),
    Design(&'a Path),
}

impl<'a> Input<'a> {
    pub fn of(source: &'a Source, flags: &diagram::Flags, has_pcb_flags: bool) -> Result<Self> {
        let design = pcb::design_of(source, has_pcb_flags)?;
        ensure!(design.is_none() || flags.kind().is_none(), "--format is for JSON, not for a circuit board");
        let kind = flags.kind().or_else(|| source.paths().find_map(outputs::kind_by_name));
        let mut overrides = flags.overrides();
        match (kind, &Vec::from_iter(source.paths())[..]) {
            (Some(kind @ (Kind::Diagram | Kind::Graph | Kind::Graphviz)), paths) => {
                ensure!(paths.len() == 1, "{} is read alone, without tables", kind.name());
                overrides.crossings = source.crossings_alone()?;
                Ok(Self::Diagram(paths[0], kind, overrides))
            }
            _ => {
                ensure!(
                    overrides == Overrides::default(),
                    "--spacing, --node-spacing, --min-spacing, --sharing, --containers, --straighten and --keep-routes \
                     are for diagrams and ELK graphs; name the file *.diagram.json or *.elk.json, or add --format"
                );
                Ok(design.map_or(Self::Grid, Self::Design))
            }
        }
    }
}
