//! A board's layers. The copper ones are counted from the front, and a set of them has a bit for each.

use super::patterns::matches_wildcard;
use super::syntax::Node;
use crate::fault::Read;
use blockroute_pcb::{Layer, limits};

pub(super) struct Layers {
    /// KiCad's own name for each copper layer, and the designer's.
    pub names: Vec<[String; 2]>,
}

/// The place of a copper layer in the stack.
fn depth(name: &str) -> Option<usize> {
    match name {
        "F.Cu" => Some(0),
        "B.Cu" => Some(usize::MAX),
        _ => name.strip_prefix("In")?.strip_suffix(".Cu")?.parse().ok(),
    }
}

/// The names in an item's `(layer ...)` or `(layers ...)`.
pub(super) fn names_in(item: Node<'_>) -> Vec<String> {
    let single = item.one("layer").map(|layer| layer.word(0));
    single
        .into_iter()
        .chain(item.all("layers").flat_map(Node::words).map(Node::text))
        .map(String::from)
        .collect()
}

/// Whether some names have the front and the back one of a kind of layer, such as `Mask`.
pub(super) fn sides(names: &[String], kind: &str) -> [bool; 2] {
    let has = |side: &str| {
        names
            .iter()
            .filter_map(|name| name.split_once('.'))
            .any(|(on, own)| own == kind && [side, "*", "F&B"].contains(&on))
    };
    ["F", "B"].map(has)
}

/// KiCad's board, copper and solder mask where a file has no stack-up.
const USUAL_THICKNESSES: [f64; 3] = [1.6, 0.035, 0.01];

/// Gives each layer its depth. KiCad measures from the outside of an outer layer and the middle of an inner one.
pub(super) fn set_depths(root: Node<'_>, layers: &mut [Layer]) -> Read<()> {
    let (mut stack, count) = (Vec::new(), layers.len());
    let stackup = root.one("setup").and_then(|setup| setup.one("stackup"));
    for row in stackup.into_iter().flat_map(|stackup| stackup.all("layer")) {
        let thickness = row.all("thickness").map(|it| it.number(0)).sum::<Read<f64>>()?;
        stack.push((depth(&row.word(0)).is_some(), thickness));
    }
    if stack.iter().filter(|row| row.0).count() != count {
        let [board, copper, mask] = USUAL_THICKNESSES;
        let board = root.one("general").unwrap_or(root).optional("thickness")?.unwrap_or(board);
        let between = (board - copper * count as f64 - 2.0 * mask) / (count.max(2) - 1) as f64;
        stack = [(true, copper), (false, between)].repeat(count);
    }
    let (mut above, mut layers) = (0.0, layers.iter_mut().enumerate());
    for (is_copper, thickness) in stack.into_iter().skip_while(|row| !row.0) {
        if is_copper && let Some((index, layer)) = layers.next() {
            layer.depth = above
                + thickness
                    * if index == 0 {
                        0.0
                    } else if index + 1 == count {
                        1.0
                    } else {
                        0.5
                    };
        }
        above += thickness.max(0.0);
    }
    Ok(())
}

impl Layers {
    pub fn read(table: Node<'_>) -> Read<(Self, Vec<Layer>)> {
        let mut rows: Vec<(usize, Node<'_>)> =
            table.brackets().filter_map(|row| Some((depth(&row.word(0))?, row))).collect();
        rows.sort_by_key(|row| row.0);
        rows.dedup_by_key(|row| row.0);
        if !(1..=limits::LAYERS).contains(&rows.len()) {
            return Err(table.fault(format_args!("a board has 1 to {} copper layers", limits::LAYERS)));
        }
        let layer = |&(_, row): &(usize, Node<'_>)| {
            let mut layer = Layer::new(row.word(0));
            layer.is_power = row.word(1) == "power";
            layer
        };
        let names = rows.iter().map(|(_, row)| [0, 2].map(|index| row.word(index).into_owned())).collect();
        Ok((Self { names }, rows.iter().map(layer).collect()))
    }

    pub fn all(&self) -> u32 {
        u32::MAX >> (32 - self.names.len())
    }

    /// The front and the back layer.
    pub fn outer(&self) -> [usize; 2] {
        [0, self.names.len() - 1]
    }

    pub fn outer_set(&self) -> u32 {
        1 | 1 << (self.names.len() - 1)
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|names| names[0] == name)
    }

    /// The copper layers among an item's.
    pub fn copper(&self, names: &[String]) -> u32 {
        let set = |name: &String| match name.as_str() {
            "*.Cu" => self.all(),
            "F&B.Cu" => self.outer_set(),
            "*In.Cu" => self.all() & !self.outer_set(),
            _ => self.index(name).map_or(0, |layer| 1 << layer),
        };
        names.iter().map(set).fold(0, |all, set| all | set)
    }

    /// The copper layers with either name like a pattern.
    pub fn matching(&self, pattern: &str) -> u32 {
        let is_like = |names: &[String; 2]| {
            names.iter().any(|name| !name.is_empty() && matches_wildcard(pattern, name))
        };
        self.names
            .iter()
            .enumerate()
            .filter(|(_, names)| is_like(names))
            .fold(0, |set, (layer, _)| set | 1 << layer)
    }
}

pub(super) fn layers_in(set: u32) -> impl Iterator<Item = usize> + Clone {
    (0..32).filter(move |layer| set >> layer & 1 != 0)
}
