//! Works out how long each net should be, and lengthens those that are short.

use super::demands::{Demand, demands, ruled_nets};
use super::meander::lengthen;
use super::measure::lengths_of;
use crate::finish::write_out;
use crate::grid::Copper;
use crate::model::{Measure, Range};
use crate::search::Route;
use crate::tuning;
use crate::validated::Design;

/// The length that a rule makes a net aim for. It is a little inside the range, since tools measure differently.
fn aim(range: Range, length: f64) -> f64 {
    let inside = range
        .least
        .map(|least| least + ((range.most.unwrap_or(f64::MAX) - least) / 2.0).min(tuning::LENGTH_MARGIN));
    range.best.or(inside).unwrap_or(length).min(range.most.unwrap_or(f64::MAX)).max(length)
}

pub(crate) fn tune_lengths(design: &Design<'_>, copper: &mut Copper<'_>, routes: &mut [Route]) {
    let (rules, mut all) = (design.rules, demands(design.rules.resolver));
    if all.is_empty() && rules.pairs.is_empty() {
        return;
    }
    let is_ruled = ruled_nets(&all, routes.len());
    let lengths = lengths_of(rules.board, &write_out(design, routes), &is_ruled);
    for pair in
        rules.pairs.iter().filter(|pair| is_ruled[pair.nets[0] as usize] == is_ruled[pair.nets[1] as usize])
    {
        let [a, b] = pair.nets.map(|net| lengths[net as usize]);
        let range = Range { most: Some(tuning::USUAL_SKEW), ..Range::default() };
        all.extend(tuning::is_worth_matching(a, b).then(|| Demand {
            measure: Measure::Skew,
            nets: pair.nets.to_vec(),
            range,
        }));
    }
    all.retain(|demand| demand.nets.iter().all(|&net| routes[net as usize].open == 0));
    let (mut aims, mut limits) = (lengths.clone(), vec![f64::MAX; routes.len()]);
    for Demand { nets, range, .. } in all.iter().filter(|demand| demand.measure == Measure::Length) {
        let net = nets[0] as usize;
        (aims[net], limits[net]) = (aim(*range, lengths[net]), range.most.unwrap_or(f64::MAX));
    }
    // The second pass carries a group's length on to the groups that share a net with it.
    for Demand { nets, range, .. } in all.iter().chain(&all).filter(|demand| demand.measure == Measure::Skew)
    {
        let longest = nets.iter().map(|&net| aims[net as usize]).fold(0.0, f64::max);
        let allowed = range.most.unwrap_or(0.0) / 2.0;
        for net in nets.iter().map(|&net| net as usize) {
            if aims[net] < longest - allowed {
                aims[net] = (longest - allowed / 2.0).min(limits[net]);
            }
        }
    }
    for (net, route) in routes.iter_mut().enumerate().filter(|(net, _)| design.planes[*net] == 0) {
        if aims[net] > lengths[net] {
            lengthen(design, copper, &mut route.pieces, aims[net] - lengths[net]);
        }
    }
}
