//! The short ways on which two tracks come together from their pads.

use super::course::{Both, Course};
use super::escapes::Escape;
use super::ports::Port;
use super::runs::{Frame, Pose};
use super::transitions::ViaRoom;
use crate::geometry::{Point, Rect, Segment};
use crate::grid::Piece;
use crate::items::{Item, layers_in};
use crate::model::Kind;
use crate::search::turn_between;
use crate::tuning;

pub(super) struct Fan {
    /// The layer on which it starts at the pads' centres, if it does.
    pub layer: Option<usize>,
    pub pieces: Both,
    pub price: f64,
}

/// Where the tracks of a fan start: the pads, or places to which copper leads from them.
#[derive(Clone)]
pub(super) struct Source<'a> {
    at: [Point; 2],
    pads: Option<[&'a Item; 2]>,
    layers: u32,
    /// The layer on which that copper starts at the pads' centres, if it does.
    layer: Option<usize>,
    /// The copper from the pads to here.
    pieces: Both,
    price: f64,
}

fn length(pieces: &[Piece]) -> f64 {
    pieces.iter().map(|piece| piece.segment.length()).sum()
}

/// A track from a pad, which is no wider than that if it may be so narrow.
pub(super) fn from_pad(
    course: &Course<'_>,
    member: usize,
    pad: &Item,
    layer: usize,
    points: &[Point],
) -> Vec<Piece> {
    let (size, full) = (pad.bounds.size(), course.pair.radii[layer]);
    let least = course.grid.design.rules.rule_set_of(pad.net).least_radii[layer];
    let radius = (size.x.min(size.y) / 2.0).max(least).min(full);
    course.tracks(member, layer, points).into_iter().map(|piece| Piece { radius, ..piece }).collect()
}

/// The pieces if they fit, with the least width for those that need it and may have it.
fn fitted(course: &Course<'_>, mut pieces: Vec<Piece>) -> Option<Vec<Piece>> {
    for piece in pieces.iter_mut().filter(|piece| !course.fits(piece)) {
        let least = course.grid.design.rules.rule_set_of(piece.net).least_radii[piece.layer()];
        let may_narrow = course.terms.is_cramped && least < piece.radius;
        *piece =
            Some(Piece { radius: least, ..*piece }).filter(|narrow| may_narrow && course.fits(narrow))?;
    }
    Some(pieces)
}

