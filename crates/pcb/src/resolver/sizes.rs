//! What is asked of one track or via.

use super::lookup::Resolver;
use super::subject::{Query, Subject};
use crate::model::{Constraint, Kind, Rule};

/// Sizes are written to the nanometre.
const ROUNDING: f64 = 5e-7;

impl Resolver<'_> {
    /// The least width of a track, and whether a rule or setting states it.
    pub(crate) fn least_width(&self, track: &Subject<'_>) -> (f64, bool) {
        // A CAD tool's least width of 0 means that it has no such rule.
        let stated = self
            .least(Constraint::Width, Query::about(track), None)
            .into_iter()
            .chain(self.settings.min_width);
        stated
            .filter(|&width| width > 0.0)
            .reduce(f64::max)
            .map_or((self.usual_width, false), |width| (width, true))
    }

    /// The width that a track should have.
    pub(crate) fn best_width(&self, track: &Subject<'_>) -> f64 {
        let range = self.range_of(Constraint::Width, Query::about(track));
        let best = range.best.filter(|&best| best > 0.0).unwrap_or(self.class(track.net).width);
        best.min(range.most.filter(|&most| most > 0.0).unwrap_or(f64::MAX)).max(self.least_width(track).0)
    }

    /// A rule other than the least width that a track or via breaks, with the size found and the limit.
    pub(crate) fn breach(&self, subject: &Subject<'_>) -> Option<(Rule, f64, f64)> {
        let (query, is_via) = (Query::about(subject), subject.kind == Kind::Via);
        let presence = if is_via { Constraint::Vias } else { Constraint::Tracks };
        if self
            .find(presence, query, |rule| Some(rule.range.most.unwrap_or(0.0)), None, f64::min)
            .is_some_and(|most| most <= 0.0)
        {
            return Some((Rule::Disallowed, 0.0, 0.0));
        }
        let sizes: &[_] = if is_via {
            &[
                (Constraint::ViaDiameter, subject.width),
                (Constraint::Drill, subject.drill),
                (Constraint::Ring, subject.drill.map(|_| subject.ring)),
            ]
        } else {
            &[(Constraint::Width, subject.width)]
        };
        sizes.iter().find_map(|&(constraint, size)| {
            let (size, range) = (size?, self.range_of(constraint, query));
            let least = range.least.filter(|&least| is_via && size < least - ROUNDING);
            Some((Rule::Size, size, least.or(range.most.filter(|&most| size > most + ROUNDING))?))
        })
    }

    /// Whether a track or via of a known size may be where it is.
    pub(crate) fn permits(&self, subject: &Subject<'_>) -> bool {
        let is_thin =
            |width: f64| subject.kind == Kind::Track && width < self.least_width(subject).0 - ROUNDING;
        !subject.width.is_some_and(is_thin) && self.breach(subject).is_none()
    }
}
