//! A circuit board with its parts placed.

use super::custom::{Area, CustomRule, Labels, Thing};
use super::pour::{Plane, Spoke};
use super::rule::Rule;
use super::settings::Direction;
use super::wiring::Wiring;
use crate::geometry::{Point, Shape};

/// A circuit board. Lengths are in millimetres, and a layer, class, padstack or net is its index here.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Board {
    /// The copper layers, front to back.
    pub layers: Vec<Layer>,
    /// Polygons. The board is what lies within an odd number of them; with none, it has no edge.
    pub outline: Vec<Vec<Point>>,
    /// Openings in the board, from which copper keeps its distance as from the outline.
    pub cutouts: Vec<Shape>,
    /// Areas closed to tracks or vias.
    pub keepouts: Vec<Keepout>,
    /// The rules. The first class also holds for copper that has no net.
    pub classes: Vec<Class>,
    /// The kinds of via.
    pub padstacks: Vec<Padstack>,
    /// The nets.
    pub nets: Vec<Net>,
    /// The pads of all parts.
    pub pads: Vec<Pad>,
    /// Areas that the CAD tool fills with a net's copper.
    pub planes: Vec<Plane>,
    /// The tracks and vias that are already there.
    pub wiring: Wiring,
    /// Whether the CAD tool joins copper only at equal vertices and the centres of pads and vias, as LibrePCB
    /// does. Otherwise copper of one net that touches is joined.
    pub joins_at_vertices: bool,
    /// Whether the CAD tool judges all copper alike, as KiCad does: a track keeps its distances within a pad
    /// too, and wiring that reaches no pad has to be joined. A loose end is then continued at its width.
    pub judges_all_copper: bool,
    /// Rules that hold under a condition, and take the place of what the classes ask.
    pub rules: Vec<CustomRule>,
    /// The places that those ask about.
    pub areas: Vec<Area>,
    /// What openings in the solder mask keep from other nets, if that is checked.
    pub mask: Option<Mask>,
    /// The rules whose check the designer has turned off. The router keeps them, but to break one is only a flaw.
    pub waived: Vec<Rule>,
    /// Whether y runs downward, as in KiCad. It changes only pictures.
    pub is_y_down: bool,
}

impl Board {
    /// A rectangular board from the origin, with the layers named and one class.
    pub fn new(width: f64, height: f64, layers: &[&str], class: Class) -> Self {
        Self {
            layers: layers.iter().map(|&name| Layer::new(name)).collect(),
            outline: vec![Shape::rect((0.0, 0.0), (width, height)).points],
            classes: vec![class],
            ..Self::default()
        }
    }

    /// Adds a net of the first class, and gives its index.
    pub fn add_net(&mut self, name: impl Into<String>) -> usize {
        self.nets.push(Net::new(name, 0));
        self.nets.len() - 1
    }

    /// Adds a round via through all layers, and offers it to every class that has none.
    pub fn add_via(&mut self, name: impl Into<String>, diameter: f64, drill: f64) -> usize {
        let copper = (0..self.layers.len()).map(|layer| (layer, Shape::circle((0.0, 0.0), diameter)));
        let index = self.padstacks.len();
        self.padstacks.push(Padstack { drill: Some(drill), ..Padstack::new(name, copper) });
        self.classes
            .iter_mut()
            .filter(|class| class.vias.is_empty())
            .for_each(|class| class.vias.push(index));
        index
    }

    /// A label for each thing that the board has now.
    pub fn labels(&self, label: impl FnMut(Thing) -> u32) -> Labels {
        Labels::new([self.nets.len(), self.pads.len(), self.keepouts.len(), self.planes.len()], label)
    }

    /// The net of a thing, if it has one.
    pub fn net_of(&self, thing: Thing) -> Option<usize> {
        match thing {
            Thing::Track(net) | Thing::Via(net) => net,
            Thing::Pad(pad) => self.pads.get(pad)?.net,
            Thing::Keepout(keepout) => self.keepouts.get(keepout)?.net,
            Thing::Plane(plane) => Some(self.planes.get(plane)?.net),
            Thing::Edge => None,
        }
    }