/// The ways from a source to where a net's track starts to run coupled, that fit.
fn arms(
    course: &Course<'_>,
    source: &Source<'_>,
    member: usize,
    pose: Pose,
    end: Point,
) -> Vec<(f64, Vec<Piece>)> {
    let (start, layer, pad) =
        (source.at[member], usize::from(pose.layer), source.pads.map(|pads| pads[member]));
    let mut bends = vec![start];
    if let Some(pad) = pad.filter(|pad| pad.shape.points.len() > 1) {
        let ways = [0, 2, 4, 6].map(|turn| Point::heading(pad.shape.axis().octant() + turn));
        let ways = ways.into_iter().filter(|way| way.dot((end - start).unit()) > 0.3);
        bends.extend(ways.map(|way| start + way * (pad.shape.extent(start, way) + course.pair.radii[layer])));
    }
    let mut found = Vec::new();
    for points in
        bends.into_iter().flat_map(|bend| bend.doglegs(end).map(|corner| [start, bend, corner, end]))
    {
        let pieces = match pad {
            Some(pad) => from_pad(course, member, pad, layer, &points),
            None => course.tracks(member, layer, &points),
        };
        let mut ways: Vec<u8> =
            pieces.iter().map(|piece| (piece.segment.1 - piece.segment.0).octant()).collect();
        ways.push(pose.heading);
        ways.dedup();
        // A track that leads here is not doubled back on.
        let before = source.pieces[member].last().filter(|it| it.kind == Kind::Track && it.layer() == layer);
        if ways.windows(2).all(|pair| turn_between(pair[0], pair[1]) == 1)
            && before.is_none_or(|it| turn_between((it.segment.1 - it.segment.0).octant(), ways[0]) < 2)
            && let Some(pieces) = fitted(course, pieces)
        {
            let is_slanted = pad.is_some_and(|pad| {
                pad.shape.points.len() > 1 && (pad.shape.axis().octant() + ways[0]) & 1 != 0
            });
            let straight = pieces.iter().take_while(|it| (it.segment.1 - it.segment.0).octant() == ways[0]);
            let bends_within =
                pad.zip(straight.last()).is_some_and(|(pad, it)| pad.shape.covers(it.segment.1));
            let bends = (ways.len() - 1
                + tuning::BAD_EXIT_BENDS * (usize::from(is_slanted) + usize::from(bends_within)))
                as f64;
            found.push((
                (course.terms.uncoupled() * length(&pieces) + tuning::PAIR_BEND * bends / 2.0) / 2.0,
                pieces,
            ));
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
}

fn fan_at(course: &Course<'_>, frame: Frame, source: &Source<'_>, pose: Pose) -> Option<(Both, f64)> {
    let (layer, ahead) = (usize::from(pose.layer), Point::heading(pose.heading));
    let offset = course.pair.offsets[layer];
    let ends = [0, 1].map(|member| frame.point(pose) + ahead.left() * (offset * pose.side(member)));
    let starts = ends.map(|end| end - ahead * (offset / 2.0));
    let lead = |member: usize| {
        Piece::track(
            course.pair.nets[member],
            layer,
            Segment(starts[member], ends[member]),
            course.pair.radii[layer],
        )
    };
    if !course.fits(&lead(0)) || !course.fits(&lead(1)) {
        return None;
    }
    let first = Some(arms(course, source, 0, pose, starts[0])).filter(|arms| !arms.is_empty())?;
    let second = arms(course, source, 1, pose, starts[1]);
    first.iter().flat_map(|a| second.iter().map(move |b| (a, b))).find_map(|(a, b)| {
        let both = [[&source.pieces[0][..], &a.1].concat(), [&source.pieces[1][..], &b.1].concat()];
        let is_clear = course.are_apart(&both[0], &both[1])
            && (0..2).all(|member| course.are_apart(&both[member], &[lead(1 - member)]));
        let skew = (length(&a.1) - length(&b.1)).abs();
        is_clear
            .then(|| (source.price + a.0 + b.0 + skew / 2.0 + course.tolls(&both), both))
            .map(|it| (it.1, it.0))
    })
}

/// The best few places for a via beside each pad, each in another direction.
fn dog_bones<'a>(course: &Course<'_>, port: &Port, pads: [&Item; 2], layer: usize) -> Vec<Source<'a>> {
    let Some(room) = ViaRoom::new(course) else { return Vec::new() };
    let reach = pads[0].bounds.size().length() / 2.0 + 2.0 * room.to_via;
    let source = |ways: [u8; 2], radii: [f64; 2], distance: f64| {
        let at = [0, 1].map(|member| port.at[member] + Point::heading(ways[member]) * distance);
        let bone = |member: usize| {
            let via = Some(Piece::via(pads[member].net, at[member], radii[member]))
                .filter(|via| course.fits(via))?;
            let track = fitted(
                course,
                from_pad(course, member, pads[member], layer, &[port.at[member], at[member]]),
            )?;
            Some([&[via], &track[..]].concat())
        };
        let (pieces, price) = ([bone(0)?, bone(1)?], tuning::PAIR_VIAS + course.terms.uncoupled() * distance);
        let source = Source { at, pads: None, layers: !(1 << layer), layer: Some(layer), pieces, price };
        course.are_apart(&source.pieces[0], &source.pieces[1]).then_some(source)
    };
    let distances =
        (0..).map(|bit| f64::from(bit) * reach / tuning::DOG_BONE_BITS).take_while(|&it| it < reach);
    let ways = (0..8).flat_map(|way| [[way, way], [way + 1, way + 7], [way + 7, way + 1]]);
    let of_size = |radii: [f64; 2]| -> Vec<Source<'_>> {
        ways.clone().filter_map(|ways| distances.clone().find_map(|it| source(ways, radii, it))).collect()
    };
    let least = pads.map(|pad| {
        course.grid.design.rules.rule_set_of(pad.net).vias.iter().copied().fold(f64::MAX, f64::min)
    });
    let mut found = of_size(room.radii);
    if found.is_empty() && least != room.radii {
        found = of_size(least);
    }
    found.sort_by(|a, b| (a.price + course.tolls(&a.pieces)).total_cmp(&(b.price + course.tolls(&b.pieces))));
    found.dedup_by(|a, b| a.at == b.at);
    found.truncate(tuning::DOG_BONES);
    found
}

