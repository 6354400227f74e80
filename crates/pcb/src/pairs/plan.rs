//! Links a pair's ports, and makes a trunk for each net of it.

use super::bridges::{bridge, graft};
use super::course::{Both, Course};
use super::escapes::Spine;
use super::fans::{from_escapes, from_pads};
use super::ports::{Port, ports, spans};
use super::search::{Link, link};
use crate::grid::Trunk;
use crate::search::Route;

fn copper_of(trunks: &[Trunk; 2]) -> Both {
    [0, 1].map(|member| trunks[member].pieces.clone())
}

fn add(trunks: &mut [Trunk; 2], span: [&Port; 2], (both, layers): Link) {
    for (member, (trunk, pieces)) in trunks.iter_mut().zip(both).enumerate() {
        trunk.pieces.extend(pieces);
        trunk.joins.push(span.map(|port| port.terminals[member]));
        let ends = span
            .into_iter()
            .zip(layers)
            .filter_map(|(port, layer)| Some((port.items[member], port.at[member], layer?)));
        trunk.ends.extend(ends);
    }
}

/// Links two ports from pad to pad, with the loops to those that are `idle` beside them. Tells whether it could.
fn link_afresh(
    course: &Course<'_>,
    trunks: &mut [Trunk; 2],
    span: [&Port; 2],
    idle: &mut Vec<&Port>,
    expansions: &mut u64,
) -> bool {
    let (mut bridges, mut taken) = (Vec::new(), copper_of(trunks));
    for end in 0..2 {
        let to_twin = |(index, &twin): (usize, &&Port)| {
            let both = bridge(course, [span[end], twin], span[1 - end].middle())?;
            (0..2).all(|member| course.are_apart(&both[member], &taken[1 - member])).then_some((index, both))
        };
        if let Some((index, both)) = idle.iter().enumerate().find_map(to_twin) {
            (0..2).for_each(|member| taken[member].extend(&both[member]));
            bridges.push(([span[end], idle.remove(index)], both));
        }
    }
    let Some(link) = link(course, span, span.map(|port| from_pads(course, port)), &taken, expansions) else {
        return false;
    };
    add(trunks, span, link);
    for (ports, arches) in bridges {
        add(trunks, ports, (Both::default(), [Some(arches[0][0].layer()); 2]));
        trunks.iter_mut().zip(arches).for_each(|(trunk, arch)| graft(&mut trunk.pieces, arch));
    }
    true
}

/// Couples the middle of the ways that the trunks have between two ports. Tells whether it could.
fn splice(course: &Course<'_>, trunks: &mut [Trunk; 2], span: [&Port; 2], expansions: &mut u64) -> bool {
    let spines = [0, 1]
        .map(|member| Spine::new(course.grid.design, &trunks[member], span.map(|port| port.items[member])));
    let sources = [0, 1].map(|end| {
        let [first, second] = [0, 1].map(|member| spines[member].escapes(end));
        let is_free = spines.iter().all(|spine| spine.is_free(end));
        let mut sources = if is_free { from_pads(course, span[end]) } else { Vec::new() };
        sources.extend(from_escapes(course, [&first, &second]));
        sources
    });
    let rest = spines.map(|spine| spine.rest);
    let Some(link) = link(course, span, sources, &rest, expansions) else { return false };
    trunks.iter_mut().zip(rest).for_each(|(trunk, rest)| trunk.pieces = rest);
    add(trunks, span, link);
    true
}

/// All of a finished route.
fn as_trunk(route: &Route, terminals: usize) -> Trunk {
    Trunk {
        pieces: route.pieces.clone(),
        joins: (1..terminals as u32).map(|terminal| [0, terminal]).collect(),
        ends: route.roots.iter().map(|root| (root.item, root.at, root.layer)).collect(),
    }
}

/// The trunk of each net, and the share of the pair's way that is coupled. Gives nothing if the pair has no
/// stretch that is worth coupling. The `old` routes are those that its nets had.
pub(crate) fn plan_trunks(
    course: &Course<'_>,
    old: [&Route; 2],
    expansions: &mut u64,
) -> Option<([Trunk; 2], f64)> {
    let (design, nets) = (course.grid.design, course.pair.nets);
    let (ports, mut trunks) = (ports(design, nets), <[Trunk; 2]>::default());
    if course.terms.splices {
        trunks = [0, 1].map(|member| as_trunk(old[member], design.nets[nets[member] as usize].len()));
    }
    let (spans, mut whole, mut covered) = (spans(&ports), 0.0, 0.0);
    let mut idle =
        ports.iter().filter(|port| spans.iter().flatten().all(|it| it.items != port.items)).collect();
    for mut span in spans {
        span.rotate_left(usize::from(course.terms.is_reversed));
        let is_linked = if course.terms.splices {
            splice(course, &mut trunks, span, expansions)
        } else {
            link_afresh(course, &mut trunks, span, &mut idle, expansions)
        };
        let length = span[0].middle().distance(span[1].middle());
        (whole, covered) = (whole + length, covered + if is_linked { length } else { 0.0 });
    }
    (whole > 0.0).then(|| (trunks, covered / whole))
}
