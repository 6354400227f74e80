//! What each form of new copper keeps from each fixed item.

use blockroute_core::HashMap;
use rayon::prelude::*;

use super::rules::{Form, Keep, Rules};
use crate::geometry::Stop;
use crate::items::Item;
use crate::resolver::{Place, Subject};

/// A row for each kind of item that the rules tell apart, with an entry for each form.
pub(super) struct Distances {
    entries: Vec<Keep>,
    forms: usize,
}

impl Distances {
    /// Gives each item its row. After a stop, some have the wrong one.
    pub fn new(rules: &Rules<'_>, items: &mut [Item], stop: Stop<'_>) -> Self {
        let row_of = |item: &Item| -> Vec<Keep> {
            let keep = |(form, subject): (usize, &Subject<'_>)| {
                let margin = rules.reach + rules.thickness(Form(form));
                rules.keep(&subject.at(Place::Near(&item.shape, margin)), &Subject::of(item))
            };
            rules.forms.iter().enumerate().map(keep).collect()
        };
        let (mut entries, mut known) = (Vec::new(), HashMap::default());
        for items in
            items.chunks_mut(4096).enumerate().take_while(|(index, _)| *index == 0 || !stop()).map(|it| it.1)
        {
            let rows: Vec<Vec<Keep>> = items.par_iter().with_min_len(512).map(row_of).collect();
            for (item, row) in items.iter_mut().zip(rows) {
                let key: Vec<_> =
                    row.iter().map(|keep| [keep.foreign, keep.own].map(|it| it.map(f64::to_bits))).collect();
                let next = known.len() as u32;
                item.row = *known.entry(key).or_insert(next);
                entries.extend(row.into_iter().filter(|_| item.row == next));
            }
        }
        Self { entries, forms: rules.forms.len() }
    }

    #[inline]
    pub fn keep(&self, form: Form, item: &Item) -> Keep {
        self.entries[item.row as usize * self.forms + form.0]
    }
}