    /// Adds a pad that has `shape`, given about the origin, on each of `layers`.
    pub fn add_pad(
        &mut self,
        (part, pin): (&str, &str),
        net: Option<usize>,
        at: impl Into<Point>,
        shape: &Shape,
        layers: impl IntoIterator<Item = usize>,
    ) {
        let at = at.into();
        let copper = layers.into_iter().map(|layer| (layer, shape.placed(at, 0.0, false)));
        self.pads.push(Pad::new(part, pin, net, at, copper));
    }
}

/// What an opening in the solder mask keeps from other nets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mask {
    /// From their copper.
    pub clearance: f64,
    /// From their openings.
    pub web: f64,
}

/// A copper layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Its name.
    pub name: String,
    /// Whether the designer meant it for planes. Tracks use it less readily.
    pub is_power: bool,
    /// The direction that its tracks prefer, unless a setting gives one.
    pub direction: Option<Direction>,
    /// How far it lies below the front. Rules on lengths count it for vias.
    pub depth: f64,
}

impl Layer {
    /// A signal layer.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), is_power: false, direction: None, depth: 0.0 }
    }
}

/// What a clearance is kept between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A track.
    Track,
    /// A via.
    Via,
    /// A pad on one layer.
    SurfacePad,
    /// A pad on several layers.
    ThroughPad,
    /// The outline or a cut-out.
    Edge,
    /// A keepout. Only an exception gives it a clearance.
    Keepout,
}

/// The rules of some nets. Two nets keep the larger of their clearances.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Class {
    /// Its name, which need not be unique.
    pub name: String,
    /// Other names by which a setting may call it.
    pub aliases: Vec<String>,
    /// The width of tracks.
    pub width: f64,
    /// The distance kept from other nets and from the edge.
    pub clearance: f64,
    /// Clearances between two kinds that replace the general one.
    pub exceptions: Vec<(Kind, Kind, f64)>,
    /// The padstacks offered as vias. The first that passes through all layers is used.
    pub vias: Vec<usize>,
    /// Up to two smaller ones, the larger first, for where that does not fit.
    pub small_vias: Vec<usize>,
    /// The layers that tracks may use; all if empty.
    pub layers: Vec<usize>,
    /// The width and gap of its differential pairs, if it states them.
    pub pair: Option<(f64, f64)>,
}

impl Class {
    /// A class with no via yet.
    pub fn new(name: impl Into<String>, width: f64, clearance: f64) -> Self {
        Self {
            name: name.into(),
            aliases: Vec::new(),
            width,
            clearance,
            exceptions: Vec::new(),
            vias: Vec::new(),
            small_vias: Vec::new(),
            layers: Vec::new(),
            pair: None,
        }
    }

    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|alias| alias == name)
    }
}

/// A kind of via.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Padstack {
    /// Its name.
    pub name: String,
    /// Its shape on each layer, about the origin.
    pub copper: Vec<(usize, Shape)>,
    /// The hole's diameter. If absent, the hole is taken to be as wide as the copper.
    pub drill: Option<f64>,
    /// How far the solder mask is open beyond its copper, at the front and at the back, if it is open.
    pub mask_margins: [Option<f64>; 2],
}

impl Padstack {
    /// A padstack whose drill is not known.
    pub fn new(name: impl Into<String>, copper: impl IntoIterator<Item = (usize, Shape)>) -> Self {
        Self { name: name.into(), copper: copper.into_iter().collect(), drill: None, mask_margins: [None; 2] }
    }

    /// The radius of the least disc about the origin that holds the copper of every layer.
    pub fn radius(&self) -> f64 {
        let reach =
            |shape: &Shape| shape.points.iter().map(|p| p.length()).fold(0.0, f64::max) + shape.radius;
        self.copper.iter().map(|(_, shape)| reach(shape)).fold(0.0, f64::max)
    }
}

