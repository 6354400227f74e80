//! The strips along the board's edge and round its holes, which copper enters only for want of room.

use smallvec::SmallVec;

use super::rules::Rules;
use crate::geometry::{Buckets, Rect, Segment, Shape, Stop};
use crate::items::Item;
use crate::tuning;

pub(crate) struct Margin {
    pub shape: Shape,
    pub layers: u32,
    pub width: f64,
}

pub(crate) struct Margins {
    list: Vec<Margin>,
    index: Buckets<u32>,
}

impl Margins {
    pub fn new(rules: &Rules<'_>, items: &[Item], bounds: Rect, side: f64, stop: Stop<'_>) -> Self {
        let (mut list, mut index) = (Vec::new(), Buckets::new(bounds, side));
        for item in items.iter().take_while(|_| !stop()) {
            let Some(width) = rules.margin_to(item) else { continue };
            index.insert_shape(&item.shape, width, list.len() as u32);
            list.push(Margin { shape: item.shape.clone(), layers: item.layers, width });
        }
        Self { list, index }
    }

    /// Those on any of `layers` that may meet a box.
    pub fn within(&self, bounds: Rect, layers: u32) -> impl Iterator<Item = &Margin> {
        self.index.within(bounds, move |id| self.list[id].layers & layers != 0).map(|id| &self.list[id])
    }

    /// The length of a track that lies in margins, in which deeper parts count for more. A via is one bit long.
    pub fn intrusion(&self, layers: u32, segment: Segment, radius: f64) -> f64 {
        let depth =
            |margin: &Margin, part: Segment| 1.0 - (margin.shape.distance(part) - radius) / margin.width;
        let mut entered: SmallVec<[u32; 8]> = SmallVec::new();
        self.index.for_each(segment, radius, |&id| {
            let margin = &self.list[id as usize];
            if margin.layers & layers != 0 && entered.last() != Some(&id) && depth(margin, segment) > 0.0 {
                entered.push(id);
            }
        });
        if entered.is_empty() {
            return 0.0;
        }
        entered.sort_unstable();
        entered.dedup();
        let count = (segment.length() / tuning::MARGIN_BIT).clamp(1.0, tuning::MOST_MARGIN_BITS).ceil();
        let weight = |bit: u32| {
            let part = Segment(segment.at(f64::from(bit) / count), segment.at(f64::from(bit + 1) / count));
            let deepest = entered.iter().map(|&id| depth(&self.list[id as usize], part)).fold(0.0, f64::max);
            if deepest > 0.0 { 1.0 + tuning::MARGIN_DEPTH_WEIGHT * deepest } else { 0.0 }
        };
        let bit = if segment.0 == segment.1 { tuning::MARGIN_BIT } else { segment.length() / count };
        bit * (0..count as u32).map(weight).sum::<f64>()
    }
}
