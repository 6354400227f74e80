//! A board while it is being read, with what the rules may ask about each thing on it.

use blockroute_core::HashMap;
use blockroute_pcb::{Board, Keepout, Net, Pad, Point, Shape};

use super::curves::Frame;
use super::layers::Layers;
use super::settings::Settings;
use super::syntax::Node;
use crate::fault::Read;

/// The corners of all shapes together. A short line of a file can stand for a curve of thousands.
const MOST_CORNERS: usize = 30_000_000;

/// Where a pad, keepout or plane comes from.
#[derive(Clone, Copy)]
pub(super) struct Origin<'t> {
    pub node: Node<'t>,
    pub part: Option<usize>,
}

pub(super) struct Part<'t> {
    pub node: Node<'t>,
    pub frame: Frame,
    /// Its fields, by the names under which text can use them.
    pub fields: HashMap<String, String>,
    pub reference: String,
    /// The lines of its front and back courtyard.
    pub courtyards: [Vec<Vec<Point>>; 2],
}

impl Part<'_> {
    pub fn allows_bridges(&self) -> bool {
        self.node.one("attr").is_some_and(|flags| flags.has("allow_soldermask_bridges"))
    }
}

/// An opening that is drawn in the solder mask or paste.
pub(super) struct Opening<'t> {
    pub origin: Origin<'t>,
    pub shapes: Vec<Shape>,
    /// 0 at the front, and 1 at the back.
    pub side: usize,
    pub is_mask: bool,
}

/// A net as the file has it.
pub(super) struct NetName {
    /// With KiCad's escapes, such as `{slash}`.
    pub name: String,
    /// What a track says to be of this net.
    pub token: String,
}

pub(super) struct Draft<'t> {
    pub version: u32,
    pub settings: &'t Settings,
    pub layers: Layers,
    pub board: Board,
    /// The variables that any text can use.
    pub variables: HashMap<String, String>,
    /// How far the mask is open beyond a pad that does not say.
    pub mask_margin: f64,
    /// Whether the mask covers vias, at the front and at the back.
    pub is_tented: [bool; 2],
    pub net_names: Vec<NetName>,
    pub parts: Vec<Part<'t>>,
    pub pads: Vec<Origin<'t>>,
    pub keepouts: Vec<Origin<'t>>,
    pub planes: Vec<Origin<'t>>,
    /// Every zone and rule area, with its outline and copper layers.
    pub zones: Vec<(Node<'t>, Shape, u32)>,
    pub edges: Vec<Vec<Point>>,
    pub openings: Vec<Opening<'t>>,
    pub nets_by_name: HashMap<String, usize>,
    pub nets_by_number: HashMap<&'t str, usize>,
    pub corners: usize,
}

impl<'t> Draft<'t> {
    /// The net of a name, which is added if it is new.
    pub fn net_named(&mut self, name: Node<'t>, number: Option<Node<'t>>) -> Option<usize> {
        let text = Some(name.text()).filter(|text| !text.is_empty())?;
        let net = *self.nets_by_name.entry(text.to_string()).or_insert(self.board.nets.len());
        if net == self.board.nets.len() {
            self.board.nets.push(Net::new(text.replace("{slash}", "/"), 0));
            self.net_names.push(NetName { name: text.into(), token: number.unwrap_or(name).source().into() });
        }
        Some(net)
    }

    /// An item's net. KiCad 10 gives its name, and earlier versions its number.
    pub fn net_of(&mut self, item: Node<'t>) -> Read<Option<usize>> {
        let Some(node) = item.one("net") else { return Ok(None) };
        let Some(first) = node.words().next() else { return Ok(None) };
        if first.is_quoted() || first.source().parse::<i64>().is_err() {
            return Ok(self.net_named(first, None));
        }
        match self.nets_by_number.get(first.source()) {
            _ if node.number(0)? <= 0.0 => Ok(None),
            Some(&net) => Ok(Some(net)),
            None => {
                Err(node
                    .fault(format_args!("the board lists no net {}", crate::fault::brief(first.source()))))
            }
        }
    }

    /// Counts corners against their limit.
    pub fn count(&mut self, item: Node<'_>, corners: usize) -> Read<()> {
        self.corners += corners;
        if self.corners > MOST_CORNERS || self.board.pads.len() > blockroute_pcb::limits::PADS {
            let pads = blockroute_pcb::limits::PADS;
            return Err(item.fault(format_args!(
                "the board is past the limit of {pads} pads or {MOST_CORNERS} corners"
            )));
        }
        Ok(())
    }

    pub fn add_pad(&mut self, origin: Origin<'t>, pad: Pad) -> Read<()> {
        self.count(origin.node, pad.copper.iter().map(|(_, shape)| 4 + shape.points.len()).sum())?;
        self.board.pads.push(pad);
        self.pads.push(origin);
        Ok(())
    }

    pub fn add_keepout(&mut self, origin: Origin<'t>, keepout: Keepout) -> Read<()> {
        self.count(origin.node, 4 + keepout.shape.points.len())?;
        self.board.keepouts.push(keepout);
        self.keepouts.push(origin);
        Ok(())
    }

    /// A figure of a pad or part that takes the place of the board's. Before KiCad 9, 0 meant that it has none.
    pub fn own(&self, item: Node<'_>, head: &'static str) -> Read<Option<f64>> {
        Ok(item.optional(head)?.filter(|&value| value != 0.0 || self.version > 20240201))
    }

    /// The same of an item, or else of its part.
    pub fn inherited(&self, origin: Origin<'_>, head: &'static str) -> Read<Option<f64>> {
        match (self.own(origin.node, head)?, origin.part) {
            (None, Some(part)) => self.own(self.parts[part].node, head),
            (own, _) => Ok(own),
        }
    }

    /// Whether KiCad's check takes a bridge in the solder mask for an error.
    pub fn checks_mask(&self) -> bool {
        self.settings.severity("solder_mask_bridge").is_none_or(|severity| severity == "error")
    }
}
