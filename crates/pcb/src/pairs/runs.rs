//! A pair's centre line on one layer, and the two tracks beside it.

use super::course::{Both, Course};
use crate::geometry::Point;
use crate::search::turn_between;
use crate::tuning;

/// Where the centre line is, and which way it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pose {
    /// In steps from the search's origin.
    pub x: i16,
    pub y: i16,
    pub layer: u8,
    pub heading: u8,
    /// Whether the first net is on the left.
    pub is_left: bool,
}

/// As two words, since the search looks up several for each that it expands.
impl std::hash::Hash for Pose {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(u32::from(self.x as u16) << 16 | u32::from(self.y as u16));
        state.write_u32(u32::from_le_bytes([self.layer, self.heading, self.is_left.into(), 0]));
    }
}

impl Pose {
    pub fn ahead(self, steps: i16) -> Self {
        let (across, up) = crate::geometry::STEPS[usize::from(self.heading)];
        let (x, y) = (self.x.saturating_add(across as i16 * steps), self.y.saturating_add(up as i16 * steps));
        Self { x, y, ..self }
    }

    pub fn reversed(self) -> Self {
        Self { heading: (self.heading + 4) & 7, is_left: !self.is_left, ..self }
    }

    /// 1 if a net is on the left, and else -1.
    pub fn side(self, member: usize) -> f64 {
        if self.is_left == (member == 0) { 1.0 } else { -1.0 }
    }
}

/// The places that a search visits. They are in line with the pads that it starts from.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub origin: Point,
    pub step: f64,
}

impl Frame {
    pub fn point(self, pose: Pose) -> Point {
        self.origin + Point::new(pose.x.into(), pose.y.into()) * self.step
    }

    /// The length of a step in some direction.
    pub fn stride(self, heading: u8) -> f64 {
        self.step * if heading & 1 == 0 { 1.0 } else { std::f64::consts::SQRT_2 }
    }
}

/// How far a corner of a track lies from that of the centre line, for each unit of its offset.
pub(super) fn mitre(before: u8, after: u8) -> Point {
    let (a, b) = (Point::heading(before).left(), Point::heading(after).left());
    (a + b) * (1.0 / (1.0 + a.dot(b)))
}

pub(super) struct Run {
    pub start: Pose,
    pub points: Vec<Point>,
}

fn headings(points: &[Point]) -> Vec<u8> {
    points.windows(2).map(|ends| (ends[1] - ends[0]).octant()).collect()
}

impl Run {
    /// Goes on to a point. A corner at which the line goes straight on is dropped.
    pub fn push(&mut self, point: Point) {
        match self.points[..] {
            [.., last] if last.key() == point.key() => return,
            [.., a, b] if (b - a).octant() == (point - b).octant() => _ = self.points.pop(),
            _ => {}
        }
        self.points.push(point);
    }

    pub fn tracks(&self, course: &Course<'_>) -> Both {
        let (layer, ways) = (usize::from(self.start.layer), headings(&self.points));
        [0, 1].map(|member| {
            let offset = course.pair.offsets[layer] * self.start.side(member);
            let corner = |(index, &point): (usize, &Point)| {
                point + mitre(ways[index.saturating_sub(1)], ways[index.min(ways.len() - 1)]) * offset
            };
            course.tracks(member, layer, &self.points.iter().enumerate().map(corner).collect::<Vec<_>>())
        })
    }

    /// Whether each corner is of 45 degrees, and leaves the inner track some length.
    fn is_smooth(&self, offset: f64) -> bool {
        let ways = headings(&self.points);
        ways.windows(2).all(|pair| turn_between(pair[0], pair[1]) == 1)
            && self.points.windows(2).enumerate().all(|(index, ends)| {
                let is_outer = index == 0 || index + 1 == ways.len();
                ends[0].distance(ends[1]) > offset * if is_outer { 0.45 } else { 1.0 }
            })
    }

    fn price(&self, course: &Course<'_>) -> f64 {
        let length: f64 = self.points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        length + tuning::PAIR_BEND * self.points.len() as f64 + course.tolls(&self.tracks(course))
    }

    /// Replaces stairs by doglegs. Both ends keep their place and heading.
    pub fn tighten(&mut self, course: &Course<'_>) {
        let offset = course.pair.offsets[usize::from(self.start.layer)];
        let (mut least, mut from) = (self.price(course), 0);
        while from + 2 < self.points.len() && !course.grid.design.deadline.is_due() {
            let (points, last) = (&self.points, self.points.len() - 1);
            let inward =
                |end: usize, next: usize| points[end] + (points[next] - points[end]).unit() * (offset / 2.0);
            let at = |index: usize| match index {
                0 => inward(0, 1),
                _ if index == last => inward(last, last - 1),
                _ => points[index],
            };
            let ends = (from + 2..=last.min(from + tuning::DOGLEG_SEGMENTS)).rev();
            let better = ends.flat_map(|to| at(from).doglegs(at(to)).map(|corner| (corner, to))).find_map(
                |(corner, to)| {
                    let mut run = Self { start: self.start, points: points[..=from].to_vec() };
                    [at(from), corner, at(to)].iter().chain(&points[to..]).for_each(|&point| run.push(point));
                    let price = run.is_smooth(offset).then(|| run.price(course))?;
                    (price < least - tuning::LEAST_GAIN && course.both_fit(&run.tracks(course)))
                        .then_some((run, price))
                },
            );
            match better {
                Some(better) => ((*self, least), from) = (better, from.saturating_sub(2)),
                None => from += 1,
            }
        }
    }
}
