//! Cuts tracks where they enter the areas that rules ask about, since a rule holds for all of a segment.

use crate::geometry::{Point, Segment, Shape};
use crate::model::Track;
use crate::resolver::Resolver;
use crate::tuning;

/// The distances along a segment just before it touches an area, and just after it lies wholly within.
fn cuts(area: &Shape, line: Segment, radius: f64) -> Vec<f64> {
    let state = |along: f64| {
        let at = line.at(along / line.length());
        let disc = Shape::circle(at, 2.0 * (radius + tuning::AREA_BIT));
        u8::from(area.gap(&disc) <= 0.0) + u8::from(area.holds(&disc, 0.0))
    };
    let count = (line.length() / tuning::AREA_BIT) as u32;
    let states: Vec<(f64, u8)> =
        (0..=count).map(|bit| f64::from(bit) * tuning::AREA_BIT).map(|at| (at, state(at))).collect();
    let changes = states.windows(2).filter(|pair| pair[0].1 != pair[1].1);
    let cuts = changes.map(|pair| if pair[0].1 == 1 { pair[1].0 } else { pair[0].0 });
    cuts.filter(|&at| at > 0.0 && at < line.length() - tuning::ROUNDING).collect()
}

pub(super) fn cut_at_areas(rules: &Resolver<'_>, track: &mut Track) {
    let (radius, mut points): (f64, Vec<Point>) = (track.width / 2.0, Vec::new());
    for line in track.points.windows(2).map(|ends| Segment(ends[0], ends[1])) {
        let areas = rules.spacing_areas.iter().map(|&area| &rules.board.areas[area]);
        let crossed =
            areas.filter(|area| area.layers >> track.layer & 1 != 0 && area.shape.distance(line) <= radius);
        let mut all: Vec<f64> = crossed.flat_map(|area| cuts(&area.shape, line, radius)).collect();
        all.sort_by(f64::total_cmp);
        all.dedup();
        points.extend([line.0].into_iter().chain(all.into_iter().map(|at| line.at(at / line.length()))));
    }
    points.extend(track.points.last());
    track.points = points;
}
