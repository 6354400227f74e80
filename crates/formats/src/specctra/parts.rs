//! Padstacks, and parts put in their places.

use blockroute_core::HashMap;
use blockroute_pcb::{Board, Keepout, Layer, Pad, Padstack, Point, Shape, limits};

use super::shapes::{held_shape, points};
use super::syntax::{Node, Read, brief};

/// The corners of all placed shapes together. A small file can place a large part many times.
const MOST_CORNERS: usize = 10_000_000;

/// The drill, which only a padstack's name tells.
fn drill_in(name: &str, scale: f64) -> Option<f64> {
    let kicad = || Some(name.strip_suffix("_um")?.rsplit_once(':')?.1.parse::<f64>().ok()? / 1000.0);
    let eagle = || Some(name.rsplit_once('$')?.1.parse::<f64>().ok()? * scale);
    let librepcb = || name.strip_prefix("via-")?.split([':', '-']).next()?.parse().ok();
    kicad().or_else(eagle).or_else(librepcb)
}

/// The padstacks of a library, by name.
pub(super) struct Library<'n>(HashMap<&'n str, Padstack>);

impl<'n> Library<'n> {
    pub fn read(library: &'n Node<'_>, layers: &[Layer], scale: f64) -> Read<Self> {
        let mut padstacks = HashMap::default();
        for node in library.all("padstack") {
            let (name, scale, mut copper) = (node.word(0, "the name")?, node.scale(scale)?, Vec::new());
            for holder in node.all("shape") {
                let (on, shape) = held_shape(holder, layers, scale)?;
                copper.extend(on.map(|layer| (layer, shape.clone())));
            }
            let mut padstack = Padstack::new(name, copper);
            padstack.drill =
                drill_in(name, scale).filter(|&drill| drill > 0.0 && drill <= 2.0 * padstack.radius());
            padstacks.insert(name, padstack);
        }
        Ok(Self(padstacks))
    }

    fn get(&self, name: &str, user: &Node<'_>) -> Read<&Padstack> {
        self.0.get(name).ok_or_else(|| user.fault(format_args!("there is no padstack {:?}", brief(name))))
    }

    /// A padstack's index among a board's vias, to which it is added if it is new.
    pub fn via(&self, board: &mut Board, name: &str, user: &Node<'_>) -> Read<usize> {
        if let Some(index) = board.padstacks.iter().position(|padstack| padstack.name == name) {
            return Ok(index);
        }
        board.padstacks.push(self.get(name, user)?.clone());
        Ok(board.padstacks.len() - 1)
    }
}

/// The keepouts that a bracket lists, once for each layer.
pub(super) fn keepouts(node: &Node<'_>, layers: &[Layer], scale: f64) -> Read<Vec<Keepout>> {
    if !node.is_any(&["keepout", "wire_keepout", "via_keepout"]) {
        return Ok(Vec::new());
    }
    let (on, shape) = held_shape(node, layers, scale)?;
    let keepout = |layer: usize| {
        let mut keepout = Keepout::new(layer, shape.clone());
        (keepout.bars_tracks, keepout.bars_vias) = (!node.is("via_keepout"), !node.is("wire_keepout"));
        keepout
    };
    Ok(on.map(keepout).collect())
}

struct Pin<'n> {
    name: &'n str,
    padstack: &'n Padstack,
    at: Point,
    degrees: f64,
}

struct Image<'n> {
    pins: Vec<Pin<'n>>,
    keepouts: Vec<Keepout>,
    corners: usize,
}

