//! Padstacks, and parts put in their places.

use blockroute_core::HashMap;
use blockroute_pcb::{Board, Keepout, Layer, Pad, Padstack, Point, Shape, limits};

use super::shapes::{Held, held_shapes, points};
use super::syntax::{Node, Read, brief};
use crate::crystals::is_crystal;

/// The corners of all placed shapes together. A small file can place a large part many times.
const MOST_CORNERS: usize = 10_000_000;

/// The drill, which only a padstack's name tells.
fn drill_in(name: &str, scale: f64) -> Option<f64> {
    let kicad = || Some(name.strip_suffix("_um")?.rsplit_once(':')?.1.parse::<f64>().ok()? / 1000.0);
    let eagle = || Some(name.rsplit_once('$')?.1.parse::<f64>().ok()? * scale);
    let librepcb = || name.strip_prefix("via-")?.split([':', '-']).next()?.parse().ok();
    kicad().or_else(eagle).or_else(librepcb)
}

/// A padstack, and how it follows a part that is turned or put on the back.
struct Stack {
    padstack: Padstack,
    turns: bool,
    flips: bool,
}

/// The padstacks of a library, by name.
pub(super) struct Library<'n>(HashMap<&'n str, Stack>);

impl<'n> Library<'n> {
    pub fn read(library: &'n Node<'_>, layers: &[Layer], scale: f64) -> Read<Self> {
        let mut stacks = HashMap::default();
        for node in library.all("padstack") {
            let (name, scale, mut held) = (node.word(0, "the name")?, node.scale(scale)?, Vec::new());
            for holder in node.all("shape") {
                held.extend(held_shapes(holder, layers, scale)?);
            }
            // A power layer has the shape for `signal` only if it has none of its own.
            let mut has_own = vec![false; layers.len()];
            for &layer in held.iter().filter(|held| !held.is_on_signal).flat_map(|held| &held.layers) {
                has_own[layer] = layers[layer].is_power;
            }
            let mut padstack = Padstack::new(name, []);
            for Held { shape, layers, is_on_signal } in held {
                let on = layers.into_iter().filter(|&layer| !(is_on_signal && has_own[layer]));
                padstack.copper.extend(on.map(|layer| (layer, shape.clone())));
            }
            padstack.drill =
                drill_in(name, scale).filter(|&drill| drill > 0.0 && drill <= 2.0 * padstack.radius());
            let (turns, flips) = (!node.has("rotate", "off"), !node.has("absolute", "on"));
            stacks.insert(name, Stack { padstack, turns, flips });
        }
        Ok(Self(stacks))
    }

    fn get(&self, name: &str, user: &Node<'_>) -> Read<&Stack> {
        self.0.get(name).ok_or_else(|| user.fault(format_args!("there is no padstack {:?}", brief(name))))
    }

    /// A padstack's index among a board's vias, to which it is added if it is new.
    pub fn via(&self, board: &mut Board, name: &str, user: &Node<'_>) -> Read<usize> {
        if let Some(index) = board.padstacks.iter().position(|padstack| padstack.name == name) {
            return Ok(index);
        }
        board.padstacks.push(self.get(name, user)?.padstack.clone());
        Ok(board.padstacks.len() - 1)
    }
}

pub(super) const KEEPOUTS: [&str; 3] = ["keepout", "wire_keepout", "via_keepout"];

/// One shape of a keepout's bracket, once for each layer.
pub(super) fn keepouts(node: &Node<'_>, held: &Held, scale: f64) -> Read<Vec<Keepout>> {
    let rules =
        node.all("rule").flat_map(|rule| &rule.nodes).filter(|rule| rule.is_any(&["clearance", "clear"]));
    let clearance =
        rules.into_iter().try_fold(0.0, |most, rule| Ok(f64::max(most, rule.number(0)? * scale)))?;
    let keepout = |&layer: &usize| {
        let mut keepout = Keepout::new(layer, held.shape.clone());
        (keepout.bars_tracks, keepout.bars_vias) = (!node.is("via_keepout"), !node.is("wire_keepout"));
        keepout.clearance = clearance;
        keepout
    };
    Ok(held.layers.iter().map(keepout).collect())
}

/// A pin that a net names.
pub(super) struct Owner {
    pub net: usize,
    pub is_placed: bool,
}

