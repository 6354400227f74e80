//! Reads a design.

use blockroute_core::HashMap;
use blockroute_pcb::{Board, Direction, Layer, Net, Plane, limits};

use super::classes::Rule;
use super::design::{Design, Unit};
use super::parts::{Library, keepouts, place_parts};
use super::shapes::{held_shape, layer_named, ring, shape, shape_nodes};
use super::syntax::{Node, Read, brief, parse};
use super::warnings::warnings;
use super::wiring::{WiringReader, nets_by_name};
use crate::Error;

/// Reads a design, as KiCad, Eagle, EasyEDA, LibrePCB and Freerouting write it.
///
/// # Errors
/// If the file is malformed, names something that it lacks, or is past a limit.
pub fn read_design(bytes: &[u8]) -> Result<Design, Error> {
    parse(bytes, "pcb", |root, text| {
        let (scale, mut board) = (root.scale(Unit::INCH.millimetres)?, Board::default());
        let structure =
            root.all("structure").next().ok_or_else(|| root.fault("(structure ...) is missing"))?;
        board.layers = layers(structure)?;
        let shelf = root.one("library");
        let library = Library::read(shelf, &board.layers, shelf.scale(scale)?)?;
        let mut owners = read_nets(root, &library, &mut board, scale)?;
        let nets = nets_by_name(&board);
        read_areas(structure, &nets, &mut board, structure.scale(scale)?)?;
        place_parts(root, &library, &mut board, scale, &mut owners)?;
        let mut reader = WiringReader::new(&library, &nets);
        reader.read(root.one("wiring"), "", &mut board, root.one("wiring").scale(scale)?)?;
        board.planes.extend(reader.planes.iter().cloned());
        board.wiring = reader.wiring;

        let mut warnings = warnings(root, text);
        let unplaced = || owners.iter().filter(|(_, (_, is_placed))| !is_placed).map(|(pin, _)| brief(pin));
        if let Some(first) = unplaced().min() {
            warnings.push(format!(
                "nets name pins that no placed part has, such as {first:?} ({} in all)",
                unplaced().count()
            ));
        }
        if let Some(net) = board.nets.iter().find(|net| net.name.contains(char::REPLACEMENT_CHARACTER)) {
            warnings.push(format!(
                "the name of net {:?} is not UTF-8, so the CAD tool may not know it in the session",
                brief(&net.name)
            ));
        }
        let name = root.words.first().map_or("board", |name| name).into();
        Ok(Design { board, warnings, name, resolution: root.resolution()?, wired_planes: reader.planes })
    })
}

fn layers(structure: &Node<'_>) -> Read<Vec<Layer>> {
    if !(1..=limits::LAYERS).contains(&structure.all("layer").count()) {
        return Err(structure.fault(format_args!("a board has 1 to {} layers", limits::LAYERS)));
    }
    let layer = |node: &Node<'_>| {
        let mut layer = Layer::new(node.word(0, "the name")?);
        layer.is_power = node.has("type", "power");
        let directions = [("horizontal", Direction::Horizontal), ("vertical", Direction::Vertical)];
        layer.direction = directions
            .into_iter()
            .find(|(name, _)| node.has("direction", name))
            .map(|(_, direction)| direction);
        Ok(layer)
    };
    structure.all("layer").map(layer).collect()
}

/// Adds the classes and nets, and gives the net of each pin.
fn read_nets<'n>(
    root: &'n Node<'_>,
    library: &Library<'_>,
    board: &mut Board,
    scale: f64,
) -> Read<HashMap<&'n str, (usize, bool)>> {
    let (structure, network) = (root.one("structure"), root.one("network"));
    let general = Rule::default().with(structure, library, board, structure.scale(scale)?)?;
    let scale = network.scale(scale)?;
    let (mut rules, mut members) = (vec![("default", Rule::default())], HashMap::default());
    for node in network.all("class") {
        members.extend(node.words.iter().skip(1).map(|net| (&**net, rules.len())));
        rules.push((
            node.words.first().map_or("", |name| name),
            Rule::default().with(node, library, board, scale)?,
        ));
    }
    let (mut owners, mut known) = (HashMap::default(), HashMap::default());
    for node in network.all("net") {
        let name = node.word(0, "the name")?;
        let mut class = members.get(name).copied().unwrap_or(0);
        let own = rules[class].1.clone().with(node, library, board, scale)?;
        if own != rules[class].1 {
            rules.push((rules[class].0, own));
            class = rules.len() - 1;
        }
        let net = *known.entry(name).or_insert(board.nets.len());
        board.nets.extend((net == board.nets.len()).then(|| Net::new(name, class)));
        let pins = node.all("pins").chain(node.all("order")).flat_map(|pins| &pins.words);
        owners.extend(pins.map(|pin| (&**pin, (net, false))));
    }
    // A board may state its width in a class alone.
    let fallback = rules.iter().find_map(|(_, rule)| rule.class("", &general)).map(|class| class.width);
    let general = general.or_width(fallback);
    let classes = rules.iter().map(|(name, rule)| rule.class(name, &general)).collect::<Option<_>>();
    board.classes =
        classes.ok_or_else(|| structure.fault("no (rule (width ...)) gives the tracks a width"))?;
    Ok(owners)
}

/// Adds the outline, cut-outs, keepouts and planes.
fn read_areas(
    structure: &Node<'_>,
    nets: &HashMap<String, usize>,
    board: &mut Board,
    scale: f64,
) -> Read<()> {
    let is_on = |node: &Node<'_>, layer: &str| {
        node.words.first().is_some_and(|word| word.eq_ignore_ascii_case(layer))
    };
    let edges = || structure.all("boundary").flat_map(shape_nodes);
    // Beside other outlines, one on `pcb` is only a frame.
    let has_inner = edges().any(|edge| !is_on(edge, "pcb"));
    for edge in edges().filter(|edge| !has_inner || !is_on(edge, "pcb")) {
        board.outline.push(ring(shape(edge, scale)?));
    }
    for node in &structure.nodes {
        let is_everywhere = shape_nodes(node).any(|shape| is_on(shape, "signal"))
            && layer_named(&board.layers, "signal").is_none();
        if node.is("keepout") && is_everywhere {
            // This is how KiCad writes a cut-out.
            board.cutouts.push(held_shape(node, &board.layers, scale)?.1);
        } else if node.is("plane") {
            let (layers, shape) = held_shape(node, &board.layers, scale)?;
            // A plane of no net joins nothing, and gives way to tracks.
            let net = nets.get(node.word(0, "the net")?).filter(|_| shape.is_filled);
            board.planes.extend(layers.filter_map(|layer| Some(Plane::new(*net?, layer, shape.clone()))));
        } else {
            board.keepouts.extend(keepouts(node, &board.layers, scale)?);
        }
    }
    Ok(())
}
