//! Reads a design.

use blockroute_core::HashMap;
use blockroute_pcb::{Board, Direction, Layer, Net, Plane, limits};

use super::classes::{Rule, Rules};
use super::conditional::conditional_rules;
use super::design::Design;
use super::dialects;
use super::parts::{KEEPOUTS, Library, Owner, keepouts, place_parts};
use super::shapes::{held_shapes, ring, shape, shape_nodes};
use super::syntax::{Node, Read, brief, parse};
use super::unit::Unit;
use super::warnings::warnings;
use super::wiring::{WiringReader, nets_by_name};
use crate::Error;

/// Reads a design, as KiCad, Eagle, EasyEDA, LibrePCB and Freerouting write it.
///
/// # Errors
/// If the file is malformed, names something that it lacks, or is past a limit.
pub fn read_design(bytes: &[u8]) -> Result<Design, Error> {
    parse(bytes, "pcb", |root, text| {
        let stretch = dialects::stretch(root);
        let (scale, mut board) = (stretch * root.scale(Unit::INCH.millimetres)?, Board::default());
        board.joins_at_vertices = dialects::joins_at_vertices(root);
        let structure =
            root.all("structure").next().ok_or_else(|| root.fault("(structure ...) is missing"))?;
        board.layers = layers(structure)?;
        let shelf = root.one("library");
        let library = Library::read(shelf, &board.layers, shelf.scale(scale)?)?;
        let (rules, mut owners) = read_nets(root, &library, &mut board, scale)?;
        let nets = nets_by_name(&board);
        read_areas(structure, &nets, &mut board, structure.scale(scale)?)?;
        place_parts(root, &library, &mut board, scale, &mut owners)?;
        let mut reader = WiringReader::new(&library, &nets);
        reader.read(root.one("wiring"), "", &mut board, root.one("wiring").scale(scale)?)?;
        board.planes.extend(reader.planes.iter().cloned());
        board.wiring = reader.wiring;
        board.rules = conditional_rules(root, &rules, &board, scale)?;

        let mut unplaced: Vec<_> = owners.into_iter().filter(|(_, owner)| !owner.is_placed).collect();
        unplaced.sort_unstable_by_key(|&(name, _)| name);
        for (name, owner) in unplaced {
            let (part, pin) = name.split_once('-').unwrap_or((name, ""));
            board.nets[owner.net].unplaced.push((part.into(), pin.into()));
        }
        Ok(Design {
            board,
            warnings: warnings(root, text),
            name: root.words.first().map_or("board", |name| name).into(),
            resolution: root.resolution()?,
            stretch,
            scale,
            rules,
            wired_planes: reader.planes,
        })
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

/// The name in a `(net ...)`, which a session has to repeat exactly.
fn net_name<'n>(node: &'n Node<'_>) -> Read<&'n str> {
    let name = node.word(0, "the name")?;
    if name.contains(char::REPLACEMENT_CHARACTER) {
        return Err(
            node.fault(format_args!("the name {:?} is not UTF-8; save the file as UTF-8", brief(name)))
        );
    }
    // Freerouting writes a number after the name.
    if node.words.len() > 1 && node.number(1).is_err() {
        return Err(
            node.fault(format_args!("the name {:?} has a space, and needs quotes", brief(&node.name("")?)))
        );
    }
    Ok(name)
}

/// Adds the classes and nets, and gives the rules and the net of each pin.
fn read_nets<'n>(
    root: &'n Node<'_>,
    library: &Library<'_>,
    board: &mut Board,
    scale: f64,
) -> Read<(Rules, HashMap<&'n str, Owner>)> {
    let (structure, network) = (root.one("structure"), root.one("network"));
    let mut rules = Rules::new(Rule::default().with(structure, library, board, structure.scale(scale)?)?);
    let scale = network.scale(scale)?;
    for node in network.all("class") {
        rules.add_class(node, Rule::default().with(node, library, board, scale)?);
    }
    // KiCad lists only the nets that have pins, but exports the wiring of all.
    let wired = root.one("wiring").nodes.iter().flat_map(|wire| wire.all("net"));
    let wired = wired.filter(|net| net.words.first().is_some_and(|name| !name.is_empty()));
    let (mut owners, mut known) = (HashMap::<&str, Owner>::default(), HashMap::default());
    for node in network.all("net").chain(wired) {
        let name = net_name(node)?;
        let net = *known.entry(name).or_insert(board.nets.len());
        board.nets.extend((net == board.nets.len()).then(|| Net::new(name, rules.class_of(name))));
        let (class, inherited) = &rules.classes[board.nets[net].class];
        let own = inherited.clone().with(node, library, board, scale)?;
        if own != *inherited || node.all("layer_rule").next().is_some() {
            board.nets[net].class = rules.classes.len();
            rules.classes.push((class.clone(), own));
        }
        for pin in node.all("pins").chain(node.all("order")).flat_map(|pins| &pins.words) {
            let first = owners.entry(pin).or_insert(Owner { net, is_placed: false }).net;
            if first != net {
                let (pin, first, second) = (brief(pin), brief(&board.nets[first].name), brief(name));
                return Err(node.fault(format_args!("pin {pin:?} is in two nets, {first:?} and {second:?}")));
            }
        }
    }
    board.classes = rules.resolve(structure)?;
    Ok((rules, owners))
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
    for node in structure.nodes.iter().filter(|node| node.is("plane") || node.is_any(&KEEPOUTS)) {
        for held in held_shapes(node, &board.layers, scale)? {
            if node.is("plane") {
                // A plane of no net joins nothing, and gives way to tracks.
                let net = nets.get(node.word(0, "the net")?).filter(|_| held.shape.is_filled);
                let plane = |&layer: &usize| Some(Plane::new(*net?, layer, held.shape.clone()));
                board.planes.extend(held.layers.iter().filter_map(plane));
            } else if node.is("keepout") && held.is_on_signal && node.all("rule").next().is_none() {
                // This is how KiCad writes a cut-out.
                board.cutouts.push(held.shape);
            } else {
                board.keepouts.extend(keepouts(node, &held, scale)?);
            }
        }
    }
    Ok(())
}
