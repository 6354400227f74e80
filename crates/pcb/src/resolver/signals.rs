//! What is asked of whole nets: which are pairs, and which are to be equally long.

use blockroute_core::HashMap;

use super::lookup::Resolver;
use super::subject::{Query, Subject};
use crate::model::{Constraint, CustomRule};

/// A class whose pairs are below these shares of its tracks is one for power, whose width for pairs
/// was left at the CAD tool's default. No stack-up calls for the other extreme.
const PAIR_SHARES: std::ops::RangeInclusive<f64> = 0.6..=20.0;

impl Resolver<'_> {
    pub(crate) fn nets_named<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Vec<u32> {
        let find = |name: &String| self.board.nets.iter().position(|net| net.name == *name);
        names.into_iter().filter_map(find).map(|net| net as u32).collect()
    }

    /// The pairs that the settings name, then the board's own. Nets that have a plane are supplies.
    pub(crate) fn pairs(&self) -> Vec<[u32; 2]> {
        let named = self.settings.pairs.iter().filter_map(|names| self.nets_named(names).try_into().ok());
        let own = (0..).zip(&self.board.nets).filter_map(|(net, it)| Some([net, it.partner? as u32]));
        let mut is_free = self.is_wanted.clone();
        self.board.planes.iter().for_each(|plane| is_free[plane.net] = false);
        let mut take = |&[a, b]: &[u32; 2]| {
            let is_taken = a != b && [a, b].iter().all(|&net| is_free.get(net as usize) == Some(&true));
            [a, b].iter().filter(|_| is_taken).for_each(|&net| is_free[net as usize] = false);
            is_taken
        };
        named.chain(own).filter(|nets| take(nets)).collect()
    }

    /// The width that a track should have where it runs coupled.
    pub(crate) fn pair_width(&self, track: &Subject<'_>) -> f64 {
        let (class, single) = (self.class(track.net), self.best_width(track));
        let is_usable = |&width: &f64| {
            single == class.width
                && PAIR_SHARES.contains(&(width / single))
                && self.permits(&track.wide(width))
        };
        class.pair.map(|pair| pair.0).filter(is_usable).unwrap_or(single)
    }

    /// The nets that each rule on skew holds for, with the most that it allows.
    pub(crate) fn skew_groups(&self) -> Vec<(Vec<u32>, f64)> {
        let (mut groups, mut places) = (Vec::new(), HashMap::default());
        for net in 0..self.board.nets.len() as u32 {
            let said = |rule: &CustomRule| Some((std::ptr::from_ref(rule), rule.range.most?));
            let track = Subject::track(net, 0);
            if let Some((rule, most)) =
                self.find(Constraint::Skew, Query::about(&track), said, None, |last, _| last)
            {
                let place = *places.entry(rule).or_insert(groups.len());
                groups.extend((place == groups.len()).then(|| (Vec::new(), most)));
                groups[place].0.push(net);
            }
        }
        groups
    }
}
