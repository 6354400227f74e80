//! Measures the pairs and targets of finished wiring.

use super::demands::{Demand, demands, ruled_nets};
use super::measure::{lengths_of, segments, tracks_by_net};
use crate::model::{Constraint, Measure, PairFigures, Target, Track, Wiring};
use crate::resolver::Resolver;
use crate::tuning;
use crate::validated::Pair;

fn coupled(rules: &Resolver<'_>, pair: &Pair, [first, second]: [&[&Track]; 2]) -> f64 {
    let mut sum = 0.0;
    for (a, b) in first.iter().flat_map(|a| second.iter().filter(|b| a.layer == b.layer).map(move |b| (a, b)))
    {
        let own = 2.0 * (pair.offsets[a.layer] - pair.radii[a.layer]);
        let stated = rules.range(Constraint::PairGap, pair.nets[0] as usize, Some(a.layer)).most;
        let most = stated.unwrap_or(tuning::COUPLED_GAPS * own) + (a.width + b.width) / 2.0;
        let all = segments(a).flat_map(|a| segments(b).map(move |b| a.beside(b)));
        sum += all.filter(|it| it.1 <= most + tuning::ROUNDING).map(|it| it.0).sum::<f64>();
    }
    sum
}

pub(crate) fn figures(rules: &Resolver<'_>, wiring: &Wiring) -> (Vec<PairFigures>, Vec<Target>) {
    let (count, name) = (rules.board.nets.len(), |net: u32| rules.board.nets[net as usize].name.clone());
    let (demands, tracks, mut vias) = (demands(rules), tracks_by_net(rules.board, wiring), vec![0.0; count]);
    let lengths = lengths_of(rules.board, wiring, &ruled_nets(&demands, count));
    wiring.vias.iter().filter_map(|via| via.net).for_each(|net| vias[net] += 1.0);
    let of_pair = |&nets: &[u32; 2]| PairFigures {
        nets: nets.map(name),
        lengths: nets.map(|net| tracks[net as usize].iter().map(|track| track.length()).sum()),
        coupled: coupled(rules, &Pair::new(rules, nets), nets.map(|net| &tracks[net as usize][..])),
    };
    let paired = rules.pairs();
    let mut pairs: Vec<PairFigures> = paired.iter().map(of_pair).collect();
    let target = |Demand { measure, nets, range }| {
        let own = || nets.iter().map(|&net| lengths[net as usize]);
        let reached = match measure {
            Measure::Length => lengths[nets[0] as usize],
            Measure::Vias => vias[nets[0] as usize],
            Measure::Skew => own().fold(0.0, f64::max) - own().fold(f64::MAX, f64::min),
            Measure::Uncoupled => {
                paired.iter().position(|pair| *pair == nets[..]).map_or(0.0, |pair| pairs[pair].uncoupled())
            }
        };
        let is_met = range.least.is_none_or(|least| reached >= least - tuning::SLACK)
            && range.most.is_none_or(|most| reached <= most + tuning::SLACK);
        Target {
            measure,
            nets: nets.into_iter().map(name).collect(),
            least: range.least,
            most: range.most,
            reached,
            is_met,
        }
    };
    let targets = demands.into_iter().map(target).collect();
    pairs.retain(|pair| pair.lengths.iter().all(|&length| length > 0.0));
    (pairs, targets)
}