fn image<'n>(node: &'n Node<'_>, library: &'n Library<'_>, layers: &[Layer], scale: f64) -> Read<Image<'n>> {
    let (scale, mut pins, mut areas) = (node.scale(scale)?, Vec::new(), Vec::new());
    for pin in node.all("pin") {
        let (padstack, name) = (library.get(pin.word(0, "the padstack")?, pin)?, pin.word(1, "the name")?);
        let [at] = points(pin, 2, scale)?[..] else {
            return Err(pin.fault("it takes a padstack, a name and two numbers"));
        };
        let degrees = pin.all("rotate").next().map_or(Ok(0.0), |rotate| rotate.number(0))?;
        pins.extend((!padstack.copper.is_empty()).then_some(Pin { name, padstack, at, degrees }));
    }
    for inner in &node.nodes {
        areas.extend(keepouts(inner, layers, scale)?);
    }
    // A part's round keepouts are its mounting holes.
    areas
        .iter_mut()
        .for_each(|area| area.is_hole = area.shape.points.len() == 1 && area.bars_tracks && area.bars_vias);
    let shapes = pins
        .iter()
        .flat_map(|pin| &pin.padstack.copper)
        .map(|(_, shape)| shape)
        .chain(areas.iter().map(|area| &area.shape));
    let corners =
        shapes.map(|shape| 4 + shape.points.len() + shape.windows.iter().map(Vec::len).sum::<usize>()).sum();
    Ok(Image { pins, keepouts: areas, corners })
}

/// Adds every placed part's pads and keepouts. `owners` has the net of each pin, and is told which are placed.
pub(super) fn place_parts(
    root: &Node<'_>,
    library: &Library<'_>,
    board: &mut Board,
    scale: f64,
    owners: &mut HashMap<&str, (usize, bool)>,
) -> Read<()> {
    let (shelf, placement) = (root.one("library"), root.one("placement"));
    let mut images = HashMap::default();
    for node in shelf.all("image") {
        images.insert(node.word(0, "the name")?, image(node, library, &board.layers, shelf.scale(scale)?)?);
    }
    let mirrors_last = [placement, root.one("structure")]
        .iter()
        .any(|node| node.one("place_control").has("flip_style", "rotate_first"));
    let (mut places, mut pads, mut corners) = (Vec::new(), 0, 0);
    for component in placement.all("component") {
        let name = component.word(0, "the image")?;
        let image = images
            .get(name)
            .ok_or_else(|| component.fault(format_args!("there is no image {:?}", brief(name))))?;
        // A part with a name alone is not placed yet.
        for place in component.all("place").filter(|place| place.words.len() > 1) {
            (pads, corners) = (pads + image.pins.len(), corners + image.corners);
            if pads > limits::PADS || corners > MOST_CORNERS {
                return Err(place.fault(format_args!(
                    "the board is past the limit of {} pads or {MOST_CORNERS} corners",
                    limits::PADS
                )));
            }
            places.push((place, image));
        }
    }
    let (scale, last_layer) = (placement.scale(scale)?, board.layers.len() - 1);
    for (place, image) in places {
        let (part, at) =
            (place.word(0, "the name")?, Point::new(place.number(1)? * scale, place.number(2)? * scale));
        let is_back = place.word(3, "the side")?.eq_ignore_ascii_case("back");
        let degrees = place.number(4)? * if is_back && mirrors_last { -1.0 } else { 1.0 };
        let put = |layer: usize, shape: &Shape| {
            (if is_back { last_layer - layer } else { layer }, shape.placed(at, degrees, is_back))
        };
        for pin in &image.pins {
            let net = owners.get_mut(&*format!("{part}-{}", pin.name)).map(|(net, is_placed)| {
                *is_placed = true;
                *net
            });
            let copper = pin
                .padstack
                .copper
                .iter()
                .map(|(layer, shape)| put(*layer, &shape.placed(pin.at, pin.degrees, false)));
            board.pads.push(Pad::new(
                part,
                pin.name,
                net,
                put(0, &Shape::circle(pin.at, 0.0)).1.points[0],
                copper,
            ));
        }
        for mut keepout in image.keepouts.iter().cloned() {
            (keepout.layer, keepout.shape) = put(keepout.layer, &keepout.shape);
            board.keepouts.push(keepout);
        }
    }
    Ok(())
}