/// Pads that are to be joined.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Net {
    /// Its name.
    pub name: String,
    /// Its class.
    pub class: usize,
    /// The part and pin of each pad that it should join, but that no placed part has. They count as open.
    pub unplaced: Vec<(String, String)>,
    /// The other net of its differential pair.
    pub partner: Option<usize>,
}

impl Net {
    /// A net of the class given.
    pub fn new(name: impl Into<String>, class: usize) -> Self {
        Self { name: name.into(), class, unplaced: Vec::new(), partner: None }
    }
}

/// The copper of one pin of a part, or a drawing in copper.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pad {
    /// The part, such as `U1`.
    pub part: String,
    /// The pin within the part.
    pub pin: String,
    /// Its net, if it has one.
    pub net: Option<usize>,
    /// Its centre.
    pub at: Point,
    /// Its shapes with their layers, in board coordinates.
    pub copper: Vec<(usize, Shape)>,
    /// What other nets keep from it, where that is more than the classes ask.
    pub clearance: f64,
    /// Its hole, if it has one and that is known.
    pub hole: Option<Shape>,
    /// How far the solder mask is open beyond its copper, at the front and at the back, if it is open.
    pub mask_margins: [Option<f64>; 2],
    /// The spokes of its thermal relief. If absent, there are four, square to its sides.
    pub spokes: Option<Vec<Spoke>>,
    /// Whether it is a drawing or text, and no pin. `pin` then says what it is.
    pub is_drawing: bool,
    /// Whether its shapes are only a box round its copper, as for text. To graze that is only a flaw.
    pub is_boxed: bool,
    /// Whether vias of its net may lie in it whatever the settings say, as in the exposed pad under a chip.
    pub takes_vias: bool,
    /// Whether tracks should stay out from under its part, as for a crystal.
    pub is_sensitive: bool,
    /// Other nets whose tracks may touch it, as those of a net tie may.
    pub tied: Vec<usize>,
    /// An earlier pad of its net to which it is joined within the part.
    pub jumper: Option<usize>,
}

impl Pad {
    /// A pad with its shapes in place.
    pub fn new(
        part: impl Into<String>,
        pin: impl Into<String>,
        net: Option<usize>,
        at: Point,
        copper: impl IntoIterator<Item = (usize, Shape)>,
    ) -> Self {
        Self {
            part: part.into(),
            pin: pin.into(),
            net,
            at,
            copper: copper.into_iter().collect(),
            clearance: 0.0,
            hole: None,
            mask_margins: [None; 2],
            spokes: None,
            is_drawing: false,
            is_boxed: false,
            takes_vias: false,
            is_sensitive: false,
            tied: Vec::new(),
            jumper: None,
        }
    }

    /// Part and pin, as in `U1-3`.
    pub fn name(&self) -> String {
        pin_name(&self.part, &self.pin)
    }
}

/// What belongs to no part has its own name alone.
pub(crate) fn pin_name(part: &str, pin: &str) -> String {
    if part.is_empty() { pin.into() } else { format!("{part}-{pin}") }
}

/// An area of one layer that copper may come up to but not enter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keepout {
    /// Its layer.
    pub layer: usize,
    /// Its area.
    pub shape: Shape,
    /// Whether it is closed to tracks.
    pub bars_tracks: bool,
    /// Whether it is closed to vias.
    pub bars_vias: bool,
    /// Whether it is closed to planes. If absent, it is where it is closed to tracks.
    pub bars_planes: Option<bool>,
    /// Whether it stands for a drilled hole, to which the hole clearance applies.
    pub is_hole: bool,
    /// Whether it is an opening in the solder mask or paste. No via may lie in it, unless vias may lie in pads.
    pub is_opening: bool,
    /// The one net that it is open to.
    pub net: Option<usize>,
    /// What copper keeps from it, where that is more than the classes ask.
    pub clearance: f64,
}

impl Keepout {
    /// An area closed to both tracks and vias.
    pub fn new(layer: usize, shape: Shape) -> Self {
        Self {
            layer,
            shape,
            bars_tracks: true,
            bars_vias: true,
            bars_planes: None,
            is_hole: false,
            is_opening: false,
            net: None,
            clearance: 0.0,
        }
    }
}
