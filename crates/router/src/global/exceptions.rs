//! Where one signal's view of the maps differs from the others': it may lie on its own stops, wire and fences.

use blockroute_core::HashMap;
use smallvec::SmallVec;

use super::bitmap::{bits_between, words_between};
use super::line::Line;
use super::occupancy::{Map, Mark};
use crate::geometry::oriented;

/// Up to this many are scanned rather than looked up by place.
const FEW: usize = 6;

/// In the order in which they apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// Sets bits, unless they are spared.
    Add,
    Spare,
    /// Keeps bits from being spared.
    Keep,
}

type List = SmallVec<[(Effect, Mark); 2]>;

#[derive(Default)]
pub(super) struct Exceptions {
    /// Those for fences, which are few but may be vast.
    fences: Vec<(Effect, Mark)>,
    /// The others: in one list, or by the squares of a word's width that they reach into.
    few: List,
    many: HashMap<[i32; 2], List>,
    pub adds: bool,
}

impl Exceptions {
    /// With those that `list` hands over.
    pub fn new(list: impl FnOnce(&mut dyn FnMut(Effect, Mark))) -> Self {
        let mut new = Self::default();
        list(&mut |effect, mark| {
            new.adds |= effect == Effect::Add;
            match mark.map {
                Map::Fences => new.fences.push((effect, mark)),
                Map::Claims | Map::Ports => new.few.push((effect, mark)),
                Map::Solids | Map::Crossers => {}
            }
        });
        if new.few.len() > FEW {
            for exception @ (_, Mark { area, .. }) in std::mem::take(&mut new.few) {
                for row in words_between(area.y0.max(0), area.y1) {
                    for column in words_between(area.x0.max(0), area.x1) {
                        new.many.entry([column, row]).or_default().push(exception);
                    }
                }
            }
        }
        new
    }

    /// Corrects the `bits` that a map has in word number `word` of a line.
    pub fn apply(&self, map: Map, line: Line, word: i32, bits: u64) -> u64 {
        let near = match map {
            Map::Fences => &self.fences[..],
            _ => self.many.get(&oriented(line.axis, word, line.lane / 64)).unwrap_or(&self.few),
        };
        let mut masks = [0; 3];
        for (effect, mark) in near {
            let ([low, high], [from, to]) = (mark.area.range(1 - line.axis), mark.area.range(line.axis));
            if (low..=high).contains(&line.lane)
                && (from >> 6..=to >> 6).contains(&word)
                && (mark.map == map && mark.layers.holds(line.layer) && mark.axes[line.axis])
            {
                masks[*effect as usize] |= bits_between(word, from, to);
            }
        }
        let [added, spared, kept] = masks;
        (bits | added) & (!spared | kept)
    }
}