struct Pin<'n> {
    name: &'n str,
    stack: &'n Stack,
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
        let (stack, name) = (library.get(pin.word(0, "the padstack")?, pin)?, pin.word(1, "the name")?);
        let [at] = points(pin, 2, scale)?[..] else {
            return Err(pin.fault("it takes a padstack, a name and two numbers"));
        };
        let degrees = pin.all("rotate").next().map_or(Ok(0.0), |rotate| rotate.number(0))?;
        pins.push(Pin { name, stack, at, degrees });
    }
    for inner in node.nodes.iter().filter(|inner| inner.is_any(&KEEPOUTS)) {
        for held in held_shapes(inner, layers, scale)? {
            areas.extend(keepouts(inner, &held, scale)?);
        }
    }
    // A part's round keepouts are its mounting holes.
    areas
        .iter_mut()
        .for_each(|area| area.is_hole = area.shape.points.len() == 1 && area.bars_tracks && area.bars_vias);
    let shapes = pins
        .iter()
        .flat_map(|pin| &pin.stack.padstack.copper)
        .map(|(_, shape)| shape)
        .chain(areas.iter().map(|area| &area.shape));
    let corners =
        shapes.map(|shape| 4 + shape.points.len() + shape.windows.iter().map(Vec::len).sum::<usize>()).sum();
    Ok(Image { pins, keepouts: areas, corners })
}

/// The clearance that a placed part, or one of its pins, asks for itself.
fn clearance_in(node: &Node<'_>) -> Read<f64> {
    let mut stated = node
        .one("rule")
        .nodes
        .iter()
        .filter(|rule| rule.is_any(&["clearance", "clear"]) && rule.nodes.is_empty());
    stated.next().map_or(Ok(0.0), |clearance| clearance.number(0))
}

/// Adds every placed part's pads and keepouts. `owners` has the net of each pin, and is told which are placed.
pub(super) fn place_parts(
    root: &Node<'_>,
    library: &Library<'_>,
    board: &mut Board,
    scale: f64,
    owners: &mut HashMap<&str, Owner>,
) -> Read<()> {
    let (shelf, placement) = (root.one("library"), root.one("placement"));
    // A name may have an image for each side. One that states no side is for the front.
    let mut images = HashMap::default();
    for node in shelf.all("image") {
        let key = (node.name("the name")?, node.has("side", "back"));
        images.insert(key, image(node, library, &board.layers, shelf.scale(scale)?)?);
    }
    let mirrors_last = [placement, root.one("structure")]
        .iter()
        .any(|node| node.one("place_control").has("flip_style", "rotate_first"));
    let (mut places, mut pads, mut corners) = (Vec::new(), 0, 0);
    for component in placement.all("component") {
        let name = component.name("the image")?;
        let [front, back] = [false, true].map(|is_back| images.get(&(name.clone(), is_back)));
        let front = front
            .or(back)
            .ok_or_else(|| component.fault(format_args!("there is no image {:?}", brief(&name))))?;
        // A part with a name alone is not placed yet.
        for place in component.all("place").filter(|place| place.words.len() > 1) {
            let is_back = place.word(3, "the side")?.eq_ignore_ascii_case("back");
            let image = back.filter(|_| is_back).unwrap_or(front);
            (pads, corners) = (pads + image.pins.len(), corners + image.corners);
            if pads > limits::PADS || corners > MOST_CORNERS {
                return Err(place.fault(format_args!(
                    "the board is past the limit of {} pads or {MOST_CORNERS} corners",
                    limits::PADS
                )));
            }
            places.push((place, image, is_back, is_crystal(place.word(0, "the name")?, &name)));
        }
    }
    let (scale, last_layer) = (placement.scale(scale)?, board.layers.len() - 1);
    for (place, image, is_back, is_sensitive) in places {
        let (part, at) =
            (place.word(0, "the name")?, Point::new(place.number(1)? * scale, place.number(2)? * scale));
        let degrees = place.number(4)? * if is_back && mirrors_last { -1.0 } else { 1.0 };
        let (whole, mut clearances) = (clearance_in(place)?, HashMap::default());
        for pin in place.all("pin") {
            clearances.insert(pin.word(0, "the name")?, clearance_in(pin)?);
        }
        let opposite = |layer: usize| if is_back { last_layer - layer } else { layer };
        for Pin { name, stack, at: offset, degrees: own } in &image.pins {
            let net = owners.get_mut(&*format!("{part}-{name}")).map(|owner| {
                owner.is_placed = true;
                owner.net
            });
            let centre = Shape::circle(*offset, 0.0).placed(at, degrees, is_back).points[0];
            let put = |(layer, shape): &(usize, Shape)| {
                let shape = if stack.turns {
                    shape.placed(*offset, *own, false).placed(at, degrees, is_back)
                } else {
                    shape.placed((0.0, 0.0), *own, false).placed(centre, 0.0, is_back)
                };
                (if stack.flips { opposite(*layer) } else { *layer }, shape)
            };
            let mut pad = Pad::new(part, *name, net, centre, stack.padstack.copper.iter().map(put));
            pad.clearance = clearances.get(name).map_or(whole, |&own| own.max(whole)) * scale;
            pad.is_sensitive = is_sensitive;
            board.pads.extend((!pad.copper.is_empty()).then_some(pad));
        }
        for mut keepout in image.keepouts.iter().cloned() {
            (keepout.layer, keepout.shape) =
                (opposite(keepout.layer), keepout.shape.placed(at, degrees, is_back));
            board.keepouts.push(keepout);
        }
    }
    Ok(())
}
