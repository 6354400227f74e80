//! Writes a board back, with other wiring.

use std::hash::Hasher;
use std::ops::Range;

use blockroute_core::{HashMap, HashSet};
use blockroute_pcb::{Point, Shape, Track, Via, Wiring};

use super::curves::{are_near, bounds};
use super::project::Project;
use super::settings::rounded;

/// The first version that calls an item's id `uuid`.
const UUIDS: u32 = 20231212;

/// A board's text with other wiring, and how it differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The whole `.kicad_pcb`.
    pub text: String,
    /// Whether a zone's stored fill was left out, since new copper came too near. KiCad fills it again.
    pub needs_refill: bool,
}

fn mm(length: f64) -> f64 {
    rounded(length) + 0.0
}

fn xy(point: Point) -> String {
    format!("{} {}", mm(point.x), mm(point.y))
}

/// A version 4 id that depends on an item's text and a number alone.
fn uuid(item: &str, salt: usize) -> String {
    let half = |seed: u8| {
        let mut hasher = fnv::FnvHasher::default();
        [&[seed][..], &(salt as u64).to_le_bytes(), item.as_bytes(), &[seed; 8]]
            .into_iter()
            .for_each(|bytes| hasher.write(bytes));
        hasher.finish()
    };
    let hex = format!("{:016x}{:016x}", half(1), half(2));
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

/// What tells a track from others, even if it has been given more vertices.
fn track_key(track: &Track) -> impl std::hash::Hash + Eq + use<> {
    let ends =
        [track.points.first(), track.points.last()].map(|end| end.map(|at| [at.x, at.y].map(f64::to_bits)));
    (track.net, track.layer, track.width.to_bits(), ends)
}

fn via_key(via: &Via) -> impl std::hash::Hash + Eq + use<> {
    (via.net, via.padstack, [via.at.x, via.at.y].map(f64::to_bits))
}

/// The items that are new, and the bytes of the old ones that are gone.
fn difference<'a, T, K: std::hash::Hash + Eq>(
    (old, spans): (&[T], &[Range<usize>]),
    now: &'a [T],
    key: impl Fn(&T) -> K,
) -> (Vec<&'a T>, Vec<Range<usize>>) {
    let mut waiting: HashMap<K, Vec<usize>> = HashMap::default();
    old.iter().enumerate().rev().for_each(|(index, item)| waiting.entry(key(item)).or_default().push(index));
    let new = now.iter().filter(|item| waiting.get_mut(&key(item)).and_then(Vec::pop).is_none()).collect();
    (new, waiting.into_values().flatten().map(|index| spans[index].clone()).collect())
}

impl Project {
    /// The stored fills that copper of another net comes too near to.
    fn stale_fills(&self, tracks: &[&Track], vias: &[&Via]) -> Vec<Range<usize>> {
        let board = &self.board;
        let segments = tracks.iter().flat_map(|track| {
            track
                .points
                .windows(2)
                .map(|ends| (track.net, Some(track.layer), Shape::path(ends.iter().copied(), track.width)))
        });
        let discs = vias.iter().filter_map(|via| {
            Some((via.net, None, Shape::circle(via.at, 2.0 * board.padstacks.get(via.padstack)?.radius())))
        });
        let copper: Vec<_> =
            segments.chain(discs).map(|(net, layer, shape)| (net, layer, bounds(&shape), shape)).collect();
        let clearance = |net: Option<usize>| {
            board.classes[net.and_then(|net| board.nets.get(net)).map_or(0, |net| net.class)].clearance
        };
        let stale = self.fills.iter().filter(|fill| {
            let around = bounds(&fill.shape);
            copper.iter().filter(|it| it.0 != fill.net && it.1.is_none_or(|layer| layer == fill.layer)).any(
                |(net, _, own, shape)| {
                    let least = fill.clearance.max(clearance(fill.net)).max(clearance(*net));
                    are_near(around, *own, least) && fill.shape.gap(shape) < least
                },
            )
        });
        stale.map(|fill| fill.span.clone()).collect()
    }

    /// Each segment and via, without its id and its closing bracket.
    fn items(&self, tracks: &[&Track], vias: &[&Via]) -> Vec<String> {
        let name = |layer: usize| self.board.layers.get(layer).map_or("", |layer| &layer.name);
        let net = |net: Option<usize>| {
            net.and_then(|net| self.net_tokens.get(net))
                .map_or(String::new(), |token| format!(" (net {token})"))
        };
        let mut items = Vec::new();
        for (track, ends) in
            tracks.iter().flat_map(|track| track.points.windows(2).map(move |ends| (track, ends)))
        {
            let (from, to, width, layer) = (xy(ends[0]), xy(ends[1]), mm(track.width), name(track.layer));
            let item = || {
                format!(
                    "(segment (start {from}) (end {to}) (width {width}) (layer \"{layer}\"){}",
                    net(track.net)
                )
            };
            items.extend((from != to).then(item));
        }
        for (via, padstack) in
            vias.iter().filter_map(|via| Some((via, self.board.padstacks.get(via.padstack)?)))
        {
            let (at, size, drill) =
                (xy(via.at), mm(2.0 * padstack.radius()), mm(padstack.drill.unwrap_or(0.0)));
            items.push(format!(
                "(via (at {at}) (size {size}) (drill {drill}) (layers \"F.Cu\" \"B.Cu\"){}",
                net(via.net)
            ));
        }
        let mut seen = HashSet::default();
        items.retain(|item| seen.insert(item.clone()));
        items
    }

    /// The board's file with `wiring` in place of its own. What it keeps of that, and all else, keeps its bytes,
    /// but for a zone's stored fill where new copper comes too near. New vias pass through all layers.
    pub fn write(&self, wiring: &Wiring) -> Written {
        let (text, (old, [track_spans, via_spans])) = (&self.text, &self.wiring);
        let (tracks, lost_tracks) = difference((&old.tracks, track_spans), &wiring.tracks, track_key);
        let (vias, lost_vias) = difference((&old.vias, via_spans), &wiring.vias, via_key);
        let mut cuts = self.stale_fills(&tracks, &vias);
        let needs_refill = !cuts.is_empty();
        cuts.extend(lost_tracks.into_iter().chain(lost_vias));
        cuts.sort_unstable_by_key(|cut| cut.start);

        let (mut out, mut at, last) =
            (String::with_capacity(text.len()), 0, text[..self.end].trim_end().len());
        for cut in cuts {
            out.push_str(text[at..cut.start].trim_end());
            at = cut.end;
        }
        out.push_str(&text[at..last]);
        let newline =
            if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" };
        for item in self.items(&tracks, &vias) {
            // An id from an earlier run may still be on an item that the designer has moved since.
            let id = uuid(&item, old.tracks.len() + old.vias.len());
            let line = if self.version >= UUIDS {
                format!("\t{item} (uuid \"{id}\"))")
            } else {
                format!("  {item} (tstamp {id}))")
            };
            out.extend([newline, &line]);
        }
        out.push_str(&text[last..]);
        Written { text: out, needs_refill }
    }
}
