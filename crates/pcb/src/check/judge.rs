//! Puts the parts of the check together.

use super::contacts::Contacts;
use super::flaws::{flaws, lost};
use super::report::Report;
use super::spacing::{Earlier, TOLERANCE, violations};
use crate::design::{Rules, Source, copper_of, fixtures_of};
use crate::model::{Board, Cause, Open, Summary, Wiring};

pub(crate) struct Verdict {
    pub report: Report,
    /// The wiring at fault in each violation.
    pub culprits: Vec<Source>,
}

pub(crate) fn judge(rules: &Rules<'_>, wiring: &Wiring) -> Verdict {
    let board = rules.board;
    let (mut items, before) = (fixtures_of(board), copper_of(board, &board.wiring));
    let fixtures = items.len();
    items.extend(copper_of(board, wiring));
    let earlier = Earlier::new(board.nets.len(), items[..fixtures].iter().chain(&before));
    let (found, contacts) =
        rayon::join(|| violations(rules, &items, &earlier), || Contacts::new(board, wiring, &items));
    let (violations, culprits) = found.into_iter().unzip();
    let mut flaws = flaws(rules, wiring, &items, &contacts, &earlier);
    flaws.extend(lost(rules, &before, &items));

    let mut pads = vec![Vec::new(); board.nets.len()];
    for (index, pad) in board.pads.iter().enumerate() {
        pad.net.into_iter().filter(|&net| rules.nets[net].is_wanted).for_each(|net| pads[net].push(index));
    }
    let pieces = |pads: &[usize], labels: &[usize]| {
        let mut pads = pads.to_vec();
        pads.sort_by_key(|&pad| labels[pad]);
        pads.chunk_by(|&a, &b| labels[a] == labels[b]).map(<[usize]>::to_vec).collect::<Vec<_>>()
    };
    let (mut summary, mut open) =
        (Summary { vias: wiring.vias.len() as u64, ..Summary::default() }, Vec::new());
    for pads in pads.iter().filter(|pads| pads.len() > 1) {
        summary.connections += pieces(pads, &contacts.bare).len() as u64 - 1;
        open.extend(open_between(board, pieces(pads, &contacts.wired)).into_iter().map(|(open, ..)| open));
    }
    summary.open = open.len() as u64;
    for track in &wiring.tracks {
        let class = &board.classes[track.net.map_or(0, |net| board.nets[net].class)];
        summary.length += track.length();
        summary.narrow_length += if track.width < class.width - TOLERANCE { track.length() } else { 0.0 };
    }
    Verdict { report: Report { summary, violations, flaws, open }, culprits }
}

/// The shortest connections that would join groups of one net's pads, starting from the largest group.
/// Each comes with its two pads.
pub(crate) fn open_between(board: &Board, mut groups: Vec<Vec<usize>>) -> Vec<(Open, usize, usize)> {
    groups.sort_by_key(Vec::len);
    let (mut joined, mut open) = (groups.pop().unwrap_or_default(), Vec::new());
    let mut rest: Vec<_> = groups.into_iter().map(|pads| (pads, (f64::MAX, 0, 0))).collect();
    loop {
        for (pads, nearest) in &mut rest {
            for (&from, &to) in pads.iter().flat_map(|from| joined.iter().map(move |to| (from, to))) {
                let distance = board.pads[from].at.distance(board.pads[to].at);
                *nearest = if distance < nearest.0 { (distance, from, to) } else { *nearest };
            }
        }
        let Some(next) = (0..rest.len()).min_by(|&a, &b| rest[a].1.0.total_cmp(&rest[b].1.0)) else {
            return open;
        };
        let (pads, (_, from, to)) = rest.remove(next);
        let (pad, other) = (&board.pads[from], &board.pads[to]);
        let net = pad.net.map(|net| board.nets[net].name.clone()).unwrap_or_default();
        let (part, pin, to_pad) = (pad.part.clone(), pad.pin.clone(), other.name());
        open.push((
            Open { net, part, pin, at: pad.at, to_pad, to: other.at, cause: Cause::Missing },
            from,
            to,
        ));
        joined = pads;
    }
}
