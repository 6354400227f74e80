//! Wires and vias, in a design or a session.

use blockroute_core::HashMap;
use blockroute_pcb::{Board, Hold, Keepout, Plane, Track, Via, Wiring};

use super::parts::Library;
use super::shapes::{Held, has_square_ends, held_shapes, points, shape_nodes};
use super::syntax::{Node, Read, brief};

pub(super) struct WiringReader<'r> {
    pub library: &'r Library<'r>,
    pub nets: &'r HashMap<String, usize>,
    pub wiring: Wiring,
    /// Wires that are filled polygons.
    pub planes: Vec<Plane>,
}

pub(super) fn nets_by_name(board: &Board) -> HashMap<String, usize> {
    board.nets.iter().enumerate().map(|(index, net)| (net.name.clone(), index)).collect()
}

impl<'r> WiringReader<'r> {
    pub fn new(library: &'r Library<'r>, nets: &'r HashMap<String, usize>) -> Self {
        Self { library, nets, wiring: Wiring::default(), planes: Vec::new() }
    }

    /// Reads what a bracket holds. Wiring that names no net has the bracket's.
    pub fn read(&mut self, holder: &Node<'_>, outer_net: &str, board: &mut Board, scale: f64) -> Read<()> {
        for node in holder.nodes.iter().filter(|node| node.is_any(&["wire", "via"])) {
            let name = node.value("net").unwrap_or(outer_net);
            let net = self.nets.get(name).copied();
            if net.is_none() && !name.is_empty() {
                return Err(node.fault(format_args!("the design has no net {:?}", brief(name))));
            }
            let is_protected = node.has("type", "protect") || node.has("type", "shove_fixed");
            let hold = if node.has("type", "fix") {
                Hold::Fixed
            } else if is_protected {
                Hold::Protected
            } else {
                Hold::Free
            };
            if node.is("via") {
                let padstack = self.library.via(board, node.word(0, "the padstack")?, node)?;
                for at in points(node, 1, scale)? {
                    let mut via = Via::new(net, padstack, at);
                    via.hold = hold;
                    self.wiring.vias.push(via);
                }
                continue;
            }
            if shape_nodes(node).any(has_square_ends) {
                return Err(
                    node.fault("tracks with square ends are not supported; export them with round ones")
                );
            }
            let held = held_shapes(node, &board.layers, scale)?;
            for (layer, shape) in held
                .iter()
                .flat_map(|Held { shape, layers, .. }| layers.iter().map(move |&layer| (layer, shape)))
            {
                match net.filter(|_| shape.is_filled) {
                    Some(net) => self.planes.push(Plane::new(net, layer, shape.clone())),
                    None if shape.is_filled => board.keepouts.push(Keepout::new(layer, shape.clone())),
                    None => {
                        let mut track =
                            Track::new(net, layer, 2.0 * shape.radius, shape.points.iter().copied());
                        track.hold = hold;
                        self.wiring.tracks.push(track);
                    }
                }
            }
        }
        Ok(())
    }
}