/// The poses on the first layer from which a source may be reached, by the look of it.
fn poses(frame: Frame, source: &Source<'_>, reach: f64) -> Vec<Pose> {
    let (middle, across) = (Segment(source.at[0], source.at[1]).at(0.5), source.at[0] - source.at[1]);
    let centre = (middle - frame.origin) * (1.0 / frame.step);
    let mut found = Vec::new();
    for heading in 0..8 {
        let (ahead, sideways) = (Point::heading(heading), across.dot(Point::heading(heading).left()));
        // Pads that lie one behind the other are passed on either side.
        let is_in_line = sideways.abs() < across.length() / 2.0;
        let width = frame.step * 1.1 + if is_in_line { reach / 3.0 } else { across.length() / 4.0 };
        let corners = [(0.0, -width), (0.0, width), (reach, -width), (reach, width)];
        let strip = Rect::around(
            corners.map(|(along, aside)| (ahead * along + ahead.left() * aside) * (1.0 / frame.step)),
        );
        let range = |centre: f64, low: f64, high: f64| {
            (centre + low.max(-tuning::MOST_FAN_STEPS)).floor() as i16
                ..=(centre + high.min(tuning::MOST_FAN_STEPS)).ceil() as i16
        };
        let rows = range(centre.y, strip.low.y, strip.high.y);
        for (x, y) in
            range(centre.x, strip.low.x, strip.high.x).flat_map(|x| rows.clone().map(move |y| (x, y)))
        {
            let pose = Pose { x, y, layer: 0, heading, is_left: sideways > 0.0 };
            let away = frame.point(pose) - middle;
            if away.dot(ahead) > 0.0 && away.dot(ahead) <= reach && away.cross(ahead).abs() <= width {
                found.push(pose);
                found.extend(is_in_line.then_some(Pose { is_left: !pose.is_left, ..pose }));
            }
        }
    }
    found
}

impl Source<'_> {
    /// The poses that may have a fan, each with about the least that it can cost. They head away from the pads.
    pub fn poses(&self, course: &Course<'_>, frame: Frame) -> Vec<(Pose, f64)> {
        let body = self.pads.map_or(0.0, |pads| pads[0].bounds.size().length() / 2.0);
        let reach = body + self.at[0].distance(self.at[1]) / 2.0 + course.terms.fan_reach;
        let priced = |pose: Pose| {
            let side = Point::heading(pose.heading).left() * course.pair.offsets[usize::from(pose.layer)];
            let arms = [0, 1].map(|it| (frame.point(pose) + side * pose.side(it) - self.at[it]).octile());
            (pose, self.price + course.terms.uncoupled() * (arms[0] + arms[1]) / 2.0)
        };
        let layers = self.layers & course.layers();
        let on_each = |pose: Pose| layers_in(layers).map(move |layer| Pose { layer: layer as u8, ..pose });
        poses(frame, self, reach).into_iter().flat_map(on_each).map(priced).collect()
    }

    /// The way to a pose, if one fits and keeps clear of the pair's `earlier` copper.
    pub fn fan(&self, course: &Course<'_>, frame: Frame, pose: Pose, earlier: &Both) -> Option<Fan> {
        let (pieces, price) = fan_at(course, frame, self, pose)?;
        let layer = self.pads.map(|_| pose.layer.into()).or(self.layer);
        let is_clear = (0..2).all(|member| course.are_apart(&pieces[member], &earlier[1 - member]));
        is_clear.then_some(Fan { layer, pieces, price })
    }
}

/// For each of the first net's escapes, the best of the second's that ends near it.
pub(super) fn from_escapes<'a>(course: &Course<'_>, [first, second]: [&[Escape]; 2]) -> Vec<Source<'a>> {
    let source = |a: &Escape, b: &Escape| {
        let (layers, pieces) = (a.layers & b.layers & course.layers(), [a, b].map(|it| it.pieces.clone()));
        let vias = pieces.iter().flatten().filter(|piece| piece.kind == Kind::Via).count() as f64;
        let [own, other] = [length(&a.pieces), length(&b.pieces)];
        let price =
            (course.terms.uncoupled() * (own + other) + tuning::PAIR_VIAS * vias + (own - other).abs()) / 2.0;
        let source = Source { at: [a.end, b.end], pads: None, layers, layer: None, pieces, price };
        (layers != 0 && a.end.distance(b.end) < tuning::WIDEST_ESCAPE).then_some(source)
    };
    let cost = |it: &Source<'_>| it.price + course.terms.uncoupled() * it.at[0].distance(it.at[1]);
    let best = |a| second.iter().filter_map(|b| source(a, b)).min_by(|a, b| cost(a).total_cmp(&cost(b)));
    first.iter().filter_map(best).collect()
}

/// A port's pads, and then some places for a via beside each.
pub(super) fn from_pads<'a>(course: &Course<'a>, port: &Port) -> Vec<Source<'a>> {
    let design = course.grid.design;
    let (pads, layers) = (port.items.map(|item| &design.items[item as usize]), port.layers(design));
    let mut found = vec![Source {
        at: port.at,
        pads: Some(pads),
        layers,
        layer: None,
        pieces: Both::default(),
        price: 0.0,
    }];
    if course.terms.is_cramped && layers.count_ones() == 1 {
        found.extend(dog_bones(course, port, pads, layers.trailing_zeros() as usize));
    }
    found
}
