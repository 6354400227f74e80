//! Whether a condition holds.

use super::subject::{Place, Query, Relation, Subject};
use crate::geometry::Rect;
use crate::model::{Area, Condition, Kind, Side, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Truth {
    fn from(is: bool) -> Self {
        if is { Self::Yes } else { Self::No }
    }
}

/// Folds truths by `pick`, and stops at the one that settles it.
fn settle(mut truths: impl Iterator<Item = Truth>, settles: Truth, otherwise: Truth) -> Truth {
    let fold = |so_far: Truth, next: Truth| match next {
        _ if next == settles => Err(next),
        Truth::Maybe => Ok(next),
        _ => Ok(so_far),
    };
    truths.try_fold(otherwise, fold).unwrap_or(settles)
}

pub(super) struct Judge<'a> {
    pub areas: &'a [Area],
    /// The box round each.
    pub bounds: Vec<Rect>,
}

impl Judge<'_> {
    pub fn judge(&self, condition: &Condition, query: Query<'_>) -> Truth {
        let first = self.holds(condition, [Some(query.a), query.b], query.relation);
        match query.b {
            Some(b) if first != Truth::Yes => {
                first.max(self.holds(condition, [Some(b), Some(query.a)], query.relation))
            }
            _ => first,
        }
    }

    fn holds(&self, condition: &Condition, pair: [Option<&Subject<'_>>; 2], relation: Relation) -> Truth {
        let test =
            |side: &Side, test: &dyn Fn(&Subject<'_>) -> Truth| pair[*side as usize].map_or(Truth::No, test);
        let each = |part| self.holds(part, pair, relation);
        let in_any = |side: &Side, areas: &[usize], is_whole: bool| {
            test(side, &|it| {
                settle(areas.iter().map(|&area| self.lies_in(it, area, is_whole)), Truth::Yes, Truth::No)
            })
        };
        match condition {
            Condition::All(parts) => settle(parts.iter().map(each), Truth::No, Truth::Yes),
            Condition::Any(parts) => settle(parts.iter().map(each), Truth::Yes, Truth::No),
            Condition::Not(part) => [Truth::Yes, Truth::Maybe, Truth::No][each(part) as usize],
            Condition::Is(side, labels) => test(side, &|it| (labels.of(it.thing) != 0).into()),
            Condition::Alike(labels) => {
                let [a, b] = [0, 1].map(|side| pair[side].map_or(0, |it| labels[side].of(it.thing)));
                (a == b && a != 0).into()
            }
            Condition::SameNet => (relation == Relation::Same).into(),
            Condition::Partners if relation == Relation::Different => Truth::Maybe,
            Condition::Partners => (relation == Relation::Partners).into(),
            Condition::On(side, layers) => test(side, &|it| (it.layers & layers != 0).into()),
            Condition::Touches(side, areas) => in_any(side, areas, false),
            Condition::Inside(side, areas) => in_any(side, areas, true),
            &Condition::Sized(ref side, size, least, most) => test(side, &|it| {
                let (has_it, value) = match size {
                    Size::Width => (matches!(it.kind, Kind::Track | Kind::Via), it.width),
                    Size::Drill => (it.kind == Kind::Via, it.drill),
                };
                value.map_or(Truth::Maybe, |value| (least..=most).contains(&value).into()).min(has_it.into())
            }),
        }
    }

    fn lies_in(&self, subject: &Subject<'_>, index: usize, is_whole: bool) -> Truth {
        let (area, bounds) = (&self.areas[index].shape, self.bounds[index]);
        match subject.place {
            _ if subject.layers & self.areas[index].layers == 0 => Truth::No,
            Place::Outside => Truth::No,
            Place::In(own) => (own == index
                || bounds.meets(self.bounds[own]) && area.holds(&self.areas[own].shape, 0.0))
            .into(),
            Place::At(shape) if !shape.bounds().meets(bounds) => Truth::No,
            Place::At(shape) if is_whole => area.holds(shape, 0.0).into(),
            Place::At(shape) => (area.gap(shape) <= 0.0).into(),
            Place::Near(shape, margin) => {
                if !shape.bounds().grown(margin).meets(bounds) || area.gap(shape) > margin {
                    Truth::No
                } else if area.holds(shape, margin) {
                    Truth::Yes
                } else {
                    Truth::Maybe
                }
            }
        }
    }
}
