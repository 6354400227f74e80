//! A spatial index that is built once.

use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use super::point::Rect;

pub(crate) struct Boxes(Option<StaticAABB2DIndex<f64>>);

impl Boxes {
    pub fn new(boxes: impl ExactSizeIterator<Item = Rect>) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
        boxes.for_each(|Rect { low, high }| _ = builder.add(low.x, low.y, high.x, high.y));
        Self(builder.build().ok())
    }

    /// Visits the place in the list of each box that meets this one.
    pub fn meeting(&self, Rect { low, high }: Rect, mut visit: impl FnMut(usize)) {
        if let Some(index) = &self.0 {
            index.visit_query(low.x, low.y, high.x, high.y, &mut visit);
        }
    }
}
